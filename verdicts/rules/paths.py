"""Where a change may reach, by a path or through a link."""

import posixpath
from collections.abc import Iterator, Mapping

from ...core.records import Finding, Severity
from ...evidence.bulk import FileEdit, read_links
from ...evidence.change import Change
from ..config.model import Policy
from ..config.values import matcher
from .catalogue import finding
from .rule import Context

_MOST_HOPS = 40  # as in Linux


def find(context: Context) -> Iterator[Finding]:
    bounds = _Bounds(context.policy)
    for edit in context.change.edits:
        for path in dict.fromkeys((edit.path, edit.old_path)):
            yield from bounds.findings(path, path, "touches", edit)
    yield from _link_findings(context.change, bounds)


class _Bounds:
    def __init__(self, policy: Policy) -> None:
        self._is_denied = matcher(policy.deny)
        self._is_allowed = None if policy.allow is None else matcher(policy.allow)

    def findings(self, path: str, reached: str, verb: str, edit: FileEdit) -> Iterator[Finding]:
        if self._is_denied(reached):
            rule, why = "path-denied", "which the policy denies"
        elif self._is_allowed and not self._is_allowed(reached):
            rule, why = "path-not-allowed", "which is outside the paths that the policy allows"
        else:
            return
        message = f"The change {verb} {reached}, {why}."
        subject = f"{rule} {reached}"
        yield finding(rule, Severity.BLOCK, message, path, subject=subject, about=edit.text)


def _link_findings(change: Change, bounds: _Bounds) -> Iterator[Finding]:
    touched = {edit.path: edit for edit in change.edits if edit.is_link}
    if not touched:
        return
    links = read_links(change.new)
    for link, written in links.items():
        target, passed = _followed(link, links)
        # An old link counts too, where a new one on its way leads it somewhere else.
        edit = next((touched[each] for each in passed if each in touched), None)
        if edit is None:
            continue
        if target is None:
            message = f"The link {link} leads out of the project, or into .git ({written})."
            subject = f"link-escapes {link}"
            yield finding(
                "link-escapes", Severity.BLOCK, message, link, subject=subject, about=written
            )
        else:
            reached = target if target in change.new else f"{target or '.'}/"
            yield from bounds.findings(link, reached, f"links {link} to", edit)


def _followed(link: str, links: Mapping[str, str]) -> tuple[str | None, list[str]]:
    """Where a link ends, None if that is out of bounds, and the links on the way."""
    here: list[str] = []
    passed: list[str] = []
    ahead = link.split("/")
    while ahead:
        step = ahead.pop(0)
        if step.lower() == ".git" or (step == ".." and not here):
            return None, passed
        path = "/".join([*here, step])
        if step == "..":
            here.pop()
        elif path in links and len(passed) < _MOST_HOPS:
            passed.append(path)
            if posixpath.isabs(links[path]):
                return None, passed
            ahead = links[path].split("/") + ahead
        elif step not in ("", "."):
            here.append(step)
    return "/".join(here), passed
