"""What a call's arguments hold, as far as the code around it shows."""

import posixpath
import re
from collections.abc import Mapping

from tree_sitter import Node

from ...core.commands import line_of
from ..syntax import trees
from ..syntax.grammar import Grammar, Types, types
from ..syntax.patterns import either

_OUTSIDE = re.compile(r"/|~(?:/|$)|\.\.(?:/|$)|[A-Z]:\\")
_SCRATCH = re.compile(r"/(?:(?:var/|private/)?tmp|dev/(?:null|std\w+|tty|fd|shm))(?:/|$)")
_HOST = re.compile(r"(?:\w+://(?:[^/@]*@)?)?(\[[\w:]+]|[\w-]+(?:\.[\w-]+)+|localhost)")
_NO_HOST = re.compile(r"/(?!/)|\.\.?/|data:|file:")
_LOOPBACK = re.compile(r"localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1]?")
# A variable may be defined through itself.
_DEEPEST_TEXT = 4
_LONGEST_PATH = 12


class Arguments:
    """The defaults are the words that languages share. A language's subclass adds its own."""

    grammar: Grammar
    identifiers: Types
    assignments: Types
    updates: Types  # as with +=
    holes: Types  # in a string
    joins: Types  # whose text is that of their parts
    lists: Types
    addresses = types()  # a host and a port

    own_interpreter: str  # the path of the program that is running
    quoting = either(r"(?i:quote|shell_?(?:escape|quote))")
    home = either(r"""\bhomedir\(\)|["']HOME["']""")
    # Calls that give a path or an address. It starts as their first argument does,
    builders: frozenset[str] = frozenset({"join", "resolve", "URL", "Request"})
    # or as the object that they are called on: always, or where they have no argument.
    extenders: frozenset[str] = frozenset()
    normalisers: frozenset[str] = frozenset({"resolve"})
    # Calls whose own text may name the home folder.
    lookups: frozenset[str] = frozenset({"home", "homedir", "getenv", "get"})

    def value_of(self, node: Node) -> Node:
        """What a variable holds, where the nearest scope that sets it does so only once."""
        if node.type not in self.identifiers:
            return node
        name = trees.text_of(node)
        for scope in trees.ancestors(node):
            if scope.parent and scope.type not in self.grammar.functions:
                continue
            if name in re.findall(r"[\w$]+", trees.field(scope, "parameters", "parameter")):
                return node
            candidates = trees.find(scope, self.assignments | self.updates)
            setters = [each for each in candidates if trees.field(each, "left", "name") == name]
            if setters:
                return self._only_value(setters) or node
        return node

    def _only_value(self, setters: list[Node]) -> Node | None:
        first, *others = setters
        if others or first.type not in self.assignments:
            return None
        return first.child_by_field_name("right") or first.child_by_field_name("value")

    def is_fixed(self, node: Node | None, depth: int = _DEEPEST_TEXT) -> bool:
        """Whether no data can get into this text, other than through shell quoting."""
        if node is None or node.type in self.grammar.numbers:
            return True
        node = self.value_of(node)
        if node.type in self.grammar.strings:
            holes = trees.find(node, self.holes)
            parts = [hole.named_children[0] for hole in holes if hole.named_children]
        elif node.type in self.joins or node.type in self.lists:
            parts = self.grammar.parts(node)
        elif node.type in self.grammar.calls:
            return bool(self.quoting.fullmatch(self.grammar.callee(node)))
        else:
            return trees.text_of(node) == self.own_interpreter
        return all(depth > 0 and self.is_fixed(part, depth - 1) for part in parts)

    def place_outside(self, node: Node | None) -> str | None:
        """Where a path leads, if it plainly starts outside the project and the temporary folder."""
        start = self._start_of(node)
        if start is None:
            return None
        if self.home.search(trees.text_of(start)):
            return "~"
        path = posixpath.normpath(self._string(start))
        return path if _OUTSIDE.match(path) and not _SCRATCH.match(path) else None

    def host_of(self, node: Node | None) -> str | None:
        """The host of an address: "" where it is not written out, None for this machine."""
        address = self._string(self._start_of(node))
        if _NO_HOST.match(address):
            return None
        found = _HOST.match(address)
        host = found[1] if found else ""
        return None if _LOOPBACK.fullmatch(host) else host

    def _string(self, node: Node | None) -> str:
        if node is None or node.type not in self.grammar.strings:
            return ""
        return self.grammar.literals(node)[0]

    def _start_of(self, node: Node | None) -> Node | None:
        """The leftmost part of a path or address that is joined from several."""
        for _ in range(_LONGEST_PATH):
            if node is None:
                return None
            node = self.value_of(node)
            if node.type in self.joins | self.addresses and node.named_children:
                node = node.named_children[0]
            elif node.type in self.grammar.calls and self._method(node) not in self.lookups:
                node = self._built_from(node)
            else:
                return node
        return None

    def _built_from(self, call: Node) -> Node | None:
        method = self._method(call)
        arguments = self.grammar.arguments(call)
        if method in self.extenders or (method in self.normalisers and not arguments):
            return object_of(call)
        if method in self.builders and arguments:
            return arguments[0]
        return None

    def _method(self, call: Node) -> str:
        return self.grammar.callee(call).rpartition(".")[2]


def object_of(call: Node) -> Node | None:
    """What a method is called on."""
    function = call.child_by_field_name("function")
    return function.child_by_field_name("object") if function else None


def qualified(name: str, imports: Mapping[str, str]) -> str:
    """`sp.run` as `subprocess.run`."""
    first, dot, rest = "".join(name.split()).replace("?.", ".").partition(".")
    return imports.get(first, first) + dot + rest


def line_for_shell(words: list[Node]) -> Node | None:
    """The LINE of `sh -c LINE`."""
    if len(words) < 3:
        return None
    program, flag = (trees.text_of(word).strip("'\"`") for word in words[:2])
    return words[2] if line_of([program, flag, "LINE"]) == "LINE" else None
