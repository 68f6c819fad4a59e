"""Stage 3: turn a passage into tokens, each with the role that the vocabulary gives it."""

import re
from collections.abc import Iterator
from functools import cache

from .commands import (
    classify_command,
    classify_name,
    is_starter,
    kind_of_script,
    names_a_script,
    takes_a_value,
)
from .numbers import join_numbers, read_digits
from .roles import CHECKED, OUTCOMES, Role
from .tokens import Token, token_at
from .vocabulary import (
    FIRST_IDEOGRAPH,
    LAST_IDEOGRAPH,
    LAST_KANA,
    Lexicon,
    Meaning,
    cues,
    language_of,
    lexicon_of,
)

_NUMBER = r"(?:\d{1,3}(?:[,.\u00a0\u202f]\d{3}){1,3}|\d{1,9})"
_PATTERN = r"""(?=\S)(?:
    (?P<plain>[A-Za-z][a-z]*+(?=[\ ,\n]))  # a short cut for most words
  | (?P<percent>\d{1,3}(?:[.,]\d{1,3})?\ ?%)
  | (?P<number>NUMBER(?:\ ?/\ ?NUMBER)?(?!LETTER|[.,/:-]\d|-LETTER))
  | (?P<word>(?:[-./@\#]{1,3}|~/?(?<!~~))?LETTER++(?>(?:::|/\.|['./@:-])LETTER++)*+
        (?:/\.\.\.|/|\(\))? | \./\.\.\.)
  | (?P<code>`[^`]{1,300}+`)
  | (?P<quote>"[^"]{1,200}+"|“[^”]{1,200}+”|「[^」]{1,200}+」|«[^»]{1,200}+»|~~[^~]{1,200}+~~
        | (?<!\w)'[^'\n]{1,120}+'(?!\w))
  | (?P<link>\]\([^)\s]{1,300}+\)|://\S++)
  | (?P<ideographs>(?>(?!LETTER)\w)++)
  | (?P<mark>\[(?i:ok|x|pass|fail|failed)\]|--?>|=>|--|&&|\.\.\.|[^\s*`~\[\]])
)"""
_PUNCTUATION = str.maketrans(".,:!*", "     ")
_LONGEST_IDEOGRAPHIC_PHRASE = 12
_LONGEST_WORD = 300
_LONGEST_COMMAND = 12
_PLAIN = (Role.WORD, "")
_ADVERB = (Role.ADVERB, "")


def tokenise(text: str, start: int, end: int, usual: str) -> list[Token]:
    """Read text[start:end], in the language that it shows or else in the usual one."""
    language = detect_language(text[start:end], usual)
    tokens = list(_scan(text, start, end, language))
    tokens = _join_phrases(tokens, lexicon_of(language))
    tokens = _join_commands(tokens, text)
    return join_numbers(tokens, language)


def detect_language(text: str, usual: str = "en") -> str:
    if not text.isascii():
        ideographs = [c for c in set(text) if FIRST_IDEOGRAPH <= c <= LAST_IDEOGRAPH]
        if ideographs:
            has_kana = min(ideographs) <= LAST_KANA
            return "ja" if has_kana or usual == "ja" else "zh"
    return language_of(text.lower().translate(_PUNCTUATION).split(), usual)


@cache
def _pattern(ideographic: bool) -> re.Pattern[str]:
    # The class without ideographs is slow to compile, so only text that has some pays for it.
    letter = rf"[^\W{FIRST_IDEOGRAPH}-{LAST_IDEOGRAPH}]" if ideographic else r"\w"
    return re.compile(_PATTERN.replace("NUMBER", _NUMBER).replace("LETTER", letter), re.VERBOSE)


