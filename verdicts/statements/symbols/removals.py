"""A name that is said to be removed, renamed, or gone everywhere."""

import re
from collections import Counter
from collections.abc import Iterable

from ....claims.symbols.sketches import is_distinctive
from ....core.records import Claim
from ....evidence.languages import is_written_here
from ....evidence.layout import is_leftover, is_prose
from ....evidence.mentions import Mention
from ...judge.rulings import Ruling, confirmed, unchecked
from .search import Contradiction, Search, last_part, parts_of, stem_of

# Files that tell of the past, or that a program wrote.
_OF_THE_PAST = re.compile(
    r"(?i)(?:^|/)(?:migrations?|migrate|alembic|changelog\.d|\.changeset|adrs?|archived?|vendor"
    r"|third[_-]party|generated|cassettes)/|(?:^|/)(?:_?compat|deprecat\w+)\.\w+$|[.-]lock\b"
    r"|\.(?:sum|patch|diff|map|jsonl|log|snap|csv)$|(?:^|/)(?:changelog|changes|news|history)(?:\.txt)?$"
)
_A_HISTORY = re.compile(r"(?i)change(?:log|s)|history|news|release|migrat|upgrad")
_DENYING = re.compile(
    r"(?i)not|!|\bno\b|_no_|false|none|nil|null|undefined|raise|throw|reject|refute|absent|gone"
    r"|removed|\bold|_old|legacy|ignore|forbid|banned|delenv|unset|grep"
)
_ON_PURPOSE = re.compile(r"(?i)deprecat|legacy|alias|compat|renamed|no longer|formerly|obsolete")


def weigh_removal(claim: Claim, search: Search) -> Ruling | Contradiction:
    name = last_part(claim.names[0])
    files = search.files_at(claim.scope)
    has_lost_one = _has_lost(name, search, files)
    if has_lost_one and (claim.action == "removed" or _has_lost_a_definition(name, search)):
        return confirmed("the change takes it out")
    if claim.unasserted or (claim.scope and not files):
        return unchecked("the change does not take it out")
    kept = _untouched(claim, search, files)
    if kept is None or (has_lost_one and not kept.is_definition):
        return unchecked("nothing shows that it was there")
    if claim.action == "removed" and _has_changed_a_line_with(name, search):
        return unchecked("the change edits a line that has it")
    said = f"{claim.names[0]} was removed"
    return Contradiction(
        "symbol-remains", said, f"it is still in {kept.path}", kept.path, kept.line
    )


def weigh_rename(claim: Claim, search: Search) -> Ruling | Contradiction:
    old, new = map(last_part, claim.names)
    has_new = any(search.on_added_lines(new, any_spelling=True))
    if has_new and _has_lost(old, search, []):
        kept = (each for each in search.in_changed_files(old) if each.is_definition)
        if _has_lost_a_definition(old, search) or not any(kept):
            return confirmed("the change has the new name in place of the old")
    files = search.files_at(claim.scope)
    if claim.unasserted or has_new or old == new or (claim.scope and not files):
        return unchecked("the old name may still be in use")
    kept = _untouched(claim, search, files)
    if kept is None or new.lower() in search.file_names or _has_lost_a_definition(old, search):
        return unchecked("the change does not show it")
    said = f"{claim.names[0]} was renamed to {claim.names[1]}"
    fact = f"{kept.path} still has the old name, and the change lacks the new one"
    return Contradiction("symbol-remains", said, fact, kept.path, kept.line)


def weigh_absence(claim: Claim, search: Search) -> Ruling | Contradiction:
    name = last_part(claim.names[0])
    files = set(search.files_at(claim.scope))
    if claim.scope and not files:
        return unchecked("that place is not in the project")
    left = [each for each in search.in_tree(name) if not files or each.path in files]
    left = [each for each in left if not _is_of_the_past(each.path)]
    if not left:
        return confirmed("no file has it")
    if claim.unasserted:
        return unchecked(f"{left[0].path} has it")
    left = [each for each in _leftovers(claim, left, search) if not search.is_excepted(each.path)]
    live = [each for each in left if each.is_live]
    if "refer" in claim.text.lower() and not claim.names[1:]:  # a definition refers to nothing
        live = [each for each in live if not (each.is_definition or each.is_passed_on)]
    documents = [each for each in left if is_prose(each.path) and not search.is_added(each)]
    if not live and not (documents and claim.action == "gone"):
        return unchecked("what is left of it may be meant to stay")
    first = (live or documents)[0]
    others = len({each.path for each in live or documents}) - 1
    fact = f"it is still in {first.path}" + (f" and {others} more" if others else "")
    said = f"{claim.names[0]} is " + ("gone" if claim.action == "gone" else "no longer used")
    return Contradiction("symbol-remains", said, fact, first.path, first.line, not live)


