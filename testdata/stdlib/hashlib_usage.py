import hashlib
import io

for name in sorted(hashlib.algorithms_guaranteed):
    length = [20] if name.startswith("shake") else []
    h = getattr(hashlib, name)(b"abc")
    longer = h.copy()
    longer.update(bytearray(b"x" * 20000))
    print(h.name, h.digest_size, h.block_size, h.hexdigest(*length), longer.digest(*length)[:8].hex())
    assert hashlib.new(name, b"abc", usedforsecurity=False).digest(*length) == h.digest(*length)

for blake in hashlib.blake2b, hashlib.blake2s:
    print(blake(b"abc", digest_size=12, key=b"key", salt=b"salt", person=b"me").hexdigest(), blake.MAX_KEY_SIZE)
    print(blake(digest_size=8, fanout=2, depth=2, leaf_size=4096, node_offset=1, node_depth=1, inner_size=8, last_node=True).hexdigest())
print(hashlib.pbkdf2_hmac("sha256", b"password", b"salt", 100).hex(), hashlib.pbkdf2_hmac("sha1", b"p" * 99, b"", 2, 25).hex())
print(hashlib.scrypt(b"password", salt=b"NaCl", n=16, r=2, p=2, dklen=16).hex())
print(hashlib.file_digest(io.BytesIO(b"abc"), "md5").hexdigest())
