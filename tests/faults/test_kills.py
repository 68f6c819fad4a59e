import random

import pytest

from support.kills import VICTIMS, kill_one
from support.repos import needs


@needs("ps")
@pytest.mark.parametrize("victim", VICTIMS)
def test_a_kill_loses_no_verdict_and_leaves_nothing_running(repo, victim):
    kill_one(repo, victim, random.Random(victim))
    assert repo.verdict("", "--", "true")["status"] == "verified"
    assert repo.holdsup("log", "--check").returncode == 0
