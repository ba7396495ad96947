# What values.txt refers to. Every module is imported already, and N is the size of a huge value.
victims = []


def wreck():
    """Empties the receiver and the arguments of the call that is running."""
    while victims:
        victim = victims.pop()
        try:
            if isinstance(victim, io.IOBase):
                victim.truncate(0)
                victim.close()
            elif isinstance(victim, array.array):
                del victim[:]
            elif isinstance(victim, memoryview):
                victim.release()
            elif isinstance(victim, itertools.tee('')[0].__class__ | itertools.groupby | itertools.chain):
                next(victim)
            else:
                victim.clear()
        except Exception:
            pass


def wrecking(result):
    def method(*args, **keywords):
        wreck()
        return result
    return method


class Wrecker:
    __index__ = __int__ = __len__ = __hash__ = __add__ = __radd__ = __mul__ = __rmul__ = __sub__ = wrecking(1)
    __lt__ = __gt__ = __le__ = __ge__ = __bool__ = __contains__ = wrecking(True)
    __eq__ = wrecking(False)
    __repr__ = __str__ = __format__ = __call__ = write = wrecking('a')
    __float__ = wrecking(1.5)
    __deepcopy__ = __copy__ = wrecking(1)

    def __iter__(self):
        yield 1
        wreck()
        yield 2


class EqualWrecker(Wrecker):
    __eq__ = wrecking(True)
    __hash__ = wrecking(1)


def wreckers(kind=Wrecker):
    return [kind() for _ in range(12)]


def answering(result):
    """Returns an object whose every method gives the same result, right or wrong."""
    names = '''index int float complex len hash bool repr str format bytes call iter next reversed getitem contains lt gt eq
        add radd mul sub truediv round trunc floor ceil abs neg length_hint enter exit await aiter anext reduce reduce_ex
        getstate getnewargs copy deepcopy dir instancecheck subclasscheck mro_entries get set set_name getattr'''
    method = lambda *args, **keywords: result
    return type('Answering', (), {f'__{name}__': method for name in names.split()})()


class Endless:
    def __getitem__(self, index): return 1
    def __len__(self): return 1 << 62
    def keys(self): return itertools.count()
    def items(self): return zip(itertools.count(), itertools.count())


class Plain:
    a: int = 1
    def method(self): pass


class Slotted:
    __slots__ = ('a',)


class Zone(datetime.tzinfo):
    utcoffset = dst = tzname = wrecking(None)


def nest(wrap, value=0, depth=DEPTH):
    for _ in range(depth):
        value = wrap(value)
    return value


def cyclic(container, add):
    add(container, container)
    return container


def subclass(base, *args):
    return type('Sub', (base,), {})(*args)


def caused(cause):
    error = ValueError()
    error.__cause__ = error.__context__ = cause
    return error


def caught():
    try:
        1 / 0
    except ZeroDivisionError as error:
        return error


def holed(container):
    for key in range(1, len(container) - 1):
        container.discard(key) if isinstance(container, set) else container.pop(key)
    return container


def generator():
    yield 1
    yield 2


async def coroutine():
    return 1


async def async_generator():
    yield 1


def recurse(*args, **keywords):
    return sorted([1], key=recurse)


def reset():
    """Undoes what calls did to the state of modules."""
    decimal.setcontext(decimal.Context(prec=28))
    csv.field_size_limit(131072)
    sys.setrecursionlimit(200)
    sys.set_int_max_str_digits(4300)
