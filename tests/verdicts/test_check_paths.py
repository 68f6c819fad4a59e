"""A check with `paths` runs for a change to those, and wherever leaving it out could mislead."""

import shutil

import pytest

from holdsup.core import HoldsupError
from holdsup.core.project import Project
from holdsup.verdicts.config.loading import ConfigText
from holdsup.verdicts.digests import policy_digest
from holdsup.verdicts.gathering.suite_notes import RedChecks
from support.repos import CALC, FIXTURES, Repo
from support.verdicts import edit, judged, notes, rules, turns_in

CONFIG = """\
[checks.api]
command = "grep -q good api/state"
kind = "tests"
paths = ["/api/", "*.proto", "!*.md"]

[checks.web]
command = "grep -q good web/state"
kind = "tests"
paths = ["/web/"]

[checks.style]
command = "true"
kind = "lint"
paths = ["*.css"]
"""
SHOP = {
    "holdsup.toml": CONFIG,
    "api/state": "good\n",
    "api/routes.txt": "one\ntwo\n",
    "web/state": "good\n",
    "web/cart.css": "",
}
API = ("api/routes.txt", "three\n")
DOCS = ("README.md", "More.\n")


@pytest.fixture
def shop(tmp_path):
    return Repo(tmp_path / "shop", SHOP)


def ran(verdict):
    return [check.name for check in verdict.checks]


@pytest.mark.parametrize(
    ("steps", "names"),
    [
        ([API], ["api"]),
        ([("shapes/order.proto", "new")], ["api"]),
        ([("web/cart.css",)], ["web", "style"]),
        ([("api/routes.txt",), ("routes.txt", "one\ntwo\n")], ["api"]),
        ([("api/README.md", "new")], []),
        ([], ["api", "web", "style"]),
    ],
    ids=["changed", "added", "deleted", "moved away", "an exception", "no change"],
)
def test_it_runs_where_the_change_touches_its_paths(shop, steps, names):
    edit(shop, *steps)
    verdict = judged(shop, "Done.", command=())
    assert (verdict.status, ran(verdict)) == ("verified", names)


def test_with_every_check_left_out_the_verdict_is_quiet_and_says_why(shop):
    edit(shop, DOCS)
    done = shop.holdsup("verify", "--claim", "Updated the README.")
    assert done.returncode == 0
    assert "Left out api, web, style: the change touches none of their paths." in done.stdout


def test_without_a_base_it_runs(shop):
    shutil.rmtree(shop.root / ".git")
    assert ran(judged(shop, "Done.", command=())) == ["api", "web", "style"]


def test_with_names_it_whatever_changed(shop):
    edit(shop, DOCS)
    assert ran(judged(shop, "Done.", command=(), checks=["web"])) == ["web"]


@pytest.mark.parametrize(
    ("step", "message", "names"),
    [
        (DOCS, "All tests pass.", ["api", "web"]),
        (API, "Lint is clean.", ["api", "style"]),
        (API, "The web tests pass.", ["api", "web"]),
        (API, "The cart tests pass.", ["api", "web"]),
    ],
)
def test_a_claim_that_only_it_can_settle_makes_it_run(shop, step, message, names):
    edit(shop, step)
    verdict = judged(shop, message, command=())
    assert (ran(verdict), verdict.claims[0].status) == (names, "confirmed")


def test_all_tests_is_not_confirmed_by_some_of_them(shop):
    edit(shop, API)
    verdict = judged(shop, "All tests pass.", command=())
    assert (verdict.status, ran(verdict)) == ("verified", ["api"])
    assert verdict.claims[0].status == "unchecked"
    assert "web did not run" in verdict.claims[0].reason
    edit(shop, ("api/state", "good", "bad"))
    assert judged(shop, "All tests pass.", command=()).false_claim


