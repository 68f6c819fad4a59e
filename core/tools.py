"""The one table of the tools that check code: what they are called, and what their flags mean.

A tool needs no more than its row here to be known in a message and on a command line. Reading its
output takes a module in `evidence/runners`.
"""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from .records import CheckKind, CheckResult


class Operands(Enum):
    """What a tool makes of the arguments that are no flags."""

    PATHS = auto()  # files and folders, which may well hold every test
    PATTERNS = auto()  # paths, or any part of one
    NAMES = auto()  # tests or modules by name
    GOALS = auto()  # things to do, in any order; one of them starts the tool


class KnownTool(NamedTuple):
    name: str  # as a check's `runner` gives it
    kind: CheckKind
    commands: tuple[str, ...]  # a program, and any words that must follow it
    aliases: tuple[str, ...]  # what a message calls it, in lower case
    operands: Operands
    narrowing: frozenset[str]  # flags that choose some tests by the word after them
    narrowing_switches: frozenset[str]  # flags that choose some tests by themselves
    valued: frozenset[str]  # other flags that take the word after them
    stopping: frozenset[str]  # flags that end the run at a failure
    keep_going: str | None  # without this flag, the run ends at a failure
    silent_when_clean: bool
    language: str | None = None  # whose code it checks, as `evidence/languages` names it
    compiles: bool = False  # it cannot pass unless the code builds
    needs_a_browser: bool = False
    widening: frozenset[str] = frozenset()  # flags that reach tests which a plain run leaves out
    labelling: frozenset[str] = frozenset()  # those of them that take markers or tags
    by_name: bool = False  # it is no linter, so only a claim that names it speaks of it
    proves: bool = False  # it counts proved, unproved and justified checks

    @property
    def formats(self) -> bool:
        return self.kind is CheckKind.OTHER and bool(self.commands)


def _tool(
    kind: CheckKind,
    name: str,
    commands: str | None = None,
    *,
    aliases: str | None = None,
    operands: Operands = Operands.PATHS,
    narrowing: str = "",
    switches: str = "",
    valued: str = "",
    stopping: str = "",
    keep_going: str | None = None,
    silent: bool = False,
    browser: bool = False,
    widening: str = "",
    labelling: str = "",
) -> KnownTool:
    """Commas part the commands, and spaces the other lists. Both names default to its own."""
    if commands is None:
        commands = name
    if aliases is None:
        aliases = name
    return KnownTool(
        name,
        kind,
        tuple(command.strip() for command in commands.split(",") if command),
        tuple(aliases.split()),
        operands,
        frozenset(narrowing.split()),
        frozenset(switches.split()),
        frozenset(valued.split()),
        frozenset(stopping.split()),
        keep_going,
        silent,
        needs_a_browser=browser,
        widening=frozenset(f"{widening} {labelling}".split()),
        labelling=frozenset(labelling.split()),
    )


def _of(language: str, *rows: KnownTool, compiles: bool = False) -> list[KnownTool]:
    return [row._replace(language=language, compiles=compiles) for row in rows]


TESTS, LINT, TYPES, BUILD, OTHER = CheckKind
PATHS, PATTERNS, NAMES, GOALS = Operands

# Where two rows fit a command, the first is taken.
# fmt: off
_PYTHON = _of(
    "python",
    _tool(TESTS, "pytest", "pytest, py.test", aliases="pytest py.test", labelling="-m",
          narrowing="-k -m --deselect --ignore --ignore-glob --splits --group",
          switches="--lf --last-failed --testmon --sw --stepwise",
          valued="-n -p -o -c -W -r --cov --cov-report --tb --maxfail --rootdir --junitxml"
                 " --durations --dist --basetemp --log-level",
          stopping="-x --exitfirst --maxfail --sw --stepwise"),
    _tool(TESTS, "unittest", "unittest discover, unittest, manage test, django-admin test",
          operands=NAMES, narrowing="-k --tag --exclude-tag",
          valued="-s -p -t --start-directory --pattern --top-level-directory --settings --parallel",
          stopping="-f --failfast"),
    # What tox runs is not on its command line, and may be a tool that prints nothing.
    _tool(TESTS, "tox", "tox run-parallel, tox run, tox p, tox r, tox",
          narrowing="-e -f -m -k", valued="-c -p --parallel", stopping="--fail-fast --maxfail",
          silent=True),
    _tool(TESTS, "nox", narrowing="-s -e -k -t --session --sessions --tags", valued="-f -p",
          stopping="-x --stop-on-first-error"),
    _tool(LINT, "ruff", "ruff check", valued="--select --ignore --output-format"),
    _tool(LINT, "flake8", silent=True),
    _tool(LINT, "pylint"),
    _tool(TYPES, "mypy", valued="--python-version --config-file"),
    _tool(TYPES, "pyright", "pyright, basedpyright", aliases="pyright basedpyright",
          valued="-p --project"),
    _tool(TYPES, "pyrefly", "pyrefly check"),
    _tool(TYPES, "ty", "ty check", aliases=""),
    _tool(BUILD, "python build", "python -m build, uv build, poetry build", aliases=""),
    _tool(OTHER, "ruff format", aliases=""),
    _tool(OTHER, "black"),
    _tool(OTHER, "isort"),
)

