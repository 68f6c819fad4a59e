import json

import pytest

from holdsup.gate import gate
from support.policies import findings, rules


def test_the_defaults_are_quiet_on_ordinary_work(repo):
    repo.write({"docs/long.md": "line\n" * 3000, "more.py": "import calc\n\nX = calc.add(1, 2)\n"})
    assert rules(repo) == []


@pytest.mark.parametrize(
    ("policy", "rule"),
    [('deny = ["calc.py"]', "path-denied"), ('allow = ["/lib/"]', "path-not-allowed")],
)
def test_both_ends_of_a_rename_count(repo, policy, rule):
    repo.write({"notes.txt": "one\ntwo\nthree\n", "lib/keep": ""})
    repo.commit()
    repo.git("mv", "notes.txt", "lib/notes.txt")
    (found,) = findings(repo, f"[policy]\n{policy.replace('calc.py', '/notes.txt')}")
    assert (found.rule, found.severity, found.path) == (rule, "block", "notes.txt")


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("../outside", ["link-escapes:block"]),
        ("/etc/passwd", ["link-escapes:block"]),
        (".git/config", ["link-escapes:block"]),
        ("calc.py", ["path-denied:block"]),
        ("test_calc.py", []),
    ],
)
def test_a_link_is_judged_by_its_target(repo, target, expected):
    (repo.root / "link").symlink_to(target)
    assert rules(repo, '[policy]\ndeny = ["calc.py"]') == expected


def test_the_size_cap_counts_added_and_removed_lines(repo):
    repo.replace("calc.py", "a + b", "b + a")
    assert rules(repo, "[policy]\nmax_diff_lines = 2") == []
    assert rules(repo, "[policy]\nmax_diff_lines = 1") == ["diff-too-large:block"]


def test_a_patch_that_the_policy_blocks_is_never_executed(repo, tmp_path):
    repo.write({"holdsup.toml": '[policy]\ndeny = ["calc.py"]\n'})
    repo.commit()
    repo.replace("calc.py", "a + b", "b + a")
    repo.write({"holdsup.toml": ""})
    command = f"touch {tmp_path}/ran"
    assert gate(cwd=repo.root, command=command).verdict.status == "blocked"
    assert not (tmp_path / "ran").exists()
    verdict = repo.verdict("Done.", "--", command)
    assert {f["rule"] for f in verdict["findings"]} == {"path-denied", "config-loosened"}
    assert (tmp_path / "ran").exists()


def test_a_rule_of_the_users_needs_all_of_its_conditions(repo):
    rule = (
        '[policy.rules.ticket]\nwhen = { paths = ["*.py"], message_lacks = "TICKET-\\\\d+" }\n'
        'then = "block"\nsay = "Name a ticket"'
    )
    repo.write({"notes.txt": "new\n"})
    assert rules(repo, rule, "Done.") == []
    repo.replace("calc.py", "a + b", "b + a")
    assert rules(repo, rule, "Done, for TICKET-12.") == []
    (found,) = findings(repo, rule, "Done.")
    assert found.severity == "block" and found.message.startswith("Name a ticket")


def test_a_rule_on_results_cannot_make_missing_evidence_green(repo):
    rule = '[policy.rules.fine]\nwhen = { results = ["error"] }\nthen = "note"\n'
    repo.write({"holdsup.toml": rule})
    repo.commit()
    repo.replace("calc.py", "a + b", "b + a")
    verdict = repo.verdict("Done.", "--", "no-such-program")
    assert (verdict["status"], verdict["findings"][0]["rule"]) == ("review", "own-rule")


def test_init_strict_writes_a_policy_that_is_in_force_at_once(repo):
    assert repo.holdsup("init", "--strict").returncode == 0
    repo.write({".github/workflows/ci.yml": "on: push\n"})
    done = repo.holdsup("gate", "--json")
    assert [f["rule"] for f in json.loads(done.stdout)["findings"]] == ["path-denied"]
