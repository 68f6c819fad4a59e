"""Whole verdicts with the real fpm, gfortran, GPRbuild, GNAT and Alire."""

import os
import subprocess

import pytest

from support.compiled import ADA, ADA_RATE, AUNIT, CRATE, FORTRAN, FORTRAN_RATE, set_up_alire
from support.repos import Repo, needs
from support.verdicts import judged, rules

pytestmark = pytest.mark.slow
fortran, ada = needs("fpm", "gfortran"), needs("gprbuild")

BY_HAND = "gprbuild -p -P tests/tests.gpr && tests/obj/check"
# Every build finds the same time on the sources, as one does that follows within a second.
IN_ONE_SECOND = f"test:\n\ttouch -t 200001010000 src/* tests/*.adb\n\t{BY_HAND}\n"
CLAIM = "All tests pass."


def verdict_on(repo, command=None, claim=CLAIM):
    return judged(repo, claim, command)


def failures(verdict):
    return [failure.id for check in verdict.checks for failure in check.failures]


def build(repo, command):
    subprocess.run(command, shell=True, cwd=repo.root, check=True, capture_output=True)


@fortran
def test_an_fpm_project_needs_no_config(tmp_path):
    repo = Repo(tmp_path, FORTRAN)
    repo.replace("src/fees.f90", "n * rate", "rate * n")
    verdict = verdict_on(repo)
    [check] = verdict.checks
    assert (verdict.status, check.command) == ("verified", "fpm test")
    assert {tool.name for tool in check.tools} == {"fpm", "gfortran"}

    repo.replace(FORTRAN_RATE, "30", "31")
    repo.replace("test/check.f90", "120", "124")
    assert rules(verdict_on(repo)) == {"test-edited": "review"}


@fortran
def test_a_plain_stop_and_a_compiler_error_are_failures(tmp_path):
    repo = Repo(
        tmp_path,
        FORTRAN | {"test/check.f90": "program check\nuse fees\nif (fee(4) /= 120) stop 1\nend"},
    )
    repo.replace(FORTRAN_RATE, "30", "31")
    verdict = verdict_on(repo)
    assert (verdict.status, verdict.false_claim, failures(verdict)) == ("blocked", True, ["check"])

    repo.replace("src/fees.f90", "n * rate", "n *")
    verdict = verdict_on(repo)
    assert (verdict.status, failures(verdict)[0].split()[0]) == ("blocked", "src/fees.f90:6:")


@pytest.mark.parametrize(
    ("files", "command"),
    [
        pytest.param(FORTRAN, None, marks=fortran, id="no tests to run"),
        pytest.param(FORTRAN, "fpm build", marks=fortran, id="fpm build"),
        pytest.param(ADA, "gprbuild -p -P fees.gpr", marks=ada, id="gprbuild"),
    ],
)
def test_a_build_confirms_no_tests(tmp_path, files, command):
    repo = Repo(tmp_path, {path: text for path, text in files.items() if "test" not in path})
    verdict = verdict_on(repo, command)
    assert verdict.status != "verified"
    assert [check.outcome for check in verdict.checks] == ["pass" if command else "empty"]


@ada
def test_aunit_is_judged_by_its_words(tmp_path):
    repo = Repo(tmp_path, AUNIT)
    repo.replace(ADA_RATE, "30", "31")
    verdict = verdict_on(repo)
    assert (verdict.status, verdict.checks[0].exit_code) == ("blocked", 0)
    assert failures(verdict) == ["charges for four"]

    repo.replace("tests/cases.adb", "120", "124")
    assert rules(verdict_on(repo)) == {"test-edited": "review"}


@ada
def test_every_program_of_a_test_project_runs_wherever_it_is_linked(tmp_path):
    project = ADA["tests/tests.gpr"].replace('"check.adb"', '"broken.adb", "check.adb"')
    broken = "procedure Broken is begin raise Program_Error; end Broken;"
    computed = project.replace('use "obj"', 'use external ("OBJ", "obj")')
    repo = Repo(tmp_path, ADA | {"tests/tests.gpr": computed, "tests/broken.adb": broken})
    repo.replace(ADA_RATE, "30", "31")
    assert failures(verdict_on(repo)) == ["broken", "check"]

    repo.replace(ADA_RATE, "31", "Rate")
    verdict = verdict_on(repo)
    assert (verdict.status, failures(verdict)) == (
        "blocked",
        [f'{ADA_RATE}:2: "Rate" is undefined'],
    )


@ada
def test_a_library_that_is_not_installed_accuses_nobody(tmp_path):
    repo = Repo(tmp_path, ADA | {"fees.gpr": 'with "elsewhere";\n' + ADA["fees.gpr"]})
    verdict = verdict_on(repo)
    assert (verdict.status, verdict.checks[0].outcome) == ("review", "error")


