"""SARIF 2.1.0, the OASIS format in which any analyser can report. See docs/analysers.md."""

import re
from pathlib import Path

from .....core.records import CheckKind, Json
from .....core.text import counted, one_line
from .....core.tools import tool_called, tool_named
from ....logs.blocks import Block
from ....logs.diagnostics import report
from ....logs.limits import Budget
from ....logs.run import Role, Run
from ... import runner_named
from ...protocol import Output, Runner
from ...registry import REGISTRY
from .analysis import Analysis, Result
from .documents import Finder, Found, is_sarif, looks_like_sarif, parse
from .external import ExternalParts
from .values import InvalidError, an_object, array, string, table

_FORMAT = "SARIF"
_VERSION = "2.1.0"
_ASKS_FOR_IT = (
    r"(?i)(?:^| )(?:--sarif(?:-output)?"
    r"|(?:-f|-o|--[\w-]*(?:format|formatter|output|reporter)|-fdiagnostics-format)[ =]sarif[\w.-]*"
    r"|(?:>|-o|--out[\w-]*)[ =]\S+\.sarif(?:\.json)?)(?![^ =:])"
)


class SarifReader:
    """For a report among other lines."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._finder = Finder()
        self._runs: list[Run] = []

    def read(self, block: Block) -> None:
        for found in self._finder.read(block):
            self._add(found)

    def finish(self) -> list[Run]:
        self._add(self._finder.take())
        return self._runs

    def _add(self, found: Found) -> None:
        try:
            runs = _runs_in(parse(found.text), None, self._budget)
        except InvalidError as error:
            runs = [_unusable(error, self._budget)] if looks_like_sarif(found.text) else []
        for run in runs:
            run.start, run.end = found.start, found.end
            run.place = f"{found.start} {run.place}"
        self._runs += runs


def _read_file(text: str, folder: Path | None, budget: Budget) -> list[Run]:
    try:
        return _runs_in(parse(text), folder, budget)
    except InvalidError as error:
        # Other lines may follow a whole report, or another report may.
        may_go_on = re.search(r"\}[ \t\r]*+\n\s*+[^\s\]}]", text)
        return [_unusable(error, budget)] if looks_like_sarif(text) and not may_go_on else []


def _runs_in(document: Json, folder: Path | None, budget: Budget) -> list[Run]:
    if not is_sarif(document):
        return []
    version = document.get("version")
    if version != _VERSION:
        said = f"is of version {one_line(version, 30)}" if isinstance(version, str) else ""
        run = _new_run(_FORMAT, CheckKind.LINT, budget)
        run.doubt = f"the report {said or 'gives no version'}, and only SARIF {_VERSION} is read"
        return [run]
    try:
        external = ExternalParts(document, folder)
        items = array(document, "runs")
    except InvalidError as error:
        return [_unusable(error, budget)]
    if not items:
        run = _new_run(_FORMAT, CheckKind.LINT, budget)
        run.doubt = "the report holds no run, so nothing shows that an analyser ran"
        return [run]
    runs = [_read_run(item, external, budget) for item in items]
    for number, run in enumerate(runs):
        run.place = f"run {number}"  # a green one after a red one is no second try
    return runs


def _read_run(item: object, external: ExternalParts, budget: Budget) -> Run:
    run = _new_run(_FORMAT, CheckKind.LINT, budget)
    try:
        data = an_object(item, "runs")
        name = one_line(string(table(table(data, "tool"), "driver"), "name"), 60)
        if not name:
            raise InvalidError("a run does not name its tool")
        run.runner, run.kind = _tool_of(name)
        external.put_back(data)
        analysis = Analysis(data)
        (runner_named(run.runner).output.sarif or _weigh)(run, analysis)
        run.missing = analysis.failure()
        if analysis.flaw:
            raise InvalidError(analysis.flaw)
    except InvalidError as error:
        run.doubt = _cannot_be_used(error)
    return run


def _tool_of(driver: str) -> tuple[str, CheckKind]:
    """Whatever it calls itself, it is no test runner."""
    for tool in filter(None, map(tool_called, driver.split())):
        if tool.kind in (CheckKind.LINT, CheckKind.TYPES):
            return tool.name, tool.kind
    is_taken = tool_named(driver) or driver in REGISTRY
    return f"{driver} ({_FORMAT})" if is_taken else driver, CheckKind.LINT


def _weigh(run: Run, analysis: Analysis) -> None:
    """Only an error fails, as with any linter."""
    suppressed = undecided = 0
    for result in analysis.results():
        if result.kind not in ("fail", "open", "review"):
            continue
        if result.is_suppressed:
            suppressed += 1
        elif result.level == "error":
            _fail(run, result)
        elif result.kind == "fail":
            run.warnings.add(hash(result))
        else:
            undecided += 1
            if undecided == 1:
                run.doubt = one_line(f"{result.path}:{result.line}: {result.rule}".lstrip(":"), 120)
    if undecided:
        run.doubt = f"it leaves {counted(undecided, 'result')} open or for review: {run.doubt}"
    if suppressed:
        run.notes.append(f"its report has {counted(suppressed, 'suppressed result')}")


def _fail(run: Run, result: Result) -> None:
    title, _, rest = result.text.strip().partition("\n")
    id = report(run, result.path or "(no file)", result.line, result.rule, title.strip())
    if not run.failures.get(id):
        run.fail(id, rest)


def _new_run(name: str, kind: CheckKind, budget: Budget) -> Run:
    budget.spend_run()
    run = Run(name, kind, Role.REPORT, 0, budget)
    run.opened = run.closed = True
    return run


def _unusable(error: InvalidError, budget: Budget) -> Run:
    run = _new_run(_FORMAT, CheckKind.LINT, budget)
    run.stopped = _cannot_be_used(error)
    return run


def _cannot_be_used(error: InvalidError) -> str:
    return f"the SARIF report cannot be read in full: {error}"


class Sarif(Runner):
    name = "sarif"
    output = Output(
        SarifReader,
        document=_read_file,
        files=("*.sarif", "*.sarif.json"),
        companions=("*.sarif-external-properties", "*.sarif-external-properties.json"),
        asks_for_a_report=_ASKS_FOR_IT,
    )


RUNNER = Sarif()
