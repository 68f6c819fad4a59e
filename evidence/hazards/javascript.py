"""Dangerous calls in JavaScript and TypeScript."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..syntax import trees
from ..syntax.modules import imports_of
from .hazard import Hazard, host_of, is_fixed, place_outside, qualified, value_of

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


def hazards(root: Node) -> Iterator[Hazard]:
    imports = _imports(root)
    for node in trees.find(root, ("call_expression", "new_expression")):
        written = re.sub(r"""^require\(['"](?:node:)?(.*?)['"]\)""", r"\1", trees.callee(node))
        name = _GLOBAL_OBJECT.sub("", qualified(written, imports))
        is_imported = name != written
        is_module = is_imported or written.partition(".")[0] in imports
        given = trees.statements(node.child_by_field_name("arguments"))
        first, second = (*given, None, None)[:2]
        if _EVAL.fullmatch(name):
            if not all(map(is_fixed, given if name == "Function" else given[:1])):
                yield Hazard("eval", name, node)
        elif not all(map(is_fixed, _shell_words(name, given))):
            yield Hazard("shell", name, node)
        elif _UNSERIALISE.fullmatch(name) and not name.endswith(".serialize"):
            yield Hazard("deserialise", name, node)
        elif (is_module and _NETWORK.fullmatch(name)) or _is_global_network(name, written, root):
            if (host := host_of(first)) is not None:
                yield Hazard("network", name, node, host)
        elif (_WRITES_FIRST.fullmatch(name) and (place := place_outside(first))) or (
            _WRITES_SECOND.fullmatch(name) and (place := place_outside(second))
        ):
            yield Hazard("write", name, node, place)


def _imports(root: Node) -> dict[str, str]:
    names: dict[str, str] = {}
    for each in imports_of(root):
        module = each.module.removeprefix("node:")
        for local, name in each.names.items():
            names[local] = module if name in ("*", "default") else f"{module}.{name}"
    for each in trees.find(root, ("variable_declarator",)):
        if wrapped := _WRAPPER.fullmatch(trees.field(each, "value")):
            names[trees.field(each, "name")] = qualified(wrapped[1], names)
    return names


def _is_global_network(name: str, written: str, root: Node) -> bool:
    if not _GLOBAL_NETWORK.fullmatch(name):
        return False
    return not re.search(
        rf"\b(?:function|const|let|class) {re.escape(written)}\b", trees.text_of(root)
    )


def _shell_words(name: str, given: list[Node]) -> list[Node]:
    """The arguments that reach a shell."""
    if _SHELL.fullmatch(name):
        return given[:1]
    if not given or not _PROCESS.fullmatch(name):
        return []
    if re.search(r"\bshell: *(?:true|['\"])", trees.text_of(value_of(given[-1]))):
        return given[:-1]
    words = trees.statements(value_of(given[1])) if given[1:] else []
    start = " ".join(trees.text_of(word).strip("'\"`") for word in (given[0], *words[:1]))
    return words[1:2] if re.fullmatch(r"(?:\S*/)?(?:ba|z)?sh -l?c", start) else []