_JAVASCRIPT = _of(
    "javascript",
    _tool(TESTS, "jest", "jest, react-scripts test", operands=PATTERNS, widening="-c --config",
          narrowing="-t --testNamePattern --testPathPattern --testPathPatterns --shard"
                    " --selectProjects --changedSince --testPathIgnorePatterns",
          switches="-o --onlyChanged -f --onlyFailures --lastCommit --findRelatedTests",
          valued="-c -w --maxWorkers --env --reporters --testTimeout --rootDir --outputFile",
          stopping="-b --bail"),
    _tool(TESTS, "vitest", "vitest run, vitest watch, vitest", operands=PATTERNS,
          widening="-c --config",
          narrowing="-t --testNamePattern --shard --project --exclude --dir",
          switches="--changed",
          valued="-c -r --root --mode --pool --environment --outputFile --maxWorkers --bail",
          stopping="--bail"),
    _tool(TESTS, "mocha", "mocha, _mocha", narrowing="-g --grep -f --fgrep --ignore --exclude",
          valued="-r --require -R -t -u --extension", stopping="-b --bail"),
    _tool(TESTS, "node:test", "node --test", aliases="",
          narrowing="--test-name-pattern --test-skip-pattern --test-shard", switches="--test-only",
          valued="--import --require -r --loader --test-reporter --test-reporter-destination"),
    _tool(TESTS, "bun", "bun test", aliases="", operands=PATTERNS,
          narrowing="-t --test-name-pattern", switches="--only", valued="--preload --bail",
          stopping="--bail"),
    _tool(TESTS, "deno", "deno test", aliases="", narrowing="--filter --shard --related",
          switches="--ignore --changed", valued="-c --import-map --junit-path --retry --repeats",
          stopping="--fail-fast"),
    _tool(TESTS, "playwright", "playwright test", operands=PATTERNS, browser=True,
          narrowing="-g --grep --grep-invert --project --shard --test-list",
          switches="--last-failed --only-changed",
          valued="-c -j --workers --retries --max-failures --output --trace --repeat-each",
          stopping="-x --max-failures"),
    _tool(TESTS, "cypress", "cypress run", narrowing="-s --spec", valued="-b --browser",
          browser=True),
    _tool(TESTS, "jasmine", narrowing="--filter", stopping="--fail-fast --stop-on-failure"),
    _tool(TESTS, "ava", narrowing="-m --match", stopping="--fail-fast"),
    _tool(TESTS, "karma", "karma start, karma run, ng test", narrowing="--include", browser=True),
    _tool(LINT, "eslint", valued="-c -f --ext --format --max-warnings", silent=True),
    _tool(LINT, "biome", "biome check, biome lint, biome ci"),
    _tool(LINT, "oxlint"),
    _tool(LINT, "stylelint"),
    _tool(LINT, "deno lint", aliases=""),
    _tool(TYPES, "tsc", "tsc, vue-tsc", aliases="tsc vue-tsc", valued="-p --project", silent=True),
    _tool(TYPES, "tsgo", valued="-p --project", silent=True),
    _tool(TYPES, "svelte-check"),
    _tool(TYPES, "deno check", aliases=""),
    _tool(BUILD, "webpack"),
    _tool(BUILD, "vite", "vite build", aliases=""),
    _tool(BUILD, "next", "next build", aliases=""),
    _tool(OTHER, "prettier"),
    _tool(OTHER, "biome format", aliases=""),
)

