"""A dangerous call, and the questions about its arguments that both languages share."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from ..syntax import trees

Kind = Literal["eval", "shell", "deserialise", "write", "network"]

_ASSIGNMENTS = ("assignment", "variable_declarator", "assignment_expression")
_UPDATES = ("augmented_assignment", "augmented_assignment_expression")
_HOLES = ("interpolation", "template_substitution")
_JOINS = ("concatenated_string", "binary_operator", "binary_expression", "parenthesized_expression")
_QUOTING = re.compile(r"(?:shlex\.|pipes\.)?quote|shlex\.join|shell_?(?:escape|quote)", re.I)
_HOME = re.compile(r"""\b(?:Path\.home|homedir)\(\)|["']HOME["']|env\.HOME\b""")
_SCRATCH = re.compile(r"/(?:(?:var/|private/)?tmp|dev/(?:null|std\w+|tty|fd|shm))(?:/|$)")
_LOOPBACK = re.compile(r"localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1]?")


@dataclass(frozen=True)
class Hazard:
    kind: Kind
    name: str  # what is called, with its module
    node: Node
    target: str = ""  # the host or path, where it is written out

    @property
    def lines(self) -> range:
        return range(trees.line_of(self.node), self.node.end_point[0] + 2)

    @property
    def function(self) -> str:
        around = (each for each in trees.ancestors(self.node) if each.type in trees.FUNCTIONS)
        return next((name for each in around if (name := trees.name_of(each))), "")


def qualified(name: str, imports: Mapping[str, str]) -> str:
    """`sp.run` as `subprocess.run`."""
    first, dot, rest = "".join(name.split()).replace("?.", ".").partition(".")
    return imports.get(first, first) + dot + rest


def value_of(node: Node) -> Node:
    """What a variable holds, where the nearest scope that sets it does so only once."""
    if node.type != "identifier":
        return node
    for scope in (s for s in trees.ancestors(node) if s.type in trees.FUNCTIONS or not s.parent):
        sets = [
            each
            for each in trees.find(scope, (*_ASSIGNMENTS, *_UPDATES))
            if trees.text_of(node) in (trees.field(each, "left"), trees.field(each, "name"))
        ]
        parameters = trees.field(scope, "parameters") or trees.field(scope, "parameter")
        if trees.text_of(node) in re.findall(r"[\w$]+", parameters):
            return node
        if len(sets) == 1 and sets[0].type in _ASSIGNMENTS:
            value = sets[0].child_by_field_name("right") or sets[0].child_by_field_name("value")
            return value or node
        if sets:
            return node
    return node


def is_fixed(node: Node | None, depth: int = 4) -> bool:
    """Whether no data can get into this text, other than through shell quoting."""
    if node is None or node.type in trees.NUMBERS:
        return True
    node = value_of(node)
    if node.type in trees.STRINGS:
        parts = [hole.named_children[0] for hole in trees.find(node, _HOLES) if hole.named_children]
    elif node.type in (*_JOINS, "list", "array"):
        parts = trees.statements(node)
    else:
        is_quoted = node.type in trees.CALLS and _QUOTING.fullmatch(trees.callee(node))
        return bool(is_quoted) or trees.text_of(node) in ("sys.executable", "process.execPath")
    return not parts or (depth > 0 and all(is_fixed(part, depth - 1) for part in parts))


def place_outside(node: Node | None) -> str | None:
    """Where a path leads, if it plainly starts outside the project and the temporary folder."""
    start = _start_of(node)
    if start is None:
        return None
    if _HOME.search(trees.text_of(start)):
        return "~"
    if start.type not in trees.STRINGS:
        return None
    path = posixpath.normpath(trees.literals(start)[0] or ".")
    is_outside = re.match(r"/|~(?:/|$)|\.\.(?:/|$)|[A-Z]:\\", path) and not _SCRATCH.match(path)
    return path if is_outside else None


def host_of(node: Node | None) -> str | None:
    """The host that an address names: "" where it is not written out, None for this machine."""
    start = _start_of(node)
    address = trees.literals(start)[0] if start and start.type in trees.STRINGS else ""
    found = re.match(r"(?:\w+://(?:[^/@]*@)?)?(\[[\w:]+]|[\w-]+(?:\.[\w-]+)+|localhost)", address)
    if re.match(r"/(?!/)|\.\.?/|data:|file:", address) or (found and _LOOPBACK.fullmatch(found[1])):
        return None
    return found[1] if found else ""


def _start_of(node: Node | None) -> Node | None:
    """The leftmost part of a path or address that is joined from several."""
    for _ in range(12):
        if node is None:
            return None
        node = value_of(node)
        if node.type in (*_JOINS, "tuple") and node.named_children:
            node = node.named_children[0]
        elif node.type in trees.CALLS and not _HOME.fullmatch(trees.text_of(node)):
            called, given = (node.child_by_field_name(name) for name in ("function", "arguments"))
            name = trees.callee(node).rpartition(".")[2]
            arguments = trees.statements(given)
            if name == "joinpath" or (name in ("expanduser", "resolve") and not arguments):
                node = called and called.child_by_field_name("object")
            elif name in (
                "Path",
                "join",
                "resolve",
                "expanduser",
                "abspath",
                "str",
                "URL",
                "Request",
            ):
                node = arguments[0] if arguments else None
            else:
                return node if name in ("home", "homedir", "getenv", "get") else None
        else:
            return node
    return None
