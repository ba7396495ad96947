import fnmatch
import graphlib
import hashlib
import hmac
import secrets


def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


print(list(graphlib.TopologicalSorter({"d": "bc", "c": "a", "b": "a", "e": ""}).static_order()))
attempt(graphlib.TopologicalSorter({1: [2], 2: [3], 3: [1], 4: [1]}).prepare)
sorter = graphlib.TopologicalSorter({"b": "a"})
attempt(sorter.get_ready)
sorter.prepare()
attempt(sorter.add, "z")
attempt(sorter.done, "b")
attempt(sorter.done, "z")
print(sorter.get_ready(), sorter.done("a"), bool(sorter), sorter.get_ready())
attempt(sorter.done, "a")
names = ["a.py", "b.txt", "]", "-", "^", "ab", "a\nb", "[", "!", "\\", "c"]
for pattern in ["*.py", "?", "*a*b*", "[!a-b]", "[]]", "[!]]", "[", "[]", "[!]", "[c-a]", "[a-]", "[-a]", "[^a]", "[\\]", "[a-c-e]", "a**b"]:
    print(fnmatch.translate(pattern), fnmatch.filter(names, pattern))
print(fnmatch.fnmatch(b"a.c", b"*.c"), fnmatch.fnmatchcase("A", "a"), fnmatch.filterfalse(["a", "b"], "a"))
attempt(fnmatch.fnmatch, 1, "a")
for digest in ["md5", hashlib.sha256, "sha512", "sha3_256"]:
    mac = hmac.new(b"k" * 200, b"one", digest)
    twin = mac.copy()
    twin.update(b"two")
    print(mac.name, mac.digest_size, mac.block_size, mac.hexdigest(), twin.digest() == hmac.digest(b"k" * 200, b"onetwo", digest))
attempt(hmac.new, "key", b"", "md5")
attempt(hmac.new, b"key")
attempt(hmac.new, b"key", "text", "md5")
for pair in [("a", "a"), (b"a", bytearray(b"b")), ("é", "é"), ("a", b"a"), (1, 2)]:
    attempt(hmac.compare_digest, *pair)
print(len(secrets.token_hex()), len(secrets.token_urlsafe(16)), len(secrets.token_bytes(3)), secrets.randbelow(1), secrets.choice("a"))
attempt(secrets.randbelow, 0)
