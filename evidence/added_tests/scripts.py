"""New tests in a language that we do not read, where the suite is a script that lists its own."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from ..change import Change
from ..checks import Check
from ..checks.expansion import expand
from ..source import Source
from .collection import ANOTHER_SUITE, is_named_elsewhere
from .forms import forms_of

_NAME_OF_A_TEST = re.compile(r"(?:^|/)test[_-][^/]+\.\w+$|[^/][_.-]test\.\w+$")
_HELPERS = re.compile(r"helper|util|common|lib|setup")
_FINDS_FILES = re.compile(r"\*[\w.-]*[\w/]|[/_.-]\*|\b(?:find|ls|xargs|run-parts)\b")
_MOST_SEARCHES = 10


def unlisted_scripts(change: Change, checks: Sequence[Check]) -> Iterator[str]:
    """Those that lie beside a script of the suite, and that nothing names."""
    source = change.new
    new = [file.path for file in change.files if file.status == "added" and _is_a_test(file.path)]
    if not new or any(_NAME_OF_A_TEST.search(w) for each in checks for w in each.command.split()):
        return  # the user has chosen a file of tests
    yield from not_listed(source, checks, new)


def not_listed(source: Source, checks: Sequence[Check], paths: Sequence[str]) -> Iterator[str]:
    """Silent where a script may find its tests by a pattern."""
    expansions = [expand(check, source) for check in checks]
    files = {path for each in expansions for path in each.files}
    text = "\n".join([*(each.text for each in expansions), *map(source.text, files)])
    if _FINDS_FILES.search(text):
        return
    kinds = set(map(_kind, files))
    for path in [each for each in paths if each not in files and _kind(each) in kinds][
        :_MOST_SEARCHES
    ]:
        words = [posixpath.splitext(posixpath.basename(path))[0]]
        is_composed = re.search(r"test[_-]\"?\$|\$\{?\w+\}?\"?[_.-]test", text)  # "test_$name"
        if not is_composed and not is_named_elsewhere(source, path, words):
            yield path


def _is_a_test(path: str) -> bool:
    if not _NAME_OF_A_TEST.search(path) or _HELPERS.search(posixpath.basename(path)):
        return False
    return not forms_of(path) and not ANOTHER_SUITE.search(path)


def _kind(path: str) -> tuple[str, str]:
    return posixpath.dirname(path), posixpath.splitext(path)[1]
