"""How pytest is given an exam. `exam_plugin.py` undoes what would leave tests out."""

import os
import re
import shlex
from pathlib import Path

from ...detection.package import Package
from ...exams.running import Run, shell_words
from ..shared import python, python_exam
from . import command_in

# They write reports outside the copy, or never end.
_UNWANTED = ("--junitxml", "--junit-xml", "--basetemp", "--log-file", "-f", "--looponfail")
_NEEDS_IT = r"(?m)^(?:import|from) pytest\b|^(?:async )?def test|^class Test\w*(?:\(\))?:"


class PytestExamining(python_exam.PythonExamining):
    tools = ("pytest",)
    usual_exits = (0, 1, 5)
    # On the import path, these would add a plug-in, or take the place of a part of pytest.
    also_setup = r"\.(?:dist|egg)-info/|^(?:_pytest|pluggy|iniconfig)(?:\.py$|/)"

    def is_named_by(self, text: str, package: Package) -> bool:
        return bool(re.search(_NEEDS_IT, text)) and self.is_at_hand(package)

    def is_at_hand(self, package: Package) -> bool:
        program, venv = package.program("pytest"), python.venv_of(package)
        return program is not None and (venv is None or program.is_relative_to(venv))

    def command(self, run: Run) -> str:
        python_exam.prepare(run)
        module = f"holdsup_{os.urandom(6).hex()}"  # so that no file of the project's can hide it
        run.install(Path(__file__).with_name("exam_plugin.py"), f"{module}.py")
        folder = shlex.quote(str(run.folder))
        # The project's own words may set the path anew.
        start = re.sub(
            r"""\bPYTHONPATH=(?:"[^"]*"|\S*)""",
            lambda setting: f"{setting[0]}:{folder}",
            run.start(command_in(run.package)),
        )
        if "PYTEST_CURRENT_TEST" in os.environ:
            run.variables["PYTEST_CURRENT_TEST"] = ""
        ours = ["-p", module, *map(run.relative, run.paths)]
        if "cache_dir" in run.package.text("pytest.ini", *python.SHARED_SETTINGS):
            ours += ["-o", f"cache_dir={run.folder}/cache"]
        path = f'export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}"{folder}'
        return f"{path}; {start} {shell_words(run.options(_UNWANTED))} {shlex.join(ours)}"


EXAMINING = PytestExamining()
