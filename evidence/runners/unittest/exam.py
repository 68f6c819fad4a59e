"""How unittest, and Django's runner, are given an exam: through `exam_driver.py`."""

import shlex
from pathlib import Path

from ....core.launchers import INTERPRETERS, bare_name
from ...exams.running import Run, shell_words
from ...source import inside
from ..shared import python, python_exam


class UnittestExamining(python_exam.PythonExamining):
    tools = ("unittest",)

    def command(self, run: Run) -> str:
        python_exam.prepare(run)
        driver = run.install(Path(__file__).with_name("exam_driver.py"), "holdsup_exam.py")
        step = run.usage.step
        launcher = list(step.launcher) if step else []
        ends = [at for at, word in enumerate(launcher) if bare_name(word) in INTERPRETERS]
        if ends:
            words = launcher[: ends[0] + 1]
        else:
            words = [*(each for each in launcher if "=" in each), python.interpreter(run.package)]
        arguments = [str(driver)]
        if step and step.program != "unittest":
            script = step.path if inside(run.cwd, step.path) in run.source else "-"
            settings = [f"--settings={each}" for each in step.values_of("--settings")]
            arguments += [script, "test", "--noinput", "--parallel=1", *settings]
        return f"{shell_words(words)} {shlex.join(arguments)}"


EXAMINING = UnittestExamining()