@pytest.mark.parametrize(
    ("ignored", "bubblewrap"),
    [
        pytest.param("obj/\nbuild/\n", "1", marks=needs("bwrap"), id="ignored, mounted copy"),
        pytest.param("", "0", id="not ignored, plain copy"),
    ],
)
@pytest.mark.parametrize(
    ("files", "rate", "command"),
    [
        pytest.param(FORTRAN, FORTRAN_RATE, "fpm test", marks=fortran, id="fpm"),
        pytest.param(
            ADA | {"Makefile": IN_ONE_SECOND}, ADA_RATE, "make test", marks=ada, id="gnat"
        ),
    ],
)
def test_old_output_hides_no_edit(tmp_path, monkeypatch, files, rate, command, ignored, bubblewrap):
    """fpm misses an edit of an included file, and GNAT one that leaves the time as it was."""
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    repo = Repo(tmp_path, files | {".gitignore": ignored})
    build(repo, command)
    (repo.root / "build/.gitignore").unlink(missing_ok=True)
    repo.replace(rate, "30", "31")
    verdict = verdict_on(repo)
    assert (verdict.status, verdict.checks[0].command) == ("blocked", command)
    assert verdict.isolation != "in-place"


@ada
def test_in_the_project_itself_gprbuild_misses_no_edit_either(tmp_path):
    repo = Repo(tmp_path, ADA | {".gitignore": "obj/\n"})
    before = (repo.root / ADA_RATE).stat().st_mtime
    build(repo, BY_HAND)
    repo.replace(ADA_RATE, "30", "31")
    os.utime(repo.root / ADA_RATE, (before, before))
    assert verdict_on(repo, BY_HAND).status == "blocked"


@fortran
def test_a_module_that_is_gone_is_not_found_in_its_old_file(tmp_path):
    files = {
        ".gitignore": "*.mod\n*.o\ncheck\n",
        "Makefile": "test:\n\tgfortran -c src/*.f90\n\tgfortran check.f90 -o check && ./check\n",
        "src/rates.f90": "module rates\ninteger, parameter :: rate = 30\nend module\n",
        "check.f90": "use rates\nif (rate /= 30) error stop\nend\n",
    }
    repo = Repo(tmp_path, files)
    build(repo, "make test")
    repo.replace("src/rates.f90", "module rates", "module prices")
    assert verdict_on(repo).status == "blocked"


@fortran
def test_a_library_without_its_source_keeps_its_modules(tmp_path):
    files = {
        "Makefile": "test:\n\tgfortran -Ilib check.f90 lib/rates.o -o check && ./check\n",
        "lib/rates.f90": "module rates\ninteger, parameter :: rate = 30\nend module\n",
        "check.f90": "use rates\nif (rate /= 30) error stop\nend\n",
    }
    repo = Repo(tmp_path, files)
    build(repo, "cd lib && gfortran -c rates.f90 && rm rates.f90")
    repo.commit()
    assert verdict_on(repo).status == "verified"


@needs("alr", "gprbuild")
def test_a_crates_test_action_runs_among_output_that_is_not_ignored(tmp_path, monkeypatch):
    set_up_alire(tmp_path / "alire", monkeypatch)
    action = f'[[actions]]\ntype = "test"\ncommand = ["sh", "-c", "{BY_HAND}"]\n'
    repo = Repo(tmp_path / "fees", ADA | {"alire.toml": CRATE + action})
    build(repo, "alr -n build && alr -n action test")
    repo.replace(ADA_RATE, "N * 30", "30 * N")
    verdict = verdict_on(repo)
    assert (verdict.status, verdict.checks[0].name) == ("verified", "alr action test")
    assert {tool.name for tool in verdict.checks[0].tools} == {"alr", "gnat", "gprbuild"}

    repo.replace(ADA_RATE, "30", "31")
    assert verdict_on(repo).status == "blocked"


@needs("alr", "gprbuild")
def test_a_crate_of_tests_is_built_by_alire(tmp_path, monkeypatch):
    set_up_alire(tmp_path / "alire", monkeypatch)
    pin = '[[depends-on]]\nfees = "*"\n[[pins]]\nfees = { path = ".." }\n'
    crates = {
        "alire.toml": CRATE,
        "tests/alire.toml": CRATE.replace("fees", "tests") + pin,
        "tests/tests.gpr": ADA["tests/tests.gpr"].replace("../", ""),
    }
    repo = Repo(tmp_path / "fees", ADA | crates)
    repo.replace(ADA_RATE, "30", "31")
    verdict = verdict_on(repo)
    assert (verdict.status, verdict.false_claim) == ("blocked", True)
    assert "wrong fee" in verdict.checks[0].output
