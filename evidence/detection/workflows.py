"""The commands that a project's CI runs, on GitHub and GitLab."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from typing import Any, NamedTuple

from ...core.commands import read_command
from ...core.records import CheckKind, Json
from ...core.side_effects import HEAVY, is_idle_variable, objection_to
from ...core.tables import as_list, as_table
from ...core.tools import TOOLS
from ..runners.launchers.recipes import shell_variables, with_variables
from ..runners.protocol import Written
from ..source import Source, inside
from .offers import only_installs
from .scripts import chain_of, commands_in
from .written import GITHUB, GITLAB

_USUAL = r"(?i)test|\bci\b|check|build|main|push|\bpr\b|pull"
_OTHER_WORK = r"(?i)release|publish|deploy|docs|pages|codeql|label|stale|windows"
_RUNNERS = [alias for tool in TOOLS if tool.kind is CheckKind.TESTS for alias in tool.aliases]
_MAY_RUN_TESTS = rf"(?<!la)test|spec|check(?!out)|\b(?:{'|'.join(_RUNNERS)})\b"
_SET_FOR_LATER_STEPS = r"""echo ["']?(\w+)=([^"'\s]*)["']? *>>.*GITHUB_ENV"""
_WORKSPACE = r"\$\{\{\s*github\.workspace\s*\}\}|\$\{?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR|PWD)\b\}?"
_MOST_FILES = 4  # reading YAML is slow
_DEEPEST = 4


class _Step(NamedTuple):
    script: str
    folder: str
    variables: Json
    objection: str


def written_in_ci(source: Source) -> Iterator[list[Written]]:
    """Job by job. A file is read only when those before it have been gone through."""
    paths = [path for path in source.paths if path.startswith(GITHUB)]
    paths = sorted((path for path in paths if path.endswith((".yml", ".yaml"))), key=_rank)
    paths = (path for path in (*paths, GITLAB) if re.search(_MAY_RUN_TESTS, source.text(path)))
    for path in islice(paths, _MOST_FILES):
        table = source.table(path)
        jobs = _gitlab_jobs(table) if path == GITLAB else _github_jobs(table)
        for name in sorted(jobs, key=_rank):
            lines = list(_written_in(jobs[name], path, source))
            if re.search(HEAVY, f"{name} {posixpath.basename(path)}"):
                lines = [line._replace(objection="it is not for the usual tests") for line in lines]
            yield lines


def _rank(path: str) -> tuple[bool, bool, bool, int, str]:
    name = posixpath.basename(path)
    is_other = bool(re.search(_OTHER_WORK, name) or re.search(HEAVY, name))
    is_plain = re.match(r"(?i)(?:unit.?)?test|ci\b", name)
    return is_other, not is_plain, not re.search(_USUAL, name), len(name), name


def _written_in(steps: Sequence[_Step], path: str, source: Source) -> Iterator[Written]:
    builds: dict[str, list[str]] = {}  # by folder; the tests may load what these write
    for step in steps:
        start = inside(".", re.sub(_WORKSPACE, ".", step.folder))
        for line in commands_in(step.script, start, source):
            command = " && ".join(filterfalse(only_installs, chain_of(line.command)))
            parts = read_command(command).steps
            if [part.kinds for part in parts] == [(CheckKind.BUILD,)]:
                if parts[0].scripts and not objection_to(parts[0]) and "$" not in command:
                    builds.setdefault(line.folder, []).append(command)
                continue
            root = posixpath.relpath(".", line.folder)
            variables = _variables(step.variables, root)
            command = _filled(re.sub(_WORKSPACE, root, command), step.variables)
            command = " && ".join([*builds.get(line.folder, ()), command])
            objection = step.objection
            if "${{" in command + start:
                objection = "it has a value that only CI knows"
            elif any("://" in value for value in variables.values()):
                objection = "it needs a service"
            if parts:
                command = with_variables(command, variables)
                yield Written(command, path, line.folder, objection=objection, is_for_ci=True)


def _variables(table: Json, root: str) -> dict[str, str]:
    """Those that hold on any machine. A secret or a matrix's value is left out."""
    values = {name: re.sub(_WORKSPACE, root, text) for name, text in shell_variables(table).items()}
    return {
        name: value
        for name, value in values.items()
        if not (re.search(r"\$|\{\{", value) or is_idle_variable(name) or re.search(HEAVY, name))
    }


