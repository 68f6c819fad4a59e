"""A test's id, as its runner prints it. Nothing else takes one apart.

Ids come in four shapes:

    tests/test_cart.py::TestTax::test_rounds[up]    a place, then names (also Go and Rust)
    cart.test.js > Cart > rounds up                 titles, mostly after a file
    tests.test_cart.TestTax.test_rounds             dotted names (also Java and .NET)
    CartTest#test_rounds                            a class and a method
"""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

_NAMES, _TITLES = "::", " > "
_SHORTEST_TELLING_NAME = 6  # "works" and "py" are in any message
# A file that names, titles or a line's number follow, or one in a folder that stands alone.
_STARTS_WITH_A_FILE = r"[^\s:]+\.[a-z]{1,4}(?:::| > |:\d)|[^\s:/]*/[^\s:]+\.[a-z]{1,4}$"


class CaseId(NamedTuple):
    text: str

    @classmethod
    def of_names(cls, *names: str) -> "CaseId":
        return cls(_NAMES.join(filter(None, names)))

    @classmethod
    def of_titles(cls, *titles: str) -> "CaseId":
        return cls(_TITLES.join(filter(None, titles)))

    def __str__(self) -> str:
        return self.text

    @property
    def is_titled(self) -> bool:
        return _TITLES in self.text

    @property
    def has_names(self) -> bool:
        """Whether names follow its place. `tests/test_cart.py` alone is a file, and no test."""
        return _NAMES in self.text

    @property
    def parts(self) -> list[str]:
        """Its place, its groups and its own name. A dotted id is one part."""
        return re.split(f"{_NAMES}|{_TITLES}", self.text)

    @property
    def place(self) -> str:
        """The file, package or module that it starts with, where it has one."""
        return self.parts[0]

    @property
    def without_parameters(self) -> str:
        """What all the cases of one test function share: no `[up]`, and no Go `/subtest`."""
        if self.is_titled:
            return self.text
        head, separator, name = self.text.partition("[")[0].rpartition(_NAMES)
        if separator:
            name = name.partition("/")[0]
        return head + separator + name

    @property
    def function(self) -> str:
        """The name of its function, or its title."""
        name = self.without_parameters
        if self.is_titled:
            return name.rpartition(_TITLES)[2].removesuffix("()")
        if method := re.fullmatch(r"[\w: ]+#(test_.*|[^\W\d]\w*)", name):
            return method[1]
        name = re.sub(r"^([\w.:\\+$]+)(?:[({].*| with data set .*)", r"\1", name)
        if " " in name and not self.has_names:
            return name
        return re.split(rf"{_NAMES}|\.", name)[-1]

    def in_package(self, folder: str | None) -> str:
        """For people, where it ran in this folder of a workspace. What is stored stays as it is."""
        if folder in (None, ".") or self.text.startswith("/"):
            return self.text
        if re.match(_STARTS_WITH_A_FILE, self.text):
            return posixpath.normpath(f"{folder}/{self.place}") + self.text[len(self.place) :]
        return f"{folder}: {self.text}"

    def is_inside(self, place: str) -> bool:
        """Whether it is a test of this file, package or group."""
        return self.text.startswith((place + _NAMES, place + _TITLES))

    def has_part(self, name: str) -> bool:
        """Whether this is its place, one of its groups or its own name. A dot divides them too."""
        return name in self.parts or name in self.text.split(".")

    def ends_with_title(self, pattern: str) -> bool:
        return bool(re.search(f"(?:^|> ){pattern}$", self.text))

    def has_name(self, name: str) -> bool:
        """Whether it holds this name or path, as a whole word."""
        return _holds(self.text, _bare(name))

    def is_named_in(self, message: str) -> bool:
        """Whether a reader of the message would know that this test is meant."""
        # A spec in Minitest is numbered: `test_0001_rounds up`.
        names = {self.function, re.sub(r"^test_\d{4}_", "", self.function)}
        # A file that did not load is no test, and a message lists the files that it edited.
        is_a_file = len(self.parts) == 1 and re.search(r"\.[a-z]{1,4}$", self.text)
        if not is_a_file:
            names |= {self.without_parameters, self.parts[-1]}
        telling = (name for name in names if len(name) >= _SHORTEST_TELLING_NAME)
        return any(_holds(message, name) for name in telling)


def named_among(names: Iterable[str], ids: Iterable[str]) -> list[str]:
    """The ids that hold one of these names or paths."""
    ids = list(ids)
    likely = [(id, name) for name in set(map(_bare, names)) for id in ids if name in id]
    named = {id for id, name in likely if _holds(id, name)}
    return [id for id in ids if id in named] if named else []


def _bare(name: str) -> str:
    return name.removesuffix("()").removeprefix("./").rstrip("/")


def _holds(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))
