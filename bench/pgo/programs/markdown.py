"""A small Markdown renderer, by string methods and regular expressions."""
import re

SCALE = 9000
PAGE = """# Release {n}

Some *emphasis*, some **strong words** & a [link](https://example.org/{n}).
A second line with `code <b>` in it.

- first item
- second *item* of {n}

> quoted text, which goes on
"""
RULES = [(re.compile(p), r) for p, r in [(r"\*\*(.+?)\*\*", r"<b>\1</b>"), (r"\*(.+?)\*", r"<i>\1</i>"),
                                         (r"`(.+?)`", r"<code>\1</code>"), (r"\[(.+?)\]\((.+?)\)", r'<a href="\2">\1</a>')]]


def inline(text):
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    for pattern, replacement in RULES:
        text = pattern.sub(replacement, text)
    return text


def render(page):
    out = []
    for block in filter(None, map(str.strip, page.split("\n\n"))):
        lines = block.splitlines()
        if block.startswith("#"):
            level = len(block) - len(block.lstrip("#"))
            out.append("<h{0}>{1}</h{0}>".format(level, inline(block[level:].strip())))
        elif all(line.startswith("- ") for line in lines):
            out.append("<ul>" + "".join(f"<li>{inline(line[2:])}</li>" for line in lines) + "</ul>")
        elif block[0] == ">":
            out.append("<blockquote>%s</blockquote>" % inline(block[1:].lstrip()))
        else:
            out.append(f"<p>{inline(' '.join(lines))}</p>")
    return "\n".join(out)


print(sum(len(render(PAGE.format(n=n))) for n in range(SCALE)))
