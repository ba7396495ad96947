"""The element, and the builder that makes a tree of them from a parser's events."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


def _checked(child: object, complaint: str = "expected an Element") -> Element:
    if not isinstance(child, Element):
        raise TypeError(f"{complaint}, not {type(child).__name__}")
    return child


class Element:
    """A tag with attributes, text, children, and the text that follows it."""

    tag: Any = None
    attrib: Any = None
    text: Any = None
    tail: Any = None

    def __init__(self, tag: Any, /, attrib: Any = (), **extra: Any) -> None:
        if attrib != () and not isinstance(attrib, dict):
            raise TypeError(f"Element() argument 2 must be dict, not {type(attrib).__name__}")
        self.tag = tag
        self.attrib = dict(attrib, **extra)
        self._nodes: list[Element] = []

    def __repr__(self) -> str:
        return f"<Element {self.tag!r} at {id(self):#x}>"

    def __len__(self) -> int:
        return len(self._nodes)

    def __bool__(self) -> bool:
        import warnings

        advice = "Use specific 'len(elem)' or 'elem is not None' test instead."
        warnings.warn(
            f"Testing an element's truth value will always return True in future versions.  {advice}", DeprecationWarning, 2
        )
        return bool(self._nodes)

    def __iter__(self) -> Iterator[Element]:
        return iter(self._nodes)

    def _check_index(self, index: Any, action: str) -> None:
        if not isinstance(index, slice):
            if not hasattr(type(index), "__index__"):
                raise TypeError("element indices must be integers")
            if not -len(self._nodes) <= index < len(self._nodes):
                raise IndexError(f"child {action}index out of range")

    def __getitem__(self, index: Any) -> Any:
        self._check_index(index, "")
        return self._nodes[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._check_index(index, "assignment ")
        if isinstance(index, slice):
            self._nodes[index] = [_checked(child) for child in value]
        else:
            self._nodes[index] = _checked(value)

    def __delitem__(self, index: Any) -> None:
        self._check_index(index, "assignment ")
        del self._nodes[index]

    def __copy__(self) -> Element:
        twin = Element(self.tag, self.attrib)
        twin.text, twin.tail, twin._nodes = self.text, self.tail, list(self._nodes)
        return twin

    def makeelement(self, tag: Any, attrib: dict[Any, Any], /) -> Element:
        return Element(tag, attrib)

    def append(self, subelement: Element, /) -> None:
        self._nodes.append(_checked(subelement, "append() argument 1 must be xml.etree.ElementTree.Element"))

    def extend(self, elements: Iterable[Element], /) -> None:
        self._nodes += [_checked(child) for child in elements]

    def insert(self, index: int, subelement: Element, /) -> None:
        self._nodes.insert(index, _checked(subelement, "insert() argument 2 must be xml.etree.ElementTree.Element"))

    def remove(self, subelement: Element, /) -> None:
        if _checked(subelement, "remove() argument must be xml.etree.ElementTree.Element") not in self._nodes:
            raise ValueError("Element.remove(x): element not found")
        self._nodes.remove(subelement)

    def clear(self) -> None:
        self.attrib, self._nodes, self.text, self.tail = {}, [], None, None

    def get(self, key: Any, default: Any = None) -> Any:
        return self.attrib.get(key, default)

    def set(self, key: Any, value: Any, /) -> None:
        self.attrib[key] = value

    def keys(self) -> list[Any]:
        return list(self.attrib)

    def items(self) -> list[tuple[Any, Any]]:
        return list(self.attrib.items())

    def iter(self, tag: Any = None) -> Iterator[Element]:
        """Yield this element and all below it, in document order, or only those with a tag."""
        for element, is_start in walk(self):
            if is_start and (tag in (None, "*") or element.tag == tag):
                yield element

    def itertext(self) -> Iterator[str]:
        """Yield all the text inside this element."""
        for element, is_start in walk(self):
            if is_start and element.text and not callable(element.tag):
                yield element.text
            elif not is_start and element.tail and element is not self:
                yield element.tail

    def iterfind(self, path: Any, namespaces: dict[str, str] | None = None) -> Iterator[Element]:
        from xml.etree._paths import select

        return select(self, str(path), namespaces or {})

    def findall(self, path: Any, namespaces: dict[str, str] | None = None) -> list[Element]:
        return list(self.iterfind(path, namespaces))

    def find(self, path: Any, namespaces: dict[str, str] | None = None) -> Element | None:
        return next(self.iterfind(path, namespaces), None)

    def findtext(self, path: Any, default: Any = None, namespaces: dict[str, str] | None = None) -> Any:
        found = self.find(path, namespaces)
        return default if found is None else "" if found.text is None else found.text


def walk(root: Element) -> Iterator[tuple[Element, bool]]:
    """Yield each element at its start, with True, and at its end. A deep tree needs no recursion."""
    yield root, True
    unfinished = [(root, iter(root))]
    while unfinished:
        child = next(unfinished[-1][1], None)
        if child is None:
            yield unfinished.pop()[0], False
        else:
            yield child, True
            unfinished.append((child, iter(child)))


def SubElement(parent: Element, tag: Any, /, attrib: Any = (), **extra: Any) -> Element:
    """Append a new element to parent, and return it."""
    child = Element(tag, attrib, **extra)
    _checked(parent, "SubElement() argument 1 must be xml.etree.ElementTree.Element")._nodes.append(child)
    return child


def Comment(text: str | None = None) -> Element:
    """Return an element that is written as a comment."""
    node = Element(Comment)
    node.text = text
    return node


def ProcessingInstruction(target: str, text: str | None = None) -> Element:
    """Return an element that is written as a processing instruction."""
    node = Element(ProcessingInstruction)
    node.text = f"{target} {text}" if text else target
    return node


class QName:
    """A name in a namespace, as {uri}local. It is written with the namespace's prefix, even as a value."""

    def __init__(self, text_or_uri: str, tag: str | None = None) -> None:
        self.text = f"{{{text_or_uri}}}{tag}" if tag else text_or_uri

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"

    def __hash__(self) -> int:
        return hash(self.text)

    # A str declines to compare with another QName, which then compares its own text.
    def __eq__(self, other: object) -> bool:
        return self.text == other

    def __lt__(self, other: str) -> bool:
        return self.text < other

    def __le__(self, other: str) -> bool:
        return self.text <= other

    def __gt__(self, other: str) -> bool:
        return self.text > other

    def __ge__(self, other: str) -> bool:
        return self.text >= other


