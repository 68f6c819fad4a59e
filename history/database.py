"""The history in an in-memory DuckDB. Nothing is written or locked: the journal is the truth."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import duckdb

from ..core import disclosed
from ..core.errors import HoldsupError
from ..core.records import Json, Verdict
from ..core.worktrees import Note, note_on
from .batch import Batch
from .decoding import iso_time, read_verdict
from .exported import batches
from .ids import by_id
from .journal import Journal
from .schema import TABLES, VIEWS
from .selection import Selection
from .sources import Sources
from .tail import Tail

_STEP_BYTES = 8 << 20
_EXPORTED = -1  # the source of rows that have no state folder
_KEYS = {"accept": "finding, time", "session_end": "id, time"}  # of a record; else its id
_IS_DISCLOSED = f"""CREATE MACRO stored.is_disclosed(message) AS
    regexp_matches(coalesce(message, ''), '{disclosed.PATTERN}')"""
# A session starts anew in each worktree that it joins.
_KEEP_FIRST_STARTS = """DELETE FROM stored.sessions WHERE rowid IN (
    SELECT rowid FROM stored.sessions
    QUALIFY row_number() OVER (PARTITION BY id ORDER BY time, source DESC, rowid) > 1)"""
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",  # by default it spills into the user's project
}


class History:
    """Any thread may ask questions while one thread reads. Times are UTC."""

    def __init__(self, sources: Sources) -> None:
        """An empty database. `History.load` gives a full one."""
        self.sources = sources
        self._tails: dict[Path, Tail] = {}
        self._damaged: dict[int, int] = {}
        self._exports = batches(sources.exports, self.rows, _STEP_BYTES)
        self._exports_done = 0
        self._database = duckdb.connect(config=_SETTINGS)
        self._database.execute("SET GLOBAL TimeZone = 'UTC'; CREATE SCHEMA stored")
        for table in TABLES.values():
            self._database.execute(table.create)
        self._database.execute(_IS_DISCLOSED)
        for script in ("views.sql", "signals.sql"):
            self._database.execute(Path(__file__).with_name(script).read_text())

    @classmethod
    def load(cls, sources: Sources) -> "History":
        history = cls(sources)
        history.read_newer()
        while history.read_older():
            pass
        return history

    @property
    def damaged(self) -> int:
        """How many records could not be read, and were passed over."""
        return sum(self._damaged.values())

    @property
    def progress(self) -> float:
        """The share of the history that has been read."""
        tails, exports = list(self._tails.values()), len(self.sources.exports)
        unread = sum(tail.unread for tail in tails) / max(1, sum(tail.size for tail in tails))
        return min(1 - unread, self._exports_done / exports if exports else 1)

    def read_newer(self) -> bool:
        """Take in what was appended; at first, the journals' ends. Cheap where nothing was."""
        changed = False
        for state in self.sources.current_states():
            if state not in self._tails:
                self._tails[state] = Tail(Journal(state).path)
        for source, (state, tail) in enumerate(list(self._tails.items())):
            while tail.changed():
                changed = True
                if tail.replaced():
                    tail = self._tails[state] = Tail(tail.path)
                    self._forget(source)
                self._insert_bytes(tail.newer(_STEP_BYTES), tail.path, source)
        if changed:
            self._drop_duplicates()
        return changed

    def read_older(self) -> bool:
        """Take in one more piece of the past. False where none was left."""
        behind = [(source, tail) for source, tail in enumerate(self._tails.values()) if tail.unread]
        if behind:
            source, tail = behind[0]
            self._insert_bytes(tail.older(_STEP_BYTES), tail.path, source)
        elif self._exports_done < len(self.sources.exports):
            self._read_exports()
        else:
            return False
        if self.progress == 1:
            self._drop_duplicates()
        return True

    def query(self, sql: str, parameters: Mapping[str, Any] | None = None) -> list[Json]:
        """Rows by column name. Values go in `parameters`, and are `$name` in the SQL."""
        return list(self.rows(sql, parameters))

    def rows(self, sql: str, parameters: Mapping[str, Any] | None = None) -> Iterator[Json]:
        """As `query`, for results that need not all be in memory."""
        with self._database.cursor() as cursor:
            names = [column[0] for column in cursor.execute(sql, parameters).description]
            while rows := cursor.fetchmany(1000):
                yield from (dict(zip(names, row, strict=True)) for row in rows)

    def verdicts(self, selection: Selection, last: int | None = None) -> Iterator[Json]:
        """The selected verdicts as JSON, oldest first: all of them, or the `last` few."""
        where, parameters = selection.sql()
        chosen = f"SELECT * FROM stored.verdicts WHERE {where}"
        if last is not None:
            chosen += f" ORDER BY time DESC, seq DESC LIMIT {last:d}"
        sql = f"SELECT * EXCLUDE (source, seq) FROM ({chosen}) ORDER BY time, seq"
        return (row | {"time": iso_time(row["time"])} for row in self.rows(sql, parameters))

    def verdict(self, id: str | None = None) -> Verdict:
        """The verdict whose id is or starts with `id`; by default, the latest."""
        # Two ids are enough to tell that a start is ambiguous.
        rows = self.query(
            """SELECT id FROM stored.verdicts WHERE starts_with(id, $id) GROUP BY id
               ORDER BY id = $id DESC, max((time, seq)) DESC LIMIT 2""",
            {"id": id or ""},
        )
        if id:
            found = by_id(id, ((row["id"], row) for row in rows), "verdicts")
        else:
            found = rows[0] if rows else None
        if not found:
            what = f"no verdict {id}. `holdsup log` lists them" if id else "no verdict yet"
            raise HoldsupError(f"{self.sources.name} has {what}.")
        [row, *_] = self.query("FROM verdicts WHERE id = $id ORDER BY time DESC", found)
        return read_verdict(row)

    def state_at(self, source: int) -> Path | None:
        """The state folder that a stored row's `source` stands for."""
        return None if source == _EXPORTED else list(self._tails)[source]

    def state_of(self, verdict_id: str) -> Path | None:
        """The state folder that holds a verdict. None for one from an export."""
        sql = "SELECT max(source) AS source FROM stored.verdicts WHERE id = $id"
        source = self.query(sql, {"id": verdict_id})[0]["source"]
        return None if source is None else self.state_at(source)

    def ask(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Answer a user's query. From here on, files, extensions and the network are shut off."""
        if self.query("SELECT current_setting('enable_external_access') AS open")[0]["open"]:
            self.query("SET enable_external_access = false; SET lock_configuration = true")
        try:
            with self._database.cursor() as cursor:
                if not cursor.extract_statements(sql):
                    raise HoldsupError("the query is empty. Try `FROM verdicts LIMIT 5`.")
                return [column[0] for column in cursor.execute(sql).description], cursor.fetchall()
        except duckdb.PermissionException:
            raise HoldsupError(
                "a query cannot use files, extensions or the network. "
                "`--from` reads exports, and `holdsup export` writes them."
            ) from None
        except duckdb.Error as error:
            raise HoldsupError(f"{error}\nThe views are {', '.join(VIEWS)}.") from None

    def _insert_bytes(self, data: bytes, path: Path, source: int) -> None:
        batch = Batch()
        batch.add(data.decode(errors="replace").split("\n"), path)
        self._insert(batch, source)
        if (note := note_on(path.parent)) and not note.is_main:
            self._name_after_repository(note, source)
        if "session" in batch.by_kind:
            self.query(_KEEP_FIRST_STARTS)

    def _name_after_repository(self, note: Note, source: int) -> None:
        """Some records have their worktree's name as the project's: all those of release 0.1."""
        names = {"source": source, "worktree": note.root.name, "project": note.project}
        theirs = "source = $source AND project = $worktree"
        self.query(f"UPDATE stored.sessions SET project = $project WHERE {theirs}", names)
        self.query(
            f"""UPDATE stored.verdicts SET project = $project, worktree = $worktree
                WHERE {theirs} AND worktree IS NULL""",
            names,
        )

    def _insert(self, batch: Batch, source: int) -> None:
        damaged = batch.damaged
        # In the order of TABLES, so that no reader sees a judged turn without its verdict.
        for kind, table in TABLES.items():
            if lines := batch.by_kind.get(kind):
                values = {"source": source, "lines": lines}
                damaged += len(lines) - self.query(table.insert, values)[0]["Count"]
        self._damaged[source] = self._damaged.get(source, 0) + damaged

    def _forget(self, source: int) -> None:
        self._damaged[source] = 0
        for table in TABLES.values():
            self.query(f"DELETE FROM stored.{table.name} WHERE source = {source:d}")

    def _drop_duplicates(self) -> None:
        if not self.sources.shared:
            return
        for kind, table in TABLES.items():
            key = _KEYS.get(kind, "id")
            # A journal's copy is kept before an export's: it leads to the diff and the recording.
            self.query(f"""
                DELETE FROM stored.{table.name} WHERE rowid IN (
                    SELECT rowid FROM stored.{table.name}
                    QUALIFY row_number() OVER (PARTITION BY {key} ORDER BY source DESC, rowid) > 1
                )""")

    def _read_exports(self) -> None:
        batch, self._exports_done = next(self._exports)
        self._insert(batch, _EXPORTED)
        if self._exports_done < len(self.sources.exports) or self.sources.states:
            return
        if self.damaged and not self.query("SELECT 1 FROM stored.verdicts LIMIT 1"):
            raise HoldsupError(
                f"found no verdict in {self.sources.name}. --from takes what `holdsup export`, "
                "`holdsup log --json` and `holdsup verify --json` write."
            )
