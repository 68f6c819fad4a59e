"""Edit JSON with comments as text, so that every byte outside the edit stays as it was."""

import json
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

Keys = Sequence[str | int]

_TOKEN = re.compile(
    r"""(?>[\s\ufeff]|//[^\n]*|/\*.*?\*/)*+("(?>[^"\\\n]|\\.)*+"|[\w.+-]+|.|\Z)""", re.DOTALL
)
_CLOSERS = {"{": "}", "[": "]"}


@dataclass
class _Node:
    start: int
    end: int
    value: Any
    item_start: int = 0  # of its key, where it has one
    comma: int | None = None  # the one after it
    children: dict[str | int, "_Node"] = field(default_factory=dict[str | int, "_Node"])


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


class Document:
    """Raises ValueError where the text is not JSON with comments and trailing commas."""

    def __init__(self, text: str) -> None:
        self._newline = newline_of(text)
        indent = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._step = indent[1] if indent else "  "
        self._load(text)

    def get(self, *keys: str | int) -> Any:
        node = self._find(keys)
        return node.value if node else None

    def set(self, keys: Keys, value: Any) -> None:
        if node := self._find(keys):
            if node.value != value:
                self._splice((node.start, node.end, json.dumps(value, ensure_ascii=False)))
        elif parent := self._container(keys[:-1], dict):
            self._add(parent, f"{json.dumps(keys[-1])}: ", value)
        else:
            self.set(keys[:-1], {keys[-1]: value})

    def append(self, keys: Keys, value: Any) -> None:
        if parent := self._container(keys, list):
            self._add(parent, "", value)
        else:
            self.set(keys, [value])

    def remove(self, keys: Keys) -> None:
        """Also removes the containers that this leaves empty."""
        parent = self._find(keys[:-1])
        node = self._find(keys)
        if not (parent and node):
            return
        self._cut_out(parent, node)
        parent = self._find(keys[:-1])
        if parent and not self.text[parent.start + 1 : parent.end - 1].strip():
            self._splice((parent.start + 1, parent.end - 1, ""))
            if len(keys) > 1:
                self.remove(keys[:-1])

    def _cut_out(self, parent: _Node, node: _Node) -> None:
        before = [each for each in parent.children.values() if each.end <= node.item_start]
        start = len(self.text[: node.item_start].rstrip())
        gap = self.text[before[-1].end if before else parent.start : start]
        after = node.end if node.comma is None else node.comma + 1
        rest_of_line = self.text[after:].partition("\n")[0].strip()
        if rest_of_line and "//" in gap.rpartition("\n")[2]:
            start = node.item_start  # or a comment on the line above would swallow the rest
        edits = [(start, node.end, "")]
        comma = before[-1].comma if before and node.comma is None else node.comma
        if comma is not None:
            edits.append((comma, comma + 1, ""))
        self._splice(*edits)

    def _add(self, parent: _Node, label: str, value: Any) -> None:
        last = next(reversed(parent.children.values()), None)
        at = len(self.text[: parent.end - 1].rstrip())
        on_one_line = "\n" not in self.text[parent.start : parent.end]
        if last and on_one_line:
            item = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            outer = self._indent_at(parent.start)
            indent = self._indent_at(last.item_start) if last else outer + self._step
            item = f"\n{label}{json.dumps(value, ensure_ascii=False, indent=self._step)}"
            item = item.replace("\n", self._newline + indent)
            if on_one_line:
                item += self._newline + outer
        if last is None:
            self._splice((at, at, item))
        elif last.comma is None:
            self._splice((last.end, last.end, ","), (at, at, item))
        else:  # it keeps its trailing comma
            self._splice((at, at, item + ","))

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _container(self, keys: Keys, kind: type) -> _Node | None:
        if (node := self._find(keys)) and not isinstance(node.value, kind):
            name = f"`{'.'.join(map(str, keys))}`" if keys else "the top level"
            raise ValueError(f"{name} is not {'an object' if kind is dict else 'a list'}")
        return node

    def _find(self, keys: Keys) -> _Node | None:
        node = self._root
        for key in keys:
            node = node and node.children.get(key)
        return node

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text = self.text
        for start, end, new in sorted(edits, key=lambda edit: edit[0])[::-1]:
            text = text[:start] + new + text[end:]
        self._load(text)

    def _load(self, text: str) -> None:
        tokens = _TOKEN.finditer(text)
        try:
            self._root = _parse(next(tokens), tokens)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        self.text = text
        _expect(next(tokens), "")


def _parse(token: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    start = token.start(1)
    closer = _CLOSERS.get(token[1])
    if closer is None:
        return _Node(start, token.end(), _scalar(token))
    children: dict[str | int, _Node] = {}
    token = next(tokens)
    while token[1] != closer:
        item_start = token.start(1)
        key: str | int = len(children)
        if closer == "}":
            key = _key(token, children)
            _expect(next(tokens), ":")
            token = next(tokens)
        child = _parse(token, tokens)
        child.item_start = item_start
        children[key] = child
        token = next(tokens)
        if token[1] != closer:
            child.comma = _expect(token, ",").start(1)
            token = next(tokens)
    values = {key: child.value for key, child in children.items()}
    value = values if closer == "}" else list(values.values())
    return _Node(start, token.end(), value, children=children)


def _key(token: re.Match[str], taken: Container[str]) -> str:
    key = _scalar(token)
    if not isinstance(key, str):
        raise _unexpected(token)
    if key in taken:
        raise ValueError(f"it has the key `{key}` twice")
    return key


def _scalar(token: re.Match[str]) -> Any:
    try:
        return json.loads(token[1])
    except ValueError:
        raise _unexpected(token) from None


def _expect(token: re.Match[str], text: str) -> re.Match[str]:
    if token[1] != text:
        raise _unexpected(token)
    return token


def _unexpected(token: re.Match[str]) -> ValueError:
    line = token.string.count("\n", 0, token.start(1)) + 1
    return ValueError(f"it is not valid JSON at line {line}")
