"""How `go test` is given an exam."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from ....core.groups import grouped
from ...exams.laid import Laid
from ...exams.reports import Report, State
from ...exams.running import Examining, Run, shell_words
from ...source import folder_of
from . import RUNNER, go_in
from .exam_cache import NAMING_THE_CACHE, private_cache
from .exam_mending import make_way, mend
from .tags import tags_needed

_SWITCHES = ("-race", "-trimpath")
_KEPT = (*_SWITCHES, "-mod", "-ldflags")
_STATES = {"run": State.STARTED, "pass": State.PASSED, "fail": State.FAILED, "skip": State.SKIPPED}
_ERROR = re.compile(r"(?m)^(\S.*?\.go):(\d+):\d+: (.*(?:\n\t.*)*)")


class GoExamining(Examining):
    endings = ("_test.go",)
    tools = ("go", "gotestsum")
    manifest = "go.mod"
    hooks = r"\bfunc (?:TestMain|init)\("

    def batches(self, paths: Sequence[str], source: Laid) -> list[list[str]]:
        return list(grouped(paths, posixpath.dirname).values())

    def warm_up(self, run: Run) -> str:
        """In the usual cache, which `private_cache` then draws on."""
        folders = {folder_of(path) for path in run.paths}
        texts = "\n".join(map(run.source.text, run.paths))
        usual = re.findall(r'(?m)^(?:import)?\s+"((?:[a-z0-9]+/?)+)"$', texts)
        known = [run.relative(each) for each in folders if run.source.under.has_folder(each)]
        packages = shlex.join(sorted({"testing/internal/testdeps", *usual, *known}))
        go = _go(run)
        return f"{go} list -e -export -deps {_options(run)} {packages}; {go} {NAMING_THE_CACHE}"

    def command(self, run: Run) -> str:
        make_way(run)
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
            return mend(run, errors, text)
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
            alike = (each["Test"] for each in by_test[name] if each.get("Action") == action)
            titles = (each.partition("/")[2].replace("_", " ") for each in alike if each != name)
            yield Report(paths[name], (name,), state, output, time=time, titles=tuple(titles))


EXAMINING = GoExamining()
