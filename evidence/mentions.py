"""Where a name stands in a source, and as what: a definition, a use, an import or a comment."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from .bulk import files_grepped, preload
from .languages import language_to_read
from .layout import is_code, is_prose
from .source import Source
from .syntax import trees
from .syntax.grammar import grammar_of

if TYPE_CHECKING:
    from tree_sitter import Node

_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff")  # git cannot search UTF-16, so we read those files
_BINARY = re.compile(
    r"(?i)\.(?:png|jpe?g|gif|webp|ico|icns|pdf|woff2?|[ot]tf|eot|mp[34]|mov|wav|ogg|webm|zip|t?gz"
    r"|xz|zst|jar|wasm|so|dll|exe|bin|db|sqlite3?|parquet|np[yz]|pyc)$"
)
_MOST_IN_A_FILE = 200
_LONGEST_LINE = 500
_LONGEST_IMPORT = 5000

_KEYWORD = re.compile(
    r"\b(?:def|class|function\*?|func|fn|fun|sub|struct|enum|trait|interface|type|module|record"
    r"|const|let|var|static)\s+(?:\([^()]*\)\s*|self\.|mut\s+)?$"
)
_TYPED = re.compile(r"\s*(?!(?:return|new|await|else|if|while|throw|case)\b)(?:[\w<>\[\],.*&]+ +)*")
_BODY = re.compile(r"\s*\([^()]*\)\s*(?:throws [\w, .]+|:[^={]+)?\{")
_QUOTED = re.compile(r""""(?>\\.|[^"\\])*+"|'[^']*+'""")
_COMMENT = re.compile(r"(?:^|\s)(?:#(?:\s|#|TODO)|//|/\*|<!--)|^\s*(?:\*\s(?!\))|--\s|;|REM\s)")
_IMPORT = re.compile(r"\s*(?:import|using)\s")


class Mention:
    """One place where a name stands. Its file is parsed only once that is needed."""

    def __init__(self, path: str, text: str, start: int, end: int) -> None:
        self.path = path
        self.text = text
        self.start = start
        self.name = text[start:end]
        self.before = text[max(0, start - _LONGEST_LINE) : start].rpartition("\n")[2]
        self.after = text[end : end + _LONGEST_LINE].partition("\n")[0]

    @cached_property
    def line(self) -> int:
        return self.text.count("\n", 0, self.start) + 1

    @property
    def whole_line(self) -> str:
        return self.before + self.name + self.after

    def lines_above(self, count: int) -> list[str]:
        head = self.text[max(0, self.start - count * _LONGEST_LINE) : self.start]
        return head.split("\n")[-count - 1 : -1]

    @cached_property
    def _nodes(self) -> "list[Node]":
        """From the name up to the root; none where we have no grammar."""
        grammar = grammar_of(self.path)
        root = grammar.parse(self.path, self.text) if grammar else None
        at = len(self.text[: self.start].encode(errors="replace"))
        node = root.descendant_for_byte_range(at, at + 1) if root else None
        return [node, *trees.ancestors(node)] if node else []

    @cached_property
    def is_comment(self) -> bool:
        """A docstring is one too."""
        grammar = grammar_of(self.path)
        if not (grammar and self._nodes):
            return bool(_COMMENT.search(_QUOTED.sub("", self.before)))
        if any(node.type in grammar.comments for node in self._nodes):
            return True
        pairs = pairwise(self._nodes[:3])
        return any(a.type in grammar.strings and b.type == "expression_statement" for a, b in pairs)

    @property
    def is_live(self) -> bool:
        """Whether a program reads it."""
        return not is_prose(self.path) and not self.is_comment

    @property
    def is_definition(self) -> bool:
        if not is_code(self.path):
            return False
        is_assigned = not self.before and re.match(r"\s*(?::[^=]+)?=(?!=)", self.after)
        return (
            bool(is_assigned or _KEYWORD.search(self.before) or self._heads_a_function())
            and self.is_live
        )

    def _heads_a_function(self) -> bool:
        grammar = grammar_of(self.path)
        if not (grammar and self._nodes[1:]):
            return bool(_BODY.match(self.after) and _TYPED.fullmatch(self.before))
        if re.fullmatch(r"[\w.]+\.", self.before) and re.match(
            r" = (?:async )?(?:function|\()", self.after
        ):
            return True
        name, parent = self._nodes[:2]
        return parent.type in grammar.functions and parent.child_by_field_name("name") == name

    @property
    def is_a_command(self) -> bool:
        """Whether it stands where a script runs something."""
        is_a_script = is_code(self.path) and grammar_of(self.path) is None
        is_first = re.search(r"(?:^|[|;&]|\$\()\s*$", self.before)
        return is_a_script and bool(is_first and re.match(r"$|[);|]| (?![=:])", self.after))

    @property
    def is_passed_on(self) -> bool:
        """Whether it is only imported or exported here, under its own name."""
        if re.match(r"\s+as\b|\s*:(?!:)", self.after) or re.search(r"\bdefault\s", self.before):
            return False
        grammar = grammar_of(self.path)
        if not (grammar and self._nodes):
            return bool(_IMPORT.match(self.before))
        short = (n for n in self._nodes[:-1] if n.end_byte - n.start_byte < _LONGEST_IMPORT)
        return any(re.fullmatch(grammar.passes_names_on, trees.text_of(each)) for each in short)

    @property
    def may_be_called_unnamed(self) -> bool:
        """Of a definition: whether the language, a decorator or a base class may see to that."""
        grammar = grammar_of(self.path)
        if grammar is None:
            return False
        lines = [*self.lines_above(1), self.whole_line]
        is_registered = any(re.search(grammar.registers, line) for line in lines)
        return is_registered or bool(re.fullmatch(grammar.called_implicitly, self.name))

    @property
    def is_in_an_inline_test(self) -> bool:
        language = language_to_read(self.path)
        style = language.test_style() if language and language.has_inline_tests else None
        return bool(style and self._nodes and style.is_inline_test_code(self._nodes[0]))

    @cached_property
    def functions(self) -> "dict[str, Node]":
        """Those that it stands in, by name."""
        grammar = grammar_of(self.path)
        if grammar is None:
            return {}
        return {grammar.name_of(n): n for n in self._nodes if n.type in grammar.functions}


