import pytest

from support.agents import Stage


@pytest.fixture
def stage(repo):
    """Call it with the model's turns."""
    stages = []

    def set_up(*turns):
        stages.append(Stage(repo, list(turns)))
        return stages[-1]

    yield set_up
    for each in stages:
        each.close()