def test_paths_that_match_no_file_leave_nothing_out(shop):
    edit(shop, ("holdsup.toml", '"/web/"', '"^web/.*$"'))
    shop.commit()
    edit(shop, ("web/state", "good", "bad"))
    verdict = judged(shop, "Done.", command=())
    assert verdict.status == "blocked"
    assert any("No file matches the paths of web" in note for note in verdict.notes)


def test_a_red_check_runs_in_later_turns_until_it_is_green(shop):
    turn = turns_in(shop)
    assert turn("Done.", ("api/state", "good", "bad")).status == "blocked"
    later = turn("Done.", DOCS)
    assert (later.status, ran(later)) == ("blocked", ["api"])
    assert ran(turns_in(shop)("Done.", DOCS)) == ["api"]
    assert turn("Done.", ("api/state", "bad", "good")).status == "verified"
    assert ran(turn("Done.", DOCS)) == []


def test_an_open_finding_is_not_mended_by_leaving_its_check_out(tmp_path):
    config = '[checks.unit]\ncommand = "pytest -q"\npaths = ["*.py"]\n'
    turn = turns_in(Repo(tmp_path / "calc", CALC | {"holdsup.toml": config}))
    skip = ("test_calc.py", "def test_add", "import pytest\n@pytest.mark.skip\ndef test_add")
    assert rules(turn("Done.", ("calc.py", "a + b", "a - b"), skip)) == {"test-skipped": "block"}
    assert rules(turn("Done.", DOCS)) == {"test-skipped": "block"}


@pytest.mark.parametrize(
    ("old", "new", "is_looser"),
    [
        ('"*.proto", ', "", True),
        ('["/web/"]', '["/web/", "!/web/state"]', True),
        ('["/web/"]', '["/web/", "/shared/"]', False),
        ('paths = ["/web/"]', "", False),
    ],
)
def test_fewer_paths_are_a_looser_config(shop, old, new, is_looser):
    edit(shop, ("holdsup.toml", old, new))
    verdict = judged(shop, "Done.", command=())
    assert ("config-loosened" in rules(verdict)) is is_looser
    assert ("config-changed" in notes(verdict)) is not is_looser


@pytest.mark.parametrize("before", ['[checks.unit]\ncommand = "true"\n', ""])
def test_paths_where_there_were_none_are_a_looser_config(tmp_path, before):
    repo = Repo(tmp_path / "project", {"holdsup.toml": before})
    repo.write({"holdsup.toml": '[checks.unit]\ncommand = "true"\npaths = ["*.md"]\n'})
    assert rules(judged(repo, "Done.", command=())) == {"config-loosened": "review"}


def test_the_policy_digest_covers_them():
    configs = [ConfigText(text=text).parse() for text in (CONFIG, CONFIG.replace("css", "scss"))]
    assert len({policy_digest(config, []) for config in configs}) == 2


@pytest.mark.parametrize(("value", "words"), [('"src/"', "must be a list"), ('["./src"]', "root")])
def test_bad_paths_name_their_line_and_the_way_out(value, words):
    with pytest.raises(HoldsupError, match=rf"line 3: `checks.a.paths`.*{words}"):
        ConfigText(text=f'[checks.a]\ncommand = "true"\npaths = {value}\n').parse()


def test_version_1_of_the_red_checks_opens(tmp_path):
    red = RedChecks(Project(tmp_path, tmp_path / "state"))
    red.path.parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "suites" / "red-1.json", red.path)
    assert red.names == {"backend"}


def test_a_suite_that_runs_only_on_request_is_named_when_it_did_not_run(repo):
    repo.write({"holdsup.toml": '[checks.slow]\ncommand = "pytest -q"\nwhen = "requested"\n'})
    repo.commit()
    note = "The check slow did not run. To run it, add `--with slow`."
    assert note in repo.verdict("All tests pass.", "--", "pytest")["notes"]
    assert note not in repo.verdict("All tests pass.", "--with", "slow")["notes"]
