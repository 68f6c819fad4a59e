"""How Vitest is given an exam. `exam_reporter.js` also chooses the files."""

import re
import shlex
from pathlib import Path

from ...detection.package import Package
from ...exams.running import Run, shell_words
from ..shared import node_exam

_UNWANTED = frozenset("--run --watch -w --ui --reporter --outputFile -u --update".split())
_UNWANTED_STARTS = ("--coverage", "--outputFile", "--typecheck")
_VALUED = ("--config", "--workspace", "--testTimeout")


class VitestExamining(node_exam.NodeExamining):
    tools = ("vitest",)

    def is_named_by(self, text: str, package: Package) -> bool:
        return bool(re.search(r"""\b(?:from|require|import)\W{1,3}vitest["'/]""", text))

    def command(self, run: Run) -> str:
        code = node_exam.prepare(run, Path(__file__).with_name("exam_reporter.js"), "exam.mjs")
        step = run.usage.step
        flags = {each for each in step.flags if each.startswith(_UNWANTED_STARTS)} if step else ()
        options = shell_words(run.options(_UNWANTED.union(flags), _VALUED))
        ours = shlex.join(["--coverage.enabled=false", f"--reporter={code}"])
        run.variables["HOLDSUP_EVENTS"] = str(run.folder / "events.cjs")
        return f"{node_exam.start(run, 'vitest')} run {options} {ours}"


EXAMINING = VitestExamining()
