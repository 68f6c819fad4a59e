"""The parts of a run that are kept outside it, in external property files (3.15)."""

import os
from pathlib import Path

from .....core.records import Json
from .....core.text import decode, one_line
from ....logs.limits import MAX_DOCUMENT_BYTES
from .documents import parse
from .locations import Locations
from .values import InvalidError, an_object, array, integer, item_at, string, table, tables

_INLINE = "sarif:/inlineExternalProperties/"


class ExternalParts:
    """Those of one report. `folder` is where it lies, if it is a file."""

    def __init__(self, report: Json, folder: Path | None) -> None:
        self._inline = tables(report, "inlineExternalProperties")
        self._by_guid = {string(each, "guid").lower(): each for each in self._inline}
        self._folder = folder
        self._files: dict[str, Json] = {}
        self._room = MAX_DOCUMENT_BYTES
        self._used: set[tuple[int, str]] = set()

    def put_back(self, run: Json) -> None:
        """Only those that bear on its results."""
        references = table(run, "externalPropertyFileReferences")
        if not references:
            return
        tool, places = table(run, "tool"), Locations(run)
        if reference := table(references, "driver"):
            tool["driver"] = table(tool, "driver") | table(self._find(reference, places), "driver")
        owners = {"results": run, "invocations": run, "artifacts": run, "extensions": tool}
        for key, owner in owners.items():
            for reference in tables(references, key):
                items = self._items(reference, key, places)
                owner[key] = array(owner, key)
                owner[key] += items

    def _items(self, reference: Json, key: str, places: Locations) -> list[object]:
        part = self._find(reference, places)
        items = array(part, key)
        if part.get(key) is None or integer(reference, "itemCount") not in (-1, len(items)):
            raise InvalidError(f"an external property file lacks some of its `{key}`")
        if key == "results" and (id(part), key) in self._used:
            raise InvalidError("it refers to the same external results twice")
        self._used.add((id(part), key))
        return items

    def _find(self, reference: Json, places: Locations) -> Json:
        location, guid = table(reference, "location"), string(reference, "guid").lower()
        uri = string(location, "uri")
        index = uri.removeprefix(_INLINE)
        if uri.startswith(_INLINE) and index.isdecimal():
            part = item_at(self._inline, int(index[:9]), "the inline properties")
        elif location:
            part = self._file(places.path(location))
        else:
            part = self._by_guid.get(guid, {})
        if guid and string(part, "guid").lower() != guid:
            raise InvalidError("no external property file has the GUID that it asks for")
        return part

    def _file(self, name: str) -> Json:
        """A report is somebody else's text, so it may lead only to files below its own folder."""
        missing = InvalidError(f"its external property file {one_line(name, 80)} is not beside it")
        if self._folder is None or not name.isprintable():
            raise missing
        path = Path(os.path.realpath(self._folder / name))
        if str(path) not in self._files:
            try:
                if not (path.is_relative_to(self._folder.resolve()) and path.is_file()):
                    raise missing
                self._room -= path.stat().st_size
                if self._room < 0:
                    raise InvalidError("its external property files are too large")
                content = path.read_bytes()
            except OSError:
                raise missing from None
            self._files[str(path)] = an_object(parse(decode(content)), name)
        return self._files[str(path)]
