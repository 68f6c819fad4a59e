"""Orders for an examiner, placed for a real repository."""

import os
import time

from holdsup.core.project import Project
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.workspaces import reaper
from holdsup.verdicts.exams import orders
from holdsup.verdicts.exams.papers import frozen

from .terminals import PATIENCE

REQUEST = "Add `double(n)` to calc. It gives twice its argument."
TEST = (
    "import calc\n\n\ndef test_double():\n"
    '    """"It gives twice its argument" """\n    assert calc.double(617) == 1234\n'
)


class Ordering:
    """The base is the last commit, and the working tree holds a change that must not be seen."""

    CHANGE = "the_agents_own_solution"

    def __init__(self, repo):
        self.repo = repo
        self.project = Project.at(repo.root)
        repo.replace("calc.py", "def half", f"def {self.CHANGE}(): ...\n\n\ndef half")
        self.base = Snapshots(self.project).of_commit("HEAD")

    def order(self, examiner, request=REQUEST, seconds=PATIENCE, tokens=10**6, earlier=None):
        return orders.Order(examiner, request, self.base, seconds, tokens, earlier and earlier.key)

    def collect(self, order):
        return orders.collect(self.project, order, lambda _: None)

    def run(self, order):
        if isinstance(order, str):
            order = self.order(order)
        orders.place(self.project, order)
        return self.collect(order)

    def files(self, delivery):
        assert delivery.failure is None
        kept = frozen(self.project, delivery.digest)
        return {path: content.decode() for path, content in kept.items()}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def has_ended(pid):
    """A zombie has, too: in a container, nothing may be there to reap it."""
    try:
        return pid not in reaper.family(os.getsid(pid))
    except ProcessLookupError:
        return True
