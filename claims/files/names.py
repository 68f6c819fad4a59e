"""Which words are a file, and which stand around one."""

import posixpath
import re

from ..reading import Reading
from ..roles import LINKS, Role
from ..tokens import Token, token_at
from ..vocabulary import cues
from ..vocabulary import editing as words

_BEFORE_A_PATH = frozenset({Role.ARTICLE, Role.PART, Role.SUBJECT, Role.NUMBER, Role.ALL})
# After a path, these make it part of a longer name.
NOUNS = (Role.WORD, Role.SUBJECT, Role.NAME, Role.WORK, Role.PROBLEM, Role.PLAN, Role.FAIL)


def is_one_file(token: Token) -> bool:
    if token.role is Role.PATH:
        is_pattern = any(mark in token.text for mark in "*{<$…\\|") or "..." in token.text
        is_file = token.word not in cues.NOT_FILES and not token.text.endswith(("/", "."))
        return is_file and not is_pattern and "://" not in token.text
    if token.role is Role.NAME and "/" in token.text:
        return re.fullmatch(words.FILE_WITH_FOLDER, token.text) is not None
    return token.word in words.FILE_NAMES


def path_of(token: Token, reading: Reading) -> str:
    """A link's target says more than its text."""
    path = re.sub(words.LINE_NUMBERS, "", token.text).partition(":")[0]
    link = re.compile(words.LINK_TARGET).match(reading.message.text, token.end)
    target = re.sub(words.LINE_NUMBERS, "", link[1]) if link else ""
    is_same_file = posixpath.basename(target) == posixpath.basename(path)
    return target if target and is_same_file and ":" not in target else path


def word_after(tokens: list[Token], at: int) -> Token:
    """The word that goes on from a path. A description of the file, or a reason, is none."""
    if _starts_a_remark(tokens[at + 1 :]):
        return token_at([], 0)
    rest = (token for token in telling_words(tokens[at + 1 :]))
    first = next(rest, token_at([], 0))
    if first.word in words.FOLLOWING:
        return next(rest, token_at([], 0)) if first.word in cues.FILE_NOUNS else token_at([], 0)
    return first


def _starts_a_remark(rest: list[Token]) -> bool:
    """As "describing the rule" does, and "parsing" and "handling to the loader" do not."""
    if len(rest) < 2:
        return False
    first, second = rest[:2]
    if first.word == "as":
        return second.word in ("it", "it's", "nothing", "requested", "you", "documentation")
    if first.word == "from":
        return second.word == "scratch" or (len(rest) == 3 and rest[2].word in words.THE_PROJECT)
    if first.word in words.DESCRIPTIONS:
        return first.word == "based" or second.role is not Role.PREPOSITION
    return first.word.endswith("ing") and second.role is Role.ARTICLE


def telling_words(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.role not in LINKS]


def describes_a_file(token: Token) -> bool:
    return token.role in _BEFORE_A_PATH or token.word in words.DESCRIBING
