"""Parse Python with our own interpreter. The code is never imported."""

import ast
import warnings

Function = ast.FunctionDef | ast.AsyncFunctionDef


def parse(text: str) -> ast.Module | None:
    """None also for syntax that is newer than the Python that we run on."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def dotted(path: str) -> str:
    """The name of a file's module, seen from where the path starts."""
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
