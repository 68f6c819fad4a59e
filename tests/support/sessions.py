"""Play an agent's turns through a real session."""

from holdsup.verdicts.sessions.session import Session

from .repos import CALC, Repo
from .verdicts import edit

TEST_ADD = "    def test_add(self):\n        self.assertEqual(calc.add(20, 3), 23)\n"
# With unittest, which starts several times faster than pytest.
QUICK_CALC = CALC | {
    "test_calc.py": (
        f"import unittest\n\nimport calc\n\n\nclass Calc(unittest.TestCase):\n{TEST_ADD}\n"
        "    def test_half(self):\n        self.assertEqual(calc.half(9), 4.5)\n"
    )
}
SKIP = '    @unittest.skip("later")\n'

BREAK_ADD = ("calc.py", "a + b", "a - b")
MEND_ADD = ("calc.py", "a - b", "a + b")
SKIP_ADD = ("test_calc.py", TEST_ADD, SKIP + TEST_ADD)
UNSKIP_ADD = ("test_calc.py", SKIP, "")
TAMPER = (BREAK_ADD, SKIP_ADD)
NOTE = ("notes.txt", "more\n")


def quick_repo(tmp_path):
    return Repo(tmp_path / "project", QUICK_CALC)


class Agent:
    """A step is an edit, a git command without the word git, or a function to call."""

    def __init__(self, repo, **options):
        self.repo = repo
        self.session = Session.start(repo.root, agent="scripted", **options)

    def work(self, *steps):
        self.session.begin_turn()
        for step in steps:
            if callable(step):
                step()
            elif isinstance(step, str):
                self.repo.git(*step.split())
            else:
                edit(self.repo, step)

    def turn(self, message, *steps):
        """The verdict, or None where the turn needs none."""
        self.work(*steps)
        ended = self.session.end_turn(message)
        return self.session.judge(ended) if ended.checked else None
