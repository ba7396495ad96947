def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as e:
            print(type(e).__name__, ascii(str(e)))


import string

print(repr(string.printable), string.hexdigits, string.capwords(" the  qUICK fox"), string.capwords("a-b c", "-"))

template = string.Template("$who owes ${amount}k $$")


class Percent(string.Template):
    delimiter = "%"
    idpattern = r"[a-z.]+"


class Lenient(string.Formatter):
    def get_value(self, key, args, kwargs):
        return args[key] if isinstance(key, int) else kwargs.get(key, "?")

    def convert_field(self, value, conversion):
        return value.upper() if conversion == "u" else super().convert_field(value, conversion)

    def check_unused_args(self, used, args, kwargs):
        print(sorted(used, key=str))


show(
    lambda: template.substitute({"who": "a", "amount": 1}, who="b"),
    lambda: template.safe_substitute(who="a"),
    lambda: (template.get_identifiers(), template.is_valid(), string.Template("$ 1").is_valid()),
    lambda: template.substitute(who="a"),
    lambda: string.Template("a\nb $").substitute(),
    lambda: Percent("%a.b %% $c").substitute({"a.b": 1}),
    lambda: Lenient().format("{!u:>{}} {x} {y[0]!r}", "a", 3, y="z"),
    lambda: list(string.Formatter().parse("a{{b{c!r:d}{}e")),
    lambda: string.Formatter().format("{}{0}", 1),
    lambda: string.Formatter().format("{!x}", 1),
)
