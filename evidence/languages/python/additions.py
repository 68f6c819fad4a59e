"""Whether an edit of a file of tests only adds to it, so that its old tests mean what they did."""

import ast
import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .parsing import Function, parse

# A runner finds these by their names, and applies them to the whole file.
_SPECIAL = re.compile(r"(?i)pytest[_m].*|set_?up.*|tear_?down.*|load_tests|__\w+__|\*")
_DECLARES = re.compile(r"pytest\.(?:mark\.\w+|param|fixture|approx|raises)|unittest\.skip\w*")
_PURE_BUILTINS = frozenset(
    "range list tuple set frozenset dict zip enumerate sorted reversed len str int float bytes "
    "bool object min max sum abs round".split()
)


class _NotOnlyAdded(Exception):
    pass


@dataclass
class Additions:
    names: list[str] = field(default_factory=list[str])  # those in an old class as `Class::name`
    with_more_cases: list[str] = field(default_factory=list[str])  # old tests, with more rows
    may_override: list[str] = field(default_factory=list[str])  # methods, if a base has them too
    runs_code: bool = False  # when the file loads


def additions_to(old_text: str, new_text: str) -> Additions | None:
    """None where anything old is changed, or could be through a name that is added."""
    old, new = parse(old_text), parse(new_text)
    if old is None or new is None:
        return None
    reader = _Reader(old, new)
    try:
        reader.compare(_flattened(old.body), _flattened(new.body), "")
    except (_NotOnlyAdded, RecursionError):
        return None
    return reader.found


class _Reader:
    def __init__(self, old: ast.Module, new: ast.Module) -> None:
        self.found = Additions()
        self._old = old
        self._old_words = set(_words(old))
        self._old_values = {name for each in old.body for name in _values_bound_by(each)}
        self._old_imports = {_import_key(each) for each in _flattened(old.body)}
        self._imported = {_imported_name(each) for each in _flattened(new.body)} - {"sys"}

    def compare(self, old: Sequence[ast.stmt], new: Sequence[ast.stmt], prefix: str) -> None:
        waiting = list(old)
        for statement in new:
            if waiting and self._continues(waiting[0], statement, prefix):
                waiting.pop(0)
            elif prefix:
                self._add_method(statement, old, prefix)
            else:
                self._add(statement)
        _require(not waiting)

    def _continues(self, old: ast.stmt, new: ast.stmt, prefix: str) -> bool:
        """Whether it is the old statement, perhaps with more tests or more rows in it."""
        if ast.dump(old) == ast.dump(new):
            return True
        if not isinstance(old, ast.ClassDef | Function) or getattr(new, "name", "") != old.name:
            return False
        if isinstance(old, ast.ClassDef) and isinstance(new, ast.ClassDef):
            _require(_without_body(old) == _without_body(new) and self._has_no_heir(old))
            known = len(self.found.names)
            self.compare(old.body, new.body, f"{prefix}{old.name}::")
            if not all(map(_is_plain_base, old.bases)):
                added = self.found.names[known:]
                self.found.may_override += [name.rpartition("::")[2] for name in added]
            return True
        _require(ast.dump(self._without_new_rows(old, new)) == ast.dump(old))
        self.found.with_more_cases.append(prefix + old.name)
        return True

    def _has_no_heir(self, old: ast.ClassDef) -> bool:
        """Or else another class inherits the new methods, and they run under other names."""
        names = (node.id for node in ast.walk(self._old) if isinstance(node, ast.Name))
        return old.name not in names

    def _without_new_rows(self, old: ast.stmt, new: ast.stmt) -> ast.stmt:
        new = copy.deepcopy(new)
        for before, now in zip(_tables(old), _tables(new), strict=False):
            waiting = [ast.dump(row) for row in before.elts]
            for row in now.elts:
                if waiting and waiting[0] == ast.dump(row):
                    waiting.pop(0)
                else:
                    self._evaluate(row)
            _require(not waiting)
            now.elts = before.elts
        return new

    def _add(self, statement: ast.stmt) -> None:
        if name := _imported_name(statement):
            self.found.runs_code = True
            if _import_key(statement) in self._old_imports and name not in self._old_values:
                return
            names = [name]
        else:
            names = list(_values_bound_by(statement))
            self._execute(statement)
        _require(not any(_SPECIAL.fullmatch(name) or name in self._old_words for name in names))
        self.found.names += names

    def _add_method(self, statement: ast.stmt, old: Sequence[ast.stmt], prefix: str) -> None:
        name = statement.name if isinstance(statement, Function) else ""
        _require(name.startswith("test") and all(name not in _words(each) for each in old))
        self._execute(statement)
        self.found.names.append(prefix + name)

    def _execute(self, statement: ast.stmt) -> None:
        """Follow what an added statement does while the file loads."""
        match statement:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._decorate(statement.decorator_list)
                self._evaluate(statement.args, statement.returns)
            case ast.ClassDef():
                self._decorate(statement.decorator_list)
                self._evaluate(*statement.bases, *statement.keywords)
                self.found.runs_code |= not all(map(_is_plain_base, statement.bases))
                for inner in statement.body:
                    self._execute(inner)
            case ast.Assign(targets=[ast.Name()]) | ast.AnnAssign(target=ast.Name()):
                self._evaluate(statement)
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case _:
                raise _NotOnlyAdded

    def _decorate(self, decorators: Sequence[ast.expr]) -> None:
        for each in decorators:
            self._evaluate(each if isinstance(each, ast.Call) else ast.Call(each, [], []))

    def _evaluate(self, *expressions: ast.AST | None) -> None:
        """A call may change what it is handed, so it gets none of the file's old values."""
        for node in (node for each in expressions if each for node in ast.walk(each)):
            _require(not isinstance(node, ast.NamedExpr))
            if not isinstance(node, ast.Call):
                continue
            callee = ast.unparse(node.func)
            if _DECLARES.fullmatch(callee) or callee in _PURE_BUILTINS:
                continue
            names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            is_imported = re.split(r"\W", callee)[0] in self._imported
            _require(is_imported and names.isdisjoint({*self._old_values, "__name__"}))
            self.found.runs_code = True


