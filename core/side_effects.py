"""What a command does besides checking, and what in it bears on the result of a check.

Only commands that holdsup picks by itself are held to this. One that a user gives is run as it is.
"""

import re

from . import launchers, utilities
from .commands import Step
from .launchers import bare_name

INSTALLS = "it installs"
_PUBLISHES = "it deploys or publishes"
_WATCHES = "it waits for changes or for a person"
REWRITES = "it rewrites files"

# By what is wrong with it, a pattern for the start of a program's name and its arguments.
_COMMANDS = {
    INSTALLS: r"""(?x)
        (?:pip[\d.]*|pipx|pip-sync|ensurepip|venv|virtualenv|apt|apt-get|apk|dnf|yum|pacman|brew
          |choco|snap|gem|cpanm?|rustup|nvm|corepack|sdk|ni|nci)(?:\s|$)
      | (?:npm|pnpm|yarn|bun|deno|uv|poetry|pdm|pipenv|rye|pixi|conda|mamba|micromamba|bundle
          |composer|cargo|go|mise|asdf|pyenv|playwright|cypress|pre-commit|luarocks|setup|maturin)
        (?:\s[-+]\S+)*\s(?:(?:python|tool|env|mod)\s)?
        (?:i|ci|it|cit|add|get|sync|lock|pip|venv|link|use|update|upgrade|create|download|tidy
          |develop|b?install[\w-]*)(?:\s|$)
      | (?:yarn|bundle)(?:\s-\S+)*$
      | (?:mvn|cmake|meson|ninja)\s(?:.*\s)?(?:--)?install(?:\s|$)
    """,
    _PUBLISHES: r"""(?x)
        (?:twine|goreleaser|semantic-release|release-it|changeset|np|gh|glab|aws|gcloud|gsutil|az
          |kubectl|helm|terraform|tofu|pulumi|ansible[\w-]*|fly|flyctl|heroku|vercel|netlify
          |wrangler|firebase|serverless|sls|cdk|sam|codecov|coveralls|goveralls)(?:\s|$)
      | \S+\s(?:[^-\s]\S*\s)?(?:publish|deploy|gh-deploy|release|upload|push)(?:\s|$)
      | (?:mvn|gradle)\s.*\b(?:deploy|publish|release)
      | git\s(?:.*\s)?push(?:\s|$)
    """,
    "it needs a container": r"(?:docker|docker-compose|podman[\w-]*|nerdctl|vagrant|act|dagger)\b",
    "it reaches another machine": r"(?:ssh|scp|sftp|rsync|curl|wget)(?:\s|$)",
    "it changes a database": r"(?:psql|mysql|mongosh|redis-cli|dropdb|createdb|alembic)(?:\s|$)"
    r"|(?:manage|django-admin|prisma|rails|artisan|sqlx|diesel|knex|drizzle-kit)"
    r"\s(?:migrat|flush|db\b|database)",
    "it changes the repository": r"git\s(?:-\S+\s(?:\S+\s)??)*"
    r"(?:pull|fetch|clone|clean|reset|checkout|switch|commit|tag|stash|submodule|lfs)(?:\s|$)",
    "it stops or starts other programs": r"(?:pkill|killall|systemctl|service|launchctl)(?:\s|$)",
    "it deletes files outside the project": r"rm\s(?:.*\s)?(?:/(?!tmp/.)|~|\$\{?HOME|\.\./)",
    _WATCHES: r"""(?x)
        (?:watch|watchexec|watchfiles|nodemon|entr|ptw|pytest-watch(?:er)?|bacon|open|xdg-open)
        (?:\s|$)
      | (?:vitest|cargo|mise|dotnet|ginkgo)\s(?:watch|dev)(?:\s|$)
      | (?:vitest|mocha|ava|tsc|task|gotestsum)\s(?:.*\s)?-w(?:\s|$)
      | .*\s--(?:watch[\w-]*(?![\w-]|=false)|(?:looponfail|ui|pdb|headed|inspect-brk)(?:\s|$))
    """,
    REWRITES: r"""(?x)
        (?:jest|vitest|bun|playwright|ava)\s(?:.*\s)?-u(?:\s|$)
      | .*\s--?(?:update|updateSnapshot|(?:test-)?update-snapshots?|snapshot-update|bless|accept
          |inline-snapshot=(?:fix|create)\S*|fix|write)(?:\s|$)
    """,
}
# By what is wrong with it, the pieces of a script's name that give it away.
_NAMES = {
    INSTALLS: {"install", "bootstrap"},
    _PUBLISHES: {"deploy", "publish", "release", "upload", "push", "ship", "prod", "production"},
    _WATCHES: {"watch"},
}
_ONLY_LOOKS = frozenset(("--check", "--check-only", "--diff", "--list-different", "-l", "-d", "-c"))
_WRITE_WHEN_ASKED = ("biome format",)

