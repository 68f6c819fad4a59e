"""A sentence with its names and paths blanked out, so that short patterns can read its shape.

A name in the code may be any word, even one of the vocabulary, so its token's role tells nothing.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..clauses import Clause, Sentence
from ..commands import classify_name
from ..reading import Reading
from ..roles import Role

# Each fills the place of what it stands for, so offsets stay as they are.
NAME, PATH, OTHER = "§", "¶", "¤"

MOST_SENTENCES = 500  # that are read for names, which is slow
_LONGEST = 2000
_PIECE = re.compile(
    r"""`[^`]{1,300}`|"[^"]{1,200}"|“[^”]{1,200}”|~~[^~]{1,200}~~|[*§¶¤]"""
    r"|(?<![\w-])(?:--|[~./]{1,3})?\w++(?>(?:::|[./#:-])\w++)*+(?:/|\(\))?"
)
_NAME = re.compile(
    r"(--?[A-Za-z][\w-]*)(?:[ =]\S+)?"
    r"|(?:(?:def|class|fn|func|function) )?[$@]?"
    r"([A-Za-z_]\w*+(?>(?:::|[.#-])\w++)*+[?!]?)(?:(\().*\)(?: ?(?:->|:) .+)?)?"
)
_DISTINCTIVE = re.compile(r"[^\W_]_|_[^\W_]|[a-z][A-Z]|^--\w|\(\)$")


def is_distinctive(name: str) -> bool:
    """Whether it could not be a word of prose."""
    return bool(_DISTINCTIVE.search(name))


class Sketch:
    def __init__(self, text: str, start: int, sentence: Sentence) -> None:
        self.start = start  # in the message
        self.sentence = sentence
        self.heading = " ".join(token.text for token in sentence.heading)
        self.written = text
        self.words: dict[int, str] = {}  # each name and path, by where it starts
        self.text = _PIECE.sub(self._blank, text)

    def _blank(self, piece: re.Match[str]) -> str:
        written = piece[0]
        if written == "*":
            return " "
        is_code = written.startswith("`")
        word = written.strip("`")
        filler = OTHER
        if not is_code and written.startswith(('"', "“", "~~", NAME, PATH, OTHER)):
            return OTHER * len(written)
        if " " not in word and (classify_name(word)[0] is Role.PATH or _has_folders(word, is_code)):
            filler = PATH
        elif not (is_code or is_distinctive(word)):
            return written
        elif (name := _NAME.fullmatch(word)) and "REDACTED" not in word:
            filler = NAME
            word = name[1] or name[2] + ("()" if name[3] else "")
        self.words[piece.start()] = word
        return filler * len(written)

    def find(self, pattern: str, cue: str = "") -> Iterator[re.Match[str]]:
        """A long pattern is slow to compile, so it has a short cue that the sentence must hold."""
        return re.finditer(pattern, self.text, re.IGNORECASE) if self.has(cue) else iter(())

    def at(self, offset: int, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.IGNORECASE).match(self.text, offset)

    def has(self, pattern: str, start: int = 0, end: int = _LONGEST) -> bool:
        return bool(re.compile(pattern, re.IGNORECASE).search(self.text, start, end))

    def word(self, found: re.Match[str], group: str) -> str | None:
        """The name or path that a group of a pattern stands for."""
        return self.words.get(found.start(group))

    def clause_at(self, offset: int) -> tuple[Clause, int]:
        """The clause that has this place, and the token's number in it."""
        place = self.start + offset
        clauses = self.sentence.clauses
        clause = clauses[max(0, bisect_right(clauses, place, key=_start_of) - 1)]
        return clause, max(0, bisect_right(clause.tokens, place, key=lambda t: t.start) - 1)

    def asserts(self, offset: int) -> bool:
        clause, at = self.clause_at(offset)
        return clause.asserts(at) and not clause.past


def _start_of(clause: Clause) -> int:
    return clause.tokens[0].start


def _has_folders(word: str, is_code: bool) -> bool:
    return (is_code and "/" in word) or word.startswith(("/", "./", "../", "~/"))


def sketches_of(reading: Reading) -> list[Sketch]:
    """Of the sentences that are the agent's own words."""
    sketches: list[Sketch] = []
    for sentence in reading.sentences:
        if sentence.output or not sentence.clauses:
            continue
        start, end = sentence.tokens[0].start, sentence.tokens[-1].end
        if 0 < end - start <= _LONGEST:
            text = reading.message.text[start:end]
            if "\n|" not in text:  # a row that has taken words from its table's header
                sketches.append(Sketch(text, start, sentence))
    return sketches
