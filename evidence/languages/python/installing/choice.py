"""Which extras, groups and lists checks get. All at once would be slow, and often conflict."""

import re
from collections.abc import Collection

from packaging.utils import canonicalize_name

from ....source import Source, inside

_FOR_CHECKS = (
    r"(?:.*[-_.])?(?:dev|devel|develop|development|tests?|testing|pytest|lint|linting|linters?"
    r"|typing|types?|typecheck|mypy|pyright|checks?|ci|cov|coverage|qa)(?:[-_.].*)?"
)
_NOT_FOR_CHECKS = r"docs?|min|minimum|lowest|oldest|latest|nightly|random|gpu|cuda|py\d+"
_RECIPES = ("Makefile", "justfile", "holdsup.toml", "tox.ini")
_WORKFLOW = r"(?i).*/(?:.*(?:test|check).*|ci|main|build|python.*)\.ya?ml"
_NAMED_EXTRAS = r"""(?:--extras?[= ]|-E |(?<![\w/])\.['"]?\[)['"]?(\w[\w.-]*(?:, ?[\w.-]+)*)"""


def is_for_checks(name: str) -> bool:
    """`dev` and `unit-tests` are, and `docs` is not."""
    return bool(re.fullmatch(_FOR_CHECKS, name.lower())) and not _is_special(name)


def extras_for_checks(extras: Collection[str], source: Source, folder: str) -> list[str]:
    """With those that the project's own recipes and CI install."""
    others = [name for name in extras if not is_for_checks(name) and not _is_special(name)]
    if not others:
        return sorted(filter(is_for_checks, extras))
    paths = [inside(each, name) for each in {".", folder} for name in _RECIPES]
    workflows = source.by_folder.get(".github/workflows", ())
    paths += [".gitlab-ci.yml", *(path for path in workflows if re.fullmatch(_WORKFLOW, path))]
    text = "\n".join(map(source.text, paths))
    words = re.findall(r"[\w.-]+", " ".join(re.findall(_NAMED_EXTRAS, text)))
    named = set(map(canonicalize_name, words))
    asked = (each for each in others if "--all-extras" in text or canonicalize_name(each) in named)
    return sorted([*filter(is_for_checks, extras), *asked])


def _is_special(name: str) -> bool:
    return any(re.fullmatch(_NOT_FOR_CHECKS, word) for word in re.split(r"[-_.]", name.lower()))