def makes_names(source: Source, path: str) -> bool:
    """Whether a file may offer names that it does not spell out."""
    grammar = grammar_of(path)
    return bool(grammar and re.search(grammar.makes_names, source.text(path), re.MULTILINE))


def calls_by_reflection(source: Source, path: str) -> bool:
    grammar = grammar_of(path)
    return bool(grammar and re.search(grammar.calls_by_reflection, source.text(path)))


def pattern_of(name: str, *, any_spelling: bool = False) -> re.Pattern[str]:
    """With `any_spelling`, `--dry-run` also finds `dry_run` and `DryRun`."""
    if any_spelling:
        spelled = "[-_]?".join(map(re.escape, words_in(name)))
        # A flag's variable often has a prefix.
        start = r"(?<![^\W_])" if name.startswith("-") else r"(?<!\w)_*+"
        return re.compile(rf"{start}{spelled}_*+(?!\w)", re.IGNORECASE)
    edge = r"[\w-]" if "-" in name else r"\w"
    # With the name first, the search can skip ahead to it.
    return re.compile(rf"{re.escape(name)}(?<!{edge}.{{{len(name)}}})(?!{edge})")


def words_in(name: str) -> list[str]:
    return re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", name) or [name]


def mentions_in(source: Source, paths: Iterable[str], name: re.Pattern[str]) -> Iterator[Mention]:
    for path in paths:
        text = source.text(path)
        for _, found in zip(range(_MOST_IN_A_FILE), name.finditer(text), strict=False):
            yield Mention(path, text, *found.span())


def files_naming(source: Source, names: Collection[str]) -> list[str]:
    """Every file that may hold one of these in a usual spelling, read and ready."""
    spellings = {each.encode(errors="replace") for name in names for each in _spellings(name)}
    patterns = b"\n".join([*spellings, *_BYTE_ORDER_MARKS])
    paths = [path for path in files_grepped(source, "-a", patterns) if not _BINARY.search(path)]
    preload(source, paths)
    return paths


def _spellings(name: str) -> set[str]:
    words = [word.lower() for word in words_in(name)]
    joined = "".join(word.title() for word in words)
    snake = "_".join(words)
    return {name, snake, snake.upper(), "-".join(words), joined, words[0] + joined[len(words[0]) :]}
