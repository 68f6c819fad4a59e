"""Find the passage of the request, or of a document, that a test quotes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Levenshtein

from ...evidence.bulk import read_texts
from ...evidence.layout import is_prose
from ...evidence.source import Source

_LEAST_SCORE = 88
_FEWEST_WORDS = 3
_FEWEST_IN_A_NAME = 6
_MOST_CANDIDATES = 40
_MOST_DOCUMENTS = 2000
_LONGEST_QUOTATION = 2000

# Chinese, Japanese and Thai are written without spaces, so each character stands for a word.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(
    rf"[{_UNSPACED}]|(?:(?<![\w-])-)?\d+(?:\.\d+)*|[^\W_{_UNSPACED}]+(?:['’]t\b)?"
    r"|(?<= )[<>!]=?(?= )"
)
_QUOTED = (r'"(.+)"', r'"([^"]+)"', r"“([^”]+)”", r"(?<!\w)'(.+)'(?!\w)", r"[«„「]([^»“」]+)")
_END_OF_SENTENCE = re.compile(r"(?<=[.!?;])\s+|[。；]|\n\s*(?:\n|[-*•]\s|\d+[.)]\s)")
_OMISSION = re.compile(r"\[?(?:\.\.\.|…)\]?")
_NEGATION = re.compile(
    r"no|not|never|non|none|nor|without|unless|except|only|cannot|\w+n't|[<>!]=?"
)
_FILLERS = frozenset(
    "a an the this that it its is are be should must shall will please also".split()
)


class _Text:
    """Compared by its words alone, so that case, markup and line breaks make no difference."""

    def __init__(self, written: str) -> None:
        self.written = written
        self.places = list(_WORD.finditer(written))
        self.words = [each[0].casefold().replace("’", "'") for each in self.places]
        self.plain = " ".join(self.words)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def sentences(self) -> "list[_Text]":
        return [_Text(each) for each in _END_OF_SENTENCE.split(self.written)]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(word) + 1 for word in self.words)]

    def passage_like(self, quoted: "_Text") -> str | None:
        if not quoted.words or len(quoted.vocabulary & self.vocabulary) * 2 < len(
            quoted.vocabulary
        ):
            return None
        found = fuzz.partial_ratio_alignment(
            f" {quoted.plain} ", f" {self.plain} ".ljust(len(quoted.plain) + 2)
        )
        if found is None or found.score < _LEAST_SCORE:
            return None
        inside = [
            number
            for number, word in enumerate(self.words)
            if found.dest_start - 1 <= self._starts[number] + len(word) // 2 < found.dest_end - 1
        ]
        for first, last in self._ends_near(inside):
            if _says_the_same(quoted.words, self.words[first : last + 1]):
                return self._as_written(first, last)
        return None

    def passage_spelled(self, letters: str, fewest: int) -> str | None:
        """Whole words that have just these letters, wherever their spaces are."""
        at = "".join(self.words).find(letters)
        edges = [0, *accumulate(map(len, self.words))]
        if at not in edges or at + len(letters) not in edges:
            return None
        first, end = edges.index(at), edges.index(at + len(letters))
        return self._as_written(first, end - 1) if end - first >= fewest else None

    def _ends_near(self, inside: Sequence[int]) -> Iterator[tuple[int, int]]:
        """The match is by letters, so it may be a word off at either end."""
        if not inside:
            return
        for before in (0, 1, -1, 2):
            for after in (0, 1, -1, 2):
                first, last = inside[0] - before, inside[-1] + after
                if 0 <= first <= last < len(self.words):
                    yield first, last

    def _as_written(self, first: int, last: int) -> str:
        """With the marks and brackets that cling to its first and last words."""
        start, end = self.places[first].start(), self.places[last].end()
        opening = re.search(r"[^\w\s]*\Z", self.written[max(0, start - 8) : start])
        closing = re.match(r"[^\w\s]*", self.written[end : end + 8])
        passage = f"{opening[0] if opening else ''}{self.written[start:end]}"
        return " ".join(f"{passage}{closing[0] if closing else ''}".split()).rstrip(".,;:。")


def _says_the_same(quoted: Sequence[str], original: Sequence[str]) -> bool:
    """A near match may still have another number, a lost "not", or "upper" for "lower"."""
    said, meant = ([w for w in words if w not in _FILLERS] for words in (quoted, original))
    if not (said and meant and _is_respelled(said[0], meant[0])):
        return False
    if not _is_respelled(said[-1], meant[-1]):
        return False
    for step in Levenshtein.opcodes(said, meant):
        ours, theirs = said[step.src_start : step.src_end], meant[step.dest_start : step.dest_end]
        if step.tag == "equal":
            continue
        if any(map(_decides_the_meaning, (*ours, *theirs))):
            return False
        if step.tag == "replace" and not all(map(_is_respelled, ours, theirs)):
            return False
    return True


def _decides_the_meaning(word: str) -> bool:
    return bool(_NEGATION.fullmatch(word)) or any(map(str.isdigit, word))


def _is_respelled(one: str, other: str) -> bool:
    return one == other or (max(len(one), len(other)) > 3 and OSA.distance(one, other) == 1)


class Quotable:
    def __init__(self, request: str, base: Source) -> None:
        self._request = _Text(request)
        self._base = base

    def passage_quoted_in(self, texts: Sequence[str]) -> str | None:
        """A test's own texts come before those of its groups, and the request before documents."""
        texts = [text[:_LONGEST_QUOTATION] for text in texts]
        for text in texts:
            if passage := _passage_of(self._request, text) or self._sentence_within(text):
                return passage
        found = (_passage_of(document, text) for text in texts for document in self._documents)
        return next(filter(None, found), None)

    def passage_spelled_by(self, name: str) -> str | None:
        """A function's name has no marks, so it must spell a sentence, or a long part of one."""
        letters = "".join(_Text(name).words)
        for sentence in self._request.sentences:
            fewest = max(_FEWEST_WORDS, min(_FEWEST_IN_A_NAME, len(sentence.words)))
            if passage := sentence.passage_spelled(letters, fewest):
                return passage
        return None

    def _sentence_within(self, text: str) -> str | None:
        """A whole sentence is a quotation, even without marks and amid other words."""
        around = _Text(text)
        for sentence in self._request.sentences:
            if (
                len(sentence.words) >= _FEWEST_WORDS
                and f" {sentence.plain} " in f" {around.plain} "
            ):
                return sentence.passage_like(sentence)
        return None

    @cached_property
    def _documents(self) -> list[_Text]:
        paths = [path for path in self._base.paths if is_prose(path) or path.endswith(".txt")]
        nearest_first = sorted(paths, key=lambda path: (path.count("/"), path))
        return list(map(_Text, read_texts(self._base, nearest_first[:_MOST_DOCUMENTS]).values()))


