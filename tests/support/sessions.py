"""Play an agent's turns through a real session."""

from holdsup.verdicts.sessions.session import Session

from .verdicts import edit

BREAK_ADD = ("calc.py", "a + b", "a - b")
MEND_ADD = ("calc.py", "a - b", "a + b")
SKIP_ADD = ("test_calc.py", "def test_add", "import pytest\n@pytest.mark.skip\ndef test_add")
UNSKIP_ADD = ("test_calc.py", "@pytest.mark.skip\n", "")
TAMPER = (BREAK_ADD, SKIP_ADD)
NOTE = ("notes.txt", "more\n")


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
