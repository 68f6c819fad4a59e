"""A name that is said to be called, used or wired in."""

import re

from ....claims.symbols.sketches import is_distinctive
from ....core.records import Claim
from ....evidence.mentions import Mention, calls_by_reflection
from ....evidence.syntax import trees
from ...judge.rulings import Ruling, confirmed, unchecked
from .search import Contradiction, Search, last_part, stem_of

_GATHERS_EXPORTS = ("__init__", "index", "mod", "lib")


def weigh_call(claim: Claim, search: Search) -> Ruling | Contradiction:
    callee = last_part(claim.names[0])
    files = search.files_at(claim.scope)
    near = _uses(list(search.in_changed_files(callee)))
    if use := _by_the_caller(claim, files, near) or _by_any_new_code(claim, near, search):
        return confirmed(f"{use.path}:{use.line} uses it")
    if claim.unasserted or callee.startswith("-") or (claim.scope and not files):
        return unchecked("the change does not show it")
    mentions = list(search.in_tree(callee))
    uses = _uses(mentions)
    if use := _by_the_caller(claim, files, uses):
        return confirmed(f"{use.path}:{use.line} uses it")
    definitions = [each for each in mentions if each.is_definition]
    callers = _callers(claim, search)
    if _may_be_called_unseen(claim, definitions, callers, search):
        return unchecked("it may be called in a way that holdsup does not see")
    caller = claim.names[1] if claim.names[1:] else claim.scope
    said = f"{caller} uses {claim.names[0]}" if caller else f"{claim.names[0]} is used"
    if not definitions:
        is_absent = not any(each.is_live for each in search.in_tree(callee, any_spelling=True))
        is_ours = bool(callers or files) and callee.lower() not in search.file_names
        # "Uses `float`" and "uses `O(1)` memory" name nothing that the code must spell.
        is_a_name = len(callee) > 2 and (is_distinctive(claim.names[0]) or " call" in claim.text)
        if not (is_absent and is_ours and is_a_name and claim.action == "wired"):
            return unchecked("it is not defined in the project")
        return Contradiction("symbol-unused", said, "no code has that name", *_place(callers))
    is_test_side = search.change.is_test_side
    if not any(is_test_side(each.path) for each in (*definitions, *callers)):
        uses = [each for each in uses if not is_test_side(each.path)]
        uses = [each for each in uses if not each.is_in_an_inline_test]
    if not uses and not callers and any(map(_is_a_re_export, mentions)):
        return unchecked("it is exported, so other projects may call it")
    if not uses:
        return Contradiction("symbol-unused", said, "nothing calls it", *_place(definitions))
    is_new = any(map(search.is_added, uses))
    if claim.action == "wired" and not is_new and _is_as_it_was(callers, uses, search):
        fact = f"{caller} is unchanged and does not name it"
        return Contradiction("symbol-unused", said, fact, *_place(callers))
    return unchecked("it is used, though perhaps not from there")


def _is_a_re_export(mention: Mention) -> bool:
    return stem_of(mention.path) in _GATHERS_EXPORTS and mention.is_passed_on


def _place(mentions: list[Mention]) -> tuple[str | None, int | None]:
    return (mentions[0].path, mentions[0].line) if mentions else (None, None)


def _uses(mentions: list[Mention]) -> list[Mention]:
    """A callback, a table and a string all count. Calling itself does not."""
    return [
        each
        for each in mentions
        if each.is_live
        and not each.is_definition
        and not each.is_passed_on
        and (each.name not in each.functions or each.before.endswith((".", "::")))
    ]


def _by_the_caller(claim: Claim, files: list[str], uses: list[Mention]) -> Mention | None:
    for use in uses:
        if claim.names[1:] and last_part(claim.names[1]) in (*use.functions, stem_of(use.path)):
            return use
        if use.path in files:
            return use
    return None


def _by_any_new_code(claim: Claim, uses: list[Mention], search: Search) -> Mention | None:
    """Enough where no caller is named, and it saves reading every file that has a common name."""
    if claim.names[1:] or claim.scope:
        return None
    is_test_side = search.change.is_test_side
    in_code = (each for each in uses if not (is_test_side(each.path) or each.is_in_an_inline_test))
    return next(filter(search.is_added, in_code), None)


def _callers(claim: Claim, search: Search) -> list[Mention]:
    """The definitions of what is said to make the call."""
    named = (each for name in claim.names[1:] for each in search.in_tree(last_part(name)))
    return [each for each in named if each.is_definition]


def _may_be_called_unseen(
    claim: Claim, definitions: list[Mention], callers: list[Mention], search: Search
) -> bool:
    if any(each.may_be_called_unnamed for each in definitions):
        return True
    if caller := next(map(last_part, claim.names[1:]), None):
        if not any(search.in_tree(caller)) and caller.lower() not in search.file_names:
            return True  # it is another project's
    elif not claim.scope and any(each.before[:1].isspace() for each in definitions):
        return True  # a method, which a framework may call
    near = {*search.files_at(claim.scope), *(each.path for each in (*definitions, *callers))}
    return any(calls_by_reflection(search.source, path) for path in near)


def _is_as_it_was(callers: list[Mention], uses: list[Mention], search: Search) -> bool:
    """Whether the caller is one function that can have gained no call, and names no user of it."""
    function = callers[0].functions.get(callers[0].name) if len(callers) == 1 else None
    if function is None or callers[0].path in search.change.path_set:
        return False
    if any(not use.functions for use in uses):  # in a table, or under another name
        return False
    between = {name for use in uses for name in use.functions}
    for path in search.changed:
        between.update(re.findall(r"(\w+)\(", search.source.text(path)))
    called = set(re.findall(r"(\w+)\(", trees.text_of(function))) - {callers[0].name}
    return between.isdisjoint(called)
