"""Tell a report that was lost from the other things that a folder or a zip of reports holds."""

import json
import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple
from xml.parsers import expat

from ...core.text import decode

_LOGS = (".log", ".tap", ".sarif")
_XML = (".xml", ".trx")
_JSON = (".json", ".jsonl", ".ndjson", ".sarif")
_ARCHIVES = (".tar", ".tgz", ".xz", ".bz2", ".zst", ".7z", ".rar")
_ASSETS = frozenset(
    ".png .jpg .jpeg .gif .webp .svg .ico .webm .mp4 .css .woff .woff2 .ttf .pdf".split()
)
# A copy of standard error is empty where all went well. So may one step of a GitHub job be.
_MAY_BE_EMPTY = r"(?:^|[/._-])(?:std)?err(?:ors?)?\b|-output\.txt$|/(?:\d+_[^/]*|system)\.txt$"
_RUNNER_LOST = r"(?i)\b(?:runner|agent|worker)\b.{0,100}\blost (?:contact|communication|connection)"
_JOB_ENDED = r"(?:Cleaning up orphan processes|Job succeeded)\s*$"
# What a server sends in place of a file: a page, a bucket's XML, or an API's JSON.
_SERVERS_ANSWER = (
    r"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body|h1|error)[\s>]"
    r'|\{\s*"(?:error|message|detail)"\s*:\s*"|\{\s*"errors?"\s*:[\s\[]*\{\s*"(?:code|status)"'
)
_ENDING = 2_000
_RUN_AGAIN = "Run its job again, or remove the file"
_NOT_THE_FILE = "it is a web page or a server's error. Download it again, or remove the file"


class Stray(NamedTuple):
    """A file in which no reader found anything."""

    name: str
    flaw: str = ""  # what shows, whatever lies beside it, that it is a lost report
    is_empty: bool = False
    is_from_a_server: bool = False
    ended_well: bool = False  # it is the whole log of a job


def is_no_report(name: str) -> bool:
    """Pictures and the like, hidden files, and attachments that are named by their hash."""
    stem, suffix = _parts(posixpath.basename(name))
    if suffix in _LOGS:
        return stem.startswith("._")
    is_hashed = suffix not in _XML and re.fullmatch(r"[0-9a-f]{40}", stem)
    return suffix in _ASSETS or stem.startswith(".") or bool(is_hashed)


def is_asset(name: str) -> bool:
    return _parts(name)[1] in _ASSETS


def is_other_archive(name: str) -> bool:
    return _parts(name)[1] in _ARCHIVES


def unreadable(name: str, cause: str) -> Stray:
    return Stray(name, "" if is_no_report(name) else cause)


def examined(name: str, content: bytes | None) -> Stray:
    """`content` is None where it was too long to keep."""
    if is_no_report(name):
        return Stray(name)
    suffix = _parts(name)[1]
    text = "" if content is None else decode(content).replace("\0", "").strip()
    if content is not None and not text:
        return _blank(name, content)
    is_from_a_server = bool(re.match(_SERVERS_ANSWER, text[:_ENDING]))
    if is_from_a_server and suffix in (*_LOGS, *_XML, *_JSON, ".zip"):
        return Stray(name, _NOT_THE_FILE)
    if text and not _is_whole(suffix, text):
        return Stray(name, f"it is cut off or damaged. {_RUN_AGAIN}")
    if suffix in (*_LOGS, ".txt", ".out", "") and re.search(_RUNNER_LOST, text[-_ENDING:]):
        return Stray(name, f"its runner was lost. {_RUN_AGAIN}")
    if suffix in _LOGS:
        return Stray(name, f"it holds no known tool's output. {_RUN_AGAIN}")
    ended_well = bool(re.search(_JOB_ENDED, text[-_ENDING:]))
    return Stray(name, is_from_a_server=is_from_a_server, ended_well=ended_well)


def _blank(name: str, content: bytes) -> Stray:
    suffix = _parts(name)[1]
    is_a_report = suffix in (*_LOGS, *_XML, *_JSON, ".zip") or name.endswith(".gz")
    if is_a_report and content and not content.strip(b"\0"):
        return Stray(name, f"it holds only NUL bytes, as after a crash. {_RUN_AGAIN}")
    if suffix in (".log", ".txt", "") and _may_be_empty(posixpath.basename(name)):
        is_a_report = False
    return Stray(name, f"it is empty. {_RUN_AGAIN}" if is_a_report else "", is_empty=True)


def lost_among(strays: Collection[Stray], read: Collection[str]) -> dict[str, str]:
    """What is wrong with each that should have been a report, given those that were."""
    families = {_family(name): name for name in read}
    suffixes = {_parts(name)[1] for name in read}
    lost: dict[str, str] = {}
    for stray in strays:
        name = stray.name
        sibling = families.get(_family(name))
        if stray.flaw:
            lost[name] = stray.flaw
        elif stray.is_from_a_server and _parts(name)[1] in suffixes - {".html", ".htm"}:
            lost[name] = _NOT_THE_FILE
        elif sibling and not (stray.ended_well or is_no_report(name)):
            what = "it is empty" if stray.is_empty else f"unlike {sibling}, it holds no results"
            lost[name] = f"{what}. {_RUN_AGAIN}"
        elif stray.is_empty and _parts(name)[1] in suffixes and not _may_be_empty(name):
            lost[name] = f"it is empty. {_RUN_AGAIN}"
    return lost


def _may_be_empty(name: str) -> bool:
    is_a_whole_job = re.search(r"\.zip/-?\d+_[^/]*$", name)
    return not is_a_whole_job and bool(re.search(_MAY_BE_EMPTY, name))


def _parts(name: str) -> tuple[str, str]:
    return posixpath.splitext(name.lower().removesuffix(".gz"))


def _family(name: str) -> str:
    """Shards differ only in their numbers. The steps of one job are no shards."""
    step = re.search(r"(?<!\.zip)/(\d+)_[^/]*\.txt$", name)
    return re.sub(r"\d+", "0", name.removesuffix(".gz")) + (step[1] if step else "")


def _is_whole(suffix: str, text: str) -> bool:
    try:
        if suffix in _XML:
            parser = expat.ParserCreate()
            parser.EntityDeclHandler = _refuse_entity
            parser.Parse(text, True)
        elif suffix in _JSON:
            json.JSONDecoder(strict=False).raw_decode(text)
            return text.startswith(("{", "["))  # "404: Not Found" starts with a number
    except (expat.ExpatError, ValueError, RecursionError):
        return False
    return suffix != ".zip"  # a whole one would have been unpacked


def _refuse_entity(*_: object) -> None:
    raise ValueError
