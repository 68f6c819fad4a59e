"""Which gem a red check has in the live environment, and lacks under `--clean`."""

import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from ....source import inside
from ...installing import CannotInstall

if TYPE_CHECKING:
    from .shipped import OnlyRuby

_MISSING_FILE = r"cannot load such file -- (\w[\w./-]*)"
_MISSING_GEM = (
    r"can't find gem ([\w.-]+)|Could not find '([\w.-]+)'|command not found: ([\w.-]+)"
    r"|([\w.-]+) is not (?:part of|currently included in) the bundle"
)
_NEWEST = "Gem::Specification.latest_specs(true).each { |gem| puts gem.full_name }"
_MOST_FILES = 20


def cause_of(output: str, ruby: "OnlyRuby") -> str | None:
    names = [name for found in re.findall(_MISSING_GEM, output) for name in found if name]
    for path in re.findall(_MISSING_FILE, output):
        if not _is_the_projects(path, ruby):
            names.append(path.partition("/")[0])
    for name in names:
        if name not in ruby.locked:
            return f"`{name}` is installed, but not declared"
    pointed_at = [name for name in _names_in(output, ruby) if name in ruby.locked]
    live = _newest_versions(ruby) if pointed_at else {}
    for name in pointed_at:
        if live.get(name, ruby.locked[name]) != ruby.locked[name]:
            locked = ruby.locked[name]
            return f"`{name}` is {live[name]} in your environment, but the lock has {locked}"
    return None


def _is_the_projects(required: str, ruby: "OnlyRuby") -> bool:
    """An ignored file of the project is no gem."""
    folders = (ruby.machine.root / ruby.folder / each for each in (".", "lib", "test", "spec"))
    return any((each / f"{required.removesuffix('.rb')}.rb").exists() for each in folders)


def _names_in(output: str, ruby: "OnlyRuby") -> list[str]:
    """By a stack trace, or by a `require` in a file that it names."""
    paths = {inside(ruby.folder, each) for each in re.findall(r"([\w./-]+\.rb):\d", output)}
    texts = [ruby.source.text(path) for path in sorted(paths)[:_MOST_FILES]]
    required = re.findall(r"""\brequire\W{1,2}([\w-]+)""", "\n".join(texts))
    return [*re.findall(r"/gems/([\w-]+?)-\d", output), *required]


def _newest_versions(ruby: "OnlyRuby") -> dict[str, str]:
    """What a bare `ruby` loads. Under `bundle exec`, both runs have the lock file's."""
    homes = {name: os.environ[name] for name in ("GEM_HOME", "GEM_PATH") if name in os.environ}
    with suppress(CannotInstall):
        listed = ruby.machine.ask(["ruby", "-e", _NEWEST], ruby.which_ruby | homes)
        return dict(re.findall(r"(?m)^(.+?)-(\d[\w.]*)", listed))
    return {}
