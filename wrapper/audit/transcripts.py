"""Find a project's transcripts, tell whose they are, and read them line by line."""

import hashlib
import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import Json
from ...core.tables import as_table
from ..standalone.homes import home_of

_LONGEST_LINE = 16 << 20  # longer ones hold images, and are passed over
_TORN = b"{\n"
_ROWS_THAT_TELL = 200


@dataclass(frozen=True)
class Transcript:
    path: Path
    agent: str

    def lines(self) -> Iterator[bytes]:
        if self.agent == "gemini" and self.path.suffix == ".json":
            return _older_gemini_rows(self.path)
        return _lines(self.path)


def named(path: Path) -> Transcript:
    try:
        agent = _whose(path)
    except OSError as error:
        raise HoldsupError(
            f"cannot read the transcript {path}: {error.strerror}. Check the path."
        ) from None
    if agent is None:
        raise HoldsupError(
            f"{path} is not a transcript of Codex, Claude Code, Gemini CLI or aider. "
            "With no path, `holdsup audit` finds this project's."
        )
    return Transcript(path, agent)


def of_project(root: Path) -> list[Transcript]:
    codex, claude = home_of("codex"), home_of("claude-code") / "projects"
    # Claude Code's name for a folder fits others too, so the rows are asked as well.
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(root))[:200]
    candidates = {
        "codex": codex.glob("*sessions/**/rollout-*.jsonl"),
        "claude-code": claude.glob(f"{slug}*/*.jsonl"),
    }
    found = [
        Transcript(path, agent)
        for agent, paths in candidates.items()
        for path in sorted(paths)
        if _belongs(_folder_in(path), root)
    ]
    found += [Transcript(path, "gemini") for path in _gemini_chats(root)]
    aider = root / ".aider.chat.history.md"
    return found + [Transcript(aider, "aider")] * aider.is_file()


def _gemini_chats(root: Path) -> Iterator[Path]:
    home = home_of("gemini")
    names = {hashlib.sha256(bytes(root)).hexdigest()}  # before it kept a list
    with suppress(OSError, ValueError):
        projects = as_table(json.loads((home / "projects.json").read_bytes()), "projects")
        names |= {str(name) for folder, name in projects.items() if _belongs(folder, root)}
    for name in sorted(names):
        yield from sorted((home / "tmp" / name / "chats").glob("session-*.json*"))


def _belongs(folder: str | None, root: Path) -> bool:
    if not (folder and (path := Path(folder).resolve()).is_relative_to(root)):
        return False
    return Project.at(path).root in (root, path) and (path == root or not (path / ".git").exists())


def _folder_in(path: Path) -> str | None:
    with suppress(OSError):
        for row in _first_rows(path):
            payload = as_table(row, "payload")
            if "subagent" in as_table(payload, "source"):  # it reports to an agent, not the user
                return None
            if isinstance(folder := row.get("cwd") or payload.get("cwd"), str):
                return folder
    return None


def _whose(path: Path) -> str | None:
    with path.open("rb") as file:
        head = file.read(4096)
    if head.lstrip().startswith(b"# aider chat started at "):
        return "aider"
    if b'"projectHash"' in head:
        return "gemini"
    for row in _first_rows(path):
        if "payload" in row and "type" in row:
            return "codex"
        if row.get("type") == "gemini":
            return "gemini"
        if "message" in row and row.get("type") in ("user", "assistant"):
            return "claude-code"
    return None


def _first_rows(path: Path) -> Iterator[Json]:
    with closing(_lines(path)) as lines:
        for line in islice(lines, _ROWS_THAT_TELL):
            with suppress(ValueError, RecursionError):
                yield as_table(json.loads(line))


def _lines(path: Path) -> Generator[bytes]:
    with path.open("rb") as file:
        while line := file.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE and not line.endswith(b"\n"):
                while (rest := file.readline(1 << 20)) and not rest.endswith(b"\n"):
                    pass
                line = _TORN
            yield line


def _older_gemini_rows(path: Path) -> Iterator[bytes]:
    """One indented JSON document, in which each message stands four spaces in."""
    message: list[bytes] = []
    for line in _lines(path):
        if message or line.startswith(b"    {"):
            message.append(line)
        if line.startswith(b"    }"):
            yield b"".join(message).rstrip(b",\r\n")
            message = []
    if message:
        yield _TORN
