import re
from pathlib import Path

import pytest

from holdsup.core.records import Finding, Severity
from holdsup.history.schema import VIEWS
from support.histories import Past, honest, untrue
from support.repos import holdsup


@pytest.fixture
def past(tmp_path):
    past = Past(tmp_path / "shop")
    finding = Finding("test-skipped", Severity.BLOCK, "Skipped.", "test_a.py", 7)
    past.verdicts = past.session([untrue(findings=(finding,)), honest()], label="strict")
    return past


def test_the_views_have_the_keys_and_values_of_the_json(past):
    stored = past.verdicts[0].to_json()
    assert past.sql("FROM verdicts WHERE false_claim") == [stored]
    for view in ("claims", "checks", "findings"):
        [row] = past.sql(f"FROM {view} WHERE verdict_id = '{stored['id']}'")
        assert row.items() >= (stored[view][0] | {"agent": "aider", "label": "strict"}).items()


def test_turns_and_sessions_include_what_has_no_verdict(past):
    past.end_turn("Which file?", checked=False)
    turns = past.sql("SELECT number, status, agent FROM turns ORDER BY number")
    assert [turn["status"] for turn in turns] == ["blocked", "verified", None]
    assert past.sql("SELECT agent, ended FROM sessions") == [{"agent": "aider", "ended": None}]


def test_the_manual_names_every_column_and_its_queries_run(past):
    manual = (Path(__file__).parents[2] / "docs" / "sql.md").read_text()
    for view in VIEWS:
        columns = [column["column_name"] for column in past.sql(f"DESCRIBE {view}")]
        assert [name for name in (view, *columns) if f"`{name}`" not in manual] == []
    queries = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    assert queries and all(past.sql(query) for query in queries)


def test_a_query_cannot_install_extensions_or_touch_files(past, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("a\n1\n")
    for query in (
        f"INSTALL nothing FROM '{tmp_path}'",
        f"LOAD '{tmp_path}/nothing.duckdb_extension'",
        f"FROM read_csv('{secret}')",
        f"COPY verdicts TO '{tmp_path}/out.csv'",
    ):
        done = past.holdsup("sql", query)
        assert (done.returncode, done.stdout) == (2, "")
        assert "cannot use files, extensions or the network" in done.stderr
    assert "locked" in past.holdsup("sql", "SET autoinstall_known_extensions = true").stderr
    assert past.sql("SELECT current_setting('autoinstall_known_extensions') AS it") == [
        {"it": False}
    ]


def test_a_query_cannot_change_the_history(past):
    past.sql("DELETE FROM stored.verdicts")
    assert past.sql("SELECT count(*) AS n FROM verdicts") == [{"n": 2}]


@pytest.mark.parametrize(("query", "cause"), [("FROM verdict", "The views are"), (" ", "empty")])
def test_a_bad_query_gets_the_way_out(past, query, cause):
    done = past.holdsup("sql", query)
    assert done.returncode == 2
    assert cause in done.stderr


def test_odd_values_still_make_valid_json(past):
    query = "SELECT 'nan'::DOUBLE AS a, 1.50 AS b, DATE '2026-01-02' AS c, 1 AS d, 2 AS d"
    assert past.sql(query) == [{"a": None, "b": 1.5, "c": "2026-01-02", "d": 1, "d_2": 2}]


def test_a_pipe_gets_tab_separated_lines_without_escapes(past):
    past.add(honest(message="a\tb\n\x1b[31m[red]c"))
    query = "SELECT status, message FROM verdicts WHERE session IS NULL"
    done = holdsup("sql", "-", input=query, cwd=past.project.root)
    assert done.stdout == "status\tmessage\nverified\ta b [red]c\n"


def test_a_terminal_gets_a_table_and_wide_rows_are_turned_upright(past, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    assert re.search(r"\[b\]x.*│.*7", past.holdsup("sql", "SELECT '[b]x', 7").stdout)
    assert re.search(r"false_claim.*│.*true", past.holdsup("sql", "FROM verdicts").stdout)


def test_all_reads_every_project_and_damage_is_reported(past, tmp_path):
    Past(tmp_path / "blog").add(honest())
    with past.journal.path.open("a") as file:
        file.write("junk\n")
    done = past.holdsup("sql", "--csv", "SELECT DISTINCT project FROM verdicts ORDER BY 1", "--all")
    assert done.stdout.split() == ["project", "blog", "shop"]
    assert "passed over 1 unreadable record" in done.stderr
