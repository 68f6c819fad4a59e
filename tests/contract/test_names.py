import json

import pytest

from contract import names
from contract.pinned import lost, pinned, run


def test_an_addition_is_no_loss_and_a_removal_or_a_change_is():
    then = {"flags": {"--format": {"choices": ["text"], "values": None}}}
    more = {"flags": {"--format": {"choices": ["xml", "text"], "values": None}, "--new": {}}}
    other = {"flags": {"--format": {"choices": [], "values": 0}}}
    assert lost(then, more) == []
    assert lost(then, {"flags": {}}) == ["/flags/--format is gone"]
    assert lost(then, other) == [
        "/flags/--format/choices lacks 'text'",
        "/flags/--format/values was None, and is 0",
    ]


def test_an_argument_may_become_optional_but_not_required():
    needed = {"positionals": {"1": {"values": None}}, "required": 1}
    optional = {"positionals": {"1": {"values": "?"}}, "required": 0}
    assert (lost(needed, optional), len(lost(optional, needed))) == ([], 2)


def test_every_verb_takes_the_arguments_that_it_took(tmp_path):
    assert lost(pinned("verbs"), names.verbs()) == []
    for verb in pinned("verbs"):
        assert run(tmp_path, verb, "--help").out.startswith(f"usage: holdsup {verb}")
    assert run(tmp_path, "--version").out.startswith("holdsup ")
    for asking in ("-h", "--help", "help"):
        assert run(tmp_path, asking).out.startswith("usage: holdsup")


def take_required(described, place=""):
    """Remove and return the required parameters. Unlike the other lists, these may only shrink."""
    required = {place: described.pop("required")} if "required" in described else {}
    for key, inner in described.items():
        if isinstance(inner, dict):
            required |= take_required(inner, f"{place}/{key}")
    return required


@pytest.mark.parametrize("module", pinned("exports"))
def test_every_exported_name_can_be_called_as_it_was(module):
    then = pinned("exports")[module]
    now = names.exports(module)
    required_then = take_required(then)
    required_now = take_required(now)
    assert lost(then, now) == []
    for place, required in required_then.items():
        assert set(required_now[place]) <= set(required), f"{place} requires more"


@pytest.mark.parametrize("name", pinned("schemas"))
def test_the_published_schemas_keep_their_keys_and_values(name):
    assert lost(pinned("schemas")[name], names.schema_keys(name)) == []


def test_a_config_can_name_every_rule(repo):
    rules = pinned("rules")
    levels = "".join(f'{rule} = "note"\n' for rule in rules["tunable"])
    own = f'[policy.rules.any]\nthen = "note"\nwhen.findings = {json.dumps(rules["all"])}\n'
    repo.write({"holdsup.toml": f"[rules]\n{levels}{own}"})
    repo.commit()
    done = run(repo.root, "verify", "--", "true")
    # A busy machine shows progress, even for this command.
    complaints = [line for line in done.err.splitlines() if not line.startswith("checking ")]
    assert (done.code, complaints) == (0, [])


def test_the_action_and_the_pre_commit_hook_keep_their_names():
    assert lost(pinned("integrations"), names.integrations()) == []