def _require(condition: bool) -> None:
    if not condition:
        raise _NotOnlyAdded


def _flattened(body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """With one import for each name, so that a name added to an import is a statement."""
    flat: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.Import):
            flat += [ast.Import([alias]) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            module, level = statement.module, statement.level
            flat += [ast.ImportFrom(module, [alias], level) for alias in statement.names]
        else:
            flat.append(statement)
    return flat


def _imported_name(statement: ast.stmt) -> str | None:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return None
    return statement.names[0].asname or statement.names[0].name.partition(".")[0]


def _import_key(statement: ast.stmt) -> str:
    """`import os` and `import os.path` give the name the same value."""
    if isinstance(statement, ast.Import) and not statement.names[0].asname:
        return statement.names[0].name.partition(".")[0]
    return ast.dump(statement)


def _values_bound_by(statement: ast.stmt) -> Iterator[str]:
    """Imports aside."""
    if isinstance(statement, ast.ClassDef | Function):
        yield statement.name
        return
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _words(tree: ast.AST) -> Iterator[str]:
    """Every name that it binds or looks up. A fixture may be asked for by a string."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=word) | ast.arg(arg=word) | ast.Constant(value=str(word)):
                yield word
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case _:
                pass


def _without_body(definition: ast.ClassDef) -> list[str]:
    return list(
        map(ast.dump, (*definition.decorator_list, *definition.bases, *definition.keywords))
    )


def _is_plain_base(base: ast.expr) -> bool:
    return ast.unparse(base) in ("object", "TestCase", "unittest.TestCase")


def _tables(statement: ast.stmt) -> Iterator[ast.List | ast.Tuple]:
    """The rows of each `parametrize` on a function."""
    for mark in statement.decorator_list if isinstance(statement, Function) else ():
        match mark:
            case ast.Call(ast.Attribute(attr="parametrize"), [_, ast.List() | ast.Tuple() as rows]):
                yield rows
            case _:
                pass