_GO = _of(
    "go",
    _tool(TESTS, "go", "go test", aliases="", narrowing="-run -skip", switches="-short",
          labelling="-tags",
          valued="-count -timeout -p -parallel -tags -coverprofile -covermode -coverpkg",
          stopping="-failfast"),
    _tool(TESTS, "gotestsum", narrowing="-run -skip", switches="-short", valued="-f --format",
          stopping="-failfast --max-fails"),
    _tool(TESTS, "ginkgo", "ginkgo run, ginkgo",
          narrowing="--focus --skip --label-filter --focus-file", stopping="--fail-fast"),
    _tool(LINT, "vet", "go vet"),
    _tool(LINT, "golangci-lint", "golangci-lint run, golangci-lint",
          aliases="golangci-lint golangci"),
    _tool(LINT, "staticcheck"),
    _tool(BUILD, "go build", aliases="", valued="-o -tags -ldflags"),
    _tool(OTHER, "gofmt", "gofmt, go fmt"),
    compiles=True,
)

_RUST = _of(
    "rust",
    _tool(TESTS, "nextest", "cargo nextest run, cargo nextest", operands=NAMES,
          narrowing="-p --package --test --bin --exclude -E --filterset --partition --skip",
          switches="--lib --bins", valued="-F --features -j -P --profile --target --manifest-path",
          keep_going="--no-fail-fast"),
    _tool(TESTS, "cargo", "cargo test, cargo t", aliases="", operands=NAMES,
          narrowing="-p --package --test --bin --example --exclude --skip",
          switches="--lib --doc --bins --ignored", widening="--ignored --include-ignored",
          valued="-F --features -j --profile --target --manifest-path --test-threads --format",
          keep_going="--no-fail-fast"),
    _tool(LINT, "clippy", "cargo clippy", narrowing="-p --package", valued="-D -W -A --features"),
    _tool(BUILD, "cargo build", "cargo build, cargo check", aliases="", narrowing="-p --package",
          valued="--features --target"),
    _tool(TYPES, "cargo check", aliases=""),
    _tool(OTHER, "rustfmt", "rustfmt, cargo fmt"),
    compiles=True,
)

_JVM = _of(
    "java",
    _tool(TESTS, "maven", "mvn test, mvn verify, mvn package, mvn install", aliases="",
          operands=GOALS, narrowing="-pl --projects -rf --resume-from",
          switches="-Dtest -Dit.test -Dgroups -DexcludedGroups -Dsurefire.includesFile",
          valued="-f -P -T -s", stopping="-Dsurefire.skipAfterFailureCount"),
    _tool(TESTS, "gradle", "gradle test, gradle check, gradle build", aliases="", operands=GOALS,
          narrowing="--tests -p --project-dir", valued="-x --exclude-task", stopping="--fail-fast"),
    _tool(TESTS, "junit", "junit-platform-console",
          narrowing="-c -m -t -T -n --select-class --select-method --include-tag --exclude-tag",
          valued="-cp --class-path", stopping="--fail-fast"),
    _tool(TESTS, "sbt", "sbt test", aliases="", operands=GOALS),
    _tool(LINT, "ktlint"),
    _tool(LINT, "checkstyle"),
    _tool(BUILD, "maven build", "mvn compile, mvn verify, mvn package, mvn install", aliases="",
          operands=GOALS, narrowing="-pl --projects"),
    _tool(BUILD, "gradle build", "gradle build, gradle assemble", aliases="", operands=GOALS),
    compiles=True,
)

_DOTNET = _of(
    "others",
    _tool(TESTS, "dotnet", "dotnet test", aliases="", narrowing="--filter",
          valued="-c --configuration -f --framework -l --logger -v --verbosity"),
    _tool(TESTS, "xunit", ""),
    _tool(BUILD, "msbuild", "msbuild, dotnet build"),
    compiles=True,
)

_RUBY = _of(
    "ruby",
    _tool(TESTS, "rspec", narrowing="-e --example -E --example-matches -t --tag -P --pattern"
                                    " --exclude-pattern",
          switches="--only-failures -n --next-failure",
          valued="-f --format -o --out -r --require -I --order --seed", labelling="-t --tag",
          stopping="--fail-fast -n --next-failure"),
    _tool(TESTS, "minitest", "rails test", narrowing="-n --name -e --exclude",
          valued="-s --seed", stopping="-f --fail-fast"),
    _tool(LINT, "rubocop"),
    _tool(TYPES, "sorbet", "srb tc"),
)

