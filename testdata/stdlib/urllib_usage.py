import urllib.parse
from urllib.parse import *


def attempt(f, *args, **kwargs):
    try:
        print(ascii(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def parts(url):
    r = urlparse(url)
    return r, r.username, r.password, r.hostname, r.port, r.geturl(), urlsplit(url).path, urldefrag(url).geturl()


for url in ["HTTP://u:p@Host.example:80/a;b/c;d?e=1#f", b"//a.example/b", " mailto:a@b\n", "a/b:c", "//[2001:DB8::1%Z]:1"]:
    attempt(parts, url)
for netloc in ["[::1", "[192.0.2.1]", "[abc]", "[vx]", "[v1.x]", "a[::1]", "a\u2100", "a:x", "a:99999"]:
    attempt(parts, "http://" + netloc)
for reference in ["g", "./g/", "/g", "//g", "?y", "#s", "", ".", "..", "../../../g", "g//h/../i", "ftp:x", ";x", "?"]:
    attempt(urljoin, "http://a/b/c/d;p?q", reference)
print(urljoin("s3://a/b", "c"))
urllib.parse.uses_relative.append("s3")
urllib.parse.uses_netloc.append("s3")
print(urljoin("s3://a/b", "c"), urllib.parse.unwrap(" <URL: a >"))
r = urlsplit("https://a.example/p?q=1")
print(r._replace(query="").geturl(), r._asdict(), r.encode(), r.encode().decode() == r, urlunparse(("file", "", "/a", "", "", "")))
print(quote("/é ~+"), quote_plus("/é ~+", safe="+"), quote(b"\xff"), quote("é", encoding="latin-1"), quote_from_bytes(b"a:", ":"))
print(unquote("%C3%A9é%ff%z%4"), unquote_plus("a+b%2B"), unquote(b"%e9", "latin-1"), unquote_to_bytes("é%00"))
print(urlencode({"a b": [1, b"/"], 2: None}), urlencode([("a b", [1, b"/"])], True, quote_via=quote))
print(parse_qs("a=1&a=%C3%A9&b=&c"), parse_qsl("a=1;b=&", True, separator=";"), parse_qsl(b"a=%ff+"))
attempt(parse_qs, "a", strict_parsing=True)
attempt(parse_qs, "a&b", max_num_fields=1)
attempt(urlencode, "ab")
attempt(urljoin, "a", b"b")
attempt(urlunsplit, ["a"] * 6)
for f in (quote, unquote, urlparse, parse_qs):
    attempt(f, 1)
attempt(SplitResult._make, "abcde")
attempt(SplitResult._make, "ab")
