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
ADDRESS = re.compile(r" (?:at|@) (?:0x[0-9a-f]+|\d{10,})")


class TooSlow(BaseException):
    pass


def give_up(*_: Any) -> None:
    raise TooSlow


def shown(value: Any, depth: int = 0) -> str:
    """A repr that does not depend on addresses or on the order of a set."""
    kind = value.__class__
    if kind in (set, frozenset) and value:
        return f"{{{', '.join(sorted(shown(each, depth + 1) for each in value))}}}"
    if kind in (list, tuple) and depth < 6:
        items = ", ".join(shown(each, depth + 1) for each in value)
        return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
    if kind is dict and depth < 6:
        return f"{{{', '.join(f'{k!r}: {shown(v, depth + 1)}' for k, v in value.items())}}}"
    if value.__class__.__repr__ is object.__repr__ and hasattr(value, "__dict__") and depth < 3:
        public = (f"{k}={shown(v, depth + 1)}" for k, v in value.__dict__.items() if k[0] != "_")
        return f"<{value.__class__.__name__} {', '.join(public)}>"
    return ADDRESS.sub("", repr(value))


def evaluate(call: str, scope: "dict[str, Any]") -> "dict[str, Any]":
    def value_of(node: ast.expr) -> Any:
        return eval(compile(ast.Expression(node), "<call>", "eval"), scope)

    node, held = ast.parse(call, mode="eval").body, []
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

    printed, started = io.StringIO(), time.process_time()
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


def play(target: "dict[str, Any]", answers: Any) -> None:
    def answer(call: str, seen: "dict[str, Any]") -> None:
        answers.write(json.dumps([target["key"], call, seen]) + "\n")
        answers.flush()

    file = Path(target["path"]).resolve()
    steps: int = target["module"].count(".") + (file.name == "__init__.py")
    sys.path[:1] = [str(file.parents[min(steps, len(file.parents) - 1)]), str(Path.cwd())]
    try:
        module = importlib.import_module(target["module"])
        if Path(loaded := str(module.__file__)).resolve() != file:
            raise ImportError(f"{target['module']} is {loaded}")
    except BaseException as error:
        return answer("", {"raises": type(error).__name__, "says": str(error)[:300]})
    timeouts = 0
    for call in target["calls"]:
        scope = {**vars(module), "datetime": datetime, "decimal": decimal}
        answer(call, seen := observe(call, scope, loaded))
        timeouts += seen.get("raises") == "TooSlow"
        if timeouts == MOST_TIMEOUTS:
            break
    return None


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
                    play(target, answers)
            finally:
                os._exit(0)
        os.waitpid(child, 0)


if __name__ == "__main__":
    main()