class TreeBuilder:
    """Make a tree from calls of start, data and end."""

    def __init__(
        self,
        element_factory: Any = None,
        *,
        comment_factory: Any = None,
        pi_factory: Any = None,
        insert_comments: bool = False,
        insert_pis: bool = False,
    ) -> None:
        self._make = element_factory or Element
        self._make_comment, self._keeps_comments = comment_factory or Comment, insert_comments
        self._make_pi, self._keeps_pis = pi_factory or ProcessingInstruction, insert_pis
        self._root: Any = None
        self._open: list[Any] = []
        self._just_closed: Any = None
        self._text: list[str] = []

    def _place_text(self, closing: Any) -> None:
        if self._text and self._just_closed is not None:
            self._just_closed.tail = "".join(self._text)
        elif self._text and self._open:
            self._open[-1].text = "".join(self._text)
        self._text, self._just_closed = [], closing

    def data(self, data: str, /) -> None:
        self._text.append(data)

    def start(self, tag: Any, attrs: dict[Any, Any], /) -> Any:
        self._place_text(None)
        element = self._make(tag, attrs)
        if self._open:
            self._open[-1].append(element)
        elif self._root is None:
            self._root = element
        self._open.append(element)
        return element

    def end(self, tag: Any, /) -> Any:
        if not self._open:
            raise IndexError("pop from empty stack")
        self._place_text(self._open[-1])
        return self._open.pop()

    def _aside(self, node: Any, is_kept: bool) -> Any:
        if is_kept and self._open:
            self._place_text(node)
            self._open[-1].append(node)
        return node

    def comment(self, text: str, /) -> Any:
        return self._aside(self._make_comment(text), self._keeps_comments)

    def pi(self, target: str, text: str | None = None, /) -> Any:
        return self._aside(self._make_pi(target, text), self._keeps_pis)

    def close(self) -> Any:
        return self._root