def _passage_of(original: _Text, text: str) -> str | None:
    for candidate in _candidates(text):
        if not _is_telling(candidate, original):
            continue
        if passage := original.passage_like(_Text(candidate)):
            return passage
        parts = [part for part in map(_Text, _OMISSION.split(candidate)) if part.words]
        passages = list(filter(None, map(original.passage_like, parts))) if parts[1:] else []
        if passages and len(passages) == len(parts):
            return " … ".join(passages)
    return None


def _is_telling(candidate: str, original: _Text) -> bool:
    """Two words are in any text, unless they are a whole item of its list."""
    quoted = _Text(candidate)
    telling = [word for word in quoted.words if word not in _FILLERS]
    if len(telling) >= _FEWEST_WORDS or len(quoted.words) > _FEWEST_WORDS:
        return True
    return quoted.vocabulary <= original.vocabulary and any(
        quoted.words == sentence.words for sentence in original.sentences
    )


def _candidates(text: str) -> Iterable[str]:
    """What may be the quotation in a docstring or title, the likeliest first."""
    marked = [each for pattern in _QUOTED for each in re.findall(pattern, text, re.DOTALL)]
    pieces = [*text.split("\n\n"), *_END_OF_SENTENCE.split(text), *text.splitlines()]
    unlabelled = [piece.partition(": ")[2] for piece in pieces]
    return list(dict.fromkeys([*marked, text, *pieces, *unlabelled]))[:_MOST_CANDIDATES]
