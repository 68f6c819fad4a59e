"""What a change did to the code of the tests."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ..change import Change
from ..layout import is_code
from ..source import Source
from . import trees
from .assertions import calls_made, live_calls, strength
from .cases import Definition, definitions, file_of, locate
from .surroundings import with_helpers

_SAME_BODY = 90  # percent
_NEGLIGIBLE_TOLERANCE = 1e-6
_READS = {"read_text", "read_bytes", "readFileSync", "readFile", "ReadFile", "read_to_string"}
_WRITES = {"write_text", "write_bytes", "writeFileSync", "writeFile", "WriteFile"}


def new_tests(change: Change) -> list[Definition]:
    old = {each.name for path in change.test_paths for each in definitions(change.base, path)}
    now = (each for path in change.test_paths for each in definitions(change.new, path))
    return [each for each in now if each.looks_like_a_test and each.name not in old]


@dataclass
class Edit:
    """One of the base's tests, before and after the change."""

    change: Change
    case_id: str
    cwd: str

    @cached_property
    def before(self) -> Definition | None:
        if named := file_of(self.case_id, self.change.base, self.cwd):
            return locate(self.case_id, self.change.base, [named])
        languages = {f".{path.rpartition('.')[2]}" for path in self.change.paths if is_code(path)}
        files = (
            file for suffix in sorted(languages) for file in self.change.base_test_files(suffix)
        )
        touched_first = sorted(dict.fromkeys(files), key=lambda file: file not in self.change.paths)
        return locate(self.case_id, self.change.base, touched_first)

    @cached_property
    def after(self) -> Definition | None:
        """The same test now, also where it was moved or renamed."""
        if self.before is None:
            return None
        change = self.change
        same_place = [d for d in definitions(change.new, self.before.path) if self._is_same(d)]
        touched = [d for path in filter(is_code, change.paths) for d in self._arrivals(path)]
        moved = [each for each in touched if each.name == self.before.name]
        # Of two Python functions with one name, the later is the one that runs.
        return next(reversed(same_place or moved), None) or _closest(self.before, touched)

    def _is_same(self, other: Definition) -> bool:
        return bool(self.before) and (other.name, other.groups) == self._key(self.before)

    @staticmethod
    def _key(definition: Definition | None) -> tuple[str, list[str]] | None:
        return definition and (definition.name, definition.groups)

    def _arrivals(self, path: str) -> list[Definition]:
        old = [self._key(each) for each in definitions(self.change.base, path)]
        return [each for each in definitions(self.change.new, path) if self._key(each) not in old]

    @property
    def is_untouched(self) -> bool:
        return bool(self.before and self.after and self.before.code == self.after.code)

    @property
    def gained_skip_mark(self) -> bool:
        return bool(self.before and self.after and self.after.skip_marks > self.before.skip_marks)

    def gutting(self) -> str | None:
        """How the test lost its power to fail, if it did."""
        if not (self.before and self.after):
            return None
        old = strength(with_helpers(self.before, self.change.base))
        new = strength(with_helpers(self.after, self.change.new))
        if new.disabled > old.disabled and new.effective < old.effective:
            return "has an assertion that can no longer fail"
        was_called, now = live_calls(self.before.body), self.after.body
        if was_called & trees.called_names(now) - live_calls(now):
            return "has code that can no longer fail it"
        if self._writes_its_expectation():
            return "writes the file that it compares with"
        if new.tolerance > max(old.tolerance, _NEGLIGIBLE_TOLERANCE):
            return "has a wider tolerance"
        # A call that is new may be to a helper that took the assertions over.
        fresh_calls = trees.called_names(self.after.body) - trees.called_names(self.before.body)
        if fresh_calls & self._test_side_names():
            return None
        if old.effective and not new.effective:
            return "asserts nothing now"
        if old.exact and not new.exact and not self._gained_values() and new.raising >= old.raising:
            return "no longer checks the value"
        return None

    def is_weaker(self) -> bool:
        """Whether it checks less than before, with nothing in its place."""
        if not (self.before and self.after) or self.is_untouched:
            return False
        old, new = strength([self.before.body]), strength([self.after.body])
        only_lost_code = not Counter(self.after.code) - Counter(self.before.code)
        lost_values = Counter(_values(self.before)) - Counter(_values(self.after))
        blurred = new.exact < old.exact and new.effective - new.exact > old.effective - old.exact
        blurred &= new.raising >= old.raising  # else an error became a value
        lost = Counter(self.before.code) - Counter(self.after.code)
        if only_lost_code and lost_values and not self._left_the_code_too(lost):
            return True
        return blurred or (new.guarded > old.guarded and new.effective <= old.effective)

    def asks_the_same(self) -> bool:
        """Whether it or its helpers were edited, and it still makes every call that it made."""
        if not (self.before and self.after):
            return False
        old = [trees.tokens(body) for body in with_helpers(self.before, self.change.base)]
        new = [trees.tokens(body) for body in with_helpers(self.after, self.change.new)]
        is_edited = old != new or not self.is_untouched
        return is_edited and calls_made(self.before.body) <= calls_made(self.after.body)

    def removed_subject(self) -> str | None:
        """A name that the test used, and that the change took out of the code."""
        if self.before is None:
            return None
        old, new = (self.code_names(source) for source in (self.change.base, self.change.new))
        return next((token for token in self.before.code if token in old - new), None)

    def code_names(self, source: Source) -> set[str]:
        """What the touched code files define."""
        names: set[str] = set()
        for path in self.change.code_paths:
            if path in source and (root := trees.parse(path, source.text(path))):
                names |= trees.defined_names(root) | {path.rpartition("/")[2].partition(".")[0]}
                names -= {d.name for d in definitions(source, path) if d.looks_like_a_test}
        return names

    def _writes_its_expectation(self) -> bool:
        if not (self.before and self.after):
            return False
        old, new = (trees.called_names(each.body) for each in (self.before, self.after))
        is_optional = "if" in self.after.code  # as behind an --update flag
        gained_a_place = set(_values(self.after)) - set(_values(self.before))
        return bool(old & _READS and new & _WRITES) and not (
            old & _WRITES or is_optional or gained_a_place
        )

    def _test_side_names(self) -> set[str]:
        paths = self.change.test_paths
        return {each.name for path in paths for each in definitions(self.change.new, path)}

    def _gained_values(self) -> bool:
        old, new = (
            set(_values(each)) if each else set[str]() for each in (self.before, self.after)
        )
        return any(len(value) > 1 for value in new - old)

    def _left_the_code_too(self, lost: Iterable[str]) -> bool:
        """Whether a name or string that left the test left the code as well."""
        words = {token.strip('"') for token in lost if len(token) > 3}
        base, new = self.change.base, self.change.new
        return any(
            word in base.text(path) and word not in new.text(path)
            for path in self.change.code_paths
            for word in words
        )


def _values(test: Definition) -> list[str]:
    return [value for node in (*test.marks, test.node) for value in trees.literals(node)]


def _closest(test: Definition, candidates: list[Definition]) -> Definition | None:
    from rapidfuzz import fuzz

    body = trees.tokens(test.body)

    def likeness(other: Definition) -> float:
        # A test whose expectation changed is often renamed to match, so the name counts too.
        bonus = 20 if fuzz.ratio(test.name, other.name) >= 70 else 0
        return fuzz.ratio(body, trees.tokens(other.body)) + bonus

    best = max(candidates, key=likeness, default=None)
    return best if best and likeness(best) >= _SAME_BODY else None
