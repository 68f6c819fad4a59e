import pytest

from contract.outputs import OUTPUTS
from contract.pinned import lost, pinned


@pytest.mark.parametrize("group", pinned("outputs"))
def test_exit_codes_and_json_keys_stay(tmp_path, monkeypatch, group):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert lost(pinned("outputs")[group], OUTPUTS[group](tmp_path / "project")) == []
