"""Runs inside the project's Python: tells the watch when unittest runs added code."""

from __future__ import annotations

import atexit
import sys
import unittest
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..shared.python_watch import Watch
else:
    from holdsup_python_watch import Watch

_LOADER: Any = unittest.TestLoader
_SUITE: Any = unittest.TestSuite


class Watching:
    """It starts with the first loader, since every Python of a check runs this file."""

    def __init__(self) -> None:
        self._watch = Watch()
        self._has_run_a_test = False
        atexit.register(self._finish)

    def load(self, load: Any, loader: Any, path: str, *rest: Any, **more: Any) -> Any:
        is_watched = self._watch.before_loading(path)
        tests, is_folder = load(loader, path, *rest, **more)
        if is_watched:
            self._watch.after_loading(path)
        file = self._watch.files.get(self._watch.file_at(path) or "")
        if file and not file["is_new"] and "unittest.loader." in repr(tests):
            self._watch.trace = "a file with old tests was skipped, or did not load"
        return tests, is_folder

    def before_test(self, test: Any, *, has_left_the_last: bool) -> None:
        """A new class's set-up and its tear-down both belong inside the watch."""
        self._has_run_a_test = True
        kind: Any = test.__class__
        path = str(getattr(sys.modules.get(kind.__module__), "__file__", ""))
        names = [kind.__name__, getattr(test, "_testMethodName", "")]
        if has_left_the_last or self._watch.is_new(path, names):
            self._watch.before_test(path, names)

    def stopped(self) -> None:
        self._watch.trace = "the run was stopped"

    def _finish(self) -> None:
        if not self._has_run_a_test:
            self._watch.trace = "the tests ran in other processes"
        self._watch.finish()


def install() -> None:
    started: list[Watching] = []
    find = _LOADER._find_test_path
    leave, enter = _SUITE._tearDownPreviousClass, _SUITE._handleClassSetUp

    def watching() -> Watching:
        if not started:
            started.append(Watching())
        return started[0]

    def find_tests(loader: Any, path: str, *rest: Any, **more: Any) -> Any:
        return watching().load(find, loader, path, *rest, **more)

    def leave_class(suite: Any, test: Any, result: Any) -> None:
        if test is not None:
            watching().before_test(test, has_left_the_last=False)
        elif result.shouldStop:
            watching().stopped()
        leave(suite, test, result)

    def enter_class(suite: Any, test: Any, result: Any) -> None:
        watching().before_test(test, has_left_the_last=True)
        enter(suite, test, result)

    _LOADER._find_test_path = find_tests
    _SUITE._tearDownPreviousClass, _SUITE._handleClassSetUp = leave_class, enter_class
