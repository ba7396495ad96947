# ruff: noqa: N999
"""Parse, search, build and write trees of XML elements."""

import builtins
import io
from xml.etree._elements import Comment, Element, ProcessingInstruction, QName, SubElement, TreeBuilder
from xml.etree._parser import ParseError, XMLParser, XMLPullParser
from xml.etree._writer import HTML_EMPTY, document, indent, register_namespace, tostring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

__all__ = [
    "HTML_EMPTY",
    "PI",
    "VERSION",
    "XML",
    "XMLID",
    "Comment",
    "Element",
    "ElementTree",
    "ParseError",
    "ProcessingInstruction",
    "QName",
    "SubElement",
    "TreeBuilder",
    "XMLParser",
    "XMLPullParser",
    "dump",
    "fromstring",
    "fromstringlist",
    "indent",
    "iselement",
    "iterparse",
    "parse",
    "register_namespace",
    "tostring",
    "tostringlist",
]

for _class in (Element, ParseError, QName, TreeBuilder, XMLParser, XMLPullParser):
    _class.__module__ = __name__

VERSION = "1.3.0"
PI = ProcessingInstruction
_READ_SIZE = 1 << 14


def iselement(element: object) -> bool:
    """Report whether something looks like an element."""
    return hasattr(element, "tag")


def fromstringlist(sequence: Iterable[Any], parser: XMLParser | None = None) -> Any:
    """Return the root of a document that is given in pieces."""
    parser = parser or XMLParser()
    for piece in sequence:
        parser.feed(piece)
    return parser.close()


def XML(text: Any, parser: XMLParser | None = None) -> Any:
    """Return the root of a document."""
    return fromstringlist([text], parser)


fromstring = XML


def XMLID(text: Any, parser: XMLParser | None = None) -> tuple[Any, dict[str, Element]]:
    """Return the root of a document, and its elements by their id."""
    root = XML(text, parser)
    return root, {element.get("id"): element for element in root.iter() if element.get("id")}


def tostringlist(element: Element, encoding: str | None = None, method: str | None = None, **options: Any) -> list[Any]:
    """Return pieces that join to what tostring gives."""
    return [tostring(element, encoding, method, **options)]


def dump(elem: Any) -> None:
    """Print an element or a tree."""
    text = tostring(elem.getroot() if isinstance(elem, ElementTree) else elem, "unicode")
    print(text.removesuffix("\n"))


class ElementTree:
    """A whole document."""

    def __init__(self, element: Any = None, file: Any = None) -> None:
        self._root: Any = None
        if element is not None:
            self._setroot(element)
        if file:
            self.parse(file)

    def getroot(self) -> Any:
        return self._root

    def _setroot(self, element: Any) -> None:
        if not iselement(element):
            raise TypeError(f"expected an Element, not {type(element).__name__}")
        self._root = element

    def parse(self, source: Any, parser: XMLParser | None = None) -> Any:
        if not hasattr(source, "read"):
            with builtins.open(source, "rb") as file:
                return self.parse(file, parser)
        self._root = fromstringlist(_pieces(source), parser)
        return self._root

    def iter(self, tag: Any = None) -> Any:
        return self._root.iter(tag)

    def find(self, path: str, namespaces: dict[str, str] | None = None) -> Any:
        return self._root.find(_relative(path), namespaces)

    def findall(self, path: str, namespaces: dict[str, str] | None = None) -> Any:
        return self._root.findall(_relative(path), namespaces)

    def iterfind(self, path: str, namespaces: dict[str, str] | None = None) -> Any:
        return self._root.iterfind(_relative(path), namespaces)

    def findtext(self, path: str, default: Any = None, namespaces: dict[str, str] | None = None) -> Any:
        return self._root.findtext(_relative(path), default, namespaces)

    def write(
        self,
        file_or_filename: Any,
        encoding: str | None = None,
        xml_declaration: bool | None = None,
        default_namespace: str | None = None,
        method: str | None = None,
        *,
        short_empty_elements: bool = True,
    ) -> None:
        if self._root is None:
            raise TypeError("ElementTree not initialized")
        options: Any = {"default_namespace": default_namespace, "short_empty_elements": short_empty_elements}
        if hasattr(file_or_filename, "write"):
            file_or_filename.write(tostring(self._root, encoding, method, xml_declaration=xml_declaration, **options))
            if (encoding or "").lower() != "unicode" and isinstance(file_or_filename, io.BufferedIOBase):
                file_or_filename.flush()
            return
        encoding = encoding or "us-ascii"
        text = document(self._root, encoding, method, xml_declaration, **options)
        codec = "utf-8" if encoding.lower() == "unicode" else encoding
        with builtins.open(file_or_filename, "w", encoding=codec, errors="xmlcharrefreplace") as file:
            file.write(text)


def _relative(path: str) -> str:
    if not str(path).startswith("/"):
        return path
    import warnings

    warnings.warn(f"A search from the root should be written {'.' + path!r}", FutureWarning, 3)
    return "." + path


def _pieces(file: Any) -> Iterator[Any]:
    while piece := file.read(_READ_SIZE):
        yield piece


def parse(source: Any, parser: XMLParser | None = None) -> ElementTree:
    """Return the document in a file, or in the file of that name."""
    tree = ElementTree()
    tree.parse(source, parser)
    return tree


class iterparse:
    """Iterate over the events of a file as it is parsed. root is set at the end."""

    def __init__(self, source: Any, events: Iterable[str] | None = None, parser: XMLParser | None = None) -> None:
        self.root = None
        self._owned = None if hasattr(source, "read") else builtins.open(source, "rb")  # noqa: SIM115
        self._events = self._parse(self._owned or source, XMLPullParser(events, _parser=parser))

    def _parse(self, file: Any, puller: XMLPullParser) -> Iterator[tuple[str, Any]]:
        for piece in _pieces(file):
            puller.feed(piece)
            yield from puller.read_events()
        self.close()
        puller.close()
        yield from puller.read_events()
        self.root = puller._root

    def __iter__(self) -> iterparse:
        return self

    def __next__(self) -> tuple[str, Any]:
        return next(self._events)

    def close(self) -> None:
        if self._owned:
            self._owned.close()
