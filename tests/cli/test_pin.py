import shutil

import pytest

from support.histories import Past, pattern
from support.repos import FIXTURES


@pytest.fixture
def past(tmp_path):
    past = Past(tmp_path / "shop")
    past.session(pattern(".x."), label="strict")
    return past


def test_a_pin_is_kept_listed_replaced_only_on_request_and_deleted(past):
    assert "too few" in past.holdsup("pin", "v1", "--label", "strict").stdout
    assert "3 verdicts label=strict" in past.holdsup("pin").stdout
    assert (past.project.state / "pins" / "v1.json").stat().st_mode & 0o777 == 0o600
    assert "--force replaces it" in past.holdsup("pin", "v1").stderr
    assert past.holdsup("pin", "v1", "--force").returncode == 0
    past.holdsup("pin", "v1", "--delete")
    assert "No pins yet" in past.holdsup("pin").stdout


@pytest.mark.parametrize("args", [["../escape"], ["empty", "--model", "none"], ["--delete"]])
def test_a_bad_pin_is_refused_and_nothing_is_written(past, args):
    assert past.holdsup("pin", *args).returncode == 2
    assert not list(past.project.state.rglob("*.json"))


def test_the_first_format_still_opens_and_others_get_the_way_out(past):
    shutil.copytree(FIXTURES / "pins", past.project.state / "pins")
    assert "the pin first (2 verdicts)" in past.holdsup("drift").stdout
    for content, cause in (('{"schema": "holdsup.pin/2"}', "Upgrade"), ("{", "--force")):
        (past.project.state / "pins" / "first.json").write_text(content)
        assert cause in past.holdsup("drift").stderr
