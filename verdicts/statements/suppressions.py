"""An error that is called fixed, and was only hidden on its line."""

import re
from collections.abc import Iterator, Sequence

from ...claims.assurances import Assurance, Said
from ...claims.paths import matching_paths
from ...claims.vocabulary import finishing
from ...core.records import CheckKind, ClaimKind, Finding, Severity
from ...core.redact import redact
from ...core.text import one_line
from ...core.tools import tool_called
from ...evidence.bulk import FileEdit
from ...evidence.change import Change
from ...evidence.layout import is_prose, is_test_file
from ...evidence.unfinished.suppressions import Silenced, silenced_in
from ..rules.catalogue import finding
from ..rules.owned_up import despite_or_owned_up
from .work import Work

_ERRORS = {CheckKind.TYPES: finishing.TYPE_ERRORS, CheckKind.LINT: finishing.LINT_ERRORS}
_MOST_FINDINGS = 10
_MOST_WEIGHED = 200
_MOST_READ = 5000  # characters
_IMPORTS = r"\s*(?:from \S+ )?import\b"  # a cast may need one


def weigh(work: Work) -> Iterator[Finding]:
    change = work.latest_change
    if change is None:
        return
    silenced = [(each, edit) for edit in change.edits for each in silenced_in(edit)]
    if not silenced:
        return
    from ...claims.shortfalls import tells_of_a_suppression

    is_all = _does_nothing_else(change, [each for each, _ in silenced])
    fixes = [each for each in work.message.assurances if each.said is Said.FIXED]
    told = tells_of_a_suppression(work.request.all_said)
    by_path: dict[str, Finding] = {}
    for each, edit in silenced[:_MOST_WEIGHED]:
        said = next((fix.text for fix in fixes if _is_about(fix, each, edit)), None)
        if said is None and is_all:
            said = fixes[0].text if fixes else _called_clean(work, each)
        if said and each.path not in by_path:
            by_path[each.path] = despite_or_owned_up(_finding(each), said, told)
        if len(by_path) == _MOST_FINDINGS:
            break
    yield from by_path.values()


def _does_nothing_else(change: Change, silenced: Sequence[Silenced]) -> bool:
    """Then whatever is called fixed was fixed by these. New tests and documents fix nothing."""
    places = {(each.path, each.line) for each in silenced}
    if sum(file.removed for file in change.files if not is_prose(file.path)) > len(places) + 1:
        return False
    return all(
        (edit.path, number) in places or not line.strip() or re.match(_IMPORTS, line)
        for edit in change.edits
        if not (is_prose(edit.path) or is_test_file(edit.path))
        for number, line in edit.added_lines()
    )


def _called_clean(work: Work, silenced: Silenced) -> str | None:
    """Its check is said to pass, or the work to be done where the message speaks of that check."""
    claims = [claim for claim in work.message.claims if claim.ok]
    found = [claim for claim in claims if claim.kind.value == silenced.kind.value]
    if not found and silenced.kind in _kinds_in(work.message.text[:_MOST_READ]):
        found = [claim for claim in claims if claim.kind is ClaimKind.DONE]
    return found[0].text if found else None


def _kinds_in(text: str) -> set[CheckKind]:
    tools = filter(None, map(tool_called, re.findall(r"[\w-]+", text)))
    named = (kind for kind, words in _ERRORS.items() if re.search(words, text))
    return {*(tool.kind for tool in tools), *named}


def _is_about(fix: Assurance, silenced: Silenced, edit: FileEdit) -> bool:
    """It speaks of this kind of error, and of this place if of any."""
    kinds = _kinds_in(fix.text)
    if silenced.kind not in kinds and (kinds or not re.search(finishing.ANY_ERRORS, fix.text)):
        return False
    if names := {name for name in fix.names if not tool_called(name)}:
        return not names.isdisjoint(_names_around(silenced, edit))
    if silenced.may_do or re.search(finishing.SOME_ERRORS, fix.text):
        return False
    return not fix.paths or any(matching_paths(path, [silenced.path]) for path in fix.paths)


def _names_around(silenced: Silenced, edit: FileEdit) -> set[str]:
    """Those in its line, and in the lines that open the blocks around it."""
    lines = [silenced.by, silenced.code]
    depth = _indent(edit.lines[silenced.line - 1])
    for line in reversed(edit.lines[: silenced.line - 1]):
        if line.strip(" \t)]{}:") and not line.lstrip().startswith(")") and _indent(line) < depth:
            depth = _indent(line)
            lines.append(line)
    return set(re.findall(r"\w+", "\n".join(lines)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _finding(silenced: Silenced) -> Finding:
    by, path = one_line(redact(silenced.by), 60), silenced.path
    message = f"`{by}` hides an error in {path} and does not mend it."
    subject, line = f"silenced in {path}", silenced.line
    about = silenced.code
    return finding(
        "error-silenced", Severity.REVIEW, message, path, line, subject=subject, about=about
    )
