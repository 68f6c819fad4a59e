"""Which checks fpm, GPRbuild and Alire projects get, and what is made of their output."""

import pytest

from holdsup.core.records import CheckKind
from holdsup.evidence.checks import Check
from holdsup.evidence.checks.expansion import expand
from holdsup.evidence.checks.outcomes import Observed, conclude
from holdsup.evidence.checks.probes import ProbeResults
from holdsup.evidence.detection import detect_checks
from holdsup.evidence.detection.candidates import candidates_in
from holdsup.evidence.layout import is_leftover, is_test_file
from holdsup.evidence.workspaces import Finished
from support.compiled import ADA, AUNIT, CRATE, FORTRAN, set_up_alire
from support.logs import log, outcome, parse
from support.policies import change_in
from support.repos import Repo, needs

ALR = "alr --non-interactive"
BUILD = "gprbuild -p -f -P fees.gpr -gnatef"
DRIVER = "cd tests && gprbuild -p -f -P tests.gpr -gnatef && ./obj/check"
IN_A_CRATE = f"cd tests && {ALR} build && {ALR} exec -- gprbuild -p -P tests.gpr && ./obj/check"
ACTION = '[[actions]]\ntype = "test"\ncommand = {}\n'
CMAKE = "project(fees Fortran)\nenable_testing()\n"


def detected(tmp_path, files):
    repo = Repo(tmp_path / "fees", files)
    source = change_in(repo).new
    checks = detect_checks(source, repo.root)
    return [check.command for check in checks], candidates_in(source, repo.root)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "commands"),
    [
        pytest.param(
            FORTRAN | {"CMakeLists.txt": CMAKE}, ["fpm test", "fpm build"], marks=needs("fpm")
        ),
        (ADA, [DRIVER, BUILD]),
        (ADA | {"tests/tests.gpr": '-- for Main use ("check.adb");'}, [BUILD]),
        (ADA | {"shared.gpr": "abstract project Shared is end Shared;"}, [DRIVER, BUILD]),
        (ADA | {"Makefile": "test:\n\ttests/obj/check\n"}, [BUILD, "make test"]),
        (AUNIT | {"tests/check.adb": "with AUnit.Run, Own_Reporter;"}, [BUILD]),
        ({path: text for path, text in ADA.items() if path.startswith("tests/")}, []),
    ],
)
def test_a_project_gets_its_checks(tmp_path, files, commands):
    assert detected(tmp_path, files)[0] == commands


@pytest.mark.slow
@needs("alr")
@pytest.mark.parametrize(
    ("manifest", "tests"),
    [
        ("", IN_A_CRATE),
        (ACTION.format('["alr", "build"]'), IN_A_CRATE),
        (ACTION.format('["alr", "run"]'), f"{ALR} build && {ALR} action test"),
        ('[test]\nrunner = "alire"\n', f"{ALR} test"),
    ],
)
def test_a_crate_is_tested_as_its_manifest_says(tmp_path, monkeypatch, manifest, tests):
    set_up_alire(tmp_path / "alire", monkeypatch)
    assert detected(tmp_path, ADA | {"alire.toml": CRATE + manifest})[0] == [tests, f"{ALR} build"]


@pytest.mark.slow
@needs("alr")
@pytest.mark.parametrize(
    ("ready", "manifest", "download"),
    [(False, "", "a toolchain"), (True, '[[depends-on]]\ngnat_arm_elf = "*"\n', "gnat_arm_elf")],
)
def test_alire_is_not_started_where_it_would_download(
    tmp_path, monkeypatch, ready, manifest, download
):
    set_up_alire(tmp_path / "alire", monkeypatch, ready=ready)
    files = ADA | {"alire.toml": CRATE + manifest, "AGENTS.md": "Test with `alr test`.\n"}
    assert detected(tmp_path / "plain", files)[0] == [DRIVER, BUILD]
    files["fees.gpr"] = 'with "config/fees_config.gpr";\n' + ADA["fees.gpr"]
    commands, candidates = detected(tmp_path, files)
    assert commands == []
    assert f"Alire would first download {download}" in candidates


def concluded(output, exit_code):
    observed = Observed(parse(output), ProbeResults(), Finished(exit_code), "")
    return conclude(CheckKind.TESTS, expand(Check("", "fpm test"), None), observed)[0]


def test_only_its_exit_code_ends_a_green_run_of_fpm():
    green = log("fpm/test-drive-pass.log")
    assert outcome(parse(green)) == "incomplete"
    assert (concluded(green, 0).outcome, concluded(green, 0).passed) == ("pass", 2)
    assert concluded(green, 137).outcome == "incomplete"


def test_a_program_that_stops_in_the_middle_of_a_test_has_not_passed():
    assert (
        concluded(log("fpm/test-drive-pass.log").rpartition(b"       ...")[0], 0).outcome != "pass"
    )


def test_a_crash_beside_a_failed_test_is_named_too():
    red = log("fpm/test-drive-fail.log").decode()
    line = next(line for line in red.splitlines(keepends=True) if "Execution for" in line)
    [result] = parse(red.replace(line, line + line.replace("check", "other")))
    assert "other" in [failure.id for failure in result.failures]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (
            "Note: Testing local crate: fees=0.1.0\nPASS: 1 FAIL: 0 SKIP: 0 UNAV: 0 Done",
            "incomplete",
        ),
        ("Note: Testing local crate: fees=0.1.0\nPASS: 0 FAIL: 1 SKIP: 0 UNAV: 0 Done", "fail"),
        ("[ PASS ] 00s01 fee\nTotal: 1 tests", "pass"),
        ("[ PASS ] 00s01 fee\n[ FAIL ] 00s01 tax (non-zero return code)\nTotal: 2 tests", "fail"),
        ("[ FAIL ] another program's line\nOK so far\nERROR in its log", "unknown"),
    ],
)
def test_lines_as_newer_alires_source_writes_them_and_as_others_do(output, expected):
    assert outcome(parse(f"{output}\n")) == expected


def test_what_is_a_test_and_what_a_build_writes():
    assert all(map(is_test_file, ["test/a.F90", "testsuite/a.adb", "src/fees-tests.adb"]))
    assert not any(map(is_test_file, ["src/a.f90", "src/contests.ads"]))
    assert all(is_leftover(path, True) for path in ["b__a.adb", "config/a_config.ads", "a.mod"])
    assert not any(is_leftover(path, True) for path in ["config/rates.ads", "go.mod", "a.gpr"])


@pytest.mark.slow
def test_spark_gets_a_proof_where_the_prover_is_installed(tmp_path, monkeypatch):
    (tmp_path / "gnatprove").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert detected(tmp_path / "ada", ADA)[0] == [DRIVER, BUILD]
    spark = ADA | {"src/fees.ads": "package Fees with SPARK_Mode is end Fees;"}
    assert "gnatprove -P fees.gpr --report=all" in detected(tmp_path / "spark", spark)[0]
