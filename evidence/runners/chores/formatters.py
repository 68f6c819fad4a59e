"""Each formatter's check, which lists the files that it would change."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ....core.commands import Step
from ....core.launchers import is_format_script
from ...checks import Check
from ...checks.expansion import expand
from ...detection.offers import Offer
from ...detection.package import Package
from ...source import Source, inside
from .. import all_runners
from . import Way

_PYTHON = (".py", ".pyi")
_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_SETTINGS = (
    *("pyproject.toml", "setup.cfg", "tox.ini", "requirements-dev.txt", "package.json"),
    *("Makefile", ".pre-commit-config.yaml"),
)


class _Formatter(NamedTuple):
    command: str
    suffixes: tuple[str, ...]
    own_files: str  # a pattern for those that show that a package uses it
    mention: str = ""  # a pattern for the same in shared settings
    rival: str = ""  # a pattern for a formatter that the package uses in its place
    sure: str = ""  # a pattern for a mention that no rival outweighs
    program: str = ""  # where it is not the command's first word
    looking: tuple[str, ...] = ("--check", "--diff")  # with one of these, it writes nothing


# By their names in core/tools.py.
_FORMATTERS = {
    "ruff format": _Formatter(
        "ruff format --check .",
        _PYTHON,
        r"\.?ruff\.toml",
        mention=r"\[tool\.ruff",
        sure=r"ruff[ .-]format",
        rival=r"\b(?:black|yapf|autopep8)\b",
    ),
    "black": _Formatter("black --check .", _PYTHON, "", r"\bblack\b", rival=r"ruff[ .-]format"),
    "isort": _Formatter(
        "isort --check-only .",
        _PYTHON,
        r"\.isort\.cfg",
        mention=r"\[(?:tool[.:])?isort\]",
        looking=("--check", "--check-only", "-c", "--diff"),
    ),
    "prettier": _Formatter(
        "prettier --list-different .",
        (*_SCRIPTS, ".vue"),
        r"\.prettierrc.*|prettier\.config\..*",
        mention='"prettier"',
        looking=("--check", "-c", "--list-different", "-l"),
    ),
    "biome format": _Formatter("biome format .", _SCRIPTS, r"biome\.jsonc?", looking=()),
    # It exits with 0 whatever it lists.
    "gofmt": _Formatter(
        'listed=$(gofmt -l .) && echo "$listed" && test -z "$listed"',
        (".go",),
        r"go\.mod",
        program="gofmt",
        looking=("-l", "-d"),
    ),
    "rustfmt": _Formatter(
        "cargo fmt --all -- --check -l", (".rs",), r"Cargo\.toml", program="cargo-fmt"
    ),
}
_WRITING = frozenset(("--write", "-w", "--fix"))


def formatters_of(
    package: Package, new: Source, tools: Collection[str], script: str | None
) -> list[Way]:
    """The checks for the named formatters or script, or else for those that the package uses."""
    offers = _format_scripts(package, script)
    if tools:
        offers = [each for each in offers if _formatters_in(each) == set(tools)]
    for offer in offers:
        now = expand(Check("", offer.command, cwd=offer.cwd), new)
        if _only_looks(offer) and now.commands == offer.expansion.commands:
            lack = offer.missing
            return [Way(offer.command, "" if lack else offer.command, package.folder, lack)]
    if script is None:
        in_scripts = {name for offer in offers for name in _formatters_in(offer)}
        names = tools or in_scripts or [name for name in _FORMATTERS if _is_used(name, package)]
    else:
        names = {name for offer in offers for name in _formatters_in(offer)}
    return [_own_check(name, package, offers) for name in _FORMATTERS if name in names]


def _format_scripts(package: Package, name: str | None) -> list[Offer]:
    is_wanted = is_format_script if name is None else name.__eq__
    scripts = (each for runner in all_runners() for each in runner.scripts(package, is_wanted))
    return [
        Offer(each.command, each.cwd, package.at(".")) for each in scripts if not each.objection
    ]


def _formatting_steps(offer: Offer) -> list[tuple[Step, str]]:
    steps = offer.expansion.steps
    return [(step, step.tool.name) for step in steps if step.tool and step.tool.formats]


def _formatters_in(offer: Offer) -> set[str]:
    return {name for _, name in _formatting_steps(offer)}


def _only_looks(offer: Offer) -> bool:
    """Whether a script checks, and its exit code tells what it found."""
    steps = _formatting_steps(offer)
    if not steps or offer.objection or offer.builds_an_environment:
        return False
    for step, name in steps:
        looking, given = _FORMATTERS[name].looking, set(step.arguments)
        if given & _WRITING or (looking and given.isdisjoint(looking)) or name == "gofmt":
            return False
    return True


def _is_used(name: str, package: Package) -> bool:
    formatter, settings = _FORMATTERS[name], package.text(*_SETTINGS)
    if formatter.sure and re.search(formatter.sure, settings):
        return True
    if formatter.rival and re.search(formatter.rival, settings):
        return False
    if formatter.own_files and package.has_match(formatter.own_files):
        return True
    return bool(formatter.mention and re.search(formatter.mention, settings))


def _own_check(name: str, package: Package, scripts: Collection[Offer]) -> Way:
    formatter = _FORMATTERS[name]
    way = Way(name, cwd=package.folder, suffixes=formatter.suffixes)
    program = formatter.program or formatter.command.partition(" ")[0]
    if not package.program(program):
        return way._replace(lack=f"{program} is not installed")
    plain = {*_WRITING, *formatter.looking, "--", "--all", "--quiet", "--cache", "--ignore-unknown"}
    steps = [step for offer in scripts for step, tool in _formatting_steps(offer) if tool == name]
    if not all(step.flags <= plain for step in steps):
        return way._replace(lack=f"the project's script gives {name} options of its own")
    places = [inside(package.folder, word) for step in steps for word in step.operands]
    return way._replace(command=formatter.command, places=tuple(places))
