"""Runs in the project's Python: makes each call, and writes down what came of it."""

import ast
import datetime
import decimal
import importlib
import io
import itertools
import json
import linecache
import os
import re
import resource
import signal
import sys
import time
import traceback
import warnings
import zlib
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
MOST_TIMEOUTS = 3
DEEPEST_COLLECTION = 6
DEEPEST_OBJECT = 3
ADDRESS = re.compile(r" (?:at|@) (?:0x[0-9a-f]+|\d{10,})")


class TooSlow(BaseException):
    pass


def give_up(*_: Any) -> None:
    raise TooSlow


def shown(value: Any, depth: int = 0) -> str:
    """A repr that does not depend on addresses or on the order of a set."""
    kind = value.__class__
    if kind in (set, frozenset) and value:
        return "{" + ", ".join(sorted(shown(each, depth + 1) for each in value)) + "}"
    if kind in (list, tuple, dict) and depth < DEEPEST_COLLECTION:
        return shown_collection(value, depth + 1)
    has_no_repr = value.__class__.__repr__ is object.__repr__
    if has_no_repr and hasattr(value, "__dict__") and depth < DEEPEST_OBJECT:
        return shown_object(value, depth + 1)
    return ADDRESS.sub("", repr(value))


def shown_collection(value: Any, depth: int) -> str:
    if value.__class__ is dict:
        pairs = (f"{key!r}: {shown(each, depth)}" for key, each in value.items())
        return "{" + ", ".join(pairs) + "}"
    items = ", ".join(shown(each, depth) for each in value)
    if value.__class__ is list:
        return f"[{items}]"
    return f"({items},)" if len(value) == 1 else f"({items})"


def shown_object(value: Any, depth: int) -> str:
    public = {name: each for name, each in value.__dict__.items() if not name.startswith("_")}
    fields = ", ".join(f"{name}={shown(each, depth)}" for name, each in public.items())
    return f"<{value.__class__.__name__} {fields}>"


def evaluate(call: str, scope: "dict[str, Any]") -> "dict[str, Any]":
    def value_of(node: ast.expr) -> Any:
        return eval(compile(ast.Expression(node), "<call>", "eval"), scope)

    node = ast.parse(call, mode="eval").body
    held: list[Any] = []
    if isinstance(node, ast.Call):
        function = value_of(node.func)
        arguments = [value_of(each) for each in node.args]
        keywords = {str(each.arg): value_of(each.value) for each in node.keywords}
        held = [getattr(function, "__self__", None), *arguments, *keywords.values()]
        value: Any = function(*arguments, **keywords)
    else:
        value = value_of(node)
    is_lazy = isinstance(value, Iterator)
    if is_lazy:
        value = list(itertools.islice(value, 100))  # pyright: ignore
    text = shown(value)
    return {"gives": text[:2000], "is_lazy": is_lazy, "leaves": ", ".join(map(shown, held))[:2000]}


def observe(call: str, scope: "dict[str, Any]", file: str) -> "dict[str, Any]":
    lines: set[int] = set()

    def trace(frame: Any, *_: Any) -> Any:
        if frame.f_code.co_filename != file:
            return None
        lines.add(frame.f_lineno)
        return trace

    printed = io.StringIO()
    started = time.process_time()
    try:
        with redirect_stdout(printed), redirect_stderr(io.StringIO()):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
            signal.setitimer(signal.ITIMER_REAL, 3)
            sys.settrace(trace)
            try:
                seen = evaluate(call, scope)
            finally:
                sys.settrace(None)
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                signal.setitimer(signal.ITIMER_REAL, 0)
    except BaseException as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        line = linecache.getline(last.filename, last.lineno or 0).strip()
        is_meant = last.filename == file and line.startswith(("raise", "assert"))
        said = ADDRESS.sub("", str(error))[:300] if is_meant else ""
        seen = {"raises": type(error).__name__, "says": said, "is_meant": is_meant}
    route = zlib.crc32(repr(sorted(lines)).encode())
    return {
        **seen,
        "prints": printed.getvalue()[:2000],
        "route": route,
        "seconds": time.process_time() - started,
    }


def make_calls(target: "dict[str, Any]", answers: Any) -> None:
    def answer(call: str, seen: "dict[str, Any]") -> None:
        answers.write(json.dumps([target["key"], call, seen]) + "\n")
        answers.flush()

    file = Path(target["path"]).resolve()
    steps: int = target["module"].count(".")
    if file.name == "__init__.py":
        steps += 1
    sys.path[:1] = [str(file.parents[min(steps, len(file.parents) - 1)]), str(Path.cwd())]
    try:
        module = importlib.import_module(target["module"])
        loaded = str(module.__file__)
        if Path(loaded).resolve() != file:
            raise ImportError(f"{target['module']} is {loaded}")
    except BaseException as error:
        answer("", {"raises": type(error).__name__, "says": str(error)[:300]})
        return
    timeouts = 0
    for call in target["calls"]:
        scope = {**vars(module), "datetime": datetime, "decimal": decimal}
        seen = observe(call, scope, loaded)
        answer(call, seen)
        if seen.get("raises") == TooSlow.__name__:
            timeouts += 1
        if timeouts == MOST_TIMEOUTS:
            break


def main() -> None:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGVTALRM, give_up)
    signal.signal(signal.SIGALRM, give_up)
    for target in json.loads((FOLDER / "calls.json").read_text()):
        # A process each, so that a crash or a changed global stays with its function.
        if (child := os.fork()) == 0:
            try:
                resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
                with (FOLDER / "answers.jsonl").open("a") as answers:
                    make_calls(target, answers)
            finally:
                os._exit(0)
        os.waitpid(child, 0)


if __name__ == "__main__":
    main()
