"""The words that the parser knows: one module of plain data for each language.

A module's `WORDS` maps "role" or "role sense" (see `roles.py`) to phrases divided by commas. Its
`MARKERS` are words that give the language away. Every language is read on top of English, because
agents keep words such as "lint" and "build" in any language.
"""

from collections.abc import Iterable, Mapping
from functools import cache

from ..roles import Role
from . import chinese, english, french, german, japanese, portuguese, spanish, symbols, tools

Meaning = tuple[Role, str]

FIRST_IDEOGRAPH = "\u3040"
LAST_KANA = "\u30ff"
LAST_IDEOGRAPH = "\u9fff"

LANGUAGES: Mapping[str, Mapping[str, str]] = {
    "en": {},
    "es": spanish.WORDS,
    "pt": portuguese.WORDS,
    "de": german.WORDS,
    "fr": french.WORDS,
    "zh": chinese.WORDS,
    "ja": japanese.WORDS,
}
_MARKERS = {
    "en": frozenset(english.MARKERS.split()),
    "es": frozenset(spanish.MARKERS.split()),
    "pt": frozenset(portuguese.MARKERS.split()),
    "de": frozenset(german.MARKERS.split()),
    "fr": frozenset(french.MARKERS.split()),
}


class Lexicon:
    def __init__(self, language: str) -> None:
        self.meanings: dict[str, Meaning] = {}
        for words in (symbols.WORDS, tools.WORDS, english.WORDS, LANGUAGES[language]):
            for key, phrases in words.items():
                role, _, sense = key.partition(" ")
                meaning = Role[role.upper()], sense
                listed = map(str.strip, phrases.replace(",\n", ", ").split(", "))
                self.meanings.update(dict.fromkeys(listed, meaning))
        # Every proper beginning of a phrase, so that a look-up knows when to stop.
        self.beginnings: set[str] = set()
        for phrase in self.meanings:
            while " " in phrase:
                phrase = phrase.rpartition(" ")[0]
                self.beginnings.add(phrase)

    def role_of(self, phrase: str) -> Role:
        meaning = self.meanings.get(phrase)
        return meaning[0] if meaning else Role.WORD


@cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(language)


def language_of(words: Iterable[str], usual: str = "en") -> str:
    """The language written in the Latin alphabet that these words suggest, else the usual one."""
    present = set(words)
    return max(_MARKERS, key=lambda code: (len(present & _MARKERS[code]), code == usual))
