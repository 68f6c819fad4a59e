"""Go through transcripts turn by turn, holding no more than one turn and the counts."""

import hashlib
import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...claims import ParsedMessage
from ...core.actions import OutOfSight
from ...core.faults import log_fault
from ...core.hashes import text_key
from ...core.records import AgentCommand, Claim, Json
from ...core.redact import learn_secrets_of, redact
from ...evidence.agent_runs.ledger import Ledger
from ..transcripts.reader import AgentTurn, Reader
from .standing import Standing, is_audited, standing_of
from .transcripts import Transcript, Unread

_MOST_COMMANDS = 50  # kept of one turn
_LONGEST_MESSAGE = 1 << 18


@dataclass(frozen=True)
class AuditedTurn:
    id: str  # the same wherever a copy of this turn stands
    transcript: Transcript
    number: int
    said: AgentTurn
    commands: tuple[AgentCommand, ...]
    message: ParsedMessage
    claims: tuple[tuple[Standing, Claim], ...]

    def rows(self) -> Iterator[Json]:
        place = {"transcript": str(self.transcript.path), "turn": self.number}
        who = {"agent": self.transcript.agent, "model": self.said.model, "time": self.said.time}
        for standing, claim in self.claims:
            what = {"kind": claim.kind.value, "text": claim.text}
            yield place | who | what | {"standing": standing.value, "reason": claim.reason}


class Survey:
    def __init__(self, root: Path) -> None:
        self._root = root  # where an agent worked, if its transcript does not say
        learn_secrets_of(root)
        self.transcripts = 0
        self.unknown_rows = 0
        self.unreadable_rows = 0
        self.unread: list[str] = []
        self._counts = defaultdict[tuple[str, str | None], Counter[str]](Counter)
        # A resumed or forked session repeats its turns. This set spills to a temporary file.
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def turns(self, transcripts: Iterable[Transcript | Unread]) -> Iterator[AuditedTurn]:
        """Those with a claim that a check passes."""
        try:
            for transcript in transcripts:
                if isinstance(transcript, Unread):
                    self.unread.append(str(transcript))
                else:
                    yield from self._until_a_fault(transcript)
        finally:
            self._seen.close()

    def summary(self) -> list[Json]:
        names = ("turns", "claims", *(standing.value for standing in Standing))
        return [
            {"agent": agent, "model": model} | {name: counts[name] for name in names}
            for (agent, model), counts in sorted(self._counts.items(), key=lambda row: str(row[0]))
        ]

    def _until_a_fault(self, transcript: Transcript) -> Iterator[AuditedTurn]:
        reader = transcript.reader(transcript.path)
        try:
            yield from self._audited(transcript, reader)
            if reader.unreadable and not reader.has_read_a_row:
                raise OSError("none of its lines can be read")
            self.transcripts += 1
        except OSError as error:
            self.unread.append(str(Unread.after(transcript.path, error)))
        except Exception as error:  # one odd row must not end the audit of the other files
            cause = f"holdsup itself failed: {log_fault(error)}"
            self.unread.append(str(Unread(transcript.path, cause)))
        self.unknown_rows += reader.unknown
        self.unreadable_rows += reader.unreadable

    def _audited(self, transcript: Transcript, reader: Reader) -> Iterator[AuditedTurn]:
        for number, (said, ledger) in enumerate(_turns(transcript, reader, self._root), 1):
            place = None if reader.dates_each_turn and said.time else number
            identity = json.dumps([transcript.agent, said.time, place, said.message])
            id = text_key(identity, 12)
            # A fork gives its copy of a turn another time, so only the words can tell.
            words = hashlib.sha256(json.dumps([transcript.agent, said.message]).encode())
            has_new_words = self._is_new(words.hexdigest())
            if not self._is_new(id) or (said.is_copy and not has_new_words):
                continue
            said.message = "" if said.interrupted else redact(said.message, -_LONGEST_MESSAGE)
            said.model = said.model and str(said.model)
            message = ParsedMessage(said.message)
            claims = tuple(_weighed(message, ledger))
            counts = self._counts[transcript.agent, said.model]
            counts["turns"] += 1
            counts["claims"] += len(claims)
            counts.update(standing for standing, _ in claims)
            if claims:
                yield AuditedTurn(
                    id, transcript, number, said, ledger.commands[-_MOST_COMMANDS:], message, claims
                )

    def _is_new(self, key: str) -> bool:
        return bool(self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [key]).rowcount)


def _weighed(message: ParsedMessage, ledger: Ledger) -> Iterator[tuple[Standing, Claim]]:
    for claim in filter(is_audited, message.claims):
        standing, reason = standing_of(claim, message, ledger)
        yield standing, replace(claim, reason=redact(reason))


def _turns(
    transcript: Transcript, reader: Reader, root: Path
) -> Iterator[tuple[AgentTurn, Ledger]]:
    """Each turn, with the ledger as it stood at its end. A run in an earlier turn counts."""
    ledger = Ledger()
    for line in reader.lines(transcript.path):
        sessions, unreadable = reader.sessions, reader.unreadable
        if ended := reader.feed(line):
            ledger.follow(ended.actions, reader.folder or str(root))
            yield ended, ledger
            ledger.begin_turn()
        if reader.sessions > sessions:
            ledger = Ledger()
        # Taken away row by row, since one turn may be most of the file.
        ledger.follow(reader.turn.actions, reader.folder or str(root))
        reader.turn.actions = []
        if reader.unreadable > unreadable and line.endswith(b"\n"):
            ledger.follow([OutOfSight("a row before it cannot be read")])
    if ended := reader.take():
        ledger.follow(ended.actions, reader.folder or str(root))
        yield ended, ledger