# These build an environment of their own, over the network, before they run anything.
_BUILDERS = frozenset(("tox", "nox", "hatch", "uvx", "pipx", "dlx", "--with", "--isolated"))
# These do so where the project has none.
_MANAGERS = ("uv", "poetry", "pdm", "pipenv", "rye", "hatch")
# What a program may be called on a machine that lacks its usual name.
OTHER_NAMES = {"python": "python3"}
# These run the script that they are given, and are no launchers of tools.
SCRIPT_RUNNERS = frozenset(("ruby", "perl", "lua", "luajit", "Rscript", "julia", "bun", "deno"))

# Flags that change how a run is shown, measured or spread, and not which tests pass.
_FOR_COVERAGE = r"--?(?:no-)?cov.*|--experimental-test-coverage"
_FOR_SHOW = (
    r"-[qvsxlnj]+\d*|-n\w+|-r[a-zA-Z]*|-B|--|--?(?:no-)?(?:verbose|quiet|colou?r|tb|durations.*"
    r"|showlocals|capture|nocapture|show-output|junit.*|(?:test-)?reporter.*|format.*|log-.*|json"
    r"|header|numprocesses|dist|maxprocesses|parallel|jobs|count|race|shuffle|timeout|fail-?fast"
    r"|maxfail|exitfirst|bail|locked|frozen|offline|all|workspace|all-targets|tests|release"
    r"|benchmark-.*|strict.*|batch-mode|run)"
)
# Flags without which a runner finds other tests, or cannot load them.
_FOR_SETTINGS = frozenset(
    """-c -o -p -s -t --override-ini --rootdir --import-mode --ds --settings --pattern
    --start-directory --top-level-directory -tags --preload""".split()
)
# Words that widen a run to the whole project, each with its other spellings.
_WIDENING = {"--workspace": ("--workspace", "--all"), "./...": ("./...",)}
# Runners that run the tests of another, and the program that each needs.
_FRONT_ENDS = {"nextest": ("cargo", "cargo-nextest"), "gotestsum": ("go", "gotestsum")}

_IDLE_VARIABLES = (
    r"CI|TERM|COLUMNS|.*COLOU?RS?|.*_VERSIONS?|.*(?:TOKEN|CACHE|COVERAGE|VERBOS).*|PYTHONUNBUFFERED"
    r"|PYTHONDONTWRITEBYTECODE|(?:UV|PIP|POETRY|PDM|HATCH|TOX|NOX|MISE|CARGO|RUSTUP|GITHUB|GIT|NPM"
    r"|DOTNET|MAVEN|GRADLE)_?.*|RUST_(?:BACKTRACE|LOG)|RUST(?:DOC)?FLAGS|GO(?:PROXY|TOOLCHAIN|PATH)"
    r"|GO111MODULE"
)
# In a name, these speak of tests that need more than a developer's machine has.
HEAVY = r"(?i)slow|integration|e2e|end.to.end|network|online|\blive\b|fuzz|bench|nightly|acceptance"


