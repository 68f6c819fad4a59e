"""A name that is said to be added, or is ticked off."""

import re

from ....claims.symbols.lists import is_a_function
from ....claims.symbols.sketches import is_distinctive
from ....claims.vocabulary.naming import DEFINED, SETTING
from ....core.records import Claim
from ....evidence.layout import is_code, is_prose
from ....evidence.mentions import Mention, makes_names, mentions_in, words_in
from ...judge.rulings import Ruling, confirmed, unchecked
from .search import Contradiction, Search, last_part, parts_of


def weigh_addition(claim: Claim, search: Search) -> Ruling | Contradiction:
    name = last_part(claim.names[0])
    files = search.files_at(claim.scope)
    is_a_flag = name.startswith("-")
    for each in search.on_added_lines(name, any_spelling=is_a_flag and len(name) > 2):
        if _is_what_was_said(each, claim, files, search):
            return confirmed(f"it is in {each.path}")
    if claim.unasserted or len(name.strip("-_")) < 2 or (claim.scope and not files):
        return unchecked("it is not in the change")
    if {name.lower(), claim.names[0].lower()} & search.file_names or _may_be_derived(name, search):
        return unchecked("it may be spelled another way")
    if claim.action == "listed" and not _is_in_a_list_of_code(claim, search):
        return unchecked("it may be no name in the code")
    mentions = list(search.in_tree(name, any_spelling=True))
    live = [each for each in mentions if _counts(each, files)]
    if not live:
        return _absent(claim, mentions, files, search)
    if files and not any(each.path in files for each in live):
        return _elsewhere(claim, live, files, search)
    if claim.action == "listed" and any(each.is_definition for each in live):
        return confirmed("it exists")
    return (
        _without_its_owner(claim, live, search)
        or _only_a_variable(claim, live, search)
        or unchecked("it is not new in this change")
    )


def _is_in_a_list_of_code(claim: Claim, search: Search) -> bool:
    """A plain word that is ticked off may be a tool that was run."""
    return is_distinctive(claim.names[0]) or search.lists_new_definitions


def _counts(mention: Mention, files: list[str]) -> bool:
    """A sample of a config lists its keys in comments."""
    if is_prose(mention.path):
        return mention.path in files
    return not is_code(mention.path) or not mention.is_comment


def _is_what_was_said(mention: Mention, claim: Claim, files: list[str], search: Search) -> bool:
    if not _counts(mention, files):
        return False
    if "#" in claim.names[0] and not _may_be_a_function(mention):
        return False
    if claim.scope:
        return mention.path in files
    # A test that calls a function does not show that the function is there.
    is_test_side = search.change.is_test_side(mention.path)
    return _has_the_owner(mention, claim) and (mention.is_definition or not is_test_side)


def _has_the_owner(mention: Mention, claim: Claim) -> bool:
    owners = parts_of(claim.names[0])[-2:-1]
    return all(each.lower() in f"{mention.path} {mention.text}".lower() for each in owners)


def _may_be_derived(name: str, search: Search) -> bool:
    """As `--no-color` is from `color`, `APP_TIMEOUT` from `timeout`, and a getter from a field."""
    words = words_in(name)
    if words[0].lower() == "test" and len(words) > 2:  # its title may be a sentence
        title = re.compile("[-_ ]?".join(map(re.escape, words[1:])), re.IGNORECASE)
        tests = filter(search.change.is_test_side, search.changed)
        return any(each.is_live for each in mentions_in(search.source, tests, title))
    shorter: list[str] = []
    if name.startswith("--no-"):
        shorter = ["_".join(words[1:])]
    elif name.isupper():
        shorter = ["_".join(words[start:]) for start in range(1, len(words))]
    elif any(makes_names(search.source, path) for path in search.changed):
        shorter = [word for word in words if len(word) > 3] if len(words) > 1 else []
    found = (each for word in shorter for each in search.on_added_lines(word, any_spelling=True))
    # Another constant is not where a variable's name comes from.
    return any(each.is_live and not each.name.isupper() for each in found)


