import gzip
import io
import sys
import zipfile

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.evidence.logs import read_logs
from support.logs import gist, log

GREEN = log("pytest/pass.log")
RED = log("pytest/q-fail.log")
QUIET = b"............    [100%]\n12 passed in 0.27s\n"


@pytest.fixture
def read(tmp_path):
    def read(files, *sources):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_bytes(data)
        return read_logs(sources or list(files), tmp_path)

    return read


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize("sources", [(), ("logs",), ("logs/**/*.log",), ("logs", "logs/1.log")])
def test_shards_add_up_and_no_file_is_read_twice(read, sources):
    assert gist(read({"logs/1.log": QUIET, "logs/more/2.log": QUIET}, *sources)) == ("pass", 24)


def test_one_red_shard_is_red(read):
    assert gist(read({"1.log": RED, "2.log": QUIET})) == ("fail", 22)


def test_a_file_that_names_the_same_tests_green_is_a_rerun(read):
    green = log("mocha/spec-fail.log").partition(b"      1) ")[0]
    green += "      ✔ rounds\n\n\n  2 passing (9ms)\n\n".encode()
    assert gist(read({"1.log": log("mocha/spec-fail.log"), "2.log": green})) == ("ambiguous", 2)


def test_a_report_beside_its_console_log_is_counted_once(read):
    files = {"out.log": log("pytest/xdistv-pass.log"), "out.xml": log("pytest/pass.xml")}
    assert gist(read(files)) == ("pass", 4)


def test_a_report_in_each_format_is_counted_once(read):
    report = b'{"created": 1, "exitcode": 0, "summary": {"passed": 4, "skipped": 1}}'
    files = {"out.log": log("pytest/xdistv-pass.log"), "out.xml": log("pytest/pass.xml")}
    assert gist(read({"out.json": report})) == ("pass", 4)
    assert gist(read({**files, "out.json": report})) == ("pass", 4)


def test_a_report_of_other_tests_with_the_same_count_is_added(read):
    files = {"out.log": log("bats/pass.tap"), "out.xml": log("pytest/pass.xml")}
    assert gist(read(files)) == ("pass", 8)


def test_surefires_folder_has_each_class_as_text_and_as_xml(read):
    text = (
        b"Test set: GoodTest\nTests run: 3, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 1 s"
    )
    files = {"r/GoodTest.txt": text, "r/TEST-GoodTest.xml": log("maven/good.xml"), "r/a.css": b"a"}
    assert gist(read(files, "r")) == ("pass", 2)


@pytest.mark.parametrize("sources", [(), ("logs",)])
def test_a_shard_that_no_reader_knows_holds_the_rest_back(read, sources):
    results = read({"logs/1.log": GREEN, "logs/2.log": b""}, *sources)
    assert [(r.name, r.outcome) for r in results] == [("pytest", "pass"), ("logs/2.log", "unknown")]


def test_a_coverage_table_alone_proves_nothing(read):
    (result,) = read({"out.log": b"TOTAL     7      1    86%\n"})
    assert (result.outcome, result.coverage) == ("unknown", 86)


def test_gzip_files_may_be_joined(read):
    assert gist(read({"log": gzip.compress(GREEN) + gzip.compress(RED)})) == ("fail", 22)


def test_a_cut_gzip_file_is_incomplete(read):
    assert gist(read({"log": gzip.compress(GREEN)[:-4]})) == ("incomplete", 12)


def test_githubs_zip_holds_each_job_twice(read):
    job = log("forms/gha-pytest-pass.log")
    archive = zipped({"0_test.txt": job, "test/3_Run pytest.txt": job, "1_docs.txt": b"built"})
    assert gist(read({"logs.zip": archive})) == ("pass", 12)


def test_jobs_of_a_matrix_are_not_reruns(read):
    green = log("jest/fail.log").replace(b"FAIL", b"PASS").replace(b"1 failed, 1 p", b"2 p")
    green = green.replace(b"1 failed, 1 skipped, 7", b"1 skipped, 8")
    archive = zipped({"0_node 18.txt": log("jest/fail.log"), "1_node 20.txt": green})
    assert gist(read({"logs.zip": archive})) == ("fail", 15)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"a.log": data})])
def test_a_dash_reads_a_pipe(read, monkeypatch, pack):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Pipe(pack(GREEN))))
    assert gist(read({}, "-")) == ("pass", 12)


@pytest.mark.parametrize(
    ("files", "source", "cause"),
    [
        ({}, "gone.log", "no log at 'gone.log'"),
        ({}, "*.xml", r"no log at '\*.xml'"),
        ({}, "", "no log at ''"),
        ({"a.zip": zipped({"a.log": GREEN})[:-30]}, "a.zip", "cannot unpack"),
    ],
)
def test_a_log_that_cannot_be_read_is_a_usage_error(read, files, source, cause):
    with pytest.raises(HoldsupError, match=cause):
        read(files, source)