def _scan(text: str, start: int, end: int, language: str) -> Iterator[Token]:
    lexicon = lexicon_of(language)
    for match in _pattern(language in ("zh", "ja")).finditer(text, start, end):
        found = match[0]
        left, right = match.span()
        meaning = lexicon.meanings.get(found.lower())
        match match.lastgroup:
            case "plain":
                yield Token(found, left, right, meaning or _guess_meaning(found))
            case "word" if meaning:
                yield Token(found, left, right, meaning)
            case "word":
                yield from _unlisted(found, left, lexicon)
            case "mark" if meaning:
                is_argument = found == "." and text[left - 1 : right + 1] == " . "
                yield Token(found, left, right, (Role.PATH, "") if is_argument else meaning)
            case "number":
                yield read_digits(found, left, right)
            case "percent":
                yield Token(found, left, right, (Role.PERCENT, ""))
            case "code":
                yield from _code(text, left, right, language)
            case "quote":
                yield Token(found.strip(found[0] + found[-1]), left, right, (Role.QUOTE, ""))
            case "ideographs":
                yield from _ideographs(found, left, lexicon)
            case _:
                pass  # links, unknown marks and emoji are decoration


def _guess_meaning(word: str) -> Meaning:
    return _ADVERB if word.endswith("ly") else _PLAIN


def _unlisted(word: str, start: int, lexicon: Lexicon) -> Iterator[Token]:
    end = start + len(word)
    lower = word.lower()
    if word.isalpha() and (word[1:].islower() or word.isupper()):
        yield Token(word, start, end, _guess_meaning(lower))
    elif len(word) > _LONGEST_WORD:
        yield Token(word, start, end, _PLAIN)
    elif meaning := lexicon.meanings.get(lower.strip("_").replace("-", " ")):
        yield Token(word.strip("_"), start, end, meaning)
    elif _is_compound(lower, lexicon):
        for piece in re.finditer(r"[^/-]+|/", word):
            meaning = lexicon.meanings.get(piece[0].lower(), _PLAIN)
            yield Token(piece[0], start + piece.start(), start + piece.end(), meaning)
    else:
        yield Token(word, start, end, _meaning_by_shape(word))


def _meaning_by_shape(word: str) -> Meaning:
    is_letters = word.replace("-", "").replace("'", "").isalpha()
    if is_letters and not word.endswith(("Test", "Tests")):
        is_test = word.startswith(("Test", "test")) and word[4:5].isupper()
        return (Role.NAME, "tests") if is_test else _PLAIN
    if ":" in word and (kind := classify_command(word)):
        return Role.COMMAND, kind
    if word[0].isdigit():
        return _PLAIN
    return classify_name(word)


def _is_compound(word: str, lexicon: Lexicon) -> bool:
    """Whether a word is like "lint/typecheck/tests", "smoke-tests" or the German "Lint-Fehler"."""
    pieces = re.split("[/-]", word)
    if "/" in word:
        return all(lexicon.role_of(piece) in CHECKED for piece in pieces)
    return len(pieces) == 2 and pieces[0].isalnum() and pieces[1] in cues.COMPOUND_HEADS


def _code(text: str, start: int, end: int, language: str) -> Iterator[Token]:
    """A code span is a command, a name, or a result that was copied from a runner."""
    code = " ".join(text[start + 1 : end - 1].split())
    if not code:
        return
    role, sense = lexicon_of(language).meanings.get(code.lower(), _PLAIN)
    is_verdict = role in OUTCOMES and (code.isupper() or sense == "past")
    if is_verdict or _starts_with_a_count(code):
        yield from _scan(text, start + 1, end - 1, language)
    elif role in CHECKED:
        yield Token(code, start, end, (role, sense))
    elif classify_command(code) is None:
        yield Token(code, start, end, classify_name(code))
    else:
        yield from _chained_commands(code, start, end)


def _starts_with_a_count(code: str) -> bool:
    """As `12 passed` and `41/43` do. A number alone is only a value."""
    first, _, rest = code.partition(" ")
    is_number = first.replace("/", "").replace(",", "").isdecimal()
    return is_number and (bool(rest) or "/" in code)


