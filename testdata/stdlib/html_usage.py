import html
from html.entities import codepoint2name, entitydefs, html5, name2codepoint


def attempt(f, *args, **kwargs):
    try:
        print(ascii(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


print(html.escape("<a b='c'>\"&amp;"), html.escape("<'\">", quote=False))
attempt(html.unescape, "&lt;&amp&ampx &notit; &notin; &acE; &nope; & &# &#x &#65&#x41;&#X4a; &#99999999999999999999;&")
attempt(html.unescape, "".join(f"&#{n};" for n in [*range(170), 0xD800, 0xFDD0, 0xFDF0, 0x1FFFF, 0x110000]))
print(len(html5), len(entitydefs), name2codepoint["euro"], codepoint2name[60], entitydefs["lang"] == html5["lang;"])
print(all(html.unescape("&" + name) == text for name, text in html5.items()))
for bad in (1, b"a"):
    attempt(html.escape, bad)
    attempt(html.unescape, bad)
