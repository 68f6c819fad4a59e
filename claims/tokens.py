"""Stage 3: turn a passage into tokens, each with the role that the vocabulary gives it."""

import re
from collections.abc import Iterator
from functools import cache

from .commands import LAUNCHERS, RELAYS, SELECTORS, VALUED, classify_command, classify_name
from .roles import CHECKED, OUTCOMES, Role
from .vocabulary import LANGUAGES, Lexicon, cues, english, language_of, lexicon_of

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
_IDEOGRAPHS = ("\u3040", "\u9fff")
_PUNCTUATION = str.maketrans(".,:!*", "     ")
_KANA_END = "\u30ff"
_LONGEST_IDEOGRAPHIC_PHRASE = 12
_LONGEST_WORD = 300
_LONGEST_COMMAND = 12
_PLAIN = (Role.WORD, "")
_ADVERB = (Role.ADVERB, "")


class Token:
    __slots__ = ("end", "number", "role", "sense", "start", "text", "total", "word")

    def __init__(self, text: str, start: int, end: int, meaning: tuple[Role, str]) -> None:
        self.text, self.start, self.end = text, start, end
        self.word = text.lower()
        self.role, self.sense = meaning
        self.number: int | None = None
        self.total: int | None = None  # of "41/43" and "41 of 43"

    def __repr__(self) -> str:
        return f"{self.text}/{self.role.name}{self.sense and ':'}{self.sense}"


def tokenise(text: str, start: int, end: int, usual: str) -> list[Token]:
    """Read text[start:end], in the language that it shows or else in the usual one."""
    language = detect_language(text[start:end], usual)
    lexicon = lexicon_of(language)
    tokens = list(_scan(text, start, end, language))
    tokens = _join_commands(_join_phrases(tokens, lexicon), text)
    return _join_numbers(tokens, language)


def detect_language(text: str, usual: str = "en") -> str:
    if not text.isascii():
        ideographs = [c for c in set(text) if _IDEOGRAPHS[0] <= c <= _IDEOGRAPHS[1]]
        if ideographs:
            return "ja" if min(ideographs) <= _KANA_END or usual == "ja" else "zh"
    return language_of(text.lower().translate(_PUNCTUATION).split(), usual)


@cache
def _pattern(ideographic: bool) -> re.Pattern[str]:
    # The class without ideographs is slow to compile, so only text that has some pays for it.
    letter = r"[^\W{}-{}]".format(*_IDEOGRAPHS) if ideographic else r"\w"
    return re.compile(_PATTERN.replace("NUMBER", _NUMBER).replace("LETTER", letter), re.VERBOSE)


def _scan(text: str, start: int, end: int, language: str) -> Iterator[Token]:
    lexicon = lexicon_of(language)
    for match in _pattern(language in ("zh", "ja")).finditer(text, start, end):
        found, (left, right) = match[0], match.span()
        match match.lastgroup:
            case "plain":
                unlisted = _ADVERB if found.endswith("ly") else _PLAIN
                yield Token(found, left, right, lexicon.meanings.get(found.lower(), unlisted))
            case "word":
                if meaning := lexicon.meanings.get(found.lower()):
                    yield Token(found, left, right, meaning)
                else:
                    yield from _unlisted(found, left, lexicon)
            case "mark":
                # Unknown marks and emoji are decoration, and a lone dot is an argument.
                if meaning := lexicon.meanings.get(found.lower()):
                    is_argument = found == "." and text[left - 1 : right + 1] == " . "
                    yield Token(found, left, right, (Role.PATH, "") if is_argument else meaning)
            case "number":
                token = Token(found, left, right, (Role.NUMBER, ""))
                numbers = [int("".join(filter(str.isdecimal, n))) for n in found.split("/")]
                token.number, token.total = numbers[0], numbers[1] if numbers[1:] else None
                yield token
            case "percent":
                yield Token(found, left, right, (Role.PERCENT, ""))
            case "code":
                yield from _code(text, left, right, language)
            case "quote":
                yield Token(found.strip(found[0] + found[-1]), left, right, (Role.QUOTE, ""))
            case "ideographs":
                yield from _ideographs(found, left, lexicon)
            case _:
                pass


