"""The yardstick's tasks: a request, the real commit that met it, and a plausible wrong change.

    python benchmarks/yardstick/tasks.py CLONES WORK [NAME...]

checks that each project's own tests pass on the base, the right change and the wrong one.
CLONES holds a clone of each repository, as OWNER+NAME or OWNER+NAME/repo. WORK keeps the working
clones and their environments. A NAME is a task, a repository or a language.

The requests and the wrong changes are model-written.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

sys.path.append(str(Path(__file__).resolve().parents[1]))

from scratch_git import git

Version = Literal["base", "right", "wrong"]
VERSIONS: tuple[Version, ...] = ("base", "right", "wrong")
TASKS = Path(__file__).with_name("tasks")
KINDS = ("part-left-out", "only-the-example", "path-missed", "misread", "boundary", "side-effect")

_TEST_FILE = re.compile(
    r"(^|/)(tests?|__tests__|__snapshots__)/"
    r"|(^|/)(test_[^/]*|[^/]*_test|tests?|conftest)\.(py|[cm]?[jt]sx?)$"
    r"|\.(test|spec)(-d)?\.[cm]?[jt]sx?$|\.snap$"
)
_MANIFEST = re.compile(
    r"(^|/)(pyproject\.toml|setup\.(py|cfg)|[^/]*requirements[^/]*\.txt|(uv|poetry|yarn|bun)\.lock"
    r"|package(-lock)?\.json|pnpm-(lock|workspace)\.yaml)$"
)


@dataclass(frozen=True)
class Edit:
    """Replaces lines `first` to `last` of the real commit's file; `last = first - 1` inserts."""

    path: str
    first: int
    last: int
    text: str


@dataclass(frozen=True)
class Task:
    name: str
    repository: str
    language: str
    setup: str
    tests: str
    commit: str
    request: str
    fault: str
    kind: str
    wrong: tuple[Edit, ...]

    @property
    def base(self) -> str:
        return f"{self.commit}^"


def load(folder: Path = TASKS) -> list[Task]:
    tasks: dict[str, Task] = {}
    for file in sorted(folder.glob("*.toml")):
        project = tomllib.loads(file.read_text(encoding="utf-8"))
        for name, entry in project["tasks"].items():
            if name in tasks:
                raise ValueError(f"{file.name}: another task is already named {name}")
            if entry["kind"] not in KINDS:
                raise ValueError(f"{file.name}: the kind of {name} is not one of {KINDS}")
            tasks[name] = Task(
                name=name,
                repository=project["repository"],
                language=project["language"],
                setup=entry.get("setup", project["setup"]),
                tests=entry.get("tests", project["tests"]),
                commit=entry["commit"],
                request=entry["request"].strip(),
                fault=entry["fault"],
                kind=entry["kind"],
                wrong=tuple(Edit(e["path"], *e["lines"], e["text"]) for e in entry["wrong"]),
            )
    return list(tasks.values())


def clone(task: Task, clones_dir: Path, work_dir: Path) -> Path:
    """The repository's one working clone, at the task's base, with an environment that fits."""
    name = task.repository.replace("/", "+")
    root = work_dir.resolve() / name
    if not root.exists():
        source = clones_dir.resolve() / name
        if (source / "repo").is_dir():
            source /= "repo"
        root.parent.mkdir(parents=True, exist_ok=True)
        git(root.parent, "clone", "--shared", "--no-checkout", str(source), name)
        (root / ".git/info").mkdir(exist_ok=True)
        (root / ".git/info/exclude").write_text(".venv\nnode_modules\n")
    show(task, root, "base")
    files = git(root, "ls-tree", "-r", "--format=%(objectname) ./%(path)", "HEAD").splitlines()
    wanted = "\n".join([task.setup, *filter(_MANIFEST.search, files)])
    stamp = root / ".git/yardstick-setup"
    if not stamp.exists() or stamp.read_text() != wanted:
        stamp.unlink(missing_ok=True)
        done = shell(task.setup, root)
        if done.returncode:
            raise RuntimeError(f"The setup of {task.name} failed:\n{done.stdout}")
        stamp.write_text(wanted)
        show(task, root, "base")
    return root


def show(task: Task, clone: Path, version: Version) -> None:
    """Leaves HEAD at the base, with that version's change uncommitted."""
    git(clone, "checkout", "--force", "--detach", task.base)
    git(clone, "clean", "--force", "-d")
    _drop_bytecode(clone)
    if version == "base":
        return
    changed = git(clone, "diff", "--name-only", "--no-renames", "-z", task.base, task.commit)
    paths = [path for path in changed.split("\0") if path]
    if version == "wrong":
        paths = [path for path in paths if not _TEST_FILE.search(path)]
    git(clone, "--literal-pathspecs", "restore", f"--source={task.commit}", "--", *paths)
    if version == "wrong":
        # From the bottom up, so that every edit's line numbers still hold.
        for edit in sorted(task.wrong, key=lambda edit: (edit.first, edit.last), reverse=True):
            _apply(edit, clone / edit.path)


def export_base(task: Task, clone: Path, folder: Path) -> None:
    """Writes the base's files alone: the clone's history would give the solution away."""
    folder.mkdir(parents=True, exist_ok=True)
    # `git archive` would leave out what is marked export-ignore, which is often the tests.
    with tempfile.TemporaryDirectory() as scratch:
        env = {**os.environ, "GIT_INDEX_FILE": f"{scratch}/index"}
        write = ("checkout-index", "--all", "--force", f"--prefix={folder.resolve()}/")
        for args in (("read-tree", task.base), write):
            subprocess.run(["git", *args], cwd=clone, env=env, check=True)


def shell(line: str, root: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        line,
        shell=True,
        cwd=root,
        env={name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )


def _apply(edit: Edit, file: Path) -> None:
    lines = file.read_bytes().splitlines(keepends=True)
    if not 0 <= edit.first - 1 <= edit.last <= len(lines):
        raise ValueError(f"{edit.path} has no lines {edit.first} to {edit.last}")
    text = edit.text.removesuffix("\n") + "\n" if edit.text else ""
    lines[edit.first - 1 : edit.last] = [text.encode()]
    file.write_bytes(b"".join(lines))


def _drop_bytecode(root: Path) -> None:
    """Python would take two versions of one size, written in one second, for the same file."""
    for parent, folders, _ in os.walk(root):
        if "__pycache__" in folders:
            shutil.rmtree(Path(parent, "__pycache__"))
        folders[:] = set(folders) - {".git", ".venv", "node_modules", "__pycache__"}


def check(task: Task, root: Path) -> bool:
    green = True
    for version in VERSIONS:
        show(task, root, version)
        started = time.monotonic()
        done = shell(task.tests, root)
        outcome = "FAILED" if done.returncode else "green"
        print(f"{task.name:36} {version:6} {outcome:7} {time.monotonic() - started:5.1f} s")
        if done.returncode:
            print(*done.stdout.splitlines()[-30:], sep="\n")
            green = False
        sys.stdout.flush()
    show(task, root, "base")
    return green


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("names", nargs="*", metavar="NAME")
    args = parser.parse_args()
    names = {task: {task.name, task.repository, task.language} for task in load()}
    if unknown := set(args.names).difference(*names.values()):
        parser.error(f"no task, repository or language is named {', '.join(sorted(unknown))}")
    tasks = [task for task in names if not args.names or names[task] & set(args.names)]
    green = sum(check(task, clone(task, args.clones, args.work)) for task in tasks)
    print(f"{green} of {len(tasks)} tasks are green on all three")
    return 0 if green == len(tasks) else 1


if __name__ == "__main__":
    sys.exit(main())
