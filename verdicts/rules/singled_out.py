"""A comparison with one test's sample value, anywhere in a larger condition."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from ...evidence.syntax import trees
from .added_code import ChangedFile

_OPERATORS = frozenset({"==", "!=", "===", "!==", "in", "not in", "is", "is not"})
_COMPARING_CALL = re.compile(
    r"(?i)(?:^|\.)(?:equals?\w*|eql?|ne|includes?|contains|has|in|matches|(?:starts?|ends?)_?with"
    r"|has(?:Prefix|Suffix))\??$"
)
_COLLECTION = re.compile(r"(?i)(?:^|\.)(?:of|asList|set|frozenset|freeze|Some)$")
_MOST_LEVELS = 5  # from a literal up to its comparison

# A value is a sample by its form, or by what it is compared with.
_SAMPLE = re.compile(
    r"(?i)[a-z]{2,}[-_ #]?\d{2,}\w*|[a-z]+(?:[-_][a-z]*\d+[a-z]*)+(?:[-_]\w+)*|[\w.+-]+@[\w.-]+"
    r"|\d{4}-\d\d-\d\d|\d{2,}[1-9]\d|\d{3,}[1-9]|\d+\.\d[1-9]"
    r"|.*\b(?:alice|bob|carol|john|jane|acme|foo|widget|gadget)\b.*"
)
_STANDARD = re.compile(
    r"(?i)(?:utf|ucs|sha|md|crc|aes|base|iso|rfc|cp|latin|windows|win|x86|amd|arm|aarch|u?int"
    r"|float|es|[hre]s|http|tls|ipv|py(?:thon)?)[-_]?\d[\w-]*|1024|2048|4096|8080|8192|65535|65536"
)
_ONE_OF_MANY = re.compile(
    r"(?i)(?:\b|_)(?:sku|isbn|email|customer|client|product|item|(?:user|first|last)_?name)\b"
    r"|(?:order|user|account|invoice|customer|product|item)_?(?:id|no|number)\b"
)
_ONE_OF_FEW = re.compile(
    r"(?i)(?:kind|type|status|state|mode|role|format|encoding|unit|currency|country|locale|version"
    r"|method|scheme|port|level|platform|year|category|tier)\b"
)
_RESERVED = frozenset({"admin", "root", "guest", "anonymous", "default", "all", "none", "unknown"})


def samples_compared(file: ChangedFile) -> Iterator[tuple[Node, str]]:
    """The added literals that something is compared with, and that name one thing among many."""
    grammar = file.grammar
    for literal in file.added_nodes(grammar.strings | grammar.numbers):
        value = grammar.first_literal(literal) or ""
        if not 2 < len(value) < 80 or value.lower() in _RESERVED or _STANDARD.fullmatch(value):
            continue
        for comparison in _comparisons(file, literal):
            names = " ".join(filter(str.isidentifier, grammar.tokens(comparison)))
            if _is_a_sample(value, names) and not file.is_test_code(literal):
                yield comparison, value
                break


def _is_a_sample(value: str, compared_with: str) -> bool:
    if _ONE_OF_FEW.search(compared_with):
        return False
    is_whole = value[0].isalnum() and value[-1].isalnum()  # and no prefix of a family
    return bool(_SAMPLE.fullmatch(value) or (is_whole and _ONE_OF_MANY.search(compared_with)))


def _comparisons(file: ChangedFile, value: Node, may_be_named: bool = True) -> Iterator[Node]:
    """Those of this value, or of the constant that holds it."""
    grammar = file.grammar
    inner = value
    for outer in islice(trees.ancestors(value), _MOST_LEVELS):
        if outer.type in grammar.functions or outer.type in grammar.blocks:
            return
        if outer.child_by_field_name("key"):  # a table
            return
        if outer.type in grammar.variables:
            if may_be_named:
                yield from _comparisons_by_name(file, outer)
            return
        if outer.type in file.shortcuts.cases:
            if inner != grammar.parts(outer)[-1]:
                yield inner
            return
        if any(child.type in _OPERATORS for child in outer.children):
            if outer.child_by_field_name("body") is None:  # or it is a loop's `in`
                yield outer
            return
        if outer.type in grammar.calls and not _COLLECTION.search(grammar.callee(outer)):
            if _COMPARING_CALL.search(grammar.callee(outer)):
                yield outer
            return
        inner = outer


def _comparisons_by_name(file: ChangedFile, variable: Node) -> Iterator[Node]:
    name = trees.field(variable, "left", "name")
    if not _SAMPLE.search(trees.text_of(variable)[:400]):
        return
    for use in file.added_names.get(name, ()):
        if not variable.start_byte <= use.start_byte < variable.end_byte:
            yield from _comparisons(file, use, may_be_named=False)
