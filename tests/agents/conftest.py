import pytest

from support.agents import Stage


@pytest.fixture
def stage(repo):
    """Call it with the model's turns, or with `cues=` as in `cued_model`."""
    stages = []

    def set_up(*turns, cues=None):
        stages.append(Stage(repo, list(turns) if cues is None else cues))
        return stages[-1]

    yield set_up
    for each in stages:
        each.close()
