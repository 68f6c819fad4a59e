"""What CI systems and task runners put before each line. A prefix may name a stream of its own."""

import re
from collections import defaultdict
from functools import cache

_TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{8,20}+Z"
# GitHub Actions and Azure; GitLab adds a stream number; Jenkins adds brackets.
_STAMP = rf"\n(?:{_TIME}(?: [0-9]{{2}}[OE][ +]?| |$)|\[{_TIME}\] ?)"
_GH_RUN_VIEW = rf"([^\t\n]++)\t[^\t\n]*+\t{_TIME} ?"

_NAME = r"[a-zA-Z0-9_@/.-]++"
_TASK = r"(?:test|lint|check|type|build|e2e|unit|spec|cover|ci\b|verify)[a-z0-9_-]*+(?::[\w-]++)*+"
_LABEL = (
    # turbo; pnpm and bun; docker compose
    rf"({_NAME}(?:[: ]{_TASK}(?=:(?: |$))|(?<=[-_][0-9])(?= ++\|(?: |$)))"
    # a step of docker build; concurrently
    r"|#[0-9]++(?= [0-9]++\.[0-9]++(?: |$))|\[[0-9]{1,2}\](?= |$))"
)
_AFTER_LABEL = rf"(?: *+\||:| [0-9]++\.[0-9]++)? ?(?:{_TIME} )?"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


class Splitter:
    """Parts the lines of jobs, services and packages, which may be interleaved."""

    def __init__(self) -> None:
        self._services: list[str] = []

    def split(self, text: str) -> dict[str, str]:
        """Map each label, or "" for none, to its lines without their prefixes."""
        jobs = {"": text}
        if "\t" in text and _compiled(rf"\t{_TIME}").search(text):
            jobs = _by_label(text, _GH_RUN_VIEW)
        return {
            f"{job} {label}".strip(): lines
            for job, rest in jobs.items()
            for label, lines in self._split_job(rest).items()
        }

    def _split_job(self, text: str) -> dict[str, str]:
        if "Z" in text:
            text = _compiled(_STAMP).sub("\n", text)
        label = _LABEL
        # A container with a name of its own has no number to know it by.
        if "|" in text or len(text) < 1 << 16:
            attached = _compiled(r"\nAttaching to ([\w., -]{1,1000})$").search(text)
            if attached:
                self._services = attached[1].split(", ")
        if self._services:
            names = "|".join(map(re.escape, self._services))
            label = rf"((?:{names})(?= ++\|(?: |$))|{_LABEL[1:]}"
        if not _compiled("\n" + label).search(text):
            return {"": text}
        return _by_label(text, label + _AFTER_LABEL)


def _by_label(text: str, prefix: str) -> dict[str, str]:
    streams: defaultdict[str, list[str]] = defaultdict(lambda: [""])
    for label, line in _compiled(f"\n(?:{prefix})?(.*)").findall(text):
        streams[label].append(line)
    return {label: "\n".join(lines) for label, lines in streams.items()}
