import difflib
from difflib import Differ, HtmlDiff, SequenceMatcher


def attempt(f, *args, **kwargs):
    try:
        print(list(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


class NeverMatches(SequenceMatcher):
    def find_longest_match(self, alo, ahi, blo, bhi):
        return alo, blo, 0


for kind in (SequenceMatcher, NeverMatches):
    m = kind(lambda c: c == " ", "the quick brown fox", "a quack  brawn foxes")
    print(m.ratio(), m.quick_ratio(), m.real_quick_ratio(), m.get_matching_blocks(), m.get_opcodes(), m.bjunk, m.b2j)
    print(list(m.get_grouped_opcodes(1)), m.find_longest_match(0, 9, 0, 9), m.a)
for autojunk in (True, False):
    m = SequenceMatcher(None, [0] + [1, 2] * 100, [1, 2] * 101, autojunk=autojunk)
    print(m.ratio(), m.bpopular)
attempt(difflib.get_close_matches, "appel", ["ape", "apple", "peach", "puppy"])
old = ["one\n", "\ttwo <b>\n", "three\n", *"abcdefgh", "\n", "last line\n"]
new = ["zero\n", "\ttwa <b>!\n", "tree\n", *"abcdefgh", "last lines\n", "more\n"]
attempt(difflib.ndiff, old, new)
attempt(Differ(difflib.IS_LINE_JUNK).compare, old, new)
print(list(difflib.restore(difflib.ndiff(old, new), 2)) == new)
for f in (difflib.unified_diff, difflib.context_diff):
    attempt(f, old, new, "a", "b", "today", n=1)
    attempt(f, [], ["x"], lineterm="")
    attempt(f, old, old)
    attempt(difflib.diff_bytes, f, [b"\xff"], [b"x"], b"a")
    attempt(f, "a", "b")
    attempt(f, [1], [2])
attempt(difflib.diff_bytes, difflib.unified_diff, ["a"], ["b"])
attempt(difflib.restore, [], 3)
attempt(difflib.get_close_matches, "a", [], 0)
attempt(difflib.get_close_matches, "a", [], 1, 2)
print(HtmlDiff(wrapcolumn=6).make_table(old, new, "old", "new", context=True, numlines=1))
page = HtmlDiff().make_file([], [], "é", charset="ascii")
print(page[page.index('<table class="diff" id=') : page.index("</table>")])
print("ascii" in page, page.isascii(), page.rstrip().endswith("</html>"), all(f".diff_{kind} " in page for kind in ("add", "sub", "chg")))
