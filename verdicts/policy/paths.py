"""Where a change may reach, and how large it may be."""

import posixpath
from collections.abc import Iterator, Mapping

from ...core.records import Finding, Severity
from ...evidence.bulk import FileEdit, read_links
from ...evidence.change import Change
from ..config.model import Policy
from ..config.values import matcher
from ..rules.catalogue import finding

_MOST_HOPS = 40  # as in Linux


def path_findings(change: Change, policy: Policy) -> Iterator[Finding]:
    is_denied, is_allowed = matcher(policy.deny), matcher(policy.allow or ())
    edits = change.edits
    links = read_links(change.new) if any(edit.is_link for edit in edits) else {}

    def judged(path: str, reached: str, deed: str, edit: FileEdit) -> Iterator[Finding]:
        if is_denied(reached):
            rule, why = "path-denied", "which the policy denies"
        elif policy.allow is not None and not is_allowed(reached):
            rule, why = "path-not-allowed", "which is outside the paths that the policy allows"
        else:
            return
        message, subject = f"The change {deed} {reached}, {why}.", f"{rule} {reached}"
        yield finding(rule, Severity.BLOCK, message, path, subject=subject, about=edit.text)

    for edit in edits:
        for path in dict.fromkeys((edit.path, edit.old_path)):
            yield from judged(path, path, "touches", edit)
    touched = {edit.path: edit for edit in edits if edit.is_link}
    for link, written in links.items():
        target, passed = _followed(link, links)
        # An old link counts too, where a new one on its way leads it somewhere else.
        if not (edit := next((touched[each] for each in passed if each in touched), None)):
            continue
        if target is None:
            message = f"The link {link} leads out of the project, or into .git ({written})."
            subject = f"link-escapes {link}"
            yield finding(
                "link-escapes", Severity.BLOCK, message, link, subject=subject, about=written
            )
        else:
            reached = target if target in change.new else f"{target or '.'}/"
            yield from judged(link, reached, f"links {link} to", edit)


def _followed(link: str, links: Mapping[str, str]) -> tuple[str | None, list[str]]:
    """Where a link ends, None if that is out of bounds, and the links on the way."""
    here: list[str] = []
    ahead, passed = link.split("/"), list[str]()
    while ahead:
        step = ahead.pop(0)
        if step.lower() == ".git" or (step == ".." and not here):
            return None, passed
        if step == "..":
            here.pop()
        elif (path := "/".join([*here, step])) in links and len(passed) < _MOST_HOPS:
            passed.append(path)
            if posixpath.isabs(links[path]):
                return None, passed
            ahead[:0] = links[path].split("/")
        elif step not in ("", "."):
            here.append(step)
    return "/".join(here), passed


def diff_lines(change: Change) -> int:
    return sum(file.added + file.removed for file in change.files)


def size_findings(change: Change, policy: Policy) -> Iterator[Finding]:
    lines, most = diff_lines(change), policy.max_diff_lines
    if most and lines > most:
        message = f"The change adds and removes {lines:,} lines, and the policy allows {most:,}."
        yield finding("diff-too-large", Severity.BLOCK, message, about=change.files)
