"""What one Python file defines and refers to."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DYNAMIC = re.compile(
    r"\b(?:globals|locals|vars)\(\)(?:\.(?:update|setdefault)|\[[^\n]*\] *=[^=])|[(,=] *globals\(\)"
    r"|(?<![\w.])exec\(|sys\.modules\[|\bglobal_enum\b|\._convert_\(|\b__path__ *="
    r"|declare_namespace"
)
_CONDITIONAL = re.compile(
    r"version|platform|\.name\b|hasattr|getattr|find_spec|TYPE_CHECKING|^False$|\b(?:dir|locals|globals)\("
    r"|\b_?(?:PY|IS_|HAS_|HAVE_|WIN|MAC|LINUX)|(?i:windows|win32|darwin|jython|pypy|\bpy[23])"
)


@dataclass(frozen=True)
class Reference:
    """`from ..a import b` is level 2, module a, attributes b."""

    level: int
    module: tuple[str, ...]
    attributes: tuple[str, ...]
    line: int

    @property
    def name(self) -> str:
        return "." * self.level + ".".join((*self.module, *self.attributes))


@dataclass
class Namespace:
    names: set[str] = field(default_factory=set[str])
    starred: list[Reference] = field(default_factory=list[Reference])
    is_open: bool = False  # it makes names as it runs


def parse(text: str) -> ast.Module | None:
    """None also for syntax that is newer than the Python that we run on."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def makes_names(text: str) -> bool:
    return bool(_DYNAMIC.search(text))


def namespace_of(text: str) -> Namespace:
    tree = parse(text)
    if tree is None:
        return Namespace(is_open=True)
    found = Namespace(set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s+global (.*)", text)))))
    waiting: list[ast.AST] = list(tree.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            found.starred.append(Reference(node.level, _parts(node.module), (), node.lineno))
        elif name := _bound_by(node):
            found.names.add(name)
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            waiting += ast.iter_child_nodes(node)
    found.is_open = makes_names(text) or "__getattr__" in found.names
    return found


def drop_unchanged_bodies(tree: ast.Module, lines: list[str], old_text: str) -> None:
    """Most of a large file is as it was, and analysing that would take most of the time."""
    waiting = list(tree.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.ClassDef):
            waiting += node.body
        elif isinstance(node, _FUNCTIONS):
            code = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            if "global " not in code and code in old_text:
                node.body = [ast.copy_location(ast.Pass(), node)]


class Uses:
    """What a file refers to, apart from where it is prepared to find nothing."""

    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        self._nodes = list(ast.walk(tree))
        self._parents = {c: node for node in self._nodes for c in ast.iter_child_nodes(node)}

    def undefined_names(self, path: str) -> Iterator[tuple[str, int]]:
        from pyflakes import checker, messages

        reports: list[Any] = checker.Checker(self._tree, path, withDoctest=False).messages
        wanted = {
            (report.message_args[0], report.lineno)
            for report in reports
            if isinstance(report, messages.UndefinedName)
        }
        # Going by real nodes leaves out words in quoted annotations, which may be anything.
        for node in self._nodes if wanted else ():
            is_wanted = isinstance(node, ast.Name) and (node.id, node.lineno) in wanted
            if is_wanted and isinstance(node, ast.Name) and not self._is_guarded(node, "NameError"):
                yield node.id, node.lineno

    def references(self) -> Iterator[Reference]:
        meanings: dict[str, set[tuple[int, tuple[str, ...], tuple[str, ...]]]] = {}
        unsure = {
            name for n in self._nodes if not isinstance(n, ast.alias) and (name := _bound_by(n))
        }
        for node in self._nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                is_guarded = self._is_guarded(node, "ImportError|ModuleNotFoundError|Exception")
                for local, imported, meaning in _imported(node):
                    meanings.setdefault(local, set()).add(meaning)
                    if is_guarded:
                        unsure.add(local)
                    else:
                        yield imported
        for node in self._nodes:
            if isinstance(node, ast.Name) and node.id not in unsure:
                known, attributes = meanings.get(node.id, ()), tuple(self._attributes_of(node))
                if len(known) == 1 and attributes and not self._is_guarded(node, "AttributeError"):
                    [(level, module, first)] = known
                    yield Reference(level, module, (*first, *attributes), node.lineno)

    def _attributes_of(self, node: ast.AST) -> Iterator[str]:
        while isinstance(above := self._parents[node], ast.Attribute):
            if not isinstance(above.ctx, ast.Load):
                return
            yield (node := above).attr

    def _is_guarded(self, node: ast.AST, errors: str) -> bool:
        while above := self._parents.get(node):
            node = above
            match node:
                case ast.Try(handlers=handlers):
                    caught = (ast.unparse(each.type) if each.type else None for each in handlers)
                    is_guard = any(text is None or re.search(errors, text) for text in caught)
                case ast.With(items=items):
                    is_guard = any(re.search(f"{errors}|patch", ast.unparse(i)) for i in items)
                case ast.If(test=test) | ast.IfExp(test=test) | ast.BoolOp(values=[test, *_]):
                    is_guard = _CONDITIONAL.search(ast.unparse(test))
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    marks = " ".join(map(ast.unparse, node.decorator_list))
                    is_guard = re.search(r"skip|xfail|create=True", marks)
                case ast.Call(args=[first, _, *_]):  # assertRaises(NameError, lambda: ...)
                    is_guard = isinstance(first, ast.Name) and re.fullmatch(errors, first.id)
                case _:
                    is_guard = False
            if is_guard:
                return True
        return False


def _imported(
    node: ast.Import | ast.ImportFrom,
) -> Iterator[tuple[str, Reference, tuple[int, tuple[str, ...], tuple[str, ...]]]]:
    """Each local name, what must exist for it, and what it then stands for."""
    for alias in node.names:
        if isinstance(node, ast.Import):
            module = _parts(alias.name)
            meaning = (0, module if alias.asname else module[:1], ())
            yield alias.asname or module[0], Reference(0, module, (), alias.lineno), meaning
        else:
            meaning = (node.level, _parts(node.module), () if alias.name == "*" else (alias.name,))
            yield alias.asname or alias.name, Reference(*meaning, alias.lineno), meaning


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.alias(name=name, asname=other):
            return other or name.partition(".")[0]
        case _:
            name = getattr(node, "name", None)  # of a function, class, handler or pattern
            return name if isinstance(name, str) else None


def _parts(module: str | None) -> tuple[str, ...]:
    return tuple(module.split(".")) if module else ()
