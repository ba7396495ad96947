import ast


def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


for text in [
    "1", " -1.5e3", "0x_f", "1_000", "1+2j", "-1-2j", "-(1)", "(1)+(2j)", "1,", "1, 2\n\n", "()", "(1)", "[1, [2, (3,)],]", "{}",
    "set()", "{1, 2,}", "{'a': {1: None}, 2: ...}", "'a' \"b\"", r"'\n\x41\u00e9\N{BULLET}é\\é'", r"b'\x00\101\n'", r"rb'\n'",
    "'''a\n'b'''", "[1, # note\n 2]", "\n# note\nTrue", "''", ".5", "1.", "00", "name", "[1, x]", "[1, 2", "1 2", "", "'a", "01",
    "{[1]: 2}", "1\n2", "\n 1", "'a' b'b'", "a b", "{1: 2, 3}", "(" * 300, "1 \\\n+ 2j",
]:
    attempt(ast.literal_eval, text)
for text in ["1 + 2", "--1", "-True", "f'{1}'", "print(1)", "().__class__", "[1][0]", "2 * 3", "{**{}}", "1j + 1", "-'a'", 5, None]:
    try:
        ast.literal_eval(text)
    except ValueError as e:
        print(str(e)[:24])