_FORTRAN = _of(
    "fortran",
    _tool(TESTS, "fpm", "fpm test", operands=NAMES, narrowing="--target --runner", silent=True,
          valued="--profile --features --compiler --c-compiler --flag --c-flag --link-flag"
                 " --build-dir --directory"),
    _tool(BUILD, "fpm build", aliases="", operands=GOALS),
    compiles=True,
)

_ADA = _of(
    "ada",
    _tool(TESTS, "alire", "alr action test, alr -n action test, alr test, alr -n test", aliases="",
          operands=NAMES, narrowing="--id", valued="-j --jobs", silent=True),
    _tool(BUILD, "alr build", "alr build, alr -n build", aliases=""),
    _tool(BUILD, "gprbuild", "gprbuild, gnatmake", valued="-P -o -aP", silent=True),
    compiles=True,
)

# PHP, Perl and the shell
_SCRIPTING = _of(
    "others",
    _tool(TESTS, "phpunit", narrowing="--filter --group --exclude-group --testsuite",
          valued="-c -d --configuration --log-junit",
          stopping="--stop-on-failure --stop-on-error --stop-on-defect"),
    _tool(TESTS, "pest", "pest, artisan test", narrowing="--filter --group --testsuite",
          switches="--dirty", stopping="--bail --stop-on-failure"),
    _tool(TESTS, "prove", aliases="", valued="-j -I -e --exec"),
    _tool(TESTS, "bats", narrowing="-f --filter --filter-tags --filter-status",
          valued="-j -F --formatter", stopping="--abort"),
    _tool(LINT, "phpcs"),
    _tool(LINT, "shellcheck"),
    _tool(TYPES, "phpstan", "phpstan analyse, phpstan analyze, phpstan"),
)

# Scanners and provers. Many of them exit 0 whatever they find, so only their results count.
_ANALYSERS = [
    row._replace(by_name=True, aliases=(*row.aliases, f"{row.name} scan", f"{row.name} analysis"))
    for row in (
        _tool(LINT, "gnatprove", "gnatprove, alr gnatprove, alr -n gnatprove",
              valued="-P -j")._replace(proves=True),
        _tool(LINT, "semgrep", "semgrep scan, semgrep ci, semgrep", valued="-c -f -o --output"),
        _tool(LINT, "bandit", valued="-c -f -o --format --output"),
        _tool(LINT, "codeql", "codeql database analyze"),
        _tool(LINT, "snyk", "snyk test, snyk code test", aliases="snyk snykcode"),
        *(_tool(LINT, name) for name in
          "brakeman checkov cppcheck gitleaks gosec grype osv-scanner trivy zizmor".split()),
    )
]

TOOLS = (
    *_PYTHON, *_JAVASCRIPT, *_GO, *_RUST, *_JVM, *_DOTNET, *_RUBY, *_FORTRAN, *_ADA, *_SCRIPTING,
    *_ANALYSERS,
    _tool(TESTS, "ctest",
          narrowing="-R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -I"
                    " --tests-information",
          switches="--rerun-failed", valued="-j -C --test-dir --preset --parallel",
          stopping="--stop-on-failure"),
    _tool(TESTS, "mix", "mix test", aliases="", narrowing="--only --exclude --partitions",
          switches="--failed --stale", valued="--seed --max-failures", stopping="--max-failures"),
    _tool(TESTS, "swift", "swift test", aliases="", narrowing="--filter --skip"),
    _tool(TESTS, "dart", "dart test, flutter test", aliases="",
          narrowing="-n --name -N --plain-name -t --tags -x --exclude-tags",
          stopping="--fail-fast"),
    _tool(TESTS, "bazel", "bazel test", aliases="", narrowing="--test_filter --test_tag_filters"),
    _tool(TESTS, "zig", "zig test, zig build test", aliases="", narrowing="--test-filter"),
    _tool(TESTS, "xcode test", "xcodebuild test", aliases="", operands=GOALS,
          switches="-only-testing -skip-testing"),
    _tool(LINT, "markdownlint", "markdownlint, markdownlint-cli2"),
    _tool(LINT, "swiftlint"),
    _tool(LINT, "pre-commit", "pre-commit run", aliases="", narrowing="--files"),
    _tool(BUILD, "xcodebuild", operands=GOALS),
    _tool(BUILD, "cmake", "cmake --build", aliases="", operands=GOALS),
    _tool(BUILD, "swift build", aliases=""),
    _tool(BUILD, "docker build", aliases=""),
)

