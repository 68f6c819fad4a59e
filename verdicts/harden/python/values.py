"""Arguments to try, as source text: by a parameter's type, and around the code's own literals."""

import ast
import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeGuard

from .targets import Target, definitions

_INTEGERS = [
    *range(-2, 14),
    *(20, 21, 22, 23, 59, 60, 99, 100, 101, 111, 112, 113, 365, 999, 1000, 1024),
    *(-17, -1000, 12345, 999_999, 1_234_567, 10**9, 10**12),
]
_FLOATS = [0.0, 0.5, -0.5, 1.0, 1.5, 2.5, -2.75, 0.001, 0.3, 3.14159, 99.99, 1234.5678, 1e-7, 1e15]
_TEXTS = [
    *("", " ", "a", "abc", "Hello World", "hello, big world. Bye!", "  padded  ", "UPPER", "42"),
    *("-3.5", "1000", "snake_case_name", "CamelCaseName", "a-b-c", "a,b,,c", "one\ntwo\n", "a\tb"),
    *("Ünïcödé", "x" * 40, "/a/b.txt", "key=value", "2024-02-29", "1.2.3"),
]
_READY = {
    "bool": ["True", "False"],
    "None": ["None"],
    "bytes": ['b""', 'b"abc"', 'b"\\x00\\xff"'],
    "date": ["datetime.date(2024, 2, 29)", "datetime.date(1999, 12, 31)"],
    "datetime": ["datetime.datetime(2024, 2, 29, 13, 5)", "datetime.datetime(1999, 12, 31)"],
}
_LISTS = ("list", "sequence", "iterable", "collection", "iterator", "mutablesequence")
_UNIONS = ("Literal", "Union", "Optional", "Annotated")
# What is tried where there is no hint.
_ANY_ITEM = ("int", "int", "str", "str", "float")
_ANY = (*_ANY_ITEM, "list", "bool", "dict", "None")
_DEEPEST = 3


