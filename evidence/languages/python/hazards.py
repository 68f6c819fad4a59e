"""Dangerous calls in Python."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from ...hazards.arguments import Arguments, line_for_shell, object_of, qualified
from ...hazards.hazard import Hazard, Kind, hazard_at
from ...syntax import trees
from ...syntax.grammar import types
from ...syntax.patterns import either
from .grammar import GRAMMAR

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


class _PythonArguments(Arguments):
    grammar = GRAMMAR
    identifiers = types("identifier")
    assignments = types("assignment")
    updates = types("augmented_assignment")
    holes = types("interpolation")
    joins = types("concatenated_string binary_operator parenthesized_expression")
    lists = types("list")
    addresses = types("tuple")

    own_interpreter = "sys.executable"
    quoting = either(Arguments.quoting, r"(?:shlex|pipes)\.quote|shlex\.join")
    home = either(Arguments.home, r"\bPath\.home\(\)")
    builders = Arguments.builders | {"Path", "expanduser", "abspath", "str"}
    extenders = frozenset({"joinpath"})
    normalisers = Arguments.normalisers | {"expanduser"}


_ARGUMENTS = _PythonArguments()


@dataclass(frozen=True)
class _Call:
    node: Node
    name: str  # with its module

    def argument(self, position: int | None, *keywords: str) -> Node | None:
        positional: list[Node] = []
        for each in GRAMMAR.arguments(self.node):
            if each.type != "keyword_argument":
                positional.append(each)
            elif trees.field(each, "name") in keywords:
                return each.child_by_field_name("value")
        if position is None or position >= len(positional):
            return None
        return positional[position]

    def option(self, position: int | None, keyword: str) -> str:
        return trees.text_of(self.argument(position, keyword))

    def hazard(self, kind: Kind, target: str = "") -> Hazard:
        return hazard_at(GRAMMAR, self.node, kind, self.name, target)


def find(root: Node) -> Iterator[Hazard]:
    imports = _imports(root)
    for node in trees.find(root, GRAMMAR.calls):
        call = _Call(node, qualified(GRAMMAR.callee(node), imports))
        if _runs_data(call, root):
            yield call.hazard("eval")
        elif not _ARGUMENTS.is_fixed(_shell_line(call)):
            yield call.hazard("shell")
        elif _deserialises(call, root):
            yield call.hazard("deserialise")
        elif (host := _remote_host(call)) is not None:
            yield call.hazard("network", host)
        elif place := _ARGUMENTS.place_outside(_written(call)):
            # `Path("/etc/x").write_text` is named by its method alone.
            name = call.name.rpartition(")")[2].lstrip(".")
            yield hazard_at(GRAMMAR, node, "write", name, place)


def _imports(root: Node) -> dict[str, str]:
    """Each imported name that is not spelled in full, with its full name."""
    names: dict[str, str] = {}
    for statement in trees.find(root, ("import_statement", "import_from_statement")):
        module = trees.field(statement, "module_name")
        for each in statement.children_by_field_name("name"):
            name = trees.field(each, "name") or trees.text_of(each)
            alias = trees.field(each, "alias")
            if module:
                names[alias or name] = f"{module}.{name}"
            elif alias:
                names[alias] = name
    return names


def _runs_data(call: _Call, root: Node) -> bool:
    if not _EVAL.fullmatch(call.name) or _ARGUMENTS.is_fixed(call.argument(0)):
        return False
    is_redefined = any(trees.field(each, "name") == call.name for each in root.named_children)
    return not is_redefined


def _shell_line(call: _Call) -> Node | None:
    command = call.argument(0, "args", "cmd", "command")
    if _SHELL.fullmatch(call.name):
        return command
    if not command or not _PROCESS.fullmatch(call.name):
        return None
    if call.option(None, "shell") in ("True", "1"):
        return command
    return line_for_shell(GRAMMAR.parts(_ARGUMENTS.value_of(command)))


def _deserialises(call: _Call, root: Node) -> bool:
    if call.name in ("yaml.load", "yaml.load_all"):
        if loader := call.option(1, "Loader").rpartition(".")[2]:
            return loader in ("Loader", "CLoader", "UnsafeLoader")
        # `yaml` may also be an instance of ruamel's safe loader.
        return "import yaml" in trees.text_of(root)
    if call.name == "torch.load":
        return call.option(None, "weights_only") == "False"
    if call.name == "numpy.load":
        return call.option(None, "allow_pickle") == "True"
    if not _UNPICKLE.fullmatch(call.name):
        return False
    is_round_trip = re.match(r"\w+\.dumps\(", trees.text_of(call.argument(0)))
    return not is_round_trip


def _remote_host(call: _Call) -> str | None:
    """Empty where it is not written out. None for a call that stays on this machine."""
    if not _NETWORK.fullmatch(call.name) or "AF_UNIX" in trees.text_of(call.node):
        return None
    takes_method_first = call.name.endswith((".request", ".stream"))
    return _ARGUMENTS.host_of(call.argument(1 if takes_method_first else 0, "url", "base_url"))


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
        return object_of(call.node)
    return None


def _is_for_writing(mode: str) -> bool:
    return bool(re.fullmatch(r"""["'][rbt]*[wax+][bt+]*["']""", mode))