def _said(claim: Claim) -> str:
    if claim.action == "listed":
        return f"{claim.names[0]} is there"
    return f"{claim.names[0]} was added" + (f" to {claim.scope}" if claim.scope else "")


def _absent(
    claim: Claim, mentions: list[Mention], files: list[str], search: Search
) -> Ruling | Contradiction:
    name = last_part(claim.names[0])
    if any(each.is_live for each in search.before_the_change(name)) and claim.action == "listed":
        return unchecked("the change removes it")
    if not mentions:
        fact = "no file has that name in it"
        return Contradiction("symbol-missing", _said(claim), fact, next(iter(files), None))
    first = next(filter(search.is_added, mentions), mentions[0])
    if not is_prose(first.path):
        is_promised = re.search(r"TODO|FIXME|\b(?:def|fn|func|function|class) $", first.before)
        if not (is_promised or _is_said_to_be_code(claim)):
            return unchecked("it is in a comment, which may be what is meant")
        fact = "only a comment has that name"
    elif files or not all(map(is_prose, search.changed)):
        fact = "only a document has that name"
    else:
        return unchecked("it is only in a document")
    return Contradiction("symbol-missing", _said(claim), fact, first.path, first.line)


def _is_said_to_be_code(claim: Claim) -> bool:
    is_spelled_so = is_distinctive(claim.names[0]) and not claim.names[0].isupper()
    return is_spelled_so or bool(re.search(rf"(?i)\b(?:{DEFINED}|{SETTING})", claim.text))


def _elsewhere(
    claim: Claim, live: list[Mention], files: list[str], search: Search
) -> Ruling | Contradiction:
    if any(makes_names(search.source, path) for path in files):
        return unchecked("that file may take it from another")
    new = next(filter(search.is_added, live), None)
    fact = f"that file lacks it, and it is in {(new or live[0]).path}"
    # The work was done, and the message only has the wrong one of two changed files.
    is_slight = new is not None and not search.change.path_set.isdisjoint(files)
    return Contradiction("symbol-missing", _said(claim), fact, files[0], None, is_slight)


def _without_its_owner(claim: Claim, live: list[Mention], search: Search) -> Contradiction | None:
    """`Cart.total()`, where only something else has a `total`."""
    if claim.action != "added" or not is_a_function(claim.names[0]):
        return None
    if any(_has_the_owner(each, claim) or each.path in search.change.path_set for each in live):
        return None
    owner, name = parts_of(claim.names[0])[-2:]
    return Contradiction("symbol-missing", _said(claim), f"no file has both {owner} and {name}")


def _only_a_variable(claim: Claim, live: list[Mention], search: Search) -> Contradiction | None:
    """`Loan#days`, where `days` is only a parameter or a field."""
    if claim.action != "added" or not is_a_function(claim.names[0]):
        return None
    near = [each for each in live if _has_the_owner(each, claim) or search.is_added(each)]
    is_test_side = search.change.is_test_side
    near = [each for each in near if each.is_definition or not is_test_side(each.path)]
    if not near or any(map(_may_be_a_function, near)):
        return None
    if any(makes_names(search.source, path) for path in {each.path for each in near}):
        return None
    fact = "no function has that name"
    return Contradiction("symbol-missing", _said(claim), fact, near[0].path, near[0].line)


def _may_be_a_function(mention: Mention) -> bool:
    """A symbol or a string may make one, as in `attr_reader :days`."""
    if mention.is_definition or mention.is_passed_on or mention.is_a_command:
        return True
    if not is_code(mention.path) or mention.before.endswith((":", '"', "'", "`")):
        return True
    if mention.before.endswith(".") and not mention.before.endswith(("self.", "this.")):
        return True
    return bool(re.match(r"\s*(?:[(<!]|[=:].*(?:[({]|=>|lambda))", mention.after))
