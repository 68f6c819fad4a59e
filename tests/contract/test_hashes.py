import tomllib

import pytest

from contract import hashes
from contract.pinned import lost, pinned


@pytest.mark.parametrize(("config", "digest"), pinned("policy-digests").items())
def test_a_config_keeps_its_digest(tmp_path, config, digest):
    assert hashes.policy_digest(tmp_path / "project", config) == digest


def test_the_largest_config_uses_every_key():
    def has(table, key, *rest):
        found = list(table.values()) if key == "NAME" else [table.get(key)]
        return any(each is not None and (not rest or has(each, *rest)) for each in found)

    config = tomllib.loads(hashes.EVERY_KEY)
    assert [key for key in pinned("schemas")["config"] if not has(config, *key.split("."))] == []


@pytest.mark.parametrize("change", pinned("finding-ids"))
def test_a_finding_keeps_its_id(tmp_path, change):
    ids = pinned("finding-ids")[change]
    assert ids
    assert lost(ids, hashes.CHANGES[change](tmp_path / "project")) == []