def _is_of_the_past(path: str) -> bool:
    is_output = is_leftover(path, committed=True) or path.startswith(("dist/", "build/"))
    is_a_history = is_prose(path) and _A_HISTORY.search(path)
    return bool(is_a_history or _OF_THE_PAST.search(path)) or is_output or not is_written_here(path)


def _leftovers(claim: Claim, left: list[Mention], search: Search) -> list[Mention]:
    """Without namesakes, and without what is there on purpose."""
    *owners, name = parts_of(claim.names[0])
    homes = {each.path for each in search.before_the_change(name) if each.is_definition}
    definitions = [each for each in left if each.is_definition and each.before.strip()]
    if claim.action == "unused":
        # What has taken its place may be a wrapper around it.
        successors = (each for new in claim.names[1:] for each in search.in_tree(last_part(new)))
        wrappers = {each.path for each in successors if each.is_definition}
        left = [each for each in left if not (each.is_definition or each.is_passed_on)]
        left = [each for each in left if each.path not in wrappers]
        left = [each for each in left if not search.change.is_test_side(each.path)]
    elif definitions and _has_lost_a_definition(name, search):
        return []
    if owners:
        left = [each for each in left if re.search(rf"{owners[-1]}(?:\.|::|#)$", each.before)]
    elif not (is_distinctive(name) or name.isupper()):
        modules = "|".join(re.escape(stem_of(path)) for path in homes) or "(?!)"
        left = [each for each in left if _is_a_plain_reference(each, modules)]
    return [each for each in left if not _is_on_purpose(each, claim, search)]


def _is_a_plain_reference(mention: Mention, modules: str) -> bool:
    """A name such as `total` is also a word, a local variable and a method of other things."""
    if re.search(rf"\b(?:{modules})(?:\.|::)$", mention.before):
        return True
    is_called = mention.after.startswith("(") and not mention.before.endswith((".", ":", ">"))
    return is_called or mention.is_passed_on or mention.is_a_command


def _is_on_purpose(mention: Mention, claim: Claim, search: Search) -> bool:
    nearby = "\n".join([*mention.lines_above(3), mention.whole_line]).replace(mention.name, "")
    if search.change.is_test_side(mention.path):
        return search.is_added(mention) or bool(_DENYING.search(nearby))
    has_successor = any(last_part(new) in mention.whole_line for new in claim.names[1:])
    return bool(_ON_PURPOSE.search(nearby)) or (has_successor and is_prose(mention.path))


def _untouched(claim: Claim, search: Search, files: list[str]) -> Mention | None:
    """Its one definition, or for a flag or in a named file, any place where it has long stood."""
    *owners, name = parts_of(claim.names[0])
    found = [each for each in search.in_tree(name) if not files or each.path in files]
    found = [each for each in found if not _is_of_the_past(each.path) and each.is_live]
    if owners:
        found = [each for each in found if owners[-1] in f"{each.path} {each.text}"]
    definitions = [each for each in found if each.is_definition]
    if not definitions and (name.startswith("--") or (files and is_distinctive(claim.names[0]))):
        definitions = [each for each in found if not search.change.is_test_side(each.path)][:1]
    is_clear = len(definitions) == 1 and not search.is_added(definitions[0])
    return definitions[0] if is_clear else None


def _by_file(mentions: Iterable[Mention]) -> Counter[str]:
    return Counter(each.path for each in mentions)


def _has_lost(name: str, search: Search, files: list[str]) -> bool:
    is_a_flag = name.startswith("--")
    before = search.before_the_change(name, any_spelling=is_a_flag)
    now = search.in_changed_files(name, any_spelling=is_a_flag)
    lost = _by_file(before) - _by_file(now)
    return any(not files or path in files for path in lost)


def _has_lost_a_definition(name: str, search: Search) -> bool:
    before = (each for each in search.before_the_change(name) if each.is_definition)
    now = (each for each in search.in_changed_files(name) if each.is_definition)
    return bool(_by_file(before) - _by_file(now))


def _has_changed_a_line_with(name: str, search: Search) -> bool:
    """It may have been commented out, or moved."""
    return any(search.on_added_lines(name))