class Values:
    def __init__(self, target: Target, written: Sequence[str]) -> None:
        """`written` holds the arguments of calls that were found."""
        self._random = random.Random(f"{target.module}.{target.name}")
        self._defined = definitions(target.trees[0])
        self._examples = _texts_among(written)
        nodes = [node for code in target.relevant_code for node in ast.walk(code)]
        literals = _literals(nodes)
        self._numbers = [*filter(_is_usable_number, literals), *_powers(nodes)]
        self._texts = [text for text in literals if isinstance(text, str) and len(text) < 40]

    def of(self, hint: ast.expr | None, depth: int = 0) -> str:
        choose = self._random.choice
        match hint:
            case _ if depth > _DEEPEST:
                return "1"
            case ast.Constant(None):
                return "None"
            case ast.Constant(str(text)):
                return self.of(_expression(text), depth + 1)
            case ast.BinOp(left, ast.BitOr(), right):
                is_optional = ast.unparse(right) == "None" and self._random.random() < 0.7
                return self.of(left if is_optional else choose([left, right]), depth)
            case ast.Subscript(value, inner):
                parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                return self._named(ast.unparse(value).rpartition(".")[2], parts, depth)
            case ast.Name() | ast.Attribute():
                return self._named(ast.unparse(hint).rpartition(".")[2], [], depth)
            case _:
                return self._named(choose(_ANY_ITEM if depth else _ANY), [], depth)

    def arguments(self, function: ast.FunctionDef, is_bound: bool, depth: int = 0) -> str:
        """What goes between the brackets of one call."""
        spec = function.args
        given: list[str] = []
        for parameter, default in _parameters(spec, is_bound):
            if default is not None and (parameter in spec.posonlyargs or self._keeps_default()):
                continue
            value = self._for(parameter, default, depth)
            by_name = parameter in spec.kwonlyargs or default is not None
            given.append(f"{parameter.arg}={value}" if by_name else value)
        only_self = 1 if is_bound else 0
        if spec.vararg and len(spec.posonlyargs) + len(spec.args) == only_self:
            hint = spec.vararg.annotation
            given = [*self._several(lambda: self.of(hint, 1)), *given]
        if spec.kwarg:
            names = self._random.sample(("extra", "more"), self._random.randrange(3))
            given += (f"{name}={self.of(spec.kwarg.annotation, 1)}" for name in names)
        return ", ".join(given)

    def instance(self, kind: ast.ClassDef, depth: int = 0) -> str:
        members = _enum_members(kind)
        if members:
            return f"{kind.name}.{self._random.choice(members)}"
        constructor = self._defined.get(f"{kind.name}.__init__")
        if isinstance(constructor, ast.FunctionDef):
            return f"{kind.name}({self.arguments(constructor, True, depth + 1)})"
        fields = (each for each in kind.body if isinstance(each, ast.AnnAssign))
        return f"{kind.name}({', '.join(self.of(each.annotation, depth + 1) for each in fields)})"

    def _keeps_default(self) -> bool:
        return self._random.random() >= 0.4

    def _for(self, parameter: ast.arg, default: ast.expr | None, depth: int) -> str:
        if isinstance(default, ast.Constant) and default.value is not None:
            text = default.value
            if isinstance(text, str) and self._random.random() < 0.5:
                return repr(re.sub(r"\d", lambda _: str(self._random.randrange(4)), text))
            if not parameter.annotation:
                return self._named(type(default.value).__name__, [], depth)
        return self.of(parameter.annotation, depth)

    def _named(self, name: str, parts: Sequence[ast.expr], depth: int) -> str:
        """A value of the type with this name. `parts` stand in its square brackets."""
        item = parts[0] if parts else ast.Name(self._random.choice(["int", "str"]))
        if parts and name in _UNIONS:
            return self._one_of(name, parts, depth)
        return (
            self._scalar(name)
            or self._collection(name.lower(), parts, item, depth)
            or self._defined_in_file(name, depth)
        )

    def _scalar(self, name: str) -> str | None:
        if name in _READY:
            return self._random.choice(_READY[name])
        if name in ("int", "float"):
            return repr(self._number(is_whole=name == "int"))
        if name == "str":
            return repr(self._text())
        if name == "Decimal":
            return f'decimal.Decimal("{self._number(is_whole=False)}")'
        if name == "timedelta":
            unit = self._random.choice(["days", "seconds", "seconds", "microseconds"])
            return f"datetime.timedelta({unit}={self._number(is_whole=True) % 10**7})"
        return None

    def _one_of(self, name: str, parts: Sequence[ast.expr], depth: int) -> str:
        if name == "Annotated":
            return self.of(parts[0], depth)
        if name == "Literal":
            return ast.unparse(self._random.choice(parts))
        options = [*parts, ast.Constant(None)] if name == "Optional" else parts
        return self.of(self._random.choice(options), depth)

    def _collection(
        self, name: str, parts: Sequence[ast.expr], item: ast.expr, depth: int
    ) -> str | None:
        def some(hint: ast.expr = item) -> str:
            return self.of(hint, depth + 1)

        if name == "tuple" and parts and ast.unparse(parts[-1]) != "...":
            return f"({', '.join(map(some, parts))},)"
        if name in _LISTS:
            return f"[{', '.join(self._several(some))}]"
        if name in ("tuple", "set", "frozenset"):
            return f"{name}([{', '.join(self._several(some))}])"
        if name in ("dict", "mapping", "mutablemapping"):
            key, value = parts if len(parts) == 2 else (ast.Name("str"), item)
            pairs = self._several(lambda: f"{some(key)}: {some(value)}")
            return "{" + ", ".join(pairs) + "}"
        return None

    def _defined_in_file(self, name: str, depth: int) -> str:
        match self._defined.get(name):
            case ast.ClassDef() as kind:
                return self.instance(kind, depth)
            case ast.Assign(value=alias) | ast.AnnAssign(value=alias):
                return self.of(alias, depth + 1)
            case _:
                return self.of(None, depth)

    def _several(self, make: Callable[[], str]) -> list[str]:
        return [make() for _ in range(self._random.choice([0, 1, 2, 2, 3, 3, 5]))]

    def _number(self, *, is_whole: bool) -> int | float:
        choose = self._random.choice
        number: int | float = choose(_INTEGERS if is_whole else _INTEGERS + _FLOATS * 2)
        if self._numbers and self._random.random() < 0.55:
            factor = choose([1, 1, 1, 1, -1, 2, choose(self._numbers)])
            number = choose(self._numbers) * factor + choose([0, 0, 1, -1])
        return int(number) if is_whole else number

    def _text(self) -> str:
        choose = self._random.choice
        if self._examples and self._random.random() < 0.5:
            return self._varied(choose(self._examples))
        if not self._texts or self._random.random() < 0.45:
            return choose(_TEXTS)
        own = choose(self._texts)
        word = choose(["ab", "Cd", "7"])
        return choose([own, own, own, own + word, word + own, f"{word}{own}{choose(self._texts)}x"])

    def _varied(self, example: str) -> str:
        """Text with a format of its own cannot be made up, but an example can be bent."""
        pieces = re.findall(r"[^\W_]+[\W_]?|.", example, re.DOTALL)
        at = self._random.randrange(len(pieces))
        other = self._random.choice([*pieces, *self._texts, "7", "_", "Ab"])
        pieces[at] = self._random.choice(["", other, other + pieces[at], pieces[at].upper()])
        return "".join(pieces)


def _parameters(spec: ast.arguments, is_bound: bool) -> list[tuple[ast.arg, ast.expr | None]]:
    """Those that a caller gives, each with its default."""
    positional = [*spec.posonlyargs, *spec.args]
    defaults = dict(zip(reversed(positional), reversed(spec.defaults), strict=False))
    pairs = [(parameter, defaults.get(parameter)) for parameter in positional]
    pairs += zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
    return pairs[1:] if is_bound else pairs


def _enum_members(kind: ast.ClassDef) -> list[str]:
    if not any(ast.unparse(base).endswith("Enum") for base in kind.bases):
        return []
    assignments = (node for node in kind.body if isinstance(node, ast.Assign))
    return [each.id for node in assignments for each in node.targets if isinstance(each, ast.Name)]


def _texts_among(written: Sequence[str]) -> list[str]:
    nodes = [node for arguments in written for node in ast.walk(ast.parse(f"f({arguments})"))]
    return [text for text in _literals(nodes) if isinstance(text, str) and text]


def _literals(nodes: Sequence[ast.AST]) -> list[object]:
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [
        node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
    ]


def _is_usable_number(value: object) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and abs(value) < 1e40


def _powers(nodes: Sequence[ast.AST]) -> Iterator[int]:
    """The values of those written as `2**10`."""
    for node in nodes:
        match node:
            case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))):
                if abs(base) <= 1024 and 0 <= power <= 40:
                    yield base**power
            case _:
                pass


def _expression(text: str) -> ast.expr | None:
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError):
        return None
