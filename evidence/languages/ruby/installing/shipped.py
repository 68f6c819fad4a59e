"""A Ruby that has only the gems that it comes with."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from .....core.records import Tool
from ....source import Source, folders_above, inside
from ....workspaces.processes import Launch
from ...installing import Installation, Machine, Place, Site
from .causes import cause_of

SCRIPTS = Path(__file__).parent
_FENCE = "holdsup_no_system_libraries"
_VERSIONS = 'puts RUBY_VERSION, Gem::Specification.find_all_by_name("bundler").map(&:version).max'
_LOADS_CODE = r"(?<!\S)-[Ir]\s*\S+"


class OnlyRuby(Installation):
    tool = "ruby"
    linked = ("gems", "settings", "fence")

    def __init__(self, source: Source, folder: str, machine: Machine) -> None:
        self.folder = folder
        self.source = source
        self.machine = machine
        self.locked: dict[str, str] = {}  # the version of each gem

    def toolchain(self) -> Sequence[Tool]:
        return self._tools

    def install(self, site: Site) -> None:
        """Those gems lie among the user's own, so each gets a link in a folder of ours."""
        script = self.script(site, "link_shipped.rb")
        argv = ["ruby", script, str(site.folder / "shipped"), *self.locked]
        site.build(argv, site.folder, self.which_ruby)
        (site.folder / "settings").mkdir(exist_ok=True)
        (site.folder / "fence").mkdir()
        fence = (SCRIPTS / "no_system_libraries.rb").read_bytes()
        (site.folder / "fence" / f"{_FENCE}.rb").write_bytes(fence)

    def enter(self, launch: Launch, place: Place) -> Launch:
        env = {**launch.env, **self.variables(place.kept)}
        programs = [str(each) for each in place.kept.glob("gems/*/*/bin")]
        env["PATH"] = os.pathsep.join([*programs, env.get("PATH", os.defpath)])
        libraries = [str(place.kept / "fence"), env.get("RUBYLIB", "")]
        env["RUBYLIB"] = os.pathsep.join(filter(None, libraries))
        options = launch.env.get("RUBYOPT", "")
        if options == os.environ.get("RUBYOPT"):  # and not the check's own
            options = re.sub(_LOADS_CODE, "", options)
        env["RUBYOPT"] = f"-r{_FENCE} {options}".strip()
        return replace(launch, env=env)

    def cause(self, output: str, kept: Path) -> str | None:
        return cause_of(output, self)

    def variables(self, kept: Path) -> dict[str, str]:
        """So that a bare `ruby` or `rspec` finds no more than `bundle exec` and Ruby give it."""
        homes = [*map(str, kept.glob("gems/*/*")), str(kept / "shipped")]
        return {
            "GEM_HOME": homes[0],
            "GEM_PATH": os.pathsep.join(homes),
            "BUNDLE_APP_CONFIG": str(kept / "settings"),
            "BUNDLER_VERSION": self._tools[-1].version,  # it would switch to the lock file's
        }

    def script(self, site: Site, name: str) -> str:
        """A confined build may not see holdsup's own files."""
        (site.folder / name).write_bytes((SCRIPTS / name).read_bytes())
        return str(site.folder / name)

    @cached_property
    def which_ruby(self) -> dict[str, str]:
        """rbenv chooses by a file of the project, and these commands run elsewhere."""
        above = folders_above(inside(self.folder, "Gemfile"))
        texts = (self.source.text(inside(each, ".ruby-version")).strip() for each in above)
        version = next(filter(None, texts), "")
        is_chosen = re.fullmatch(r"\w[\w.-]*", version) and "RBENV_VERSION" not in os.environ
        return {"RUBYOPT": "", **({"RBENV_VERSION": version} if is_chosen else {})}

    @cached_property
    def _tools(self) -> list[Tool]:
        versions = self.machine.ask(["ruby", "-e", _VERSIONS], self.which_ruby).split()
        return [Tool(*each) for each in zip(("ruby", "bundler"), versions, strict=False)]
