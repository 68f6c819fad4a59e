"""How `go test` is given an exam.

A package's test files are compiled together. So whatever does not compile is taken out of the
copy, one test at a time where that will do, and the rest is run again.
"""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from ....core.groups import grouped
from ...exams.finding import tests_in, without
from ...exams.laid import Laid
from ...exams.reports import Report, State
from ...exams.running import Examining, Run, shell_words
from ...source import inside
from . import RUNNER, go_in
from .exam_cache import NAMING_THE_CACHE, private_cache
from .tags import tags_needed

_SWITCHES = ("-race", "-trimpath")
_KEPT = (*_SWITCHES, "-mod", "-ldflags")
_STATES = {"run": State.STARTED, "pass": State.PASSED, "fail": State.FAILED, "skip": State.SKIPPED}
_ERROR = re.compile(r"(?m)^(\S.*?\.go):(\d+):\d+: (.*(?:\n\t.*)*)")
_UNUSED_IMPORT = re.compile(r'(".*") imported (?:as \w+ )?and not used')
_FUNCTION = re.compile(r"(?m)^func (\w+)\(")


class GoExamining(Examining):
    endings = ("_test.go",)
    tools = ("go", "gotestsum")
    manifest = "go.mod"
    hooks = r"\bfunc (?:TestMain|init)\("

    def batches(self, paths: Sequence[str], source: Laid) -> list[list[str]]:
        return list(grouped(paths, posixpath.dirname).values())

    def warm_up(self, run: Run) -> str:
        """In the usual cache, which `private_cache` then draws on."""
        folders = {posixpath.dirname(path) or "." for path in run.paths}
        texts = "\n".join(map(run.source.text, run.paths))
        usual = re.findall(r'(?m)^(?:import)?\s+"((?:[a-z0-9]+/?)+)"$', texts)
        known = [run.relative(each) for each in folders if run.source.under.has_folder(each)]
        packages = shlex.join(sorted({"testing/internal/testdeps", *usual, *known}))
        go = _go(run)
        return f"{go} list -e -export -deps {_options(run)} {packages}; {go} {NAMING_THE_CACHE}"

    def command(self, run: Run) -> str:
        _make_way(run)
        if run.workspace.shares_caches:
            run.variables["GOCACHE"] = str(private_cache(run.workspace.scratch))
        names = "|".join(each.labels[-1].text for each in run.tests)
        folder = run.relative(posixpath.dirname(run.paths[0]) or ".")
        ours = ["-json", "-count=1", "-vet=off", "-gcflags=-e", "-failfast=false", "-short=false"]
        ours += ["-parallel=1", "-skip=^$^.", f"-run=^({names})$", folder]
        return f"{_go(run)} test {_options(run)} {shlex.join(ours)}"

    def read(self, run: Run, output: str) -> list[Report]:
        events = list(_events(output))
        text = "".join(each.get("Output", "") for each in events)
        if re.search(f"(?m)^(?:{RUNNER.output.not_started})$", text):
            return []
        if any(each.get("Test") for each in events):
            return list(_results(run, events))
        if errors := _ERROR.findall(text):
            return _mended(run, errors, text)
        if "no tests to run" in text or not any(each.get("Package") for each in events):
            return []
        return [Report(path, (), State.UNLOADED, text) for path in run.paths]


def _go(run: Run) -> str:
    step = run.usage.step
    return run.start("go") if step and step.program == "go" else go_in(run.package)


def _options(run: Run) -> str:
    step = run.usage.step
    given = ",".join(step.values_of("-tags")) if step else ""
    tags = {tag for path in run.paths for tag in tags_needed(run.source.text(path))}
    tags.update(re.findall(r"[\w.]+", given))
    words = [f"-tags={','.join(sorted(tags))}"] if tags else []
    for flag in _KEPT:
        if step and flag in step.flags:
            words.append(flag if flag in _SWITCHES else f"{flag}={step.values_of(flag)[-1]}")
    return shell_words(words)


def _make_way(run: Run) -> None:
    """The project's test files stay for their helpers, but give up the names that the exam has."""
    folder = posixpath.dirname(run.paths[0])
    own = [path for path in run.source.files if posixpath.dirname(path) == folder]
    taken = {name for path in own for name in _FUNCTION.findall(run.source.text(path))} - {"init"}
    for file in (run.workspace.folder / folder).glob("*_test.go"):
        path = inside(folder, file.name)
        if path not in run.source:  # one that git ignores
            run.write(path, None)
        elif path not in own:
            text = run.text(path)
            freed = _FUNCTION.sub(lambda each: "func _(" if each[1] in taken else each[0], text)
            if freed != text:
                run.write(path, freed)


def _events(output: str) -> Iterator[dict[str, str]]:
    """Before Go 1.24, the compiler's errors are plain lines."""
    for line in output.split("\n"):
        event = {"Output": f"{line}\n"}
        if line.startswith('{"'):
            with suppress(ValueError):
                event = {key: str(value) for key, value in json.loads(line).items()}
        yield event


def _results(run: Run, events: Sequence[dict[str, str]]) -> Iterator[Report]:
    paths = {each.labels[-1].text: each.question.path for each in run.tests}
    by_test = grouped(events, lambda each: each.get("Test", "").partition("/")[0])
    for event in events:
        name, action = event.get("Test", ""), event.get("Action", "")
        # A parallel test waits until the others have started.
        state = {**_STATES, "pause": State.LEFT, "cont": State.STARTED}.get(action)
        if name in paths and state:
            lines = (each.get("Output", "") for each in by_test[name])
            output = "".join(line for line in lines if not line.startswith("=== "))
            time = datetime.fromisoformat(event["Time"]).timestamp() if "Time" in event else 0
            yield Report(paths[name], (name,), state, output, time=time)


def _mended(run: Run, errors: Sequence[tuple[str, str, str]], text: str) -> list[Report]:
    by_path = grouped(errors, lambda each: inside(run.cwd, each[0]))
    if not all(path.endswith("_test.go") and path in run.source for path in by_path):
        return [Report(path, (), State.UNLOADED, text) for path in run.paths]
    # What the project's own test files lack comes first, since it may be the cause of the rest.
    theirs = {path: by_path[path] for path in by_path if path not in run.source.files}
    reports: list[Report] = []
    for path, found in (theirs or by_path).items():
        unused = [match[1] for *_, error in found if (match := _UNUSED_IMPORT.match(error))]
        others = [(int(line), error) for _, line, error in found if not _UNUSED_IMPORT.match(error)]
        now = Laid(run.source, {path: run.text(path).encode()})
        tests = tests_in(now, path)
        broken = [test for test in tests if any(line in test.lines for line, _ in others)]
        is_local = all(any(line in test.lines for test in broken) for line, _ in others)
        run.is_mended = True
        if not is_local:
            run.write(path, None)
        elif theirs or not others:
            run.write(path, _unimported(without(run.text(path), broken), unused))
        if path in run.paths and is_local:
            reports += [
                Report(path, (), State.UNLOADED, f"{path}:{line}: {error}", error, line)
                for line, error in others
            ]
        elif path in run.paths:
            said = "\n".join(f"{path}:{line}: {error}" for line, error in others)
            reports.append(Report(path, (), State.UNLOADED, said, said))
    return reports


def _unimported(text: str, packages: Sequence[str]) -> str:
    for package in packages:
        pattern = rf"(?m)^(import[ \t]+|[ \t]+)(?:[\w.]+[ \t]+)?(?={re.escape(package)})"
        text = re.sub(pattern, r"\1_ ", text, count=1)
    return text


EXAMINING = GoExamining()
