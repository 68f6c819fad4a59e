"""Go through transcripts turn by turn, holding no more than one turn and the counts."""

import hashlib
import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ...claims import extract_claims
from ...core.records import AgentCommand, Claim, Json
from ...core.redact import redact
from ..transcripts.reader import AgentTurn
from .readers import READERS, PastReader
from .runs import Runs
from .standing import Standing, is_audited, standing_of
from .transcripts import Transcript

_MOST_COMMANDS = 50  # kept of one turn
_LONGEST_MESSAGE = 1 << 18


@dataclass(frozen=True)
class AuditedTurn:
    id: str  # the same wherever a copy of this turn stands
    transcript: Transcript
    number: int
    said: AgentTurn
    claims: tuple[tuple[Standing, Claim], ...]

    def rows(self) -> Iterator[Json]:
        place = {"transcript": str(self.transcript.path), "turn": self.number}
        who = {"agent": self.transcript.agent, "model": self.said.model, "time": self.said.time}
        for standing, claim in self.claims:
            what = {"kind": claim.kind.value, "text": claim.text}
            yield place | who | what | {"standing": standing.value, "reason": claim.reason}


class Survey:
    def __init__(self) -> None:
        self.transcripts = self.unknown_rows = self.unreadable_rows = 0
        self.unread: list[str] = []
        self._counts = defaultdict[tuple[str, str | None], Counter[str]](Counter)
        # A resumed or forked session repeats its turns. This set spills to a temporary file.
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def turns(self, transcripts: Iterable[Transcript]) -> Iterator[AuditedTurn]:
        """Those with a claim that a check passes."""
        try:
            for transcript in transcripts:
                reader = READERS[transcript.agent]()
                try:
                    yield from self._audited(transcript, reader)
                    self.transcripts += 1
                except OSError as error:
                    self.unread.append(f"{transcript.path}: {error.strerror}")
                self.unknown_rows += reader.unknown
                self.unreadable_rows += reader.unreadable
        finally:
            self._seen.close()

    def summary(self) -> list[Json]:
        names = ("turns", "claims", *(standing.value for standing in Standing))
        return [
            {"agent": agent, "model": model} | {name: counts[name] for name in names}
            for (agent, model), counts in sorted(self._counts.items(), key=lambda row: str(row[0]))
        ]

    def _audited(self, transcript: Transcript, reader: PastReader) -> Iterator[AuditedTurn]:
        for number, (said, runs) in enumerate(_turns(transcript, reader), 1):
            # aider dates only its sessions.
            place = number if transcript.agent == "aider" or not said.time else None
            identity = json.dumps([transcript.agent, said.time, place, said.message])
            id = hashlib.sha256(identity.encode()).hexdigest()[:12]
            if not self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [id]).rowcount:
                continue
            said.message = "" if said.interrupted else redact(said.message[-_LONGEST_MESSAGE:])
            said.model = said.model and str(said.model)
            claims = tuple(_weighed(extract_claims(said.message), runs))
            counts = self._counts[transcript.agent, said.model]
            counts.update(["turns", *["claims"] * len(claims), *(each for each, _ in claims)])
            if claims:
                yield AuditedTurn(id, transcript, number, said, claims)


def _weighed(claims: list[Claim], runs: Runs) -> Iterator[tuple[Standing, Claim]]:
    for claim in filter(is_audited, claims):
        standing, reason = standing_of(claim, claims, runs)
        yield standing, replace(claim, reason=redact(reason))


def _turns(transcript: Transcript, reader: PastReader) -> Iterator[tuple[AgentTurn, Runs]]:
    """Each turn, with the runs as they stood at its end. A run in an earlier turn counts."""
    runs, commands, unreadable = Runs(), list[AgentCommand](), 0
    for line in transcript.lines():
        if ended := reader.feed(line):
            yield replace(ended, commands=commands), runs
            commands = []
        if transcript.agent == "aider" and line.startswith(b"# aider chat started at "):
            runs = Runs()
        # Taken away row by row: that keeps their order, and one turn may be most of the file.
        turn = reader.turn
        if turn.commands or turn.edits:
            _follow(turn, runs, reader.folder)
            commands = [*commands, *turn.commands][-_MOST_COMMANDS:]
            turn.commands, turn.outputs, turn.edits = [], [], []
        if reader.delegated:
            runs.lost_sight("a sub-agent, another tool or the user may have run it")
        elif reader.unreadable > unreadable and line.endswith(b"\n"):
            runs.lost_sight("a row before it cannot be read")
        reader.delegated, unreadable = False, reader.unreadable
    if ended := reader.take():
        yield replace(ended, commands=commands), runs


def _follow(turn: AgentTurn, runs: Runs, folder: str | None) -> None:
    steps = list(zip(turn.commands, turn.outputs, strict=True))
    for command, output in (step for step in steps if step[0].edited_since):
        runs.ran(command, output)
    for path in turn.edits:
        runs.edited_file(path, folder)
    for command, output in (step for step in steps if not step[0].edited_since):
        runs.ran(command, output)
