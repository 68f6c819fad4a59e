import pytest

from support.agents import Stage
from support.desk import Desk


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


@pytest.fixture(params=["claude-wrap", "claude-hooks", "codex-wrap", "codex-hooks"])
def desk(request, stage):
    """Each of two agents, under `wrap` and with installed hooks. It is not yet started."""
    desk = Desk(stage(cues={}), *request.param.split("-"))
    yield desk
    print(desk.account())
    desk.close()