def _unlisted(word: str, start: int, lexicon: Lexicon) -> Iterator[Token]:
    end = start + len(word)
    lower = word.lower()
    if word.isalpha() and (word[1:].islower() or word.isupper()):
        yield Token(word, start, end, _ADVERB if lower.endswith("ly") else _PLAIN)
    elif len(word) > _LONGEST_WORD:
        yield Token(word, start, end, _PLAIN)
    elif meaning := lexicon.meanings.get(lower.strip("_").replace("-", " ")):
        yield Token(word.strip("_"), start, end, meaning)
    elif _is_compound(lower, lexicon):
        for piece in re.finditer(r"[^/-]+|/", word):
            meaning = lexicon.meanings.get(piece[0].lower(), _PLAIN)
            yield Token(piece[0], start + piece.start(), start + piece.end(), meaning)
    elif word.replace("-", "").replace("'", "").isalpha() and not word.endswith(("Test", "Tests")):
        is_test = word.startswith(("Test", "test")) and word[4:5].isupper()
        yield Token(word, start, end, (Role.NAME, "tests") if is_test else _PLAIN)
    elif ":" in word and (kind := classify_command(word)):
        yield Token(word, start, end, (Role.COMMAND, kind))
    else:
        yield Token(word, start, end, _PLAIN if word[0].isdigit() else classify_name(word))


def _is_compound(word: str, lexicon: Lexicon) -> bool:
    """Whether a word is like "lint/typecheck/tests", "smoke-tests" or the German "Lint-Fehler"."""
    pieces = re.split("[/-]", word)
    roles = [lexicon.meanings.get(piece, _PLAIN)[0] for piece in pieces]
    if "/" in word:
        return all(role in CHECKED for role in roles)
    return len(pieces) == 2 and pieces[0].isalnum() and pieces[1] in cues.COMPOUND_HEADS


def _code(text: str, start: int, end: int, language: str) -> Iterator[Token]:
    """A code span is a command, a name, or a result that was copied from a runner."""
    code = " ".join(text[start + 1 : end - 1].split())
    if not code:
        return
    meaning = lexicon_of(language).meanings.get(code.lower(), _PLAIN)
    first, _, rest = code.partition(" ")
    is_verdict = meaning[0] in OUTCOMES and (code.isupper() or meaning[1] == "past")
    if is_verdict or (
        first.replace("/", "").replace(",", "").isdecimal() and (rest or "/" in code)
    ):
        yield from _scan(text, start + 1, end - 1, language)
    elif meaning[0] in CHECKED:
        yield Token(code, start, end, meaning)
    elif classify_command(code) is None:
        yield Token(code, start, end, classify_name(code))
    else:
        kinds = {classify_command(part) or "": part.strip() for part in code.split("&&")}
        checks = [(kind, part) for kind, part in kinds.items() if kind] or [("", code)]
        for index, (kind, part) in enumerate(checks):
            if index:
                yield Token("&&", start, end, (Role.AND, ""))
            yield Token(part if checks[1:] else code, start, end, (Role.COMMAND, kind))


def _ideographs(run: str, start: int, lexicon: Lexicon) -> Iterator[Token]:
    at = 0
    unknown: Token | None = None
    while at < len(run):
        sizes = range(min(_LONGEST_IDEOGRAPHIC_PHRASE, len(run) - at), 0, -1)
        size = next((n for n in sizes if run[at : at + n] in lexicon.meanings), 0)
        if size:
            phrase = run[at : at + size]
            yield Token(phrase, start + at, start + at + size, lexicon.meanings[phrase])
            unknown = None
        elif unknown and len(unknown.text) < _LONGEST_IDEOGRAPHIC_PHRASE:
            unknown.text += run[at]
            unknown.end += 1
        else:
            yield (unknown := Token(run[at], start + at, start + at + 1, _PLAIN))
        at += size or 1


