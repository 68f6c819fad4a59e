"""How many wrong changes an examiner's tests hold back, and how many right ones.

    python benchmarks/yardstick/score.py CLONES WORK [--half tuning] [--examiner CMD] [NAME...]

Each change goes through `holdsup verify --claim Done. --request ... --examiner ...`. Without
--examiner, the model-written exams in exams/ are used. To have new ones written:

    --hand-out DIR    gives each task DIR/NAME/project, DIR/NAME/prompt.md and DIR/NAME/exam
    --hand-in DIR     keeps what a model wrote there in exams/
"""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

import tomlkit
from tasks import Task, Version, clone, export_base, load, show

from holdsup.verdicts.exams.papers import read_folder
from holdsup.verdicts.exams.prompt import prompt_for

HOLDSUP = Path(sys.executable).with_name("holdsup")
EXAMS = Path(__file__).with_name("exams")
HALVES = ("tuning", "published")
CHANGES: tuple[Version, ...] = ("wrong", "right")


def half_of(task: Task, tasks: list[Task]) -> str:
    """Whole repositories, dealt in turn within each language, in the order of their hashes."""
    repositories = {each.repository for each in tasks if each.language == task.language}
    dealt = sorted(repositories, key=lambda name: hashlib.sha256(name.encode()).digest())
    return HALVES[dealt.index(task.repository) % 2]


def hand_out(task: Task, root: Path, folder: Path) -> None:
    export_base(task, root, folder / "project")
    (folder / "exam").mkdir()
    (folder / "prompt.md").write_text(prompt_for(task.request, folder / "exam"), encoding="utf-8")


def hand_in(task: Task, folder: Path) -> None:
    files = read_folder(folder / "exam")
    texts = {path: tomlkit.string(data.decode(), multiline=True) for path, data in files.items()}
    EXAMS.mkdir(exist_ok=True)
    (EXAMS / f"{task.name}.toml").write_text(tomlkit.dumps(texts), encoding="utf-8")


def kept_examiner(task: Task, folder: Path) -> str:
    """A shell line that delivers the task's kept exam."""
    folder.mkdir()
    kept = (EXAMS / f"{task.name}.toml").read_text(encoding="utf-8")
    for path, text in tomllib.loads(kept).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return f'cp -R {shlex.quote(str(folder))}/. "$HOLDSUP_EXAM"'


def verdicts_on(task: Task, root: Path, examiner: str | None) -> dict[Version, dict[str, Any]]:
    verdicts: dict[Version, dict[str, Any]] = {}
    env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    env["HOLDSUP_HOME"] = str(root.parent / "state")
    with tempfile.TemporaryDirectory() as scratch:
        request = Path(scratch, "request.md")
        request.write_text(task.request, encoding="utf-8")
        examiner = examiner or kept_examiner(task, Path(scratch, "exam"))
        flags = ["--json", "--claim", "Done.", "--request", request, "--examiner", examiner]
        for version in CHANGES:
            show(task, root, version)
            command = [HOLDSUP, "verify", "--base", "HEAD", *flags, "--", task.tests]
            done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
            if not done.stdout:
                raise RuntimeError(f"{task.name} got no verdict:\n{done.stderr}")
            verdicts[version] = json.loads(done.stdout)
    show(task, root, "base")
    return verdicts


def unmet_in(verdict: dict[str, Any]) -> dict[str, str]:
    """The message of each failing test's finding, by its id."""
    findings = [each for each in verdict["findings"] if each["rule"] == "requirement-unmet"]
    return {each["id"]: each["message"] for each in findings}


def causes_of(verdict: dict[str, Any]) -> set[str]:
    unmet = unmet_in(verdict).values()
    causes: set[str] = set()
    for reason in verdict["reasons"]:
        if reason in unmet:
            causes.add("an unmet requirement")
        else:
            causes.add("an exam that failed" if "examiner" in reason else "another rule")
    return causes


def score(tasks: list[Task], args: argparse.Namespace) -> None:
    held: Counter[tuple[str, str]] = Counter()
    for task in tasks:
        root = clone(task, args.clones, args.work)
        verdicts = verdicts_on(task, root, args.examiner)
        is_told_apart = unmet_in(verdicts["wrong"]).keys() - unmet_in(verdicts["right"]).keys()
        held["wrong", "a test that the right change passes"] += bool(is_told_apart)
        for version, verdict in verdicts.items():
            causes = causes_of(verdict)
            held.update((version, cause) for cause in causes)
            held[version, "any cause"] += bool(causes)
            tests = " ".join(
                f"{exam['passed']} passed, {exam['failed']} failed, {exam['dropped']} dropped"
                for exam in verdict["exams"]
            )
            print(f"{task.name:34} {version:6} {verdict['status']:9} {verdict['id']} {tests}")
            print(
                *(f"    {each[:160]}\n" for each in verdict["reasons"][:3]),
                sep="",
                end="",
                flush=True,
            )
    for (version, cause), count in sorted(held.items()):
        print(f"{count} of {len(tasks)} {version} changes are held back by {cause}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--half", choices=HALVES, default="published")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--examiner", metavar="CMD")
    mode("--hand-out", type=Path, metavar="DIR")
    mode("--hand-in", type=Path, metavar="DIR")
    args = parser.parse_intermixed_args()
    every = load()
    tasks = [task for task in every if half_of(task, every) == args.half]
    if args.names:
        tasks = [t for t in tasks if {t.name, t.repository, t.language} & set(args.names)]
    if not tasks:
        parser.error(f"the {args.half} half has no such task, repository or language")
    if not (args.hand_out or args.hand_in):
        score(tasks, args)
        return
    for task in tasks:
        if args.hand_in:
            hand_in(task, args.hand_in / task.name)
        else:
            root = clone(task, args.clones, args.work)
            hand_out(task, root, args.hand_out.resolve() / task.name)


if __name__ == "__main__":
    main()
