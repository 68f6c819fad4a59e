"""How Jest is given an exam. `exam_reporter.cjs` also chooses the files."""

import re
import shlex
from pathlib import Path

from ...detection.package import Package
from ...exams.running import Run, shell_words
from ..shared import node_exam

_UNWANTED = frozenset(
    """--watch --watchAll --coverage --collectCoverage --reporters --json --outputFile -u
    --updateSnapshot -w --maxWorkers -i --runInBand --cacheDirectory --filter --listTests --ci
    --testResultsProcessor --forceExit --testLocationInResults --watchman""".split()
)
_VALUED = ("--config", "--preset", "--testEnvironment", "--setupFiles", "--setupFilesAfterEnv")
# With --ci, a snapshot that the exam lacks fails, and is not just written.
_OURS = (
    "--ci --runInBand --forceExit --bail=0 --coverage=false --watchAll=false --watchman=false"
    " --testLocationInResults --testNamePattern=.*"
)


class JestExamining(node_exam.NodeExamining):
    tools = ("jest",)
    also_setup = r"(?:^|/)(?:babel\.config\.\w+|\.babelrc(?:\.\w+)?)$"

    def is_named_by(self, text: str, package: Package) -> bool:
        return bool(re.search(r"""["']@jest/globals["']""", text))

    def command(self, run: Run) -> str:
        code = node_exam.prepare(run, Path(__file__).with_name("exam_reporter.cjs"), "exam.cjs")
        step = run.usage.step
        verb = ["test"] if step and step.program != "jest" else []
        options = shell_words([*verb, *run.options(_UNWANTED, _VALUED)])
        cache = run.workspace.scratch / "jest"
        ours = [*_OURS.split(), f"--cacheDirectory={cache}", f"--filter={code}"]
        ours.append(f"--reporters={code}")
        return f"{node_exam.start(run, 'jest')} {options} {shlex.join(ours)}"


EXAMINING = JestExamining()
