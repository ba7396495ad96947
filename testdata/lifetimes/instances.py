# flags: --allow-dunder-attr __name__
import collections
import dataclasses
import functools


class A:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("del", self.name)


def case(function):
    print("--", function.__name__)
    function()
    print("end")


@case
def names():
    a = A(1)
    del a
    print("deleted")
    a = A(2)
    a = A(3)
    print("rebound")
    b = a
    a = None
    print("still", b.name)
    A(4)
    print("temporary")
    if A(5):
        print("tested")
    x, y = A(6), A(7)
    x, y = y, x
    print("swapped")
    x = y = None
    print("both")


@case
def returning():
    def make(keep):
        first, second = A("first"), A("second")
        third = A("third")
        return second if keep else first.name + third.name

    print(make(False))
    kept = A("old")
    kept = make(True)
    print(kept.name)


@case
def containers():
    for make in (list, tuple, collections.deque, lambda items: dict(enumerate(items))):
        held = make([A(1), A(2), A(3)])
        print(len(held))
        del held
    items = [A(4), A(5), A(6), A(7)]
    items.pop()
    items[0] = 0
    print("replaced")
    items.clear()
    table = {"a": A(8), "b": [A(9), (A(10), A(11))], "c": A(12)}
    del table["a"]
    print("removed")
    table = None
    print("dropped")


@case
def owners_come_first():
    child = A("child")
    parent = A("parent")
    parent.left, parent.right = child, A("right")
    child.leaf = A("leaf")
    del child
    print("kept")
    del parent
    head = None
    for i in range(5):
        node = A(i)
        node.next, head = head, node
    del node
    head = None
    shared = A("shared")
    pair = {1: A("one"), 2: A("two")}
    pair[1].x = pair[2].x = shared
    del shared, pair


@case
def loops_and_comprehensions():
    for i in range(3):
        item = A(i)
        print("made", i)
    del item
    items = [A(i) for i in "ab"]
    print([item.name for item in items], {k: v.name for k, v in enumerate(items)})
    print([(lambda: each.name)() for _ in "x" for each in items])
    del items
    print("gone")


@case
def captures_and_callbacks():
    subject = [A("captured")]
    match subject:
        case [A() as first] if first.name:
            print("matched")
    del subject, first
    print(sorted([2, 1], key=lambda n: A(n).name))


@case
def closures_and_methods():
    def capture(a):
        return lambda: a.name

    read = capture(A("captured"))
    print(read())
    del read
    partial = functools.partial(print, A("partial"))
    print("bound")
    del partial


@case
def kinds_of_class():
    class Inherits(A):
        pass

    class Slotted:
        __slots__ = ("x",)

        def __del__(self):
            print("del slotted")

    @dataclasses.dataclass
    class Data:
        x: int

        def __del__(self):
            print("del", self)

    Inherits(name="inherited")
    Inherits(*["spread"])
    Slotted()
    Data(1)
    for base, args in ((list, ["ab"]), (dict, []), (int, [3]), (str, ["s"]), (tuple, ["t"]), (set, []), (KeyError, [1])):

        class Derived(base):
            def __del__(self):
                print("del", repr(self))

        Derived(*args)
        print("next")


@case
def failed_init():
    class Fails(A):
        def __init__(self):
            self.name = "half made"
            raise ValueError

    try:
        Fails()
    except ValueError:
        print("caught")
    print("after")


@case
def tracebacks_keep_locals():
    def fail():
        local = A("local")
        raise KeyError(local.name)

    try:
        fail()
    except KeyError as e:
        print("caught")
        saved = e
    print("saved")
    del saved
    print("after")


@case
def resurrection():
    saved = []

    class Phoenix(A):
        def __del__(self):
            print("rising", self.name)
            saved.append(self)

    bird = Phoenix("bird")
    bird.egg = A("egg")
    del bird
    print(saved[0].egg.name)
    saved.clear()
    print("once only")


@case
def finalisers_let_go():
    others = [A("other")]

    class Clears:
        def __del__(self):
            others.clear()

    Clears()
    print("cleared")


@case
def many():
    class Counted:
        live = 0

        def __init__(self):
            Counted.live += 1

        def __del__(self):
            Counted.live -= 1

    most = 0
    for _ in range(2000):
        one = Counted()
        most = max(most, Counted.live)
    del one
    print(most, Counted.live)
    print(sum(1 for _ in range(30_000) if Counted()))
    print(Counted.live)
    chain = None
    for _ in range(30_000):
        link = Counted()
        link.next, chain = chain, link
    print(Counted.live)
    chain = link = None
    print(Counted.live)


first = A("first global")
items = [A("item 1"), A("item 2")]
last = A("last global")
print("the end")
