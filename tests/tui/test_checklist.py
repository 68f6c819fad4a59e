"""Who sees what of an exam: everyone its checklist, and only a person its tests."""

import json
import os
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from holdsup.core.project import Project
from holdsup.core.records import Cost, ExamKind
from holdsup.tui.formats import render
from holdsup.verdicts.receipts import receipt
from holdsup.wrapper import agents
from holdsup.wrapper.enclosing import enclosing_agent
from support.checklists import CODE, DROPPED, FAILING, OUTPUT, PASSING, PRIVATE, examined
from support.histories import Past, honest
from support.watching import WIDE, piloted, watching

SENTENCES = (PASSING.requirement, FAILING.requirement, DROPPED.requirement)
FOR_A_PERSON = (["show"], ["report"], ["report", "--format", "html"])
HOSTILE = "\x1b[2J\x1b]0;x\x07[bold]<script>x</script> | ![a](http://a.example) @all\n```\n# \u202e"


@pytest.fixture
def past(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    return Past(tmp_path / "shop")


def add(past, *args, **options):
    verdict = examined(past.project, *args, **options)
    return past.add(replace(verdict, receipt=receipt(verdict)))


def held_by(text, words):
    return [word for word in words if word in text]


@pytest.mark.core
def test_the_receipt_lists_the_unmet_first_and_points_to_the_tests(past):
    verdict = add(past)
    assert verdict.receipt.split("Requirements\n")[1].split("\n\n")[0].splitlines() == [
        '  unmet       "A total is never negative" (examiner)',
        "              review [requirement-unmet f00d]",
        '  untested    "Totals are logged" (examiner)',
        "              its test guessed a name",
        '  met         "An empty cart costs nothing" (examiner)',
        "  The examiner's tests (claude): 1 passed, 1 failed, 1 dropped. "
        "The examiner took 42 s, 12,000 tokens in, 3,400 tokens out, $0.12.",
        f"  A person can read what failed or was dropped with `holdsup show {verdict.id}`.",
        "  A person can dismiss a wrong test with `holdsup accept ID`.",
    ]
    assert "Requirements" not in receipt(honest())


def test_an_examiners_shell_line_and_a_cost_that_it_does_not_give_are_not_printed(past):
    text = add(past, examiner="cp /keep/out/* $HOLDSUP_EXAM", cost=Cost(0.25)).receipt
    assert "The examiner's tests: 1 passed, 1 failed, 1 dropped. The examiner took 0.2 s.\n" in text


@pytest.mark.core
def test_what_agents_and_the_public_read_has_the_checklist_and_no_test(past):
    verdict = add(past, kind=ExamKind.HIDDEN)
    texts = [render(form, verdict, past.project.root) for form in ("markdown", "junit", "sarif")]
    for command in (["show", "--json"], ["export"], ["attest", "--unsigned"]):
        texts.append(past.holdsup(*command).stdout)
    for text in (verdict.receipt, *texts):
        assert (held_by(text, SENTENCES), held_by(text, PRIVATE)) == (list(SENTENCES), [])


@pytest.mark.parametrize(("kind", "mark"), [("hidden", "failure"), ("examiner", "error")])
def test_junit_marks_a_requirement_as_gravely_as_its_finding(past, kind, mark):
    root = ElementTree.fromstring(
        render("junit", add(past, kind=ExamKind(kind)), past.project.root)
    )
    cases = root.find("testsuite[@name='holdsup.requirements']")
    assert [[child.tag for child in case] for case in cases] == [[mark], ["skipped"], []]


@pytest.mark.parametrize("command", FOR_A_PERSON, ids=" ".join)
def test_a_person_reads_the_failing_test_and_an_agent_does_not(past, monkeypatch, command):
    add(past)
    text = past.holdsup(*command).stdout
    wanted = [*SENTENCES, CODE, OUTPUT, "test_guess", DROPPED.reason, "f00d", "12,000 tokens in"]
    assert held_by(text, wanted) == wanted and "hidden tests" not in text

    monkeypatch.setenv("HOLDSUP_SESSION", "one")
    text = past.holdsup(*command).stdout
    assert (held_by(text, SENTENCES), held_by(text, PRIVATE)) == (list(SENTENCES), [])
    assert "left out, since this runs inside a wrapped agent" in text


def test_each_agent_is_known_by_its_variables_but_not_by_those_of_an_editor(monkeypatch):
    assert enclosing_agent() is None
    for agent in agents.load_all():
        for variable in (*agent.command_variables, *agent.editor_variables):
            with monkeypatch.context() as patch:
                patch.setenv(variable, "1")
                assert enclosing_agent() == agent.title
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setattr(os, "isatty", lambda descriptor: True)
    assert enclosing_agent() is None


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_report_with_hidden_tests_says_so_at_its_top(past, form):
    verdict = add(past, kind=ExamKind.HIDDEN)
    for chosen in ([], [verdict.id]):
        done = past.holdsup("report", "--format", form, *chosen)
        assert done.stdout.index("code or output of hidden tests") < done.stdout.index("blocked")
        assert CODE in done.stdout and "hidden tests" in done.stderr


def test_tests_that_are_pruned_or_were_never_exported_are_said_to_be_missing(past, tmp_path):
    add(past, kind=ExamKind.HIDDEN)
    past.holdsup("export", tmp_path / "parquet")
    done = past.holdsup("report", "--from", tmp_path / "parquet")
    assert "an export holds none" in done.stdout and FAILING.requirement in done.stdout
    assert (held_by(done.stdout, PRIVATE), done.stderr) == ([], "")

    shutil.rmtree(past.project.state / "exams")
    text = past.holdsup("show").stdout
    assert "may have been pruned" in text and "holdsup accept f00d" in text


def test_the_tests_are_found_from_another_worktree(repo):
    linked = repo.root.with_name("linked")
    repo.git("worktree", "add", "-q", str(linked))
    there, here = Past(linked), Past(repo.root)
    assert there.project == Project.at(linked) != here.project
    verdict = add(there)
    for verb in ("show", "report"):
        assert CODE in here.holdsup(verb, verdict.id).stdout


def test_hostile_text_stays_text(past):
    fields = dict.fromkeys(("requirement", "path", "name", "code", "output"), HOSTILE)
    dropped = replace(DROPPED, **fields | {"requirement": f"- {HOSTILE}", "reason": HOSTILE})
    verdict = add(past, [replace(FAILING, **fields), dropped])
    shown, markdown, page = (past.holdsup(*command).stdout for command in FOR_A_PERSON)
    formats = [render(form, verdict, past.project.root) for form in ("junit", "sarif")]
    for text in (shown, markdown, page, verdict.receipt, *formats):
        assert "[bold" in text and held_by(text, "\x1b\x07\u202e") == []
    rendered = MarkdownIt("commonmark").enable("table").render(markdown)
    for html in (rendered, page):
        assert held_by(html, ["<script", "<img", "<a "]) == []
    assert rendered.count("<details>") == rendered.count("</details>") == 2


def test_of_hundreds_show_gives_all_and_the_others_count_the_rest(past):
    many = [
        replace(FAILING, requirement=f"Rule {n} " + "long " * 40, finding=f"f{n}", line=n)
        for n in range(150)
    ]
    verdict = add(past, [PASSING, *many, replace(FAILING, code="x" * 10**5 + "\ny" * 10**4)])
    assert "and 142 more: 141 unmet, 1 met" in verdict.receipt and len(verdict.receipt) < 5000
    shown, markdown, page = (past.holdsup(*command).stdout for command in FOR_A_PERSON)
    assert shown.count(CODE) == 150 and "9,801 more lines" in shown
    assert "122 more: 121 unmet, 1 met" in markdown and len(markdown) < 65_536
    assert "52 more: 51 unmet, 1 met" in page


def test_sql_has_a_row_for_each_requirement_and_sums_the_cost(past):
    past.add(honest())
    first, _, _ = add(past), add(past), add(past, cost=None)
    rows = past.sql(f"FROM requirements WHERE verdict_id = '{first.id}'")
    for row, stored in zip(rows, first.to_json()["requirements"], strict=True):
        assert row.items() >= stored.items()
    costs = "SELECT sum(e.cost.dollars) AS dollars FROM (SELECT unnest(exams) e FROM verdicts)"
    assert past.sql(costs) == [{"dollars": 0.25}]
    exported = past.holdsup("export", "--view", "requirements", "--since", "30d").stdout
    assert [json.loads(line)["status"] for line in exported.splitlines()].count("unmet") == 3


def test_accept_and_status_list_an_unmet_requirement_while_the_latest_verdict_has_it(past):
    add(past)
    for verb in ("accept", "status"):
        text = past.holdsup(verb).stdout
        assert "holdsup accept f00d" in text and FAILING.requirement in text
    add(past, [PASSING])
    assert past.holdsup("accept").stdout == "No finding is open.\n"


def test_a_requirement_with_two_failing_tests_is_open_until_both_are_accepted(past):
    add(past, [FAILING, replace(FAILING, finding="beef")])
    past.holdsup("accept", "f00d")
    assert past.holdsup("status", "--short").stdout == "? review\n"
    past.holdsup("accept", "beef")
    assert past.holdsup("status", "--short").stdout == "✓ accepted\n"


@piloted
async def test_watch_shows_the_failing_test_and_accepts_its_finding(past):
    add(past)
    async with watching(past.sources, WIDE) as viewer:
        await viewer.sees("✗ unmet", CODE, OUTPUT, "test_guess")
        await viewer.press("A")
        await viewer.sees("Accept a finding", "test_capped")
        await viewer.press("enter")
        await viewer.sees("ACCEPTED")
    assert past.sql("SELECT finding FROM acceptances") == [{"finding": "f00d"}]
