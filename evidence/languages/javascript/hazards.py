"""Dangerous calls in JavaScript and TypeScript."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from ...hazards.arguments import Arguments, line_for_shell, qualified
from ...hazards.hazard import Hazard, Kind, hazard_at
from ...syntax import trees
from ...syntax.grammar import types
from ...syntax.patterns import either
from .grammar import GRAMMAR
from .modules import imports_of

HINT = re.compile(
    r"eval|Function|fetch|XMLHttp|WebSocket|EventSource|sendBeacon|serialize|child_process"
    r"""|["':](?:vm|fs|https?|http2|net|tls|dgram|axios|got|ky|undici|execa|shelljs)\b"""
)
_EVAL = re.compile(r"eval|Function|vm\.(?:runIn\w+|Script|compileFunction)")
_SHELL = re.compile(r"child_process\.exec(?:Sync)?|shelljs\.exec")
_PROCESS = re.compile(r"child_process\.(?:spawn|execFile)(?:Sync)?|execa(?:\.execa\w*)?")
_UNSERIALISE = re.compile(r"(?:node-serialize|serialize-to-js|funcster)\.\w*[sS]erialize")
_GLOBAL_NETWORK = re.compile(r"fetch|XMLHttpRequest|WebSocket|EventSource|navigator\.sendBeacon")
_NETWORK = re.compile(
    r"(?:axios|got|ky|node-fetch)(?:\.(?:get|post|put|patch|delete|head|request))?"
    r"|https?\.(?:get|request)|(?:net|tls|http2)\.(?:connect|createConnection)"
    r"|dgram\.createSocket|undici\.(?:fetch|request)"
)
_FILES = r"(?:fs|fs/promises|fs\.promises|fs-extra)\."
_WRITES_FIRST = re.compile(
    rf"{_FILES}(?:(?:write|append|output)File|createWriteStream|rm|rmdir|remove|unlink|mkdir|chmod)"
    r"(?:Sync)?"
)
_WRITES_SECOND = re.compile(rf"{_FILES}(?:copyFile|cp|copy|rename|move|symlink)(?:Sync)?")
_GLOBAL_OBJECT = re.compile(r"^(?:globalThis|window|global|self)\.")
_WRAPPER = re.compile(r"(?:util\.)?promisify\(([\w$.]+)\)")
_REQUIRED_IN_PLACE = re.compile(r"""^require\(['"](?:node:)?(.*?)['"]\)""")
_SHELL_OPTION = re.compile(r"""\bshell: *(?:true|['"])""")


class _JavaScriptArguments(Arguments):
    grammar = GRAMMAR
    identifiers = types("identifier")
    assignments = types("variable_declarator assignment_expression")
    updates = types("augmented_assignment_expression")
    holes = types("template_substitution")
    joins = types("binary_expression parenthesized_expression")
    lists = types("array")

    own_interpreter = "process.execPath"
    home = either(Arguments.home, r"env\.HOME\b")


_ARGUMENTS = _JavaScriptArguments()


@dataclass(frozen=True)
class _Call:
    node: Node
    written: str  # what it calls
    name: str  # the same, with its module
    is_imported: bool

    @property
    def arguments(self) -> list[Node]:
        return GRAMMAR.arguments(self.node)

    def argument(self, position: int) -> Node | None:
        arguments = self.arguments
        return arguments[position] if position < len(arguments) else None

    def hazard(self, kind: Kind, target: str = "") -> Hazard:
        return hazard_at(GRAMMAR, self.node, kind, self.name, target)


def find(root: Node) -> Iterator[Hazard]:
    for call in _calls(root):
        if not all(map(_ARGUMENTS.is_fixed, _evaluated(call))):
            yield call.hazard("eval")
        elif not all(map(_ARGUMENTS.is_fixed, _shell_words(call))):
            yield call.hazard("shell")
        elif _UNSERIALISE.fullmatch(call.name) and not call.name.endswith(".serialize"):
            yield call.hazard("deserialise")
        elif (host := _remote_host(call, root)) is not None:
            yield call.hazard("network", host)
        elif place := _ARGUMENTS.place_outside(_written(call)):
            yield call.hazard("write", place)


def _calls(root: Node) -> Iterator[_Call]:
    imports = _imports(root)
    for node in trees.find(root, GRAMMAR.calls):
        written = _REQUIRED_IN_PLACE.sub(r"\1", GRAMMAR.callee(node))
        name = _GLOBAL_OBJECT.sub("", qualified(written, imports))
        is_imported = name != written or written.partition(".")[0] in imports
        yield _Call(node, written, name, is_imported)


def _imports(root: Node) -> dict[str, str]:
    """Each imported name, with its full name."""
    names: dict[str, str] = {}
    for each in imports_of(root):
        module = each.module.removeprefix("node:")
        for local, name in each.names.items():
            names[local] = module if name in ("*", "default") else f"{module}.{name}"
    for each in trees.find(root, GRAMMAR.variables):
        if wrapped := _WRAPPER.fullmatch(trees.field(each, "value")):
            names[trees.field(each, "name")] = qualified(wrapped[1], names)
    return names


def _evaluated(call: _Call) -> list[Node]:
    """The arguments that are run as code."""
    if not _EVAL.fullmatch(call.name):
        return []
    return call.arguments if call.name == "Function" else call.arguments[:1]


def _shell_words(call: _Call) -> list[Node]:
    """The arguments that reach a shell."""
    if _SHELL.fullmatch(call.name):
        return call.arguments[:1]
    if not _PROCESS.fullmatch(call.name) or len(call.arguments) < 2:
        return []
    *command, options = call.arguments
    if _SHELL_OPTION.search(trees.text_of(_ARGUMENTS.value_of(options))):
        return command
    program, words, *_ = call.arguments
    line = line_for_shell([program, *GRAMMAR.parts(_ARGUMENTS.value_of(words))])
    return [line] if line else []


def _remote_host(call: _Call, root: Node) -> str | None:
    """Empty where it is not written out. None for a call that stays on this machine."""
    if _GLOBAL_NETWORK.fullmatch(call.name):
        redefinition = rf"\b(?:function|const|let|class) {re.escape(call.written)}\b"
        if re.search(redefinition, trees.text_of(root)):
            return None
    elif not (call.is_imported and _NETWORK.fullmatch(call.name)):
        return None
    return _ARGUMENTS.host_of(call.argument(0))


def _written(call: _Call) -> Node | None:
    """The path that a call writes to or removes."""
    if _WRITES_FIRST.fullmatch(call.name):
        return call.argument(0)
    if _WRITES_SECOND.fullmatch(call.name):
        return call.argument(1)
    return None
