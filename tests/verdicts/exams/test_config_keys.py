"""What a change to the keys of hidden tests and the examiner means."""

from types import SimpleNamespace

import pytest

from holdsup.verdicts.config.changes import config_findings
from holdsup.verdicts.config.model import Config
from holdsup.verdicts.digests import policy_digest


def found(old, new):
    def source(keys):
        text = "".join(f"{key} = {value!r}\n" for key, value in keys.items())
        return SimpleNamespace(text=lambda name: text if name == "holdsup.toml" else "")

    (each,) = config_findings(Config(**old), source(old), source(new))
    return each


@pytest.mark.parametrize("key", ["hidden", "request", "examiner"])
def test_removing_or_changing_a_key_loosens_the_config_and_tells_no_value(key):
    changes = [found({key: "secret"}, new) for new in ({}, {key: "secret2"}, {key: "secret3"})]
    assert {each.rule for each in changes} == {"config-loosened"}
    assert len({each.id for each in changes}) == 3
    assert not any("secret" in each.message for each in changes)
    assert found({key: "secret"}, {key: "secret", "timeout": 5}).rule == "config-changed"


def test_only_hidden_tests_can_be_added_without_consent():
    assert found({}, {"hidden": "../tests"}).rule == "config-changed"
    assert found({}, {"examiner": "claude"}).rule == "config-loosened"
    assert found({}, {"request": "task.md"}).rule == "config-loosened"


def test_each_key_enters_the_policys_digest():
    keys = {"hidden": "a", "request": "a", "examiner": "a", "examiner_timeout": 1.0}
    configs = [Config(), Config(examiner_tokens=1), *(Config(**{k: v}) for k, v in keys.items())]
    assert len({policy_digest(config, ()) for config in configs}) == len(configs)
