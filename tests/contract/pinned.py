"""The release's recorded answers, and what it means to keep them."""

import io
import json
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from holdsup.cli.main import main
from support.repos import FIXTURES

RELEASE = FIXTURES / "releases" / "a4213e4"


def pinned(name):
    return json.loads((RELEASE / f"{name}.json").read_text())


def lost(then, now, place=""):
    """What `then` has and `now` lacks. A table or a list may grow, and a value may not change."""
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{place}/{key} is gone" for key in then if key not in now]
        for key in then.keys() & now.keys():
            gone += lost(then[key], now[key], f"{place}/{key}")
        return sorted(gone)
    if isinstance(then, list) and isinstance(now, list):
        return [f"{place} lacks {item!r}" for item in then if item not in now]
    if then != now and not _has_become_optional(then, now, place):
        return [f"{place} was {then!r}, and is {now!r}"]
    return []


def _has_become_optional(then, now, place):
    """A verb may do without an argument that it needed."""
    if "/positionals/" in place and place.endswith("/values"):
        return (then, now) == (None, "?")
    return place.endswith("/required") and type(then) is type(now) is int and now < then


class Done(NamedTuple):
    code: int
    out: str
    err: str

    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    def json_lines(self):
        assert self.out, self.err
        return [json.loads(line) for line in self.out.splitlines()]


def run(folder, *args, stdin=""):
    """The `holdsup` command, in this process: a new one for each call would take a minute."""
    given = io.TextIOWrapper(io.BytesIO(stdin.encode()))
    out = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    err = io.StringIO()
    with (
        chdir(folder),
        mock.patch.object(sys, "stdin", given),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            code = main([str(each) for each in args])
        except SystemExit as stop:
            code = stop.code
    return Done(code, out.buffer.getvalue().decode(), err.getvalue())
