"""What CI systems and task runners put before each line. A prefix may name a stream of its own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ...logs.blocks import shapes_of

_TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{8,20}+Z"
# GitHub Actions and Azure; GitLab adds a stream number; Jenkins adds brackets.
_STAMP = rf"\n(?:{_TIME}(?: [0-9]{{2}}[OE][ +]?| |$)|\[{_TIME}\] ?)"
_GH_RUN_VIEW = rf"([^\t\n]++)\t[^\t\n]*+\t{_TIME} ?"

_NAME = r"[a-zA-Z0-9_@/.-]++"
_TASK = r"(?:test|lint|check|type|build|e2e|unit|spec|cover|ci\b|verify)[a-z0-9_-]*+(?>:[\w-]++)*+"
_LABEL = (
    # turbo; pnpm and bun; docker compose
    rf"({_NAME}(?:[: ]{_TASK}(?=:(?: |$))|(?<=[-_][0-9])(?= ++\|(?: |$)))"
    # a step of docker build; concurrently
    r"|#[0-9]++(?= [0-9]++\.[0-9]++(?: |$))|\[[0-9]{1,2}\](?= |$))"
)
_PNPM_START = rf"\n({_NAME} {_TASK})\$ "
_AFTER_LABEL = rf"(?: *+\||:| [0-9]++\.[0-9]++)? ?(?:{_TIME} )?"


@lru_cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


def package_in(label: str) -> str:
    """The package that a task runner's label names: `api` in `api:test`. Empty for other labels."""
    found = label and _compiled(rf"({_NAME})[: ]{_TASK}").fullmatch(label)
    return found[1] if found else ""


class Splitter:
    """Parts the lines of jobs, services and packages, which may be interleaved."""

    def __init__(self) -> None:
        self._label = _LABEL
        self._pnpm = False

    def split(self, text: str) -> Iterator[tuple[str, str, str]]:
        """Yield each label, or "" for none, with its lines without prefixes, and their shapes."""
        jobs = {"": text}
        if "\t" in text and "Z" in text and _compiled(rf"\t{_TIME}").search(text):
            jobs = _by_label(text, _GH_RUN_VIEW)
        for job, lines in jobs.items():
            if "Z" in lines:
                lines = _compiled(_STAMP).sub("\n", lines)
            plain = lines.replace("\r", "\n")
            shapes = shapes_of(plain)
            if "\nAttaching to " in shapes:
                self._note_services(plain)
            self._pnpm |= "\nScope: " in shapes
            if self._pnpm:  # the line that starts a script belongs with its output
                lines = _compiled(_PNPM_START).sub(r"\n\1: pnpm$ ", lines)
            if self._pnpm or _compiled("\n" + self._label).search(shapes):
                # What follows a carriage return has no prefix, as a rule, but the same owner.
                lines = _compiled(f"\r(?={self._label})").sub("\n", lines)
                for label, rest in _by_label(lines, self._label + _AFTER_LABEL).items():
                    rest = rest.replace("\r", "\n")
                    yield f"{job} {label}".strip(), rest, shapes_of(rest)
            else:
                yield job, plain, shapes

    def _note_services(self, text: str) -> None:
        """A container with a name of its own has no number to know it by."""
        if attached := re.search(r"\nAttaching to ([\w., -]{1,1000})", text):
            names = [re.sub(r"\d", r"\\d", re.escape(n)) for n in attached[1].strip().split(", ")]
            self._label = rf"((?:{'|'.join(names)})(?= ++\|(?: |$))|{_LABEL[1:]}"


def _by_label(text: str, prefix: str) -> dict[str, str]:
    streams: defaultdict[str, list[str]] = defaultdict(lambda: [""])
    for label, line in _compiled(f"\n(?:{prefix})?(.*)").findall(text):
        streams[label].append(line)
    return {label: "\n".join(lines) for label, lines in streams.items()}