def _chained_commands(code: str, start: int, end: int) -> Iterator[Token]:
    """One token for each kind of check in `ruff check && pytest`."""
    parts: dict[str, str] = {}
    for part in code.split("&&"):
        if kind := classify_command(part):
            parts[kind] = part.strip()
    if len(parts) <= 1:
        yield Token(code, start, end, (Role.COMMAND, next(iter(parts), "")))
        return
    for index, (kind, part) in enumerate(parts.items()):
        if index > 0:
            yield Token("&&", start, end, (Role.AND, ""))
        yield Token(part, start, end, (Role.COMMAND, kind))


def _ideographs(run: str, start: int, lexicon: Lexicon) -> Iterator[Token]:
    """Chinese and Japanese have no spaces, so take the longest known phrase at each place."""
    at = 0
    unknown: Token | None = None
    while at < len(run):
        phrase = _longest_phrase(run[at : at + _LONGEST_IDEOGRAPHIC_PHRASE], lexicon)
        if phrase:
            yield Token(phrase, start + at, start + at + len(phrase), lexicon.meanings[phrase])
            unknown = None
        elif unknown and len(unknown.text) < _LONGEST_IDEOGRAPHIC_PHRASE:
            unknown.text += run[at]
            unknown.end += 1
        else:
            unknown = Token(run[at], start + at, start + at + 1, _PLAIN)
            yield unknown
        at += max(len(phrase), 1)


def _longest_phrase(text: str, lexicon: Lexicon) -> str:
    while text and text not in lexicon.meanings:
        text = text[:-1]
    return text


def _join_phrases(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """Make one token of the longest phrase that starts at each word."""
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        phrase = token.word
        ahead = at + 1
        while phrase in lexicon.beginnings and ahead < len(tokens):
            phrase = f"{phrase} {tokens[ahead].word}"
            if meaning := lexicon.meanings.get(phrase):
                token = Token(phrase, token.start, tokens[ahead].end, meaning)
                at = ahead
            ahead += 1
        joined.append(token)
        at += 1
    return joined


def _join_commands(tokens: list[Token], text: str) -> list[Token]:
    """Find the commands that have no backticks, as on a terminal's screen."""
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        size = 1
        if token.role is Role.TOOL or _may_start_a_check(token.word):
            size = _command_length(tokens[at : at + _LONGEST_COMMAND])
        if size > 1:
            end = tokens[at + size - 1].end
            command = " ".join(text[token.start : end].split())
            kind = classify_command(command) or ""
            token = Token(command, token.start, end, (Role.COMMAND, kind))
        joined.append(token)
        at += size
    return joined


def _may_start_a_check(word: str) -> bool:
    return is_starter(word) or word.startswith(("./", ".venv/"))


def _command_length(tokens: list[Token]) -> int:
    at = 0 if tokens[0].role is Role.TOOL else _place_of_check(tokens)
    if at is None:
        return 1
    size = at + 1
    while size < len(tokens) and _is_argument(tokens[size], tokens[size - 1]):
        size += 1
    return size


def _place_of_check(tokens: list[Token]) -> int | None:
    """Where the check's name stands, after its launchers: the "lint" of "npm run lint"."""
    at = 1
    while at < len(tokens) and _leads_to_a_check(tokens[at].word):
        at += 1
    name = token_at(tokens, at).word
    if name in cues.NOT_SCRIPTS or " " in name:
        return None
    verb = token_at(tokens, at + 1)
    # Not so in "to make integration tests pass".
    if verb.role in (Role.PASS, Role.BE) and verb.word != "pass" and names_a_script(name):
        return at
    return at if name == "check" or kind_of_script(name) else None


def _leads_to_a_check(word: str) -> bool:
    return word in cues.BEFORE_A_CHECK or (is_starter(word) and not kind_of_script(word))


def _is_argument(token: Token, previous: Token) -> bool:
    if token.word.startswith("-") and token.role is not Role.COLON:
        return True
    if token.role is Role.PATH or (token.role is Role.NAME and "/" in token.word):
        return True
    if previous.role is Role.TOOL and token.word in ("check", "run"):
        return True
    return takes_a_value(previous.text) and token.role not in OUTCOMES
