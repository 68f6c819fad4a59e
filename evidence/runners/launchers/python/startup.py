"""Runs as `sitecustomize` in each Python of a check: measures it with coverage.py."""

import atexit
import json
import os
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
QUIET = ["no-data-collected", "no-ctracer", "trace-changed", "already-imported", "no-sysmon"]


def measure() -> None:
    if not find_spec("coverage"):
        sys.path.append(str(FOLDER / "lent"))
    coverage: Any = __import__("coverage")
    ours = coverage.Coverage(
        data_file=None, config_file=False, omit=["*/site-packages/*", f"{FOLDER.parent}/*"]
    )
    ours.set_option("run:disable_warnings", QUIET)
    stop, leave = coverage.Coverage.stop, os._exit

    def save(measured: Any) -> None:
        with suppress(Exception):
            data = measured.get_data()
            files = {name: data.lines(name) for name in data.measured_files()}
            report = {"files": files, "is_ours": measured is ours}
            (FOLDER / f"{os.getpid()}-{os.urandom(4).hex()}.lines").write_text(json.dumps(report))

    def stop_and_save(measured: Any) -> None:
        """The project's own measuring pauses ours, so we take what it saw."""
        stop(measured)
        save(measured)

    def save_and_leave(code: int) -> None:
        save(ours)
        leave(code)

    coverage.Coverage.stop = stop_and_save
    os._exit = save_and_leave  # how a forked worker ends
    atexit.register(save, ours)
    ours.start()


if __name__ == "sitecustomize":
    hidden = PathFinder.find_spec("sitecustomize", sys.path[sys.path.index(str(FOLDER)) + 1 :])
    if hidden and hidden.loader:
        hidden.loader.exec_module(module_from_spec(hidden))
    with suppress(Exception):  # such as a Python too old for our coverage.py: then there is no data
        measure()
