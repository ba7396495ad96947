from html.parser import HTMLParser
class P(HTMLParser):
    def handle_starttag(s, t, a): print("start", t, a, s.getpos(), s.get_starttag_text())
    def handle_endtag(s, t): print("end", repr(t))
    def handle_data(s, d): print("data", repr(d))
    def handle_comment(s, d): print("comment", repr(d))
    def handle_decl(s, d): print("decl", repr(d))
    def handle_pi(s, d): print("pi", repr(d))
    def unknown_decl(s, d): print("unknown", repr(d))
    def handle_entityref(s, d): print("entity", d)
    def handle_charref(s, d): print("char", d)
def run(*chunks, **options):
    print("--", chunks)
    p = P(**options)
    for c in chunks:
        p.feed(c)
    print("close")
    p.close()
run('<!DOCTYPE html>\n<P Class=a b = "c>d" e=\'&lt;\' f g="" h=x/y i=?a&copy=1&copy>é &amp x<br/><a b/ c / ></P x="1">')
run("a < b <3 </> </ x> <!x> <?php a?> <![CDATA[q>]]> <![if x]> <!--> <!---> <!-- a --!> <")
run("<script>a<b>&lt;</scriptx></SCRIPT ><title>&lt;<b></title><style/>x<textarea></textarea>")
run("a &am", "p; b<a hr", 'ef="x', '">c<!-- d', " --><style>e", "f</sty", "le>")
run("&lt;&#62;&#x3E &foo bar & &# &#z; &a-b.c;&end", convert_charrefs=False)
for cut in ["<a b", "<!-- x--", "</", "</a", "<?x", "<!doctype y", "<!z", "<![CDATA[k", "<script>x", "<plaintext></plaintext>", "<a =b c==d>", "&amp"]:
    run(cut)
print(P.CDATA_CONTENT_ELEMENTS, P.RCDATA_CONTENT_ELEMENTS)
p = P()
p.feed("a<b c")
print(p.rawdata, p.lasttag)