def objection_to(step: Step) -> str | None:
    """Why a step is not to be run unasked."""
    if "sudo" in step.launcher:
        return "it needs root"
    if "{{" in step.path:
        return "what it runs is not plain to see"
    if step.then == "&":
        return "it leaves a program running"
    line = " ".join((step.program, *step.arguments))
    for objection, pattern in _COMMANDS.items():
        if step.program not in utilities.PRINTERS and re.match(pattern, line):
            return objection
    if step.tool and step.tool.formats and step.tool.name not in _WRITE_WHEN_ASKED:
        return None if _ONLY_LOOKS.intersection(step.arguments) else REWRITES
    names = (*step.tasks, *([] if step.tool or step.runs_no_check else [step.path]))
    pieces = {piece for name in names for piece in launchers.pieces_of(name)}
    return next((objection for objection, words in _NAMES.items() if pieces & words), None)


def builds_an_environment(step: Step) -> bool:
    return any(bare_name(word) in _BUILDERS for word in (*step.launcher, step.program))


def without_manager(step: Step) -> tuple[str, ...]:
    """The words, as `uv run --frozen`, that only put the project's environment on PATH."""
    words = step.words
    for at, word in enumerate(step.launcher):
        if word in _MANAGERS and words[at + 1 : at + 2] == ("run",):
            end = at + 2
            while end < len(step.launcher) and words[end].startswith("-"):
                if words[end].partition("=")[0] in ("--directory", "--env-file", "-m", "--module"):
                    return ()
                end += 2 if words[end] in launchers.LAUNCHER_VALUED else 1
            return words[at:end] if end < len(words) else ()
    return ()


def programs_needed(step: Step) -> list[str]:
    """Its first program, and a tool that a launcher would otherwise download."""
    needed = [word for word in step.words if not re.match(r"\w+=", word)][:1]
    if step.tool and step.tool.name in _FRONT_ENDS:
        needed.append(_FRONT_ENDS[step.tool.name][1])
    if downloads_its_program(step):
        needed.append(step.program)
    return needed


def downloads_its_program(step: Step) -> bool:
    """Where it is not installed."""
    return not {"npx", "bunx", "pnpx", "dlx"}.isdisjoint(step.launcher)


def variables_set_by(step: Step) -> dict[str, str]:
    """Those that may bear on a test's result."""
    words = step.words if step.program == "export" or "=" in step.path else step.launcher
    pairs = (word.split("=", 1) for word in words if re.match(r"\w+=", word))
    return {name: value for name, value in pairs if not is_idle_variable(name)}


def is_idle_variable(name: str) -> bool:
    return bool(re.fullmatch(_IDLE_VARIABLES, name))


def suite_of(step: Step) -> str:
    """The runner whose tests a step runs."""
    name = step.tool.name if step.tool else ""
    return _FRONT_ENDS[name][0] if name in _FRONT_ENDS else name


def telling_flags(step: Step) -> set[str]:
    """Those that may bear on a test's result."""
    if step.tool and step.tool.name in _FRONT_ENDS:
        return set()
    return {flag for flag in step.flags if not re.fullmatch(f"{_FOR_SHOW}|{_FOR_COVERAGE}", flag)}


def has_only_settings(step: Step) -> bool:
    """Whether its flags ask for no more than any machine can give."""
    if any(re.fullmatch(_FOR_COVERAGE, flag) for flag in step.flags) or "coverage" in step.launcher:
        return False
    return telling_flags(step) <= _FOR_SETTINGS and not re.search(HEAVY, " ".join(step.words))


def is_as_wide(step: Step, other: Step) -> bool:
    wanted = (_WIDENING[word] for word in other.arguments if word in _WIDENING)
    return all(any(word in step.arguments for word in spellings) for spellings in wanted)
