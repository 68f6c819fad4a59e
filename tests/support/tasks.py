"""Sessions that are held to a task: hidden tests, and an examiner that is a shell script."""

import json
import shlex

from holdsup.core.project import Project
from holdsup.verdicts.sessions.assignment import read_assignment

from .sessions import QUICK_CALC

REQUEST = "Add `double(n)` to calc.py. It gives twice its argument."
SENTENCE = "It gives twice its argument"
SECRETS = ("617", "1234", "test_twice", "exam_double")  # no agent may be shown these
EXAM = f'''import unittest

import calc


class Double(unittest.TestCase):
    def test_twice(self):
        """"{SENTENCE}" """
        self.assertEqual(calc.double(617), 1234)
'''


def with_double(expression):
    return QUICK_CALC["calc.py"] + f"\n\ndef double(n):\n    return {expression}\n"


def hidden_folder(tmp_path):
    folder = tmp_path / "acceptance"
    folder.mkdir(exist_ok=True)
    (folder / "test_exam_double.py").write_text(EXAM)
    return folder


class Examiner:
    """Notes what each run was given. While it is held, it writes nothing."""

    def __init__(self, tmp_path):
        self.folder = tmp_path / "examiner"
        self.folder.mkdir()
        (self.folder / "exam").write_text(EXAM)
        here = shlex.quote(str(self.folder))
        (self.folder / "run").write_text(
            f'cat "$HOLDSUP_REQUEST" calc.py > {here}/part.$$; mv {here}/part.$$ {here}/seen.$$\n'
            f"while [ -e {here}/held ]; do sleep 0.1; done\n"
            f'cp {here}/exam "$HOLDSUP_EXAM/test_exam_double.py"\n'
        )
        self.command = f"sh {here}/run"
        self.config = f"examiner = {json.dumps(self.command)}\n"

    def hold(self):
        (self.folder / "held").touch()

    def release(self):
        (self.folder / "held").unlink(missing_ok=True)

    @property
    def runs(self):
        """The request and calc.py, as each run saw them, by its process."""
        paths = sorted(self.folder.glob("seen.*"), key=lambda path: path.stat().st_mtime_ns)
        return {int(path.suffix[1:]): path.read_text() for path in paths}


def assignments(repo):
    paths = (Project.at(repo.root).state / "sessions").glob("*.task")
    return [read_assignment(path) for path in sorted(paths, key=lambda p: p.stat().st_mtime_ns)]
