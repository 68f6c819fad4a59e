"""The Ruby and the Bundler that a command used. Bundler is never run: a Gemfile is code."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..calls import Call, Unknown

_BUNDLER = ("bundle", "bundler")
_SCRIPTS = (*_BUNDLER, "rspec", "rake", "rails", "rubocop", "cucumber", "standardrb")
# RUBYOPT could load the project's code.
_QUESTION = (
    "--disable=rubyopt",
    "-e",
    "puts RUBY_VERSION, Gem.default_specifications_dir, Gem.path",
)
_PLACES = ("GEM_HOME", "GEM_PATH", "HOME", "XDG_DATA_HOME")


def versions_in(call: Call) -> Iterator[tuple[str, str]]:
    if call.launcher == "bundle":
        word = next(word for word in call.step.launcher if word.endswith("bundle"))
    elif not call.launcher and call.program in (*_SCRIPTS, "ruby"):
        word = call.step.path
    else:
        return
    ruby = call.find(word) if word.endswith("ruby") else _interpreter_of(call, word)
    places = "\n".join(call.variables.get(name, "") for name in _PLACES)
    version, own, *homes = call.ask(ruby, *_QUESTION, depends_on=places).splitlines()
    if not re.fullmatch(r"\d[\w.]*", version):
        raise Unknown("ruby")
    yield "ruby", version
    is_as_asked = all(call.variable(name) == call.variables.get(name, "") for name in _PLACES)
    if Path(word).name in _BUNDLER and is_as_asked:
        folders = [Path(own), *(Path(home, "specifications") for home in homes)]
        yield "bundler", _bundler(call, folders)


def _interpreter_of(call: Call, word: str) -> Path:
    """A script's first line names it. The project's own `bin/rails` is only read."""
    script = call.folders_upward()[0] / word if "/" in word else call.find(word)
    named = re.search(r"(?m)^#! ?(?:/usr/bin/env +)?(\S*ruby[\d.]*)\b", call.text(script)[:1000])
    if named is None:
        raise Unknown(word)
    return call.find(named[1])


def _bundler(call: Call, folders: Sequence[Path]) -> str:
    """RubyGems takes the one that the lock file names if it is installed, and else the newest."""
    files = (file for folder in folders for file in folder.glob("bundler-[0-9]*.gemspec"))
    installed = {file.stem.removeprefix("bundler-") for file in files}
    if call.variable("BUNDLE_GEMFILE") or call.variable("BUNDLE_VERSION"):
        raise Unknown("bundler")
    locked = re.search(r"BUNDLED WITH\s+(\S+)", call.nearest("Gemfile.lock"))
    wanted = call.variable("BUNDLER_VERSION") or (locked[1] if locked else "")
    if wanted in installed:
        return wanted
    # Bundler may have put the wanted one among the project's own gems, and then switches to it.
    has_own_gems = call.variable("BUNDLE_PATH") or "BUNDLE_PATH" in call.nearest(".bundle/config")
    if wanted and has_own_gems:
        raise Unknown("bundler")
    return max(installed, key=lambda version: [int(each) for each in re.findall(r"\d+", version)])
