import csv
import io
import json
from datetime import timedelta

import duckdb
import pytest

from support.histories import Past, honest, pattern, untrue
from support.repos import FIXTURES

EVERYTHING = "FROM verdicts ORDER BY time, id"


@pytest.fixture
def past(tmp_path):
    past = Past(tmp_path / "shop")
    past.session(pattern(".x"))
    past.clock += timedelta(days=2)
    past.add(untrue(message="naïve \u2028 🙂"))
    return past


@pytest.mark.parametrize("name", ["it's [a] folder", "verdicts.jsonl"])
def test_an_export_reads_back_the_same(past, tmp_path, name, monkeypatch):
    monkeypatch.setattr("holdsup.history.database._STEP_BYTES", 100)
    assert "Wrote 3 rows" in past.holdsup("export", tmp_path / name).stderr
    assert past.sql(EVERYTHING, "--from", tmp_path / name) == past.sql(EVERYTHING)


def test_machines_share_a_partitioned_folder_and_a_repeat_adds_nothing(past, tmp_path):
    other, team = Past(tmp_path / "blog"), tmp_path / "team"
    other.add(honest())
    for machine in (past, other, past):
        machine.holdsup("export", team)
    rows = duckdb.sql(f"""
        SELECT day = timezone('UTC', time)::DATE, typeof(time), filename
        FROM read_parquet('{team}/*/*.parquet', hive_partitioning = true, filename = true)
    """).fetchall()
    assert [row[:2] for row in rows] == [(True, "TIMESTAMP WITH TIME ZONE")] * 4
    assert all("/day=20" in row[2] for row in rows)


def test_duplicates_across_every_kind_of_source_are_dropped(past, tmp_path):
    team = tmp_path / "team"
    past.holdsup("export", team)
    past.holdsup("export", team / "again.jsonl")
    from_ci = honest()
    (team / "ci.json").write_text(json.dumps(from_ci.to_json(), indent=2), encoding="utf-16")
    found = past.sql(EVERYTHING, "--from", team, past.project.state)
    assert found == [*past.sql(EVERYTHING), from_ci.to_json()]


@pytest.mark.parametrize("sample", ["verdicts.jsonl", "parquet"])
def test_the_first_format_still_opens(past, sample):
    found = past.sql(
        "SELECT status, text FROM claims ORDER BY time", "--from", FIXTURES / "exports" / sample
    )
    assert found == [{"status": s, "text": "All tests pass"} for s in ("refuted", "confirmed")]


def test_csv_cells_never_start_a_formula(past):
    messages = ["=1+1", " +1", "-2", "@SUM(A1)", "\t=cmd", "\r=cmd", 'a,"b"\n=c']
    past.session([honest(message=message, seconds=-1.0) for message in messages], label="csv")
    done = past.holdsup("export", "--format", "csv", "--label", "csv")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    expected = ["'=1+1", "' +1", "'-2", "'@SUM(A1)", "'\t=cmd", "'=cmd", 'a,"b"\n=c']
    assert [row["message"] for row in rows] == expected
    assert (rows[0]["seconds"], json.loads(rows[0]["checks"])[0]["passed"]) == ("-1.0", 12)


def test_another_view_follows_the_selected_verdicts(past):
    done = past.holdsup("export", "--view", "checks", "--agent", "aider")
    assert [json.loads(line)["outcome"] for line in done.stdout.splitlines()] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.jsonl", None, "does not exist"),
        ("sheet.csv", "id\n", "Export as Parquet or JSONL"),
        ("broken.parquet", "not parquet", "Export it again"),
        ("package.json", '{"name": "x"}', "found no verdict"),
        ("later.jsonl", '{"schema":"holdsup.verdict/2"}\n', "Upgrade holdsup"),
    ],
)
def test_a_source_that_cannot_be_read_gets_the_way_out(past, tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_text(content)
    done = past.holdsup("sql", "FROM verdicts", "--from", tmp_path / name)
    assert done.returncode == 2
    assert cause in done.stderr


def test_an_export_never_overwrites_what_it_reads(past, tmp_path):
    before = past.journal.path.read_bytes()
    done = past.holdsup("export", past.journal.path)
    assert (done.returncode, past.journal.path.read_bytes()) == (2, before)


@pytest.mark.parametrize("args", [["--format", "parquet"], ["missing/out.csv"], ["holdsup.toml"]])
def test_a_place_that_cannot_be_written_is_a_usage_error(past, args):
    assert past.holdsup("export", *args).returncode == 2
