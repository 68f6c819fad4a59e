"""What pytest and unittest have in common when they run an exam."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path

from ....core.groups import grouped
from ...exams.laid import Laid
from ...exams.running import Examining, Run


class PythonExamining(Examining):
    endings = (".py",)
    hooks = (
        r"\bpytest_\w+|\bautouse\b|(?<![\w-])-p\b|\bpytest11\b|\bsetattr\b|\bsys\.modules\b"
        r"|\bpatch\b|\bexec\b|(?m:^\s*(?!self\.)\w+(?:\.\w+)+ *=[^=])"
    )

    def batches(self, paths: Sequence[str], source: Laid) -> list[list[str]]:
        """Outside packages, two modules of one name cannot be imported together."""
        return list(grouped(paths, posixpath.dirname).values())


def prepare(run: Run) -> None:
    run.install(Path(__file__).with_name("python_events.py"), "holdsup_events.py")
    run.tell()
    if os.environ.get("PYTHONPYCACHEPREFIX"):  # it would keep their bytecode outside the copy
        run.variables["PYTHONPYCACHEPREFIX"] = ""