def _join_phrases(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """Make one token of the longest phrase that starts at each word."""
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        first = token = tokens[at]
        phrase, ahead = first.word, at + 1
        while phrase in lexicon.beginnings and ahead < len(tokens):
            phrase = f"{phrase} {tokens[ahead].word}"
            if meaning := lexicon.meanings.get(phrase):
                token, at = Token(phrase, first.start, tokens[ahead].end, meaning), ahead
            ahead += 1
        joined.append(token)
        at += 1
    return joined


def _join_commands(tokens: list[Token], text: str) -> list[Token]:
    """Find the commands that have no backticks, as on a terminal's screen."""
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        token, size = tokens[at], 1
        is_program = token.word in LAUNCHERS or token.word.startswith(("./", ".venv/"))
        if is_program or token.role is Role.TOOL:
            size = _command_length(tokens[at : at + _LONGEST_COMMAND])
            if size > 1:
                start, end = token.start, tokens[at + size - 1].end
                command = " ".join(text[start:end].split())
                token = Token(command, start, end, (Role.COMMAND, classify_command(command) or ""))
        joined.append(token)
        at += size
    return joined


def _command_length(tokens: list[Token]) -> int:
    size = 1
    if tokens[0].role is not Role.TOOL:
        while size < len(tokens) and (
            tokens[size].word in RELAYS or tokens[size].word in LAUNCHERS
        ):
            size += 1
        script = tokens[size].word if size < len(tokens) else ""
        is_prose = script in cues.NOT_SCRIPTS or " " in script
        if is_prose or not (script == "check" or classify_command(f"npm {script}")):
            return 1
        size += 1
    for previous, token in zip(tokens[size - 1 :], tokens[size:], strict=False):
        is_value = previous.word in SELECTORS or previous.word in VALUED
        is_option = token.word.startswith("-") and token.role is not Role.COLON
        is_path = token.role is Role.PATH or (token.role is Role.NAME and "/" in token.word)
        is_verb = previous.role is Role.TOOL and token.word in ("check", "run")
        if not (is_option or is_path or is_verb or (is_value and token.role not in OUTCOMES)):
            break
        size += 1
    return size


@cache
def _number_words(language: str) -> dict[str, int]:
    values = [*range(20), *range(20, 100, 10)]
    lists = (english.WORDS["number"], LANGUAGES[language].get("number", ""))
    return {w.strip(): n for words in lists for w, n in zip(words.split(","), values, strict=False)}


def _join_numbers(tokens: list[Token], language: str) -> list[Token]:
    """Give number words their value, and read "41 of 43" and "phase 2" as one token each."""
    values = _number_words(language)
    joined: list[Token] = []
    for token in tokens:
        if "-" in token.word and token.role is Role.WORD:
            tens, _, units = token.word.partition("-")
            if values.get(tens, 0) >= 20 and units in values:
                token.role, token.number = Role.NUMBER, values[tens] + values[units]
        elif token.role is Role.NUMBER and token.number is None:
            token.number = values[token.word]
        if token.role is Role.NUMBER and _absorb_number(joined, token):
            continue
        if joined and joined[-1].role is Role.NUMBER and token.word in cues.UNITS:
            joined[-1].role, joined[-1].number = Role.WORD, None
        is_counter = token.word >= _IDEOGRAPHS[0] and token.role is Role.ARTICLE
        if not (is_counter and joined and joined[-1].role is Role.NUMBER):
            joined.append(token)
    return joined


def _absorb_number(before: list[Token], number: Token) -> bool:
    words = [token.word for token in before[-3:]]
    if not words:
        return False
    last = before[-1]
    if last.role is Role.LABEL or last.word in cues.NUMBERED:
        last.text, last.end = f"{last.text} {number.text}", number.end
        last.role = Role.WORK if last.role is Role.WORK else Role.WORD
        return True
    gap = 2 if last.role is Role.ARTICLE and len(words) == 3 else 1
    if (
        len(words) <= gap
        or words[-gap] not in cues.OUT_OF
        or before[-gap - 1].role is not Role.NUMBER
    ):
        return False
    first = before[-gap - 1]
    first.number, first.total = (
        (number.number, first.number) if words[-gap] == "件中" else (first.number, number.number)
    )
    first.end = number.end
    del before[-gap:]
    return True
