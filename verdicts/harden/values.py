"""Arguments to try, as source text: by a parameter's type, and around the code's own literals."""

import ast
import random
import re
from collections.abc import Callable, Sequence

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
_DEEPEST = 3


class Values:
    def __init__(self, target: Target, written: Sequence[str]) -> None:
        """`written` holds the arguments of calls that were found."""
        given = (node for each in written for node in ast.walk(ast.parse(f"f({each})")))
        constants = (node.value for node in given if isinstance(node, ast.Constant))
        self._examples = [text for text in constants if isinstance(text, str) and text]
        self.random = random.Random(f"{target.module}.{target.name}")
        self._defined = definitions(target.trees[0])
        nodes = [node for code in target.relevant_code for node in ast.walk(code)]
        prose = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        found = [n.value for n in nodes if isinstance(n, ast.Constant) and id(n) not in prose]
        self._numbers = [n for n in found if isinstance(n, int | float) and abs(n) < 1e40]
        self._numbers += [n.left.value**n.right.value for n in nodes if _is_power(n)]  # pyright: ignore
        self._texts = [text for text in found if isinstance(text, str) and len(text) < 40]

    def of(self, hint: ast.expr | None, depth: int = 0) -> str:
        choose = self.random.choice
        match hint:
            case _ if depth > _DEEPEST:
                return "1"
            case ast.Constant(None):
                return "None"
            case ast.Constant(str(text)):
                return self.of(_expression(text), depth + 1)
            case ast.BinOp(left, ast.BitOr(), right):
                is_optional = ast.unparse(right) == "None" and self.random.random() < 0.7
                return self.of(left if is_optional else choose([left, right]), depth)
            case ast.Subscript(value, inner):
                parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                return self._named(ast.unparse(value).rpartition(".")[2], parts, depth)
            case ast.Name() | ast.Attribute():
                return self._named(ast.unparse(hint).rpartition(".")[2], [], depth)
            case _:
                kinds = ["int", "int", "str", "str", "float", "list", "bool", "dict", "None"]
                return self._named(choose(kinds[: 5 if depth else None]), [], depth)

    def arguments(self, function: ast.FunctionDef, is_bound: bool, depth: int = 0) -> str:
        """What goes between the brackets of one call."""
        spec = function.args
        positional = [*spec.posonlyargs, *spec.args]
        defaults = [*[None] * (len(positional) - len(spec.defaults)), *spec.defaults]
        pairs = list(
            zip([*positional, *spec.kwonlyargs], [*defaults, *spec.kw_defaults], strict=True)
        )
        given: list[str] = []
        for parameter, default in pairs[is_bound:]:
            by_name = parameter in spec.kwonlyargs or default is not None
            if default is None or (
                parameter not in spec.posonlyargs and self.random.random() < 0.4
            ):
                value = self._for(parameter, default, depth)
                given.append(f"{parameter.arg}={value}" if by_name else value)
        if spec.vararg and len(positional) == is_bound:
            given[:0] = self._several(lambda: self.of(spec.vararg and spec.vararg.annotation, 1))
        if spec.kwarg:
            names = self.random.sample(("extra", "more"), self.random.randrange(3))
            given += (f"{name}={self.of(spec.kwarg.annotation, 1)}" for name in names)
        return ", ".join(given)

    def instance(self, kind: ast.ClassDef, depth: int = 0) -> str:
        members = [
            t.id
            for n in kind.body
            if isinstance(n, ast.Assign)
            for t in n.targets
            if isinstance(t, ast.Name)
        ]
        if members and any(ast.unparse(base).endswith("Enum") for base in kind.bases):
            return f"{kind.name}.{self.random.choice(members)}"
        if isinstance(start := self._defined.get(f"{kind.name}.__init__"), ast.FunctionDef):
            return f"{kind.name}({self.arguments(start, True, depth + 1)})"
        fields = (each for each in kind.body if isinstance(each, ast.AnnAssign))
        return f"{kind.name}({', '.join(self.of(each.annotation, depth + 1) for each in fields)})"

    def _for(self, parameter: ast.arg, default: ast.expr | None, depth: int) -> str:
        if isinstance(default, ast.Constant) and default.value is not None:
            if isinstance(text := default.value, str) and self.random.random() < 0.5:
                return repr(re.sub(r"\d", lambda _: str(self.random.randrange(4)), text))
            if not parameter.annotation:
                return self._named(type(default.value).__name__, [], depth)
        return self.of(parameter.annotation, depth)

    def _named(self, name: str, parts: Sequence[ast.expr], depth: int) -> str:
        choose, lower = self.random.choice, name.lower()
        item = parts[0] if parts else ast.Name(choose(["int", "str"]))

        def some(hint: ast.expr = item) -> str:
            return self.of(hint, depth + 1)

        if name in _READY:
            return choose(_READY[name])
        if name in ("int", "float"):
            return repr(self._number(is_whole=name == "int"))
        if name == "str":
            return repr(self._text())
        if name == "Decimal":
            return f'decimal.Decimal("{self._number(False)}")'
        if name == "timedelta":
            unit = choose(["days", "seconds", "seconds", "microseconds"])
            return f"datetime.timedelta({unit}={self._number(True) % 10**7})"
        if parts and name in ("Literal", "Union", "Optional", "Annotated"):
            options = [*parts, ast.Constant(None)] if name == "Optional" else parts
            chosen = parts[0] if name == "Annotated" else choose(options)
            return ast.unparse(chosen) if name == "Literal" else self.of(chosen, depth)
        if lower == "tuple" and parts and ast.unparse(parts[-1]) != "...":
            return f"({', '.join(map(some, parts))},)"
        if lower in (*_LISTS, "tuple", "set", "frozenset"):
            items = f"[{', '.join(self._several(some))}]"
            return items if lower in _LISTS else f"{lower}({items})"
        if lower in ("dict", "mapping", "mutablemapping"):
            key, value = parts if len(parts) == 2 else (ast.Name("str"), item)
            return f"{{{', '.join(self._several(lambda: f'{some(key)}: {some(value)}'))}}}"
        match self._defined.get(name):
            case ast.ClassDef() as kind:
                return self.instance(kind, depth)
            case ast.Assign(value=alias) | ast.AnnAssign(value=alias):
                return self.of(alias, depth + 1)
            case _:
                return self.of(None, depth)

    def _several(self, make: Callable[[], str]) -> list[str]:
        return [make() for _ in range(self.random.choice([0, 1, 2, 2, 3, 3, 5]))]

    def _number(self, is_whole: bool) -> int | float:
        choose = self.random.choice
        number: int | float = choose(_INTEGERS if is_whole else _INTEGERS + _FLOATS * 2)
        if self._numbers and self.random.random() < 0.55:
            factor = choose([1, 1, 1, 1, -1, 2, choose(self._numbers)])
            number = choose(self._numbers) * factor + choose([0, 0, 1, -1])
        return int(number) if is_whole else number + 0

    def _text(self) -> str:
        choose = self.random.choice
        if self._examples and self.random.random() < 0.5:
            return self._varied(choose(self._examples))
        if not self._texts or self.random.random() < 0.45:
            return choose(_TEXTS)
        own, word = choose(self._texts), choose(["ab", "Cd", "7"])
        return choose([own, own, own, own + word, word + own, f"{word}{own}{choose(self._texts)}x"])

    def _varied(self, example: str) -> str:
        """Text with a format of its own cannot be made up, but an example can be bent."""
        pieces = re.findall(r"[^\W_]+[\W_]?|.", example, re.DOTALL)
        at = self.random.randrange(len(pieces))
        other = self.random.choice([*pieces, *self._texts, "7", "_", "Ab"])
        pieces[at] = self.random.choice(["", other, other + pieces[at], pieces[at].upper()])
        return "".join(pieces)


def _is_power(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))):
            return abs(base) <= 1024 and 0 <= power <= 40
        case _:
            return False


def _expression(text: str) -> ast.expr | None:
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError):
        return None
