"""Seeded faults for the benchmarks: one operator, number or condition of a function is changed."""

import ast
import random
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult, ast.And: ast.Or,
    ast.FloorDiv: ast.Mult, ast.Or: ast.And, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE,
    ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Is: ast.IsNot, ast.IsNot: ast.Is,
    ast.In: ast.NotIn, ast.NotIn: ast.In,
}  # fmt: skip


@dataclass(frozen=True)
class Fault:
    file: Path
    node: ast.expr
    code: str

    def __str__(self) -> str:
        return f"{self.file.name}:{self.node.lineno} {self.code[:50]}"

    @contextmanager
    def injected(self) -> Generator[None]:
        original, node = self.file.read_bytes(), self.node
        lines = original.split(b"\n")
        line = lines[node.lineno - 1]
        new = f"({self.code})".encode()
        lines[node.lineno - 1] = line[: node.col_offset] + new + line[node.end_col_offset :]
        self.file.write_bytes(b"\n".join(lines))
        try:
            yield
        finally:
            self.file.write_bytes(original)


def faults(files: list[Path], seed: int) -> list[Fault]:
    found = [
        Fault(file, node, ast.unparse(changed))
        for file in sorted(files)
        for node in _expressions(ast.parse(file.read_bytes()))
        if (changed := _mutated(node))
    ]
    random.Random(seed).shuffle(found)
    return found


def _expressions(tree: ast.Module) -> Iterator[ast.expr]:
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    nodes = dict.fromkeys(n for f in functions for line in f.body for n in ast.walk(line))
    in_text = {id(n) for s in nodes if isinstance(s, ast.JoinedStr) for n in ast.walk(s)}
    for node in nodes:
        if (
            isinstance(node, ast.expr)
            and node.lineno == node.end_lineno
            and id(node) not in in_text
        ):
            yield node


def _mutated(node: ast.expr) -> ast.expr | None:
    match node:
        case ast.BinOp() | ast.BoolOp() if type(node.op) in SWAPS:
            node = deepcopy(node)
            node.op = SWAPS[type(node.op)]()
            return node
        case ast.Compare():
            return ast.Compare(
                node.left, [SWAPS[type(node.ops[0])](), *node.ops[1:]], node.comparators
            )
        case ast.UnaryOp(ast.Not(), operand):
            return operand
        case ast.Constant(bool(value)):
            return ast.Constant(not value)
        case ast.Constant(int(value)):
            return ast.Constant(value + 1)
        case _:
            return None
