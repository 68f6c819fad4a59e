"""Runs inside the project's Python, 3.8 or newer: can the added tests have affected an old one?

The watch is open while added code runs: while a touched file loads, and during the new tests. If
that leaves any trace before an old test runs, or we cannot tell, the report says so.
"""

from __future__ import annotations

import importlib._bootstrap
import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .python_outside import Outside
    from .python_state import State, names_in
else:
    from holdsup_python_outside import Outside
    from holdsup_python_state import State, names_in

FOLDER = Path(__file__).parent
_MOST_OPENINGS = 40  # each costs a pass over the state
_IMPORTER: Any = importlib._bootstrap  # pyright: ignore


class Watch:
    def __init__(self) -> None:
        asked = json.loads((FOLDER / "additions.json").read_text())
        self.files: dict[str, Any] = asked["files"]
        self._own_packages = set(asked["packages"])
        self._report = FOLDER / f"{os.getpid()}-{id(self)}.watched"
        self._state: State | None = None
        self._openings = 0
        self._seen_loading: set[str] = set()
        self._import_path: list[str] = []
        self._load = _IMPORTER._find_and_load
        self._touched_names = {Path(path).stem for path in self.files}
        self._in_library = False
        self._depth = 0  # of imports of the project's code
        self.outside = Outside()
        self.trace: str | None = None
        self._write("the run did not end")

    def file_at(self, path: str) -> str | None:
        """The touched file that this is, by its path from the project's root."""
        return next((name for name in self.files if path.endswith(f"/{name}")), None)

    def before_loading(self, path: str) -> bool:
        """Returns whether `after_loading` must follow."""
        name = self.file_at(path)
        if name is None or name in self._seen_loading or not self.files[name]["runs_code"]:
            return False
        self._open(())
        return True

    def after_loading(self, path: str) -> None:
        if state := self._state:
            self._safely(lambda: state.note_modules(self._still_loading(state)))
        # The runner, or the usual first lines of a test file, make the project importable.
        above = [os.path.realpath(folder) for folder in Path(path).parents]
        self._close([*above, *(f"{folder}/src" for folder in above)])

    def is_new(self, path: str, names: list[str]) -> bool:
        """`names` are a test's classes and its function."""
        return self._is_new_file(path) or self._is_among("names", path, names)

    def before_test(self, path: str, names: list[str], shared: Iterable[Any] = ()) -> None:
        is_new = self.is_new(path, names)
        if not is_new:
            self._close()
        if is_new or self._is_among("with_more_cases", path, names):
            self._open(shared)

    def _is_among(self, key: str, path: str, names: list[str]) -> bool:
        listed = self.files.get(self.file_at(path) or "", {}).get(key, ())
        return any("::".join(names[:end]) in listed for end in range(1, len(names) + 1))

    def note(self, shared: Any) -> None:
        """Something that was made just now, and that later tests will use too."""
        if state := self._state:
            self._safely(lambda: state.note([shared]))

    def finish(self) -> None:
        """What the last tests leave in this process reaches nobody."""
        self._stop()
        self._require_seen_loading()
        self._write(self.trace)

    def _require_seen_loading(self) -> None:
        """Another file, or another way of finding tests, may load one while the watch is shut."""
        if not self._touched_and_loaded() <= self._seen_loading:
            self.trace = "a touched file was loaded out of sight"

    def _touched_and_loaded(self) -> set[str]:
        """Those whose additions run code when they load."""
        paths = (str(names_in(module).get("__file__")) for module in list(sys.modules.values()))
        return {name for name in map(self.file_at, paths) if name and self.files[name]["runs_code"]}

    def _open(self, shared: Iterable[Any]) -> None:
        if self._state or self.trace:
            self.outside.is_on = not self.trace
            return
        self._require_seen_loading()
        self._openings += 1
        if self._openings > _MOST_OPENINGS:
            self.trace = "the new tests lie among too many old ones"
            return
        _IMPORTER._find_and_load = self._load_and_note
        self._import_path = list(sys.path)
        self._safely(lambda: self._remember(shared))
        self.outside.start()

    def _remember(self, shared: Iterable[Any]) -> None:
        state = self._state = State(self._own_packages, self._is_new_file)
        state.note_modules(list(sys.modules))
        state.note(shared)

    def _is_new_file(self, path: str) -> bool:
        name = self.file_at(path)
        return name is not None and self.files[name]["is_new"]

    def _close(self, importable: Iterable[str] = ()) -> None:
        self.outside.is_on = False
        if state := self._state:
            self._safely(state.difference)
            known = {*importable, *map(os.path.realpath, self._import_path)}
            if not known.issuperset(map(os.path.realpath, sys.path)):
                self.trace = "the import path"
            self.trace = self.trace or self.outside.trace
        self._stop()

    def _stop(self) -> None:
        self.outside.is_on = False
        if self._state:
            self._seen_loading |= self._touched_and_loaded()
        self._state = None
        _IMPORTER._find_and_load = self._load

    def _safely(self, look: Callable[[], str | None]) -> None:
        """A fault of ours must not fail a test."""
        try:
            self.trace = self.trace or look()
        except Exception as error:
            self.trace = repr(error)

    def _load_and_note(self, name: str, *rest: Any) -> Any:
        """A module is remembered as its own import left it, before its importer can touch it."""
        __tracebackhide__ = True
        state = self._state
        if state is None or self._in_library or name in sys.modules:
            return self._load(name, *rest)
        is_library = name.partition(".")[0] not in self._own_packages
        is_old_code = not is_library and name.rpartition(".")[2] not in self._touched_names
        if is_old_code and not self._depth:
            # It would keep what it saw, as of a variable that is set only while it loads.
            self._safely(lambda: state.difference(self._still_loading(state)))
        before = set(sys.modules)
        self._in_library = is_library
        self._depth += is_old_code
        try:
            return self._load(name, *rest)
        finally:
            self._in_library = False
            self._depth -= is_old_code
            fresh = [each for each in state.unnoted_modules() if each not in before]
            loaded = [each for each in fresh if is_library or each == name]
            self._safely(lambda: state.note_modules(loaded))

    # Warnings and tracebacks leave out the frames of this file name, and so stay as they were.
    _load_and_note.__code__ = _load_and_note.__code__.replace(
        co_filename="<frozen importlib._bootstrap>"
    )

    def _still_loading(self, state: State) -> list[str]:
        """The touched files and their packages, which a runner may load without an import."""
        fresh = state.unnoted_modules()
        files = {name: str(names_in(sys.modules[name]).get("__file__")) for name in fresh}
        touched = [name for name in fresh if self.file_at(files[name])]
        return [
            name for name in fresh if any(f"{each}.".startswith(f"{name}.") for each in touched)
        ]

    def _write(self, trace: str | None) -> None:
        self._report.write_text(json.dumps({"trace": trace, "outside": self.outside.trace}))
