"""Runs inside the project's pytest: tells the watch on added tests when their code runs."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ..shared.python_watch import Watch

    _Around = Generator[None, Any, None]
else:
    from holdsup_python_watch import Watch


class Watching:
    def __init__(self) -> None:
        self._watch = Watch()
        self._shared: dict[Any, Any] = {}  # the values of the fixtures that outlive a test
        self._is_old = False

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> _Around:
        path = _path_of(collector)
        is_watched = isinstance(collector, pytest.Module) and self._watch.before_loading(path)
        outcome = yield
        if is_watched:
            self._watch.after_loading(path)
        file = self._watch.files.get(self._watch.file_at(path) or "")
        if file and not file["is_new"] and (outcome.excinfo or not outcome.get_result().passed):
            self._watch.trace = "a file with old tests was skipped, or did not load"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> _Around:
        names = item.nodeid.partition("::")[2].partition("[")[0].split("::")
        self._is_old = not self._watch.is_new(_path_of(item), names)
        self._watch.before_test(_path_of(item), names, self._shared.values())
        yield
        self._watch.outside.is_on = False  # between tests, plug-ins write their reports

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> _Around:
        files = self._watch.outside
        is_scratch = files.is_on and fixturedef.argname == "tmp_path"
        if is_scratch:
            files.is_on = False  # pytest keeps house in its temporary folder
        outcome = yield
        files.is_on |= is_scratch
        if outcome.excinfo:
            return
        if is_scratch:
            files.own.append(str(outcome.get_result()))
        if fixturedef.scope != "function":
            self._shared[fixturedef] = outcome.get_result()
            self._watch.note(outcome.get_result())

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        self._shared.pop(fixturedef, None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: Any) -> None:
        """An added fixture may be automatic, or stand in for one that an old test relies on."""
        file = self._watch.files.get(self._watch.file_at(_path_of(item)) or "")
        if not (file and self._is_old):
            return
        used = getattr(getattr(item, "_request", None), "fixturenames", None)
        module = getattr(item, "module", None)
        added = {_as_fixture(name, getattr(module, name, None)) for name in file["names"]}
        if used is None or not added.isdisjoint(used):
            self._watch.trace = "an old test uses an added fixture"

    def pytest_sessionfinish(self) -> None:
        self._watch.finish()


def _path_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


def _as_fixture(name: str, value: Any) -> str:
    for mark in ("_fixture_function_marker", "_pytestfixturefunction"):
        if own_name := getattr(getattr(value, mark, None), "name", None):
            return str(own_name)
    return name
