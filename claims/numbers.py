"""Give numbers their value, and tell a count from a number that is part of a name."""

from functools import cache

from .roles import Role
from .tokens import Token
from .vocabulary import FIRST_IDEOGRAPH, LANGUAGES, cues, english

_VALUES = (*range(20), *range(20, 100, 10))  # of a language's number words, in their order
_TOTAL_FIRST = "件中"  # Japanese says "of 43, 41"


def read_digits(text: str, start: int, end: int) -> Token:
    """The token for "1,204" or "41/43"."""
    token = Token(text, start, end, (Role.NUMBER, ""))
    number, _, total = text.partition("/")
    token.number = _value_of(number)
    if total:
        token.total = _value_of(total)
    return token


def _value_of(digits: str) -> int:
    return int("".join(filter(str.isdecimal, digits)))


@cache
def _number_words(language: str) -> dict[str, int]:
    values: dict[str, int] = {}
    for words in (english.WORDS["number"], LANGUAGES[language].get("number", "")):
        for word, value in zip(words.split(","), _VALUES, strict=False):
            values[word.strip()] = value
    return values


def join_numbers(tokens: list[Token], language: str) -> list[Token]:
    """Give number words their value, and read "41 of 43" and "phase 2" as one token each."""
    values = _number_words(language)
    joined: list[Token] = []
    follows_a_number = False
    for token in tokens:
        if "-" in token.word and token.role is Role.WORD:
            _read_tens_and_units(token, values)
        is_number = token.role is Role.NUMBER
        if is_number:
            _add_number(joined, token, values)
        elif follows_a_number:
            _add_after_number(joined, token)
        else:
            joined.append(token)
        if is_number or follows_a_number:
            follows_a_number = joined[-1].role is Role.NUMBER
    return joined


def _read_tens_and_units(token: Token, values: dict[str, int]) -> None:
    tens, _, units = token.word.partition("-")
    if values.get(tens, 0) >= 20 and units in values:
        token.role = Role.NUMBER
        token.number = values[tens] + values[units]


def _add_number(joined: list[Token], number: Token, values: dict[str, int]) -> None:
    if number.number is None:
        number.number = values[number.word]
    if not joined:
        joined.append(number)
    elif joined[-1].role is Role.LABEL or joined[-1].word in cues.NUMBERED:
        _join_to_label(joined[-1], number)
    elif gap := _length_of_out_of(joined):
        _join_to_fraction(joined[-gap - 1], joined[-gap], number)
        del joined[-gap:]
    else:
        joined.append(number)


def _add_after_number(joined: list[Token], token: Token) -> None:
    if token.word in cues.UNITS:
        joined[-1].role = Role.WORD
        joined[-1].number = None
    is_counter_word = token.role is Role.ARTICLE and token.word >= FIRST_IDEOGRAPH
    if not is_counter_word:
        joined.append(token)


def _join_to_label(label: Token, number: Token) -> None:
    label.text = f"{label.text} {number.text}"
    label.end = number.end
    if label.role is not Role.WORK:
        label.role = Role.WORD


def _length_of_out_of(tokens: list[Token]) -> int:
    """1 where they end in "41 of", 2 where they end in "41 of the", and else 0."""
    gap = 1
    if tokens[-1].role is Role.ARTICLE and len(tokens) >= 3:
        gap = 2
    if len(tokens) <= gap or tokens[-gap].word not in cues.OUT_OF:
        return 0
    return gap if tokens[-gap - 1].role is Role.NUMBER else 0


def _join_to_fraction(first: Token, out_of: Token, second: Token) -> None:
    if out_of.word == _TOTAL_FIRST:
        first.total = first.number
        first.number = second.number
    else:
        first.total = second.number
    first.end = second.end
