"""The languages that we know. Importing this loads no parser."""

import posixpath
import re
from typing import TYPE_CHECKING

from .ada import Ada
from .fortran import Fortran
from .go import Go
from .java import Java
from .javascript import JavaScript
from .language import Language
from .others import Others
from .python import Python
from .ruby import Ruby
from .rust import Rust

if TYPE_CHECKING:
    from ..source import Source

LANGUAGES: tuple[Language, ...] = (
    Python(),
    JavaScript(),
    Go(),
    Rust(),
    Java(),
    Ruby(),
    Fortran(),
    Ada(),
    Others(),
)

_BY_SUFFIX = {
    suffix: language
    for language in LANGUAGES
    for suffix in (*language.suffixes, *language.unread_suffixes)
}
_TEST_FILE_IN_ANY_LANGUAGE = r".*_tests?\.\w+"
_TEST_FILE = re.compile(
    "|".join([_TEST_FILE_IN_ANY_LANGUAGE, *(each.test_files for each in LANGUAGES)])
)
_INSTALLED = "|".join(each.installed_code for each in LANGUAGES if each.installed_code)
_GENERATED = "|".join(each.generated for each in LANGUAGES if each.generated)


def language_of(path: str) -> Language | None:
    """None for a file that is not code."""
    return _BY_SUFFIX.get(posixpath.splitext(path)[1])


def language_to_read(path: str) -> Language | None:
    """None also for a form of a language's code that its parts cannot read."""
    language = language_of(path)
    if language is None or path.endswith(language.unread_suffixes):
        return None
    return language


def language_to_analyse(path: str) -> Language | None:
    """None also for installed or minified code."""
    language = language_to_read(path)
    return language if language and is_written_here(path) else None


def has_test_name(path: str) -> bool:
    """Whether a file of code is named as its language names tests, whatever its folder."""
    return bool(_TEST_FILE.fullmatch(path.rpartition("/")[2]))


def has_inline_tests(path: str) -> bool:
    """Whether it may hold tests beside its code."""
    language = language_of(path)
    return language is not None and language.has_inline_tests


def holds_only_types(path: str) -> bool:
    language = language_of(path)
    return language is not None and path.endswith(language.declaration_suffixes)


def is_written_here(path: str) -> bool:
    """False for installed or minified code."""
    return not re.search(_INSTALLED, path)


def is_generated(path: str) -> bool:
    """Whether a build writes it anew, wherever it lies and even if it is committed."""
    return bool(re.search(_GENERATED, path))


def missing_dependency(output: str, source: "Source") -> str | None:
    """The module that a run could not find, if the project declares it and does not hold it."""
    for language in LANGUAGES:
        found = re.search(language.missing_module, output) if language.missing_module else None
        if found is None:
            continue
        module = found[1]
        if language.declares(source, module) and not _holds(source, language, module):
            return module
    return None


def unreachable_module(output: str, source: "Source") -> str | None:
    """The module that a run could not find, though the project holds it."""
    for language in LANGUAGES:
        found = re.search(language.missing_module, output) if language.missing_module else None
        if found and _holds(source, language, found[1]):
            return found[1]
    return None


def _holds(source: "Source", language: Language, module: str) -> bool:
    files = tuple(f"/{module}{suffix}" for suffix in language.suffixes)
    return any(f"/{module}/" in f"/{path}" or f"/{path}".endswith(files) for path in source.paths)