# A script passes its arguments on to a tool that we cannot see, so these are the usual meanings.
ANY_TOOL = _tool(
    OTHER, "", "",
    narrowing="-k -t -g -run -pl --grep --filter --package --test --tests --project --deselect"
              " --ignore --exclude --shard --testNamePattern --testPathPattern --testPathPatterns"
              " --test-name-pattern --workspace",
    switches="--lf --last-failed --lib --doc --bins --changed --onlyChanged -short --testmon"
             " -Dtest",
    valued="-n -j -c -o -C --cov --tb -timeout -count --features --maxfail",
    stopping="--maxfail --exitfirst --bail --failfast -failfast --fail-fast --stop-on-failure",
)
# fmt: on

# These take a value, whichever tool they are given to.
ALWAYS_VALUED = frozenset(("--config", "--timeout", "--reporter"))
# With one of these, a tool checks nothing.
ONLY_ASKING = frozenset(
    "--version --help -h --init --showConfig --listTests --list --no-run".split()
)
# With one of these, a build tool leaves the tests out. `-x test` does so too.
SKIPPING_TESTS = ("-DskipTests", "-Dmaven.test.skip")
# With one of these, a linter, compiler or build tool may print nothing.
QUIETING = frozenset(
    "-q --quiet -s --silent --no-error-summary --output-format -O --output".split()
)
# With one of these, a tool runs tasks that the project has named, as in `tox -e lint,py311`.
NAMING_TASKS = {"tox": ("-e",), "nox": ("-s", "-e", "--session", "--sessions")}
# These run whatever the project has set up, of any kind.
RUNNING_OTHER_TOOLS = frozenset(("tox", "nox", "pre-commit"))
# Who vouches for one of these, unless just for its linting, vouches for a formatter too.
FORMATTING_TOO = {"biome": "biome format"}
# These run the tests of another runner, or have theirs run by it.
_SAME_TESTS = (
    {"nextest", "cargo"},
    {"gotestsum", "ginkgo", "go"},
    {"junit", "maven", "gradle", "sbt"},
    {"xunit", "dotnet"},
    {"pest", "phpunit"},
    {"jasmine", "karma"},
    {"aunit", "alire"},
    {"pytest", "unittest", "tox", "nox"},
)
# With one of these, a linter ends well whatever it finds.
NEVER_FAILING = frozenset(("--exit-zero", "--issues-exit-code=0"))
# Other names of the programs above.
PROGRAM_ALIASES = {"mvnw": "mvn", "gradlew": "gradle", "tsx": "node", "nodejs": "node"}


def tool_called(word: str) -> KnownTool | None:
    """The tool that a message means by this word."""
    return _by_alias().get(word.lower())


def tool_named(name: str) -> KnownTool | None:
    """The tool behind a check's `runner`."""
    return _by_name().get(name)


def is_an_analyser(runner: str | None) -> bool:
    """Whether it is a scanner, a prover, or a tool that is known only from its SARIF."""
    tool = tool_named(runner or "")
    return tool.by_name if tool else bool(runner)


def is_an_analysers(result: CheckResult) -> bool:
    return result.kind is CheckKind.LINT and is_an_analyser(result.runner)


def is_a_prover(runner: str | None) -> bool:
    tool = tool_named(runner or "")
    return tool is not None and tool.proves


def stands_for(name: str, tool: KnownTool) -> bool:
    """Whether a run of the tool with this name goes through the other's tests."""
    return name == tool.name or any({name, tool.name} <= group for group in _SAME_TESTS)


def tools_started_by(program: str) -> list[tuple[KnownTool, list[str]]]:
    """The tools that a program can start, each with the words that must follow the program."""
    return _by_program().get(program, [])


@cache
def _by_alias() -> dict[str, KnownTool]:
    return {alias: tool for tool in TOOLS for alias in tool.aliases}


@cache
def _by_name() -> dict[str, KnownTool]:
    return {tool.name: tool for tool in TOOLS}


@cache
def _by_program() -> dict[str, list[tuple[KnownTool, list[str]]]]:
    programs: dict[str, list[tuple[KnownTool, list[str]]]] = {}
    for tool in TOOLS:
        for command in tool.commands:
            program, *following = command.split()
            programs.setdefault(program, []).append((tool, following))
    return programs
