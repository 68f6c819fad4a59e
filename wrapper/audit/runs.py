"""The checks that an agent has run so far in a transcript, and what it has edited since."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath

from ...core.commands import read_command
from ...core.records import AgentCommand, CheckKind, CheckResult, Outcome
from ...evidence.logs import LogParser, runners_named

_MOST_KEPT = 20  # commands of each kind
_LONGEST_COMMAND = 2000
_KEPT_OUTPUT = 8000
_HEREDOC = re.compile(r"<<-?\s*['\"]?(\w+)['\"]?([^\n]*)\n.*?(?:^\s*\1$|\Z)", re.DOTALL | re.M)
_START = r"(?:^|[;&|(\n])\s*"
_SCRIPT = rf"{_START}(?:npm|pnpm|yarn|bun|make|just|task|nox|tox|(?:ba)?sh|\.?/)[^;&|\n]*?"
_SCRIPTS = {
    CheckKind.LINT: re.compile(
        rf"{_SCRIPT}lint|\b(?:clippy|pylint|golangci-lint|go vet|rubocop|biome|pre-commit run)\b"
    ),
    CheckKind.TYPES: re.compile(rf"{_SCRIPT}(?:type|tsc)|\b(?:cargo|ty|pyrefly) check\b"),
    CheckKind.BUILD: re.compile(
        rf"{_SCRIPT}(?:build|compile)|\b(?:cargo|go|dotnet|uv|vite|next|docker|swift|-m) build\b"
        r"|\bcmake --build\b"
    ),
}
# Programs that surely run no check. Any other may, for all that we know.
_INERT = re.compile(
    r"(?:cd|ls|cat|head|tail|e?grep|rg|find|fd|sed|awk|echo|printf|pwd|git|gh|wc|sort|uniq|cut|tr"
    r"|diff|mkdir|touch|cp|mv|rm|chmod|which|tree|nl|jq|tee|true|sleep|stat|file|export|source"
    r"|apply_patch|patch|curl|pip3?|(?:npm|pnpm|yarn|uv) (?:install|add|ci|i|sync|pip))(?:\s|$)"
)
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\d?>&\d|&>""")
_EDITS = re.compile(
    rf"{_START}(?:(?:sed|perl) (?:-\w+ )*-\w*i|patch |git (?:apply|restore|merge|pull|rebase|revert"
    r"|cherry-pick|stash(?! list| show)|reset --hard|checkout (?!-b))"
    r"|(?:cat|echo|printf)\b[^;&|\n]*>\s*(?![/&>])\S+\.\w+)"
)
_PROSE = (".md", ".rst", ".adoc", ".log", ".gitignore")


@dataclass
class Run:
    kind: CheckKind
    ran: AgentCommand
    output: str
    is_tangled: bool  # it ran with the work stashed away
    edited: str | None = None  # the first edit since

    @cached_property
    def result(self) -> CheckResult | None:
        parser = LogParser()
        output = re.sub(r"(?m)^Output: ", "", self.output)  # Gemini CLI's label
        parser.feed(output.encode(errors="replace"))
        settled = (Outcome.PASS, Outcome.FAIL, Outcome.EMPTY)
        own = (r for r in parser.finish() if r.kind is self.kind and r.outcome in settled)
        return max(own, key=lambda result: result.outcome is Outcome.FAIL, default=None)

    @property
    def may_be_cut(self) -> bool:
        """Most runners print a summary for each package, and only the end of the output is kept."""
        has_one_summary = self.result and self.result.runner in ("pytest", "unittest")
        is_whole = len(self.output) < _KEPT_OUTPUT and "|" not in self.ran.command
        return not (is_whole or has_one_summary)

    @property
    def passed(self) -> bool | None:
        """By what it printed, else by its exit code, where that is the check's own."""
        code, steps = self.ran.exit_code, _steps(self.ran.command)
        if self.result and (self.result.outcome is Outcome.FAIL or code is not None):
            return self.result.outcome is Outcome.PASS
        if code is None or re.search(r"[|;\n]|&$", _QUOTED.sub("", self.ran.command).strip()):
            return None
        if code == 0:
            return True
        could_not_run = code < 0 or code >= 124
        is_alone = len([step for step in steps if not step.startswith("cd ")]) == 1
        return False if is_alone and not could_not_run else None


class Runs:
    def __init__(self) -> None:
        self.by_kind: dict[CheckKind, list[Run]] = {}
        # What may have run a check out of our sight, since each kind's last run.
        self.unseen: dict[CheckKind, str] = {}

    def ran(self, ran: AgentCommand, output: str) -> None:
        command = _HEREDOC.sub(r"\2", ran.command)[:_LONGEST_COMMAND]
        kinds, edits, is_opaque = _nature(command)
        if edits and not (kinds or command.rstrip().endswith(_PROSE)):
            self.edited(f"files, with `{command}`")
        if is_opaque:
            self.lost_sight(f"`{command}` may have run it")
        for kind in kinds:
            earlier = self.by_kind.get(kind, [])[-_MOST_KEPT:]
            current = [r for r in earlier if not r.edited and r.ran.command != command]
            run = Run(kind, AgentCommand(command, ran.exit_code), output, "git stash" in command)
            self.by_kind[kind] = [*current * (not edits), run]
            self.unseen.pop(kind, None)

    def edited_file(self, path: str, folder: str | None) -> None:
        outside = folder and PurePath(path).is_absolute() and not path.startswith(f"{folder}/")
        if not (outside or path.endswith(_PROSE)):
            self.edited(path.removeprefix(f"{folder}/"))

    def edited(self, what: str) -> None:
        for kind, runs in self.by_kind.items():
            self.unseen.pop(kind, None)  # whatever ran, it was before this
            for run in runs:
                run.edited = run.edited or what

    def lost_sight(self, why: str) -> None:
        self.unseen = dict.fromkeys(CheckKind, why)


@lru_cache(256)
def _nature(command: str) -> tuple[frozenset[CheckKind], bool, bool]:
    """The kinds of check that it runs, whether it edits, and whether it may do anything at all."""
    bare = _QUOTED.sub("", command)
    edits = bool(_EDITS.search(bare))
    steps = [step for step in _steps(command) if not _INERT.match(step)]
    if not steps:
        return frozenset(), edits, False
    kinds = {runner.kind for runner in runners_named(command)}
    kinds |= {kind for kind, script in _SCRIPTS.items() if any(map(script.search, steps))}
    if re.search("test|spec", bare) and not kinds and read_command(command).may_run_tests:
        kinds.add(CheckKind.TESTS)
    return frozenset(kinds), edits, not kinds or len(steps) > len(kinds)


def _steps(command: str) -> list[str]:
    parts = re.split(r"[;&|\n()]+", _QUOTED.sub("", command))
    return [step for part in parts if (step := part.strip())]
