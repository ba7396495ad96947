"""The part of XPath that find and its kin take."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from xml.etree._elements import Element

    type Test = Callable[[Element], object]

_NAME = r"(?:\{[^}]*\})?[^][/()@!=\s]+"
_STEP = rf"""(//|/|)(?:(\.\.|\.|\*|{_NAME})|\[((?:[^]'"]|'[^']*'|"[^"]*")*+)\])"""
_COMPARISON = rf"""\s*(@?)({_NAME})\s*(?:(!?=)\s*('[^']*'|"[^"]*")\s*)?"""


class _Search:
    def __init__(self, root: Element, namespaces: dict[str, str]) -> None:
        self._root, self._namespaces = root, namespaces
        self._parents: dict[Element, Element] | None = None

    def _parent(self, element: Element) -> Element | None:
        if self._parents is None:
            self._parents = {child: parent for parent in self._root.iter() for child in parent}
        return self._parents.get(element)

    def _expand(self, name: str, is_attribute: bool = False) -> str:
        prefix, colon, local = name.partition(":")
        if name[0] == "{" or name == "*":
            return name
        if not colon:
            return f"{{{self._namespaces['']}}}{name}" if self._namespaces.get("") and not is_attribute else name
        if prefix not in self._namespaces:
            raise SyntaxError(f"prefix {prefix!r} not found in prefix map")
        return f"{{{self._namespaces[prefix]}}}{local}"

    def _tag_test(self, name: str) -> Test:
        tag = self._expand(name)
        if tag == "*":
            return lambda element: True
        uri, _, local = tag.removeprefix("{").rpartition("}")
        if "*" not in (uri, local):
            return lambda element: element.tag == (tag if uri else local)

        def matches(element: Element) -> bool:
            its_uri, _, its_local = str(element.tag).removeprefix("{").rpartition("}")
            return isinstance(element.tag, str) and uri in ("*", its_uri) and local in ("*", its_local)

        return matches

    def _position_test(self, index: int) -> Test:
        chosen: dict[tuple[Element, object], list[Element]] = {}

        def is_there(element: Element) -> bool:
            if (parent := self._parent(element)) is None:
                return False
            if (parent, element.tag) not in chosen:
                alike = [sibling for sibling in parent if sibling.tag == element.tag]
                chosen[parent, element.tag] = alike[index : index + 1 or None]
            return element in chosen[parent, element.tag]

        return is_there

    def _predicate(self, text: str) -> Test:
        if position := re.fullmatch(r"\s*(?:(-?\d+)|last\(\)\s*(-\d+)?)\s*", text):
            if position[1] and int(position[1]) < 1:
                raise SyntaxError("XPath position >= 1 expected")
            return self._position_test(int(position[1] or position[2] or 0) - 1)
        if not (parts := re.fullmatch(_COMPARISON, text)) or parts[2] == "." and not parts[3]:
            raise SyntaxError("invalid predicate")
        at, name, operator, quoted = parts.groups()

        def holds(value: object) -> bool:
            return value is not None and (not operator or (value == quoted[1:-1]) == (operator == "="))

        if at:
            key = self._expand(name, True)
            return lambda element: holds(element.get(key))
        if name == ".":
            return lambda element: holds("".join(element.itertext()))
        is_named = self._tag_test(name)
        return lambda element: any(is_named(child) and holds("".join(child.itertext())) for child in element)

    def step(self, found: Iterable[Element], axis: str, name: str | None, predicate: str) -> Iterable[Element]:
        if axis == "//" and name in (None, ".", ".."):
            raise SyntaxError("invalid descendant")
        if name is None:
            return filter(self._predicate(predicate), found)
        if name == ".":
            return found
        if name == "..":
            return {parent: None for parent in map(self._parent, found) if parent is not None}
        if axis == "//":
            return filter(self._tag_test(name), (below for top in found for below in top.iter() if below is not top))
        return filter(self._tag_test(name), (child for parent in found for child in parent))


def select(root: Element, path: str, namespaces: dict[str, str]) -> Iterator[Element]:
    """Return the elements that a path leads to from root."""
    if not any(mark in path for mark in "/[*.@(") and not namespaces and not path.startswith("{}"):
        return (child for child in root if child.tag == path)
    if path.startswith("/"):
        raise SyntaxError("cannot use absolute path on element")
    path += "*" if path.endswith("/") else ""
    search, steps, at = _Search(root, namespaces), re.compile(_STEP), 0
    found: Iterable[Element] = [root]
    while at < len(path):
        if not (step := steps.match(path, at)):
            raise SyntaxError("invalid path")
        found, at = search.step(found, step[1], step[2], step[3]), step.end()
    return iter(found)
