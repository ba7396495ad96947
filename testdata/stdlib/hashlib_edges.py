import hashlib
from io import StringIO

cases = [
    lambda: hashlib.md5('a'),
    lambda: hashlib.md5(1),
    lambda: hashlib.md5(None),
    lambda: hashlib.md5(b'', string=b''),
    lambda: hashlib.md5(b'', 1),
    lambda: hashlib.md5(foo=1),
    lambda: hashlib.md5,
    lambda: hashlib.new('x'),
    lambda: hashlib.new(1),
    lambda: hashlib.new('SHA-256').name,
    lambda: hashlib.new('SHA3-256').name,
    lambda: hashlib.shake_128().digest(),
    lambda: hashlib.shake_128().digest_size,
    lambda: hashlib.blake2b(digest_size=0),
    lambda: hashlib.blake2s(key=b'a' * 99),
    lambda: hashlib.blake2s(salt=b'a' * 99),
    lambda: hashlib.blake2s(person=b'a' * 99),
    lambda: hashlib.blake2s(fanout=256),
    lambda: hashlib.blake2s(depth=0),
    lambda: hashlib.blake2s(leaf_size=1 << 32),
    lambda: hashlib.blake2s(leaf_size=-1),
    lambda: hashlib.blake2s(node_offset=1 << 48),
    lambda: hashlib.blake2s(node_depth=256),
    lambda: hashlib.blake2s(inner_size=99),
    lambda: hashlib.blake2s(key='a'),
    lambda: hashlib.pbkdf2_hmac('md5', b'', b'', 0),
    lambda: hashlib.pbkdf2_hmac('md5', b'', b'', 1, 0),
    lambda: hashlib.scrypt(b'', salt=b'', n=3, r=1, p=1),
    lambda: hashlib.scrypt(b'', salt=b'', n=1 << 20, r=8, p=1),
    lambda: hashlib.scrypt(b'', salt=b'', n=2, r=0, p=1),
    lambda: hashlib.scrypt(b'', salt=b'', n=2, r=1, p=1, dklen=0),
    lambda: hashlib.scrypt(b'', salt=b'', n=2, r=1, p=1, maxmem=-1),
]
for number, case in enumerate(cases):
    try:
        print(number, ascii(case()))
    except Exception as e:
        print(number, type(e).__name__, e)
