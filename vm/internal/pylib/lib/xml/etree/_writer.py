"""Write a tree as XML, HTML or text."""

from xml.etree._elements import Comment, Element, ProcessingInstruction, QName, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

HTML_EMPTY = {
    "area",
    "base",
    "basefont",
    "br",
    "col",
    "embed",
    "frame",
    "hr",
    "img",
    "input",
    "isindex",
    "link",
    "meta",
    "param",
    "source",
    "track",
    "wbr",
}
XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
_prefixes = {
    XML_NAMESPACE: "xml",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://schemas.xmlsoap.org/wsdl/": "wsdl",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf",
    "http://www.w3.org/1999/xhtml": "html",
    "http://www.w3.org/2001/XMLSchema": "xs",
    "http://www.w3.org/2001/XMLSchema-instance": "xsi",
}
_IN_TEXT = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_IN_XML_VALUE = _IN_TEXT | {'"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#09;"}
_IN_HTML_VALUE = {"&": "&amp;", ">": "&gt;", '"': "&quot;"}


def register_namespace(prefix: str, uri: str) -> None:
    """Choose the prefix that a namespace is written with."""
    if prefix.startswith("ns") and prefix[2:].isdecimal():
        raise ValueError("Prefix format reserved for internal use")
    for other in [known for known in _prefixes if _prefixes[known] == prefix]:
        del _prefixes[other]
    _prefixes[uri] = prefix


def _text_of(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"cannot serialize {value!r} (type {type(value).__name__})")
    return value


def _escape(value: object, escapes: dict[str, str]) -> str:
    text = _text_of(value)
    for character, reference in escapes.items():
        text = text.replace(character, reference)
    return text


class _Names:
    """The written form of each name in a tree, and the namespaces that its root must declare."""

    def __init__(self, root: Element, default_namespace: str | None) -> None:
        self._default = default_namespace
        self.declared = {default_namespace: ""} if default_namespace else {}
        self.written: dict[object, str] = {}
        for element in root.iter():
            if element.tag not in (None, Comment, ProcessingInstruction):
                self._add(element.tag)
            for key, value in element.items():
                self._add(key)
                if isinstance(value, QName):
                    self._add(value)

    def _add(self, name: object) -> None:
        if name in self.written:
            return
        text = _text_of(name.text if isinstance(name, QName) else name)
        if text.startswith("{"):
            uri, _, text = text[1:].rpartition("}")
            prefix = self.declared.get(uri, _prefixes.get(uri, f"ns{len(self.declared)}"))
            if prefix != "xml":
                self.declared[uri] = prefix
            text = f"{prefix}:{text}" if prefix else text
        elif self._default:
            raise ValueError("cannot use non-qualified names with default_namespace option")
        self.written[name] = text


def _markup(root: Element, is_html: bool, default_namespace: str | None, short_empty_elements: bool) -> Iterator[str]:
    names = _Names(root, default_namespace)
    in_value = _IN_HTML_VALUE if is_html else _IN_XML_VALUE
    for element, is_start in walk(root):
        tag, text = names.written.get(element.tag), element.text
        is_short = short_empty_elements and not (is_html or text or len(element))
        if not is_start:
            if tag is not None and not (is_short or is_html and tag.lower() in HTML_EMPTY):
                yield f"</{tag}>"
            if element.tail:
                yield _escape(element.tail, _IN_TEXT)
        elif callable(element.tag):
            inside = _escape(text, _IN_TEXT) if is_html else text
            yield f"<!--{inside}-->" if element.tag is Comment else f"<?{inside}?>"
        else:
            if tag is not None:
                yield "<" + tag
                if element is root:
                    for uri, prefix in sorted(names.declared.items(), key=lambda pair: pair[1]):
                        yield f' xmlns{prefix and ":" + prefix}="{_escape(uri, _IN_XML_VALUE)}"'
                for key, value in element.items():
                    yield f' {names.written[key]}="{names.written[value] if isinstance(value, QName) else _escape(value, in_value)}"'
                yield " />" if is_short else ">"
            if text:
                yield text if is_html and str(tag).lower() in ("script", "style") else _escape(text, _IN_TEXT)


def tostring(
    element: Element,
    encoding: str | None = None,
    method: str | None = None,
    *,
    xml_declaration: bool | None = None,
    default_namespace: str | None = None,
    short_empty_elements: bool = True,
) -> Any:
    """Return a tree as bytes, or as a str if the encoding is "unicode"."""
    encoding = encoding or "us-ascii"
    text = document(element, encoding, method, xml_declaration, default_namespace, short_empty_elements)
    return text if encoding.lower() == "unicode" else text.encode(encoding, "xmlcharrefreplace")


def document(
    element: Element, encoding: str, method: str | None, xml_declaration: bool | None, default_namespace: str | None,
    short_empty_elements: bool,
) -> str:  # fmt: skip
    """Return the text of a tree, which is yet to be encoded."""
    method, is_text = method or "xml", encoding.lower() == "unicode"
    if method == "text":
        text = "".join(element.itertext()) + (element.tail or "")
    elif method in ("xml", "html"):
        text = "".join(_markup(element, method == "html", default_namespace, short_empty_elements))
    else:
        raise ValueError(f"unknown method {method!r}")
    if xml_declaration is None:
        xml_declaration = encoding.lower() not in ("unicode", "us-ascii", "utf-8")
    if xml_declaration and method == "xml":
        text = f"<?xml version='1.0' encoding='{'utf-8' if is_text else encoding}'?>\n{text}"
    return text


def indent(tree: Any, space: str = "  ", level: int = 0) -> None:
    """Put each element on a line of its own, by changing the text that is only white space."""
    root = tree if isinstance(tree, Element) else tree.getroot()
    if level < 0:
        raise ValueError(f"Initial indentation level must be >= 0, got {level}")
    for element, is_start in walk(root):
        level += 1 if is_start else -1
        if is_start and len(element):
            margin = "\n" + space * level
            if not (element.text or "").strip():
                element.text = margin
            for child in element:
                if not (child.tail or "").strip():
                    child.tail = margin.removesuffix(space) if child is element[-1] else margin
