# A string that grows in place must never be seen to change.
def snapshots(pieces):
    text, seen = "", []
    for i, piece in enumerate(pieces):
        text += piece
        if i % 3 == 0:
            seen.append(text)
    return seen, text


def aliased():
    text = "ab"
    text += "cd"
    other = text
    text += "ef"
    table = {text: 1}
    text += "gh"
    pair = (text, (text := text + "ij"), text)
    text += text
    text = text + (text if other else "")
    return other, table, pair, text, "abcdef" in table


def suspended():
    text = ""
    for piece in "abcdef":
        text += piece
        text += yield text


def other_types():
    class Tail:
        def __radd__(self, head):
            self.head = head
            return "new"

    tail = Tail()
    text = "a"
    text += "bc"
    text += tail
    text += "er"
    try:
        text += 1
    except TypeError as e:
        print(e)
    text += "!"
    return tail.head, text


for pieces in (["a"] * 12, ["é", "xy", "世"] * 40, ["0123456789"] * 40):
    seen, text = snapshots(pieces)
    print([len(s) for s in seen], all(text.startswith(s) for s in seen), text == "".join(pieces), text[len(text) // 2])
print(aliased())
g = suspended()
print([next(g)] + [g.send(str(i)) for i in range(5)])
print(other_types())
