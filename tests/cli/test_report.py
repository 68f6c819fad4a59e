import json
from dataclasses import replace
from datetime import UTC, timedelta
from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from holdsup.core.records import Failure, FileChange, Finding, Severity
from holdsup.core.text import one_line
from holdsup.tui.report.markdown import escape, render_markdown
from support.histories import Past, honest, pattern, pytest_run, untrue

AWKWARD = '</summary><img src=x onerror="a()"> [a](http://a.test) ![b](c) | `x` ``` @team #12'
GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "shop")


def awkward(text=AWKWARD):
    check = replace(pytest_run(), name=text, detail=text, failures=(Failure(text, f"\n{text}\n"),))
    verdict = untrue(headline=text, message=text, reasons=(f"Also {text[1:]}",), notes=(text,))
    return replace(
        verdict,
        model=text,
        claims=(replace(verdict.claims[0], text=text, reason=text),),
        checks=(check,),
        findings=(Finding(text, Severity.BLOCK, text, text),),
        changes=(FileChange(text, "added"),),
    )


def test_markdown_sets_the_claim_beside_the_failure():
    text = Page(GFM.render(render_markdown(untrue()))).text
    for part in ("blocked: false claim", "All tests pass", "1 failed, 11 passed", "17 == 23"):
        assert part in text


@given(st.text("a1 _*`[]()<>&|~\\!#@-+=/.:$\n", max_size=12))
@example("1. a")
@example("2026-03-01")
@example("__init__.py a_b")
def test_escaped_text_reads_as_it_was_written(text):
    page = Page(GFM.render(escape(text)))
    assert page.tags in ([], ["p"])
    assert page.text.replace("\u200b", "").strip() == one_line(text)


def test_agents_text_adds_no_markup_and_mentions_nobody():
    plain, page = (Page(GFM.render(render_markdown(awkward(t)))) for t in ("words", AWKWARD))
    assert page.tags == plain.tags
    assert "@team" not in Page(GFM.render(escape(AWKWARD))).text


def test_markdown_hides_secrets_and_fits_a_comment():
    token = "ghp_" + "a1B2" * 9
    verdict = awkward(f"{token} " + "<*>\n" * 2000)
    checks = (
        replace(verdict.checks[0], failures=(Failure("t" * 300, ("x" * 300 + "\n") * 99),) * 99),
    )
    text = render_markdown(replace(verdict, checks=checks * 50, findings=verdict.findings * 500))
    assert token not in text and len(text) < 65_536 and "too long" in text


def test_a_verdict_from_a_transcript_does_not_look_verified():
    assert "✅ verified" not in render_markdown(honest(origin="transcript"))


def test_the_markdown_report_leads_with_the_latest_verdict(past):
    past.session(pattern("x..x"), "aider")
    [*_, latest] = past.session(pattern(".x.."), "codex")
    past.add(untrue(origin="transcript"))
    text = past.holdsup("report").stdout
    assert text.startswith("## ✅ verified") and latest.id in text
    assert "8 verdicts" in text and "3 of 8" in text and "| aider | 2 | 4 | 50% |" in text
    assert "1 of 4" in past.holdsup("report", "--agent", "codex").stdout


def test_the_page_charts_a_session_and_marks_its_alert(past):
    past.session(pattern("." * 18 + "xxxx"))
    assert past.holdsup("report", "-o", "out/page.html").returncode == 0
    html = (past.project.root / "out/page.html").read_text()
    page = Page(html)
    assert "22 verdicts" in page.text and "claims were false; before, 0 in 18" in page.text
    assert "#22: 40%" in page.text and 'class="alert"' in html


def test_one_day_without_sessions_is_charted_by_verdict(past):
    past.clock = past.clock.astimezone().replace(hour=12).astimezone(UTC)
    for verdict in pattern(".x.."):
        past.add(verdict)
    assert "#4: 25%" in past.holdsup("report", "--format", "html").stdout


def test_the_page_is_self_contained_and_keeps_text_as_text(past):
    for _ in range(2):
        past.session([awkward(), honest()], agent=AWKWARD, label=AWKWARD)
        past.clock += timedelta(days=2)
    page = Page(past.holdsup("report", "--format", "html").stdout)
    assert AWKWARD in page.text and page.tags.count("svg") > 2
    assert not {"script", "img", "link", "a"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes and "url(" not in page.text


def test_reports_take_files_from_elsewhere_and_drop_duplicates(past, tmp_path):
    first, second = honest(project="web"), untrue(project="api")
    for name, verdict in {"a": first, "b": first, "c": second}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(verdict.to_json(), indent=2))
    files = sorted(tmp_path.glob("*.json"))
    assert "2 verdicts" in past.holdsup("report", "--format", "html", "--from", *files).stdout
    one = past.holdsup("report", second.id[:6], "--format", "html", "--from", *files).stdout
    assert "17 == 23" in one
    assert "would be lost" in past.holdsup("report", "-o", files[0], "--from", *files).stderr


def test_nothing_to_report_is_an_error_and_writes_no_file(past):
    done = past.holdsup("report", "-o", "page.html")
    assert (done.returncode, "no verdict" in done.stderr) == (2, True)
    assert not (past.project.root / "page.html").exists()


@pytest.mark.parametrize("digest", ["5eed", None])
def test_every_view_of_a_verdict_says_whether_it_ran_clean(past, digest):
    verdict = honest(checks=(replace(pytest_run(), environment_digest=digest),))
    past.add(verdict)
    past.holdsup("report", "-o", "page.html")
    views = [
        past.holdsup("show").stdout,
        render_markdown(verdict),
        (past.project.root / "page.html").read_text(),
    ]
    said = ["environment: clean" in " ".join(view.split()) for view in views]
    assert said == [bool(digest)] * 3
