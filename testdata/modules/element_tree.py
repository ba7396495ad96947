import copy
import io
import xml.etree.ElementTree as ET


def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


root = ET.fromstring("""<?xml version="1.0"?>
<!DOCTYPE shop [<!ENTITY who "A &amp; <b>B</b>">]>
<shop xmlns:p="urn:p" open='y&#10;e
s'><!-- note --><item id="1"><name>tea</name><p:price>2</p:price></item>tail
<item id="2" p:k="v"><name>&who;<![CDATA[<raw>]]>é</name></item><item/><?pi x?></shop>""")
print(ET.tostring(root), root.attrib, len(root), list(root.itertext()), type(root))
for path in ["item", "*", ".", "item/name", ".//name", ".//*", "item[@id]", "item[@id='2']", "item[@id!='2']", "item[name]", "item[name='tea']",
             ".//name[.='tea']", "item[2]", "item[last()]", "item[last()-2]", ".//name/..", ".//p:price", ".//{*}price", ".//{urn:p}*", "item/",
             "/shop", "item[0]", "q:x", "item[a b]"]:
    attempt(lambda: [(e.tag, e.get("id")) for e in root.findall(path, {"p": "urn:p"})])
print(root.findtext("item/name"), root.findtext("no", "default"), repr(root.findtext("item")), root.find("no"))
for bad in ["", "text", "not xml", "<a>", "<a", "<a></b>", "<a/><b/>", "<a/>x", "<a b=1/>", "<a b='1' b='2'/>", "<a>&x;</a>", "<a>a & b</a>", "<p:a/>",
            "<a>\n<b>\x01</b></a>", " <?xml version='1.0'?><a/>", "<a>&#0;</a>", "<a><!-- -- --></a>", "<a><![CDATA[x", "</a>", "<a b='<'/>",
            "<1/>", '{"a": 1}', b"<a>\xff</a>", "<a>]]></a>", "<a b='&x;'/>", "<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>", None]:
    attempt(ET.fromstring, bad)
top = ET.Element("top", {"a": '"<\n'}, b="2")
ET.SubElement(ET.SubElement(top, "mid"), "br").tail = "&"
top.extend([ET.Comment("c"), ET.PI("t", "x"), ET.Element("{urn:x}leaf", k=ET.QName("urn:y", "v"))])
ET.register_namespace("y", "urn:y")
for options in [{}, {"method": "html"}, {"method": "text"}, {"encoding": "utf8"}, {"encoding": "unicode", "short_empty_elements": False}]:
    attempt(ET.tostring, top, **options)
twin = copy.deepcopy(top)
ET.indent(twin)
ET.dump(twin)
attempt(top.append, "x")
attempt(lambda: top[9])
attempt(ET.tostring, ET.Element("a", n=1))
file = io.BytesIO()
ET.ElementTree(root).write(file, "iso-8859-1")
print(ET.tostring(ET.parse(io.BytesIO(file.getvalue())).getroot()) == ET.tostring(root))
print([(kind, getattr(e, "tag", e)) for kind, e in ET.iterparse(io.StringIO("<a xmlns='u'><b/></a>"), ["start", "end", "start-ns", "end-ns"])])
data = "<a x='1'>é&amp;<!--c--><![CDATA[z]]>\r\n<b/></a>".encode()
print(ET.tostring(ET.fromstringlist([data[i : i + 1] for i in range(len(data))])))
