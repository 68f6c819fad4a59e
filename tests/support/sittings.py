"""Run an exam on a repository's working tree, with its last commit as the base."""

import shutil
import textwrap
from pathlib import Path

from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts.exams.sitting import sit
from holdsup.verdicts.options import Options
from holdsup.verdicts.request import Request
from support.repos import Repo


def dedented(files):
    return {
        path: textwrap.dedent(text).lstrip("\n") if isinstance(text, str) else text
        for path, text in files.items()
    }


def encoded(files):
    texts = dedented(files).items()
    return {path: text.encode() if isinstance(text, str) else text for path, text in texts}


def project(tmp_path, files, change=None):
    repo = Repo(tmp_path / "project", dedented(files))
    repo.write(dedented(change or {}))
    return repo


def with_node_package(repo, name):
    """The one on PATH, as if the project had installed it."""
    program = Path(shutil.which(name))
    (repo.root / "node_modules/.bin").mkdir(parents=True)
    (repo.root / "node_modules" / name).symlink_to(program.parents[1] / name)
    (repo.root / "node_modules/.bin" / name).symlink_to(program.resolve())
    return repo


def sat(repo, files, on_output=None, **options):
    request = Request.in_folder(repo.root, Options(**options), on_output=on_output)
    snapshots = Snapshots(request.project)
    source = Source(snapshots, snapshots.take())
    base = Source(snapshots, snapshots.of_commit(repo.git("rev-parse", "HEAD")))
    return sit(request, encoded(files), source, base)


def results(sitting):
    """By each test's name: its result, and then the names that it missed."""
    return {
        each.question.name: " ".join([each.result.name.lower(), *each.missing])
        for each in sitting.answers
    }


def assert_results(sitting, expected, trouble=None):
    found = results(sitting)
    outputs = {each.question.name: each.output[-800:] for each in sitting.answers}
    wrong = [name for name in {*found, *expected} if found.get(name) != expected.get(name)]
    assert not wrong, "\n".join(f"{name}: {found.get(name)}\n{outputs.get(name)}" for name in wrong)
    assert trouble in (sitting.trouble or "") if trouble else not sitting.trouble, sitting.trouble
