def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as e:
            print(type(e).__name__, ascii(str(e)))


import textwrap

text = "Look, goof-ball -- use the -b option!\tIt's well--known. Supercalifragilistic words end. Here."
wrapper = textwrap.TextWrapper(initial_indent="* ", subsequent_indent="  ")
wrapper.width = 30

show(
    lambda: textwrap.wrap(text, 12),
    lambda: textwrap.wrap(text, 12, break_long_words=False, break_on_hyphens=False),
    lambda: textwrap.wrap(text, 40, drop_whitespace=False, fix_sentence_endings=True, tabsize=2),
    lambda: textwrap.fill(text, 20, max_lines=2),
    lambda: wrapper.fill(text),
    lambda: [textwrap.shorten(text, width, placeholder="...") for width in (3, 15, 200)],
    lambda: textwrap.dedent("    a\n      b\n  \n    \tc\n"),
    lambda: textwrap.indent("a\n\nb", "> "),
    lambda: textwrap.indent("a\n\nb", "> ", lambda line: True),
    lambda: textwrap.wrap(text, 0),
    lambda: textwrap.shorten(text, 2),
    lambda: textwrap.wrap(text, colour=1),
    lambda: textwrap.dedent(None),
)
