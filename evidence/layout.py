"""What a file is for, going by its path: a test, a check's set-up, code, or a run's leftovers."""

import re
from functools import lru_cache

from .languages import has_test_name, is_generated, language_of
from .runners.setup_files import test_setups

_TEST_FOLDER = re.compile(
    r"(?:^|/)(?:tests?|testsuite|__tests__|e2e|(?:unit|integration)[_-]?tests?|[^/]+\.Tests?|test[_-]?data"
    r"|__snapshots__|__mocks__|__fixtures__)/|^(?:specs?|testing|fixtures)/"
)
_TEST_DATA = re.compile(
    r"(?:^|[/._-])(?:fixtures?|goldens?|expected|snap|snapshots?|ambr|approved|cassettes)[/._-]"
    r"|\.(?:golden|snap|ambr|expected)$"
)
_LEFTOVER = re.compile(
    r"(?:^|/)(?:htmlcov|coverage|build|dist|target|out|obj|bin|tmp|reports?|test-results|Testing)/"
    r"|(?:^|/)(?:coverage|junit|report|results?|lcov|cover)[^/]*\.(?:xml|json|info|out|html)$"
    r"|\.(?:log|tsbuildinfo)$"
)
_REPORT_SUFFIXES = (".xml", ".json", ".info", ".out", ".html", ".log", ".tsbuildinfo")
_PROSE = re.compile(
    r"(?i)\.(?:mdx?|mdc|rst|adoc|log|mmd|gitignore|bak|orig)$|(?:^|/)(?:LICENSE|NOTICE|CODEOWNERS)$"
    r"|(?:^|[/._-])(?:commit|pr)[._-]?(?:edit)?(?:msg|message|body)(?:[._-][\w-]*)?(?:\.txt)?$"
)


def is_prose(path: str) -> bool:
    """Whether it is only for people to read, as documentation and a commit's message are."""
    return bool(_PROSE.search(path)) and not is_code(path)


def is_code(path: str) -> bool:
    return language_of(path) is not None


def is_test_file(path: str) -> bool:
    """Whether a runner would look for tests in it."""
    return (has_test_name(path) or _is_in_a_test_folder(path)) and is_code(path)


def _is_in_a_test_folder(path: str) -> bool:
    return _is_a_test_folder(path[: path.rfind("/") + 1])


@lru_cache(maxsize=4096)
def _is_a_test_folder(folder: str) -> bool:
    return bool(_TEST_FOLDER.search(folder))


def is_test_setup(path: str) -> bool:
    return test_setups().has_file(path)


def belongs_to_tests(path: str) -> bool:
    """Tests, their helpers, their data and their runner's configuration."""
    if is_test_file(path) or is_test_setup(path) or _is_in_a_test_folder(path):
        return True
    return not is_code(path) and bool(_TEST_DATA.search(path))


def is_output_folder(path: str) -> bool:
    return bool(_LEFTOVER.search(f"{path.rstrip('/')}/"))


def is_leftover(path: str, committed: bool) -> bool:
    """Whether a file that a run wrote is its output, and so no change to the source."""
    if is_generated(path) or path.endswith((".sarif", ".sarif.json")):
        return True
    if committed:
        return bool(_LEFTOVER.search(path)) and path.endswith(_REPORT_SUFFIXES)
    return bool(_LEFTOVER.search(path)) or not is_code(path)
