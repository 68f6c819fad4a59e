"""Claims that a name in the code was added, removed, renamed or is called.

| action | names | says |
|---|---|---|
| added, listed | the name | it was added; it is ticked off, or is there now |
| removed, deleted | the name | some use of it was removed; its definition was |
| renamed | the old and the new | |
| gone, unused | the name, and any successor | no mention of it is left; no use is |
| wired, called | the callee, and any caller | it is called now; it is called |

`scope` is the file or folder that is named with it. A claim that has another reading is
`unasserted`: it can be confirmed, and never refuted.
"""

import re
from dataclasses import replace

from ...core.records import Claim, ClaimKind
from ..reading import Reading
from ..vocabulary import naming as words
from .absence import find_absences
from .additions import find_additions, find_listed
from .calls import find_calls
from .reader import LOOSE, LOSSES, Reader, Said
from .removals import find_removals, find_renames
from .second_thoughts import with_second_thoughts
from .sketches import MOST_SENTENCES, NAME, Sketch, sketches_of


def find_symbols(reading: Reading) -> list[Claim]:
    if reading.proposes_edits:
        return []
    is_commit = reading.is_a_commit_message
    sketches = sketches_of(reading)
    claims: dict[object, Claim] = {}
    old_name: tuple[str, ...] = ()  # what "no references remain" is about
    for sketch in sketches[:MOST_SENTENCES]:
        if NAME not in sketch.text and not old_name:
            continue
        reader = Reader(sketch, is_commit)
        found = _statements(reader) if NAME in sketch.text else []
        if losses := [each for each in found if each.action in LOSSES]:
            old_name = losses[0].names if len({each.names[0] for each in losses}) == 1 else ()
        for said in (*found, *find_absences(reader, old_name)):
            claim = _claim(reading, sketch, said)
            claims.setdefault((said.action, said.names[0], said.path), claim)
    return with_second_thoughts(list(claims.values()), sketches) if claims else []


def _statements(reader: Reader) -> list[Said]:
    found = [*find_additions(reader), *find_removals(reader), *find_renames(reader)]
    found += find_calls(reader)
    return found or list(find_listed(reader))


def _claim(reading: Reading, sketch: Sketch, said: Said) -> Claim:
    text, span = reading.message.quote(sketch.start + said.start, sketch.start + said.end)
    reason = re.compile(words.REASON).search(sketch.text, said.end)
    told = sketch.text[: reason.start()] if reason else sketch.text
    is_elsewhere = re.search(words.ELSEWHERE, f"{sketch.heading}: {told}", re.IGNORECASE)
    is_plain = (
        said.is_plain and not is_elsewhere and not sketch.has(words.OTHER_DOER, 0, said.start)
    )
    claim = Claim(ClaimKind.SYMBOL, True, text, span, names=said.names, action=said.action)
    return replace(claim, scope=said.path, unasserted="" if is_plain else LOOSE)