def _filled(command: str, variables: Json) -> str:
    def value(use: re.Match[str]) -> str:
        known = variables.get(use[1] or use[2] or use[3])
        return known if isinstance(known, str) else use[0]

    return re.sub(r"\$(?:\{\{\s*env\.(\w+)\s*\}\}|\{(\w+)\}|(\w+))", value, command)


def _github_jobs(workflow: Json) -> dict[str, list[_Step]]:
    jobs = as_table(workflow, "jobs").items()
    return {name: list(_github_steps(workflow, as_table(job))) for name, job in jobs}


def _github_steps(workflow: Json, job: Json) -> Iterator[_Step]:
    if re.match(r"(?i)\W*windows", str(job.get("runs-on"))):
        return
    defaults = as_table(workflow, "defaults", "run") | as_table(job, "defaults", "run")
    variables = as_table(workflow, "env") | as_table(job, "env")
    objection = _objection_to_job(job)
    for written in as_list(job.get("steps")):
        step = defaults | as_table(written)
        script = step.get("run")
        if not isinstance(script, str) or not re.match(r"(?:ba)?sh", str(step.get("shell", "sh"))):
            continue
        own = variables | as_table(step, "env")
        may_fail = "CI lets it fail" if step.get("continue-on-error") == "true" else ""
        yield _Step(script, str(step.get("working-directory", ".")), own, objection or may_fail)
        variables |= dict(re.findall(_SET_FOR_LATER_STEPS, script))


def _objection_to_job(job: Json) -> str:
    if job.get("services"):
        return "it needs a service"
    if job.get("environment"):
        return "its job deploys"
    if "true" in (job.get("continue-on-error"), job.get("allow_failure")):
        return "CI lets it fail"
    return "it is run only by hand" if job.get("when") == "manual" else ""


def _gitlab_jobs(pipeline: Json) -> dict[str, list[_Step]]:
    shared = {key: pipeline[key] for key in ("before_script", "services") if key in pipeline}
    shared |= as_table(pipeline, "default")
    jobs: dict[str, list[_Step]] = {}
    for name, written in pipeline.items():
        job = shared | extended_job(as_table(written), pipeline)
        if "script" in job and not name.startswith("."):
            lines = script_lines([job.get("before_script"), job["script"]], pipeline)
            variables = as_table(pipeline, "variables") | as_table(job, "variables")
            # All its lines share one shell, so a `cd` holds for those after it.
            script = re.sub(r"(?m)^(cd \S+) && ", r"\1\n", "\n".join(lines))
            jobs[name] = [_Step(script, ".", variables, _objection_to_job(job))]
    return jobs


def extended_job(job: Json, pipeline: Json, depth: int = _DEEPEST) -> Json:
    """With what it takes from other jobs, by YAML's merge key or by `extends`."""
    named = (pipeline.get(str(name)) for name in as_list(job.get("extends")))
    whole: Json = {}
    for parent in (*named, *as_list(job.get("<<"))) if depth else ():
        whole = _merged(whole, extended_job(as_table(parent), pipeline, depth - 1))
    return _merged(whole, job)


def _merged(earlier: Json, later: Json) -> Json:
    variables = as_table(earlier, "variables") | as_table(later, "variables")
    return earlier | later | {"variables": variables}


def script_lines(lines: Any, pipeline: Json, depth: int = _DEEPEST) -> Iterator[str]:
    match lines:
        case str():
            yield lines
        case [str() as job, str() as key] if depth and key in as_table(pipeline, job):  # !reference
            yield from script_lines(pipeline[job][key], pipeline, depth - 1)
        case _:
            for each in as_list(lines) if depth else ():
                yield from script_lines(each, pipeline, depth - 1)
