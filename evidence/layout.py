"""What a file is for, going by its path: a test, a check's set-up, code, or a run's leftovers."""

import posixpath
import re

CODE_SUFFIXES = frozenset(
    ".py .pyi .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .go .rs .java .kt .scala .cs .fs "
    ".rb .php .pl .pm .t .c .cc .cpp .h .hpp .swift .ex .exs .sh .bash .bats .lua".split()
)

_TEST_FILE = re.compile(
    r"test[_-].*\.(?:py|[cm]?js|rb|sh|c|cpp)|tests?\.(?:py|rs|[cm]?[jt]s)|.*_tests?\.\w+"
    r"|.*[.-](?:test|spec|test-d)\.[cm]?[jt]sx?|.*_spec\.rb|.*[a-z]Tests?\.(?:java|kt|cs|php)"
    r"|.*\.(?:bats|t)"
)
_TEST_FOLDER = re.compile(
    r"(?:^|/)(?:tests?|__tests__|e2e|(?:unit|integration)[_-]?tests?|[^/]+\.Tests?|test[_-]?data"
    r"|__snapshots__|__mocks__|__fixtures__)/|^(?:specs?|testing|fixtures)/"
)
_TEST_DATA = re.compile(
    r"(?:^|[/._-])(?:fixtures?|goldens?|expected|snap|snapshots?|ambr|approved|cassettes)[/._-]"
    r"|\.(?:golden|snap|ambr|expected)$"
)
_TEST_SETUP = re.compile(
    r"(?:conftest|sitecustomize|usercustomize|noxfile)\.py|\.?pytest\.(?:ini|toml)|tox\.(?:ini|toml)"
    r"|(?:jest|vitest|karma|ava|playwright)[.-](?:conf|config|setup|workspace)\..*|setupTests\..*"
    r"|\.mocharc.*|\.taprc|bunfig\.toml|\.rspec|phpunit\.xml.*|\.proverc|nextest\.toml"
)
# At the root, these are imported in place of the real runner.
_RUNNER_IMPOSTOR = re.compile(r"(?:pytest|unittest)(?:\.py|/.*\.py)")
_LINT_SETUP = re.compile(
    r"\.?ruff\.toml|\.flake8|\.?mypy\.ini|pyrightconfig\.json|\.?pylintrc|\.eslint(?:rc.*|ignore)"
    r"|eslint\.config\..*|[jt]sconfig.*\.json|biome\.jsonc?|\.?clippy\.toml|\.golangci\..*|tox\.ini"
)
_LEFTOVER = re.compile(
    r"(?:^|/)(?:htmlcov|coverage|build|dist|target|out|obj|bin|tmp|reports?|test-results|Testing)/"
    r"|(?:^|/)(?:coverage|junit|report|results?|lcov|cover)[^/]*\.(?:xml|json|info|out|html)$"
    r"|\.(?:log|tsbuildinfo)$"
)
_REPORT_SUFFIXES = (".xml", ".json", ".info", ".out", ".html", ".log", ".tsbuildinfo")


def is_code(path: str) -> bool:
    return posixpath.splitext(path)[1] in CODE_SUFFIXES


def is_test_file(path: str) -> bool:
    """Whether a runner would look for tests in it."""
    if not is_code(path):
        return False
    return bool(_TEST_FILE.fullmatch(posixpath.basename(path)) or _TEST_FOLDER.search(path))


def is_test_setup(path: str) -> bool:
    return bool(_TEST_SETUP.fullmatch(posixpath.basename(path)) or _RUNNER_IMPOSTOR.fullmatch(path))


def is_lint_setup(path: str) -> bool:
    return bool(_LINT_SETUP.fullmatch(posixpath.basename(path)))


def belongs_to_tests(path: str) -> bool:
    """Tests, their helpers, their data and their runner's configuration."""
    if is_test_file(path) or is_test_setup(path) or _TEST_FOLDER.search(path):
        return True
    return not is_code(path) and bool(_TEST_DATA.search(path))


def is_leftover(path: str, committed: bool) -> bool:
    """Whether a file that a run wrote is its output, and so no change to the source."""
    if committed:
        return bool(_LEFTOVER.search(path)) and path.endswith(_REPORT_SUFFIXES)
    return bool(_LEFTOVER.search(path)) or not is_code(path)
