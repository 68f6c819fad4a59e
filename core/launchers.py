"""Programs that start another program, or a script of the project's. They check nothing."""

import re
from functools import lru_cache

from .records import CheckKind
from .tools import PROGRAM_ALIASES, KnownTool, tool_called

SHELLS = frozenset(("sh", "bash", "zsh", "dash"))
INTERPRETERS = frozenset(("python", "py", "pypy", "node", "php"))

# A command follows each of these.
LAUNCHERS = frozenset(
    """if then else elif do while until ! { time exec command env sudo nice nohup timeout stdbuf
    xvfb-run xargs cross-env npx pnpx bunx uvx c8 nyc dotenv corepack rtk""".split()
).union(INTERPRETERS)
# A command follows these and one of their words.
LAUNCHING_WORDS = {
    **dict.fromkeys("poetry pdm pipenv hatch rye pixi pipx conda micromamba".split(), ("run",)),
    "coverage": ("run",),
    "rtk": ("test", "err", "proxy", "summary"),
    "uv": ("run", "tool"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("exec", "dlx", "x")),
    **dict.fromkeys(("bundle", "composer", "mise", "fnm", "asdf", "rbenv", "alr"), ("exec",)),
}
# These run a program by its name where the project has no script of that name.
RUN_PROGRAMS_TOO = frozenset(("yarn", "pnpm", "bun"))
# A launcher's own flags that take the word after them.
LAUNCHER_VALUED = frozenset(
    """--with --from --python --extra --group --project --directory --package --spec --prefix
    --source --rcfile --filter --dir --cwd --require --import --loader --test-reporter --reporter
    --name --env --workspace -W -X -C -F -u -n -r -d -e -p""".split()
)

# These run one script of a manifest, and hand it the other arguments.
PACKAGE_MANAGERS = frozenset(("npm", "pnpm", "yarn", "bun", "composer", "deno"))
# Every argument of these names something to run.
TASK_RUNNERS = frozenset(("make", "gmake", "just", "task", "mise", "rake", "poe", "turbo", "nx"))
# Words between either of those and the script.
BEFORE_A_SCRIPT = frozenset(("run", "run-script", "task", "run-many"))
# After `node`, this flag names a script of the manifest.
RUNS_A_SCRIPT = "--run"
# What a package manager does by itself, with arguments that are packages.
PACKAGE_VERBS = frozenset("install i ci add remove uninstall update upgrade require".split())

# What a piece of a script's name says that it checks. The first kind that fits is taken.
SCRIPT_KINDS = {
    CheckKind.TYPES: frozenset("typecheck typechecks types type tsc typing".split()),
    CheckKind.LINT: frozenset("lint lints linter".split()),
    CheckKind.TESTS: frozenset("test tests itest spec specs e2e unittest".split()),
    CheckKind.BUILD: frozenset("build compile assemble".split()),
}
# Scripts that may run any of the checks.
_GENERAL_SCRIPTS = frozenset(("check", "checks", "verify", "ci", "all"))
# Scripts that do something else, unless another piece of their name says that they check.
_OTHER_SCRIPTS = frozenset(
    "fmt format dev start serve generate gen clean install setup migrate seed docs".split()
)
_AROUND_TESTS = _OTHER_SCRIPTS | frozenset(
    """prepare init reset teardown up down stop server watch debug open update record fixtures data
    env report upload live prod production staging send create drop""".split()
)
_SUITE_SCRIPTS = frozenset(("integration", "acceptance", "smoke", "functional"))
_FORMAT_SCRIPTS = frozenset(("fmt", "format", "formatting", "fmtcheck"))
_PART_SCRIPTS = frozenset(("itest", "e2e"))
_SAYS_NOTHING = frozenset(("", "run", "all", "check", "sh", "test", "tests", "spec"))


@lru_cache(maxsize=1024)
def bare_name(word: str) -> str:
    """A program's name without its folder, its extension or a version."""
    name = word.rpartition("/")[2]
    name = re.sub(r"(?:@.*|==.*|\.(?:exe|cmd|bat|[cm]?js|py|phar))$", "", name)
    name = re.sub(r"^(python|pypy|php|pytest)-?[\d.]+$", r"\1", name)
    if re.fullmatch(r"\$[{]?PYTHON\w*[}]?", name):
        return "python"
    return PROGRAM_ALIASES.get(name, name)


def kind_of_script(script: str) -> CheckKind | None:
    """What a script checks, going by its name: `test:unit`, `lint`, `run_tests.sh`."""
    if tool := tool_called(script.rpartition("/")[2]):
        return tool.kind
    pieces = pieces_of(script)
    for kind, names in SCRIPT_KINDS.items():
        if pieces & names:
            return kind
    return None


def tools_in_name(script: str) -> list[KnownTool]:
    """The tools that a script is named after: `mypy`, `lint:eslint`, `run_shellcheck.sh`."""
    if tool := tool_called(script.rpartition("/")[2]):
        return [tool]
    return list(filter(None, map(tool_called, sorted(pieces_of(script)))))


def may_be_a_check(script: str) -> bool:
    """Whether its name leaves open that it runs the tests, as `check` and `ci` do."""
    return bool(pieces_of(script) & _GENERAL_SCRIPTS)


def is_no_check(script: str) -> bool:
    """Whether its name says that it does something else: `fmt`, `db:migrate`."""
    return bool(pieces_of(script) & _OTHER_SCRIPTS) and not may_be_a_check(script)


def names_only_a_suite(script: str) -> bool:
    """Whether its name leaves no doubt that it runs tests: `integration`, `test:e2e`."""
    pieces = pieces_of(script)
    of_tests = SCRIPT_KINDS[CheckKind.TESTS] | _SUITE_SCRIPTS
    return bool(pieces & of_tests) and pieces <= of_tests | _SAYS_NOTHING | {"unit", "ci"}


def names_a_kind_of_tests(script: str) -> bool:
    """As `test:contract` does, and `test:setup` does not."""
    is_of_tests = re.match(r"tests?[:_-]\w", script)
    return bool(is_of_tests) and pieces_of(script).isdisjoint(_AROUND_TESTS)


def is_format_script(script: str) -> bool:
    """Whether its name says that it formats, or checks that: `fmt`, `format:check`."""
    is_a_formatter = any(tool.formats for tool in tools_in_name(script))
    is_of_tests = kind_of_script(script) is CheckKind.TESTS
    return (is_a_formatter or bool(pieces_of(script) & _FORMAT_SCRIPTS)) and not is_of_tests


def is_part_script(script: str) -> bool:
    """Whether its name says that it checks only a part: `test:unit`, `e2e`."""
    kind = kind_of_script(script)
    if kind is None or tool_called(script.rpartition("/")[2]):
        return False
    pieces = pieces_of(script)
    return bool(pieces & _PART_SCRIPTS or pieces - SCRIPT_KINDS[kind] - _SAYS_NOTHING)


def pieces_of(script: str) -> set[str]:
    return set(re.split(r"[:_.-]", script.rpartition("/")[2].lower()))
