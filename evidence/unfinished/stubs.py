"""Functions that stand in for work which was not done."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..bulk import FileEdit, files_with, read_texts
from ..change import Change
from ..languages import language_to_analyse
from ..syntax.bodies import Bodies, Function

_SAYS_SO = r"todo|fixme|implement|placeholder|stub|unsupported|xxx|tbd|for now|not yet|goes here"
_EMPTY = (
    r"(?m)(?:\bpass|\.\.\.|^[ \t]*(?::|true)|[:{]\n[ \t]*return(?: None| 0)?;?)[ \t]*$"
    r"|(?:\)|=>)[^\n{}=]{0,60}\{\s*+(?::;\s*+)?\}|\bdef .{0,120}[\n;][ \t]*end\b"
    r"|\"\"\"(?:\n*\Z|\n\n+[ \t]*(?:def|class|async|@))"
)
_BELOW_A_COMMENT = 2  # lines in which the function that it is about may start
_TODO = r"\b(?:TODO|FIXME|XXX|TBD)\b|\b[Tt]odo[:(]|(?i:\bfor now\b)"
_A_WISH = r"(?i)configur|setting|some ?day|maybe|consider|could|remove|renam|when|once|\?"
_UNWRITTEN = (
    r"(?im)\bnot[ _](?:yet[ _])?(?:implemented|written|done)|\bunimplemented\b|\bimplement me\b"
    r"|\bnot supported yet"
    r"|^\W*(?:a |just a |temporary )?(?:placeholder|stub)\b|\bto be (?:implemented|written)"
    r"|\b(?:real|actual) implementation\b|\b(?:implementation|logic|code) goes here"
    r"|\b(?:todo|fixme|xxx|tbd)\b(?:\(\w+\))?(?:\W*$"
    r"|\W+(?:actually |really )?(?:implement|write|finish|fill|complete|stub|placeholder)"
    r"|.{0,40}\b(?:real|actual|properly|placeholder|dummy)\b)"
)
_ON_PURPOSE = (
    r"(?i)sub-?class|overrid|abstract|derived|child class|concrete|implemented (?:by|in|for|on)\b"
    r"|must (?:be )?(?:implement|provide|define)|(?:not|n't|never) (?:be )?support|unsupported\b"
    r"|read-?only|immutable|no-?op|intentional|on purpose|deliberate|by design|deprecated"
    r"|not (?:needed|used|available|applicable|allowed)|cannot|nothing to|\bhook\b|instead\b"
)
_STAND_IN = r"(?i:abstract|mixin|interface|no_?op|fake|mock|stub|dummy|unimplemented|unsupported)"
_NO_REAL_OWNER = rf"{_STAND_IN}|^_?(?:Base|Null|Nop)|Base$|ReadOnly|Immutable"
_NO_REAL_FILE = (
    rf"(?:^|[/._-])(?:{_STAND_IN}|example|template|exercise|fixture|storie)s?[/._-]"
    r"|(?:^|/)(?:vendor|migrations)/"
)
_HOOK = (
    r"(?i)^_*(?:on|before|after|pre|post|visit|did|will)(?:_|(?-i:[A-Z]))|hook|callback|no_?op"
    r"|^_*(?:close|flush|dispose|cleanup|set_?up|tear_?down|init|drop|destroy|reset|stop)$|^__"
)
_ENDING = r"\b(?:return|yield|match|switch|case|else)\b"
_BRANCHING = rf"{_ENDING}|\bif\b"
_GENERATED = r"DO NOT EDIT|@generated|(?i:auto-?generated file)"
_MOST_FILES = 500
_CONSTRUCTORS = ("__init__", "constructor", "initialize", "new")


class Stub(NamedTuple):
    path: str
    function: Function
    does: str  # "has an empty body"
    is_sure: bool  # it says itself that it is unwritten
    is_new: bool
    is_alone: bool  # nothing beside it, in its class or else its file, was written


def stubs_in(edit: FileEdit, change: Change, with_old: bool = False) -> list[Stub]:
    """Without those that are abstract, hooks or test doubles. See also `not_overridden`."""
    if change.is_test_side(edit.path) or re.search(_NO_REAL_FILE, edit.path):
        return []
    likely = _likely_lines(edit.text)
    if not with_old:
        likely.intersection_update(edit.added)
    bodies = bodies_of(edit.path) if likely else None
    if bodies is None or re.search(_GENERATED, edit.text[:600]):
        return []
    functions = bodies.functions(edit.path, edit.text, likely)
    hollow = {each: found for each in functions if (found := _hollow(each, bodies))}
    meant = [each for each in hollow if _is_meant_to_be_so(each, bodies, hollow[each][1])]
    if len(meant) == len(hollow) or bodies.stand_in_file.search(edit.text):
        return []
    were = bodies.functions(edit.old_path, edit.old_text, _likely_lines(edit.old_text))
    old = {(each.owner, each.name) for each in were if _hollow(each, bodies)}
    written = bodies.functions(edit.path, edit.text, set(edit.added))
    working = {e.owner for e in written if e not in hollow and e.name not in _CONSTRUCTORS}
    stubs: list[Stub] = []
    for function in (each for each in hollow if each not in meant):
        is_new = (function.owner, function.name) not in old
        is_new = is_new and function.text not in change.old_code
        is_alone = function.owner not in working if function.owner else not working
        stubs.append(Stub(edit.path, function, *hollow[function], is_new, is_alone))
    return stubs


def _likely_lines(text: str) -> set[int]:
    """Finding these is far cheaper than parsing."""
    lines: set[int] = set()
    for pattern, searched, reach in ((_SAYS_SO, text.lower(), _BELOW_A_COMMENT), (_EMPTY, text, 1)):
        number, position = 1, 0
        for found in re.finditer(pattern, searched):
            number += searched.count("\n", position, found.start())
            position = found.start()
            lines.update(range(number, number + reach + 1))
    return lines


def bodies_of(path: str) -> Bodies | None:
    language = language_to_analyse(path)
    return language.bodies() if language else None


def _hollow(function: Function, bodies: Bodies) -> tuple[str, bool] | None:
    """What it does in place of its work, and whether it says so."""
    if function.statements is None:
        return None
    statements = [each for each in function.statements if not bodies.idle.fullmatch(each)]
    printed = [each for each in function.statements if each not in statements]
    says_so = bool(re.search(_UNWRITTEN, "\n".join([function.remarks, *printed])))
    has_todo = bool(re.search(_TODO, function.remarks)) and not re.search(_A_WISH, function.remarks)
    if not statements:
        if says_so or has_todo:
            return "has an empty body", says_so or not function.statements
        is_bare = all(map(bodies.nothing.fullmatch, printed)) and not function.has_comment
        is_odd = is_bare and not bodies.often_empty.search(function.heading)
        return ("has an empty body", False) if is_odd else None
    *earlier, last = statements
    gives_up = bool(bodies.failure.match(last) and (says_so or re.search(_UNWRITTEN, last)))
    if any(re.search(_ENDING if gives_up else _BRANCHING, each) for each in earlier):
        return None  # then the last is for a case that it does not support
    if gives_up or bodies.refusal.match(last):
        return f"only has `{last}`", gives_up or says_so or has_todo or not function.owner
    values = [last, *(each.partition("= ")[2] or each for each in earlier)]
    if (says_so or has_todo) and all(bodies.is_placeholder(each, says_so) for each in values):
        return f"only has the placeholder `{last}`", says_so
    return None


def _is_meant_to_be_so(function: Function, bodies: Bodies, is_sure: bool) -> bool:
    if not function.name or function.is_test_code or bodies.abstract.search(function.heading):
        return True
    if re.search(_NO_REAL_OWNER, function.owner) or re.search(_STAND_IN, function.name):
        return True
    if re.search(_ON_PURPOSE, "\n".join([function.remarks, *(function.statements or ())])):
        return not (is_sure and re.search(rf"{_TODO}|\byet\b", function.text))
    is_hook = re.search(_HOOK, function.name) or function.name in (*_CONSTRUCTORS, function.owner)
    return bool(is_hook) and not (is_sure and re.search(_UNWRITTEN, function.text))


def not_overridden(stubs: Sequence[Stub], change: Change) -> Iterator[Stub]:
    """A method of a class that another one extends is taken for abstract."""
    owners = {stub.function.owner for stub in stubs} - {""}
    extended: set[str] = set()
    for path, text in read_texts(change.new, files_with(change.new, owners)[:_MOST_FILES]).items():
        if bodies := bodies_of(path):
            extended.update(re.findall(r"\w+", " ".join(bodies.parents.findall(text))))
    return (stub for stub in stubs if stub.function.owner not in extended)
