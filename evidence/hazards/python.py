"""Dangerous calls in Python."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..syntax import trees
from .hazard import Hazard, host_of, is_fixed, place_outside, qualified, value_of

HINT = re.compile(
    r"eval|exec|subprocess|\bos\b|ickle|marshal|shelve|dill|yaml|joblib|torch|open|Path|shutil"
    r"|requests|http|urllib|socket|smtplib|ftplib|paramiko"
)
_EVAL = re.compile(r"(?:builtins\.)?(?:eval|exec)")
_SHELL = re.compile(
    r"os\.(?:system|popen)|subprocess\.get(?:status)?output|asyncio\.create_subprocess_shell"
)
_PROCESS = re.compile(r"subprocess\.(?:run|call|check_call|check_output|Popen)")
_UNPICKLE = re.compile(
    r"(?:c?[pP]ickle|cloudpickle|dill|marshal)\.(?:loads?|Unpickler)|shelve\.open|joblib\.load"
    r"|jsonpickle\.decode|pandas\.read_pickle|yaml\.unsafe_load(?:_all)?"
)
_NETWORK = re.compile(
    r"(?:requests|httpx)\.(?:get|post|put|patch|delete|head|options|request|stream|\w*Client|Session)"
    r"|urllib\.request\.url(?:open|retrieve)|urllib3\.(?:request|PoolManager)"
    r"|http\.client\.HTTPS?Connection|aiohttp\.(?:ClientSession|request)|websockets\.connect"
    r"|socket\.(?:socket|create_connection)|smtplib\.SMTP\w*|ftplib\.FTP\w*|paramiko\.SSHClient"
)
_WRITES_FIRST = re.compile(r"os\.(?:remove|unlink|rmdir|mkdir|makedirs|chmod|chown)|shutil\.rmtree")
_WRITES_SECOND = re.compile(r"os\.(?:rename|replace|symlink|link)|shutil\.(?:copy\w*|move)")
_WRITES_ITSELF = ("write_text", "write_bytes", "unlink", "rmdir", "mkdir", "touch", "chmod")


def hazards(root: Node) -> Iterator[Hazard]:
    imports = _imports(root)
    for node in trees.find(root, ("call",)):
        call = _Call(node, qualified(trees.callee(node), imports))
        if _EVAL.fullmatch(call.name):
            if not is_fixed(call.argument(0)) and not _is_redefined(call.name, root):
                yield Hazard("eval", call.name, node)
        elif not is_fixed(_shell_line(call)):
            yield Hazard("shell", call.name, node)
        elif _deserialises(call):
            yield Hazard("deserialise", call.name, node)
        elif _NETWORK.fullmatch(call.name):
            address = call.argument(call.name.endswith((".request", ".stream")), "url", "base_url")
            host = host_of(address)
            if host is not None and "AF_UNIX" not in trees.text_of(node):
                yield Hazard("network", call.name, node, host)
        elif place := place_outside(_written(call)):
            yield Hazard("write", call.name.rpartition(")")[2].lstrip("."), node, place)


class _Call:
    def __init__(self, node: Node, name: str) -> None:
        self.node, self.name = node, name

    def argument(self, position: int | None, *keywords: str) -> Node | None:
        holder = self.node.child_by_field_name("arguments")
        given = trees.statements(holder)
        for each in given:
            if each.type == "keyword_argument" and trees.field(each, "name") in keywords:
                return each.child_by_field_name("value")
        plain = [each for each in given if each.type != "keyword_argument"]
        return plain[position] if position is not None and position < len(plain) else None

    def option(self, position: int | None, keyword: str) -> str:
        return trees.text_of(self.argument(position, keyword))


def _imports(root: Node) -> dict[str, str]:
    names: dict[str, str] = {}
    for statement in trees.find(root, ("import_statement", "import_from_statement")):
        module = trees.field(statement, "module_name")
        for each in statement.children_by_field_name("name"):
            name, alias = (
                trees.field(each, "name") or trees.text_of(each),
                trees.field(each, "alias"),
            )
            if module or alias:
                names[alias or name] = f"{module}.{name}" if module else name
    return names


def _is_redefined(name: str, root: Node) -> bool:
    return any(trees.field(each, "name") == name for each in root.named_children)


def _shell_line(call: _Call) -> Node | None:
    command = call.argument(0, "args", "cmd", "command")
    if _SHELL.fullmatch(call.name):
        return command
    if not command or not _PROCESS.fullmatch(call.name):
        return None
    if call.option(None, "shell") in ("True", "1"):
        return command
    words = trees.statements(value_of(command))
    start = " ".join(trees.text_of(word).strip("'\"") for word in words[:2])
    return words[2] if words[2:] and re.fullmatch(r"(?:\S*/)?(?:ba|z)?sh -l?c", start) else None


def _deserialises(call: _Call) -> bool:
    if call.name in ("yaml.load", "yaml.load_all"):
        # `yaml` may also be an instance of ruamel's safe loader, so a loader must be named.
        loader = call.option(1, "Loader").rpartition(".")[2]
        is_module = "import yaml" in trees.text_of(list(trees.ancestors(call.node))[-1])
        return loader in ("Loader", "CLoader", "UnsafeLoader") or (not loader and is_module)
    if call.name == "torch.load":
        return call.option(None, "weights_only") == "False"
    if call.name == "numpy.load":
        return call.option(None, "allow_pickle") == "True"
    is_round_trip = re.match(r"\w+\.dumps\(", trees.text_of(call.argument(0)))
    return bool(_UNPICKLE.fullmatch(call.name)) and not is_round_trip


def _written(call: _Call) -> Node | None:
    """The path that a call writes to or removes."""
    if call.name in ("open", "io.open", "codecs.open"):
        return call.argument(0, "file") if _is_for_writing(call.option(1, "mode")) else None
    if _WRITES_FIRST.fullmatch(call.name):
        return call.argument(0, "path")
    if _WRITES_SECOND.fullmatch(call.name):
        return call.argument(1, "dst")
    method = call.name.rpartition(".")[2]
    if method in _WRITES_ITSELF or (method == "open" and _is_for_writing(call.option(0, "mode"))):
        function = call.node.child_by_field_name("function")
        return function and function.child_by_field_name("object")
    return None


def _is_for_writing(mode: str) -> bool:
    return bool(re.fullmatch(r"""["'][rbt]*[wax+][bt+]*["']""", mode))
