"""Read the sessions of a noxfile, without running it."""

import ast
import re
import shlex

from ...languages.python.parsing import parse
from .recipes import UNKNOWN, Call, Recipe

# These set up a session's own environment, or only talk.
_IDLE = ("install", "run_install", "run_always", "conda_install", "log", "debug", "warn")


class Noxfile:
    def __init__(self, text: str) -> None:
        self.sessions: dict[str, ast.FunctionDef] = {}
        self._constants: dict[str, ast.expr] = {}
        for node in _statements(text):
            match node:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    self._constants[name] = value
                case ast.FunctionDef() if name := _session_name(node):
                    self.sessions[name] = node
                case _:
                    pass

    def recipe(self, call: Call) -> Recipe | None:
        function = self.sessions.get(re.sub(r"-(?:pypy)?\d.*|\(.*", "", call.name))
        if function is None:
            return None
        session = _Session(self._constants, call.arguments)
        for statement in function.body:
            session.take(statement)
        is_plain = session.is_plain and len(function.args.args) == 1
        return Recipe(session.steps, session.variables, session.folder, is_plain)


def _statements(text: str) -> list[ast.stmt]:
    module = parse(text)
    return module.body if module else []


def _session_name(function: ast.FunctionDef) -> str | None:
    for decorator in function.decorator_list:
        if re.match(r"(?:\w+\.)?session\b", ast.unparse(decorator)):
            named = re.search(r"\bname='([^']+)'", ast.unparse(decorator))
            return named[1] if named else function.name
    return None


class _Session:
    def __init__(self, constants: dict[str, ast.expr], arguments: tuple[str, ...]) -> None:
        self._constants = dict(constants)
        self._arguments = list(arguments)
        self.steps: list[str | Call] = []
        self.variables: dict[str, str] = {}
        self.folder = "."
        self.is_plain = True

    def take(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(value=ast.Constant()):
                pass
            case ast.Expr(value=ast.Call() as call):
                self._call(call)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                self._constants[name] = value
            case ast.Assign(targets=[ast.Subscript(ast.Attribute(attr="env"), key)], value=value):
                self.variables[self._text(key)] = self._text(value)
            case _:
                self.is_plain = False
                for node in ast.walk(statement):
                    if isinstance(node, ast.Call):
                        self._call(node)

    def _call(self, call: ast.Call) -> None:
        method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
        words = [word for argument in call.args for word in self._words(argument)]
        if method == "run":
            self.steps.append(" ".join([*self._settings(call), *map(_quoted, words)]))
        elif method == "notify" and words:
            self.steps.append(Call(words[0]))
        elif method in ("chdir", "cd") and words and not self.steps:
            self.folder = words[0]
        elif method not in _IDLE:
            self.is_plain = False

    def _settings(self, call: ast.Call) -> list[str]:
        table = next((each.value for each in call.keywords if each.arg == "env"), None)
        if isinstance(table, ast.Name):
            table = self._constants.get(table.id, table)
        if not isinstance(table, ast.Dict):
            self.is_plain &= table is None
            return []
        self.is_plain &= all(table.keys)
        pairs = zip(table.keys, table.values, strict=True)
        return [f"{self._text(key)}={_quoted(self._text(value))}" for key, value in pairs if key]

    def _text(self, node: ast.expr) -> str:
        return " ".join(self._words(node))

    def _words(self, node: ast.expr, depth: int = 5) -> list[str]:
        match node:
            case ast.Constant(value=str() as text):
                return [text]
            case ast.Attribute(attr="posargs"):
                return self._arguments
            case ast.Starred(value=inner):
                return self._words(inner, depth)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [word for item in items for word in self._words(item, depth)]
            case ast.BoolOp(op=ast.Or(), values=[first, second]):
                return self._words(first, depth) or self._words(second, depth)
            case ast.Name(id=name) if depth and name in self._constants:
                return self._words(self._constants[name], depth - 1)
            case _:
                return [UNKNOWN]


def _quoted(word: str) -> str:
    return word if word == UNKNOWN else shlex.quote(word)
