"""Runs inside the project's pytest, on any Python 3: runs an exam's files, and nothing else."""

import os
import sys
import traceback
from typing import TYPE_CHECKING, Any, cast

import pytest

if TYPE_CHECKING:
    from ..shared import python_events as events
else:
    sys.path.insert(0, __file__.rpartition("/")[0])
    import holdsup_events as events

    del sys.path[0]

_OPTIONS: "dict[str, Any]" = {
    # What chooses tests, or stops early.
    "keyword": "", "markexpr": "", "deselect": None, "ignore": None, "ignore_glob": None,
    "maxfail": 0, "lf": False, "stepwise": False, "stepwise_skip": False, "testmon": False,
    "collectonly": False, "doctestmodules": False, "pyargs": False, "usepdb": False,
    "continue_on_collection_errors": True,
    # A person sees the test beside its output, which need not repeat it.
    "tbstyle": "short",
    # What would write outside the copy.
    "xmlpath": None, "basetemp": None, "log_file": None, "htmlpath": None,
    # With workers, a test that kills its process could not be named.
    "numprocesses": 0, "dist": "no", "tx": [],
}  # fmt: skip
_USUAL_NAMES = {"python_functions": "test", "python_classes": "Test"}


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Any:
    given = early_config.known_args_namespace
    given.file_or_dir = list(events.FILES)
    given.cov_source = []  # a part of the suite cannot reach the whole suite's bar
    events.add_usual_folders()
    for path in events.FILES:
        events.say(path, [], "started")
    outcome = cast("Any", (yield))
    error: Any = outcome.excinfo[1] if outcome.excinfo else None
    for path in events.FILES:
        if error is None:
            events.say(path, [], "left")
        else:
            output = "".join(traceback.format_exception(*outcome.excinfo))
            events.say(path, [], "unloaded", output=output, error=events.own_error(error))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: Any) -> Any:
    for name, value in _OPTIONS.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    config.args[:] = events.FILES
    for setting, start in _USUAL_NAMES.items():
        config.addinivalue_line(setting, start)
    yield


def pytest_collectstart(collector: Any) -> None:
    if isinstance(collector, pytest.Module) and events.in_exam(_file_of(collector)):
        events.say(_path_of(collector), [], "started")


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: Any) -> Any:
    outcome = cast("Any", (yield))
    if outcome.excinfo:
        return
    report = outcome.get_result()
    is_a_class = isinstance(collector, pytest.Class)
    if is_a_class or events.in_exam(_file_of(collector)):
        paths, names = [_path_of(collector)], [collector.name] if is_a_class else []
    else:  # a folder, or a package
        paths, names = [] if report.passed else events.FILES, []
    state = "unloaded" if report.failed else "skipped" if report.skipped else "left"
    raised = getattr(getattr(report, "call", None), "excinfo", None)
    error = events.own_error(raised.value) if raised else ""
    for path in paths:
        events.say(path, names, state, output=_output(report), error=error)


@pytest.hookimpl(hookwrapper=True)
def pytest_collection_modifyitems(items: "list[Any]") -> Any:
    """The project's own hooks may choose tests too."""
    own = [item for item in items if not _is_borrowed(item)]
    yield
    items[:] = own
    for item in own:
        _say(item, "planned")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: Any) -> Any:
    _say(item, "started")
    reports: list[tuple[Any, str]] = []
    item.holdsup_reports = reports
    outcome = cast("Any", (yield))
    if outcome.excinfo:
        return
    for report, error in reports:
        if report.failed:
            state = "unloaded" if report.when == "setup" else "failed"
            _say(item, state, output=_output(report), error=error)
            return
    has_run = any(report.when == "call" and report.passed for report, _ in reports)
    why = "".join(report.longreprtext for report, _ in reports)
    _say(item, "passed" if has_run else "skipped", output=why)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: Any, call: Any) -> Any:
    outcome = cast("Any", (yield))
    report = outcome.get_result()
    error = events.own_error(call.excinfo.value) if call.excinfo else ""
    if call.excinfo and call.excinfo.typename == "FixtureLookupError":
        error = report.longreprtext
    item.holdsup_reports.append((report, error))


def _is_borrowed(item: Any) -> bool:
    """A test of the project's that an exam's file has only imported."""
    owner = getattr(item, "cls", None) or getattr(item, "function", None)
    if owner is None:
        return True  # the item of a plug-in, such as a linter
    file = getattr(sys.modules.get(owner.__module__), "__file__", None)
    is_the_projects = bool(file) and "-packages/" not in str(file)
    return is_the_projects and not events.in_exam(str(file)) and owner.__name__ in item.nodeid


def _say(item: Any, state: str, **more: Any) -> None:
    if not hasattr(item, "holdsup_place"):
        groups = [each.name for each in item.listchain() if isinstance(each, pytest.Class)]
        names = [*groups, item.name.partition("[")[0]]
        item.holdsup_place = events.place_of(item.function, _path_of(item), names)
    path, names, line = item.holdsup_place
    events.say(path, names, state, line=line, **more)


def _file_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


def _path_of(node: Any) -> str:
    return events.in_exam(_file_of(node)) or os.path.relpath(_file_of(node), events.START)


def _output(report: Any) -> str:
    return "\n".join([report.longreprtext, *(text for _, text in report.sections)])
