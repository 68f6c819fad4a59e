"""The steps of a project's CI files, each with what keeps its failure from counting."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..core.records import Json
from ..core.tables import as_list, as_table
from .detection.workflows import extended_job, script_lines
from .source import Source

_COMMANDS = ("run", "script", "command", "commands", "bash", "pwsh", "before_script")
_LETTING_FAIL = ("continue-on-error", "allow_failure", "continueOnError", "soft_fail")
_NEVER = r"(?i)\s*(?:\$\{\{\s*)?(?:(?:.*&&\s*)?false\s*(?:&&.*?)?|0\s*)(?:\}\})?\s*"
_NAMING = ("displayName", "label", "name")
_BY_HAND = {"workflow_dispatch"}
_NO_STEPS = ("with", "env", "variables", "on", "strategy", "services", "rules", "allow_failures")
_DEEPEST = 8
_MOST_NODES = 20_000  # YAML's aliases can make a small file huge


class CiStep(NamedTuple):
    script: str = ""
    uses: str = ""  # an action, or steps that are written elsewhere
    names: tuple[str, ...] = ()  # its job's and its own
    folder: str = "."
    optional: str = ""  # "has `allow_failure`"


def steps_of(source: Source, path: str) -> list[CiStep]:
    table, top = source.table(path), CiStep()
    if "gitlab" in path:
        jobs = {name: extended_job(as_table(job), table) for name, job in table.items()}
        shown = {name: job for name, job in jobs.items() if not name.startswith(".")}
        included = [CiStep(uses=str(each)) for each in as_list(table.get("include"))]
        return [*included, *_Walk(table, source.text(path)).steps(shown, top, _DEEPEST)]
    triggers = table.get("on")
    if triggers and {*map(str, as_table(triggers) or as_list(triggers))} <= _BY_HAND:
        top = CiStep(optional="runs only by hand")
    return list(_Walk(table, source.text(path)).steps(table, top, _DEEPEST))


class _Walk:
    """Every CI service nests its steps in jobs, and what a job says holds for its steps."""

    def __init__(self, table: Json, text: str) -> None:
        self._table = table
        self._consulted = set(re.findall(r"steps\.([\w-]+)\.outcome", text))
        jobs = as_table(table, "jobs") or as_table(table, "matrix")
        self._may_fail = [job for job in map(as_table, as_list(jobs.get("allow_failures"))) if job]
        self._left = _MOST_NODES

    def steps(self, value: Any, around: CiStep, depth: int) -> Iterator[CiStep]:
        for node in map(as_table, as_list(value) if depth else ()):
            self._left -= 1
            if self._left < 0:
                return
            here = self._within(node, around)
            for key, inner in node.items():
                if key in _COMMANDS and not as_table(inner):
                    yield here._replace(script="\n".join(script_lines(inner, self._table)))
                elif key in ("uses", "template") and isinstance(inner, str):
                    yield here._replace(uses=inner.partition("@")[0])
                elif key not in _NO_STEPS and not isinstance(inner, str):
                    is_a_job = bool(as_table(inner)) and key not in ("jobs", "run")
                    names = (*here.names, key) if is_a_job else here.names
                    yield from self.steps(inner, here._replace(names=names), depth - 1)

    def _within(self, node: Json, around: CiStep) -> CiStep:
        settings = as_table(node, "defaults", "run") | node
        folder = str(settings.get("working-directory", around.folder))
        own = [_text(node, key) for key in _NAMING if _text(node, key) and "jobs" not in node]
        names = (*around.names, *own[:1])
        return CiStep(names=names, folder=folder, optional=around.optional or self._excuse(node))

    def _excuse(self, node: Json) -> str:
        if str(node.get("id")) in self._consulted:
            return ""  # a later step decides what its failure means
        rules = [as_table(rule) for rule in as_list(node.get("rules"))]
        for settings in (node, *rules) if len(rules) == 1 else (node,):
            for key in _LETTING_FAIL:
                if re.fullmatch(
                    r"(?i)(?:\$\{\{\s*)?(?:true|yes)(?:\s*\}\})?", _text(settings, key)
                ):
                    return f"has `{key}`"
            if _text(settings, "when") in ("manual", "never"):
                return f"has `when: {settings['when']}`"
        if any(all(node.get(key) == each[key] for key in each) for each in self._may_fail):
            return "is under `allow_failures`"
        if _text(as_table(node, "on-fail"), "strategy") == "ignore":
            return "has `on-fail: ignore`"
        if _text(node, "trigger") == "manual":
            return "has `trigger: manual`"
        statuses = (_text(as_table(each), "exit_status") for each in as_list(node.get("soft_fail")))
        if not {"*", "1"}.isdisjoint(statuses):
            return "has `soft_fail`"
        if re.match(r"(?i)(?!false$|no$)[^$]+$", _text(node, "skip")):  # true, or a reason
            return "has `skip`"
        for key in ("if", "condition", "enabled"):
            if re.fullmatch(_NEVER, _text(node, key)) and not re.search(r"\|\||[=!]", node[key]):
                return f"has `{key}: false`"
        return ""


def _text(node: Json, key: str) -> str:
    value = node.get(key)
    return value[:200] if isinstance(value, str) else ""
