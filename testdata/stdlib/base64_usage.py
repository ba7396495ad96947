import base64
import binascii
import io

codecs = [
    (base64.b64encode, base64.b64decode),
    (base64.urlsafe_b64encode, base64.urlsafe_b64decode),
    (base64.b32encode, base64.b32decode),
    (base64.b32hexencode, base64.b32hexdecode),
    (base64.b16encode, base64.b16decode),
    (base64.b85encode, base64.b85decode),
    (base64.z85encode, base64.z85decode),
    (base64.a85encode, base64.a85decode),
    (base64.encodebytes, base64.decodebytes),
    (binascii.b2a_base64, binascii.a2b_base64),
    (binascii.b2a_qp, binascii.a2b_qp),
    (binascii.hexlify, binascii.unhexlify),
]
long = bytes(range(32, 256)) * 9
for encode, decode in codecs:
    encoded = [encode(b"\xfb\xff\0\0\0\0\0\0a"[:n]) for n in (0, 1, 2, 3, 9)]
    print(encoded, decode(encoded[-1]), decode(encode(long)) == long, binascii.crc32(encode(long)))

print(base64.b64encode(b"\xfb\xff", b"*!"), base64.b64decode("*!8=", "*!"), base64.b64decode("YW\n Jj"))
print(base64.b32decode("me01m===", casefold=True, map01="L"), base64.b16decode("ff", True))
print(base64.a85decode(b"<~y z~>", adobe=True, foldspaces=True), base64.b85encode(b"a", pad=True))
print(binascii.b2a_uu(b"Cat\0", backtick=True), binascii.a2b_uu("#0V%T\n"), binascii.hexlify(b"abc", "-", -2))
print(binascii.crc32(b"world", binascii.crc32(b"hello ")), binascii.crc_hqx(b"123456789", 0))
out = io.BytesIO()
base64.encode(io.BytesIO(b"a" * 60), out)
print(out.getvalue())
