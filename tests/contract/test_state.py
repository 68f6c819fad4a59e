import pytest

from contract import state
from contract.outputs import CLAIM, PROJECT
from contract.pinned import lost, pinned, run

THEN = pinned("state")


@pytest.fixture
def upgraded(tmp_path, monkeypatch):
    """A project whose state folder the release wrote."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return state.restore(tmp_path / "project")


def findings(verdict):
    return {each["id"]: each["severity"] for each in verdict["findings"]}


def test_the_history_opens_whole(upgraded):
    root = upgraded.root
    assert run(root, "log", "--check", "-j").json()["records"] == THEN["records"]
    assert lost(THEN["verdicts"], run(root, "log", "-j").json_lines()) == []
    for verdict in THEN["verdicts"]:
        shown = run(root, "show", verdict["id"][:6], "--diff")
        assert (shown.code, shown.err) == (0, "")
        assert verdict["changes"][0]["path"] in shown.out
        assert run(root, "report", verdict["id"]).code == 0

    asked = run(root, "sql", "-j", "SELECT finding, user, reason FROM acceptances")
    accepted = {"finding": THEN["accepted"], "user": "maria", "reason": "The text is ours."}
    assert (asked.json(), asked.err) == (accepted, "")
    assert run(root, "drift", "--against", "start", "-j").json()["baseline"]["turns"] == 3


def test_an_applied_patch_can_still_be_rolled_back(upgraded):
    undone = run(upgraded.root, "rollback", "-j").json()
    assert (undone["outcome"], undone["undoes"]) == ("done", THEN["applied"])
    assert (upgraded.root / "calc.py").read_text() == PROJECT["calc.py"]
    assert run(upgraded.root, "log", "--check").code == 0


def test_an_accepted_finding_is_still_accepted_and_other_code_is_not(upgraded):
    (upgraded.root / "shell.py").unlink()
    verdict = run(upgraded.root, "verify", "-j", "-C", CLAIM).json()
    assert (verdict["status"], findings(verdict)) == ("verified", {THEN["accepted"]: "note"})

    upgraded.replace("risky.py", "eval(text)", "eval(text.strip())")
    assert run(upgraded.root, "verify", "-C", CLAIM).code == 3


def test_an_attestation_still_verifies_and_its_verdict_is_signed_alike(upgraded, tmp_path):
    root = upgraded.root
    (tmp_path / "key.pem").write_text(THEN["public_key"])
    (tmp_path / "old.intoto.jsonl").write_text(THEN["attestation"])
    (tmp_path / "new.intoto.jsonl").write_text(run(root, "attest", THEN["signed"]).out)
    (root / "shell.py").unlink()

    old, new = (
        run(root, "attest", "--verify", tmp_path / name, "--key", tmp_path / "key.pem", "-j").json()
        for name in ("old.intoto.jsonl", "new.intoto.jsonl")
    )
    assert (old["exit_code"], new["exit_code"]) == (0, 0)
    today = run(root, "verify", "-j", "-C", CLAIM).json()
    for key in ("policy_digest", "source_digest"):
        assert old["predicate"][key] == new["predicate"][key] == today[key]


def test_an_open_hook_session_carries_on_with_its_open_finding(upgraded):
    first = run(upgraded.root, "show", "-j", THEN["first_turn"]).json()
    [open_finding] = [id for id, severity in findings(first).items() if severity == "review"]

    upgraded.replace("calc.py", "a + b", "a - b")
    answer = state.hook(upgraded, "Stop", last_assistant_message=CLAIM)
    second = run(upgraded.root, "show", "-j").json()
    assert answer["decision"] == "block"
    assert (second["session"], second["turn"], second["false_claim"]) == (first["session"], 2, True)
    assert [each["path"] for each in second["changes"]] == ["calc.py"]
    assert [each["age"] for each in second["checks"][0]["failures"]] == ["new"]
    assert findings(second)[open_finding] == "review"
    assert run(upgraded.root, "accept", open_finding).code == 0
