"""`--clean` for Ruby: which Gemfile serves a folder, if one does."""

import re

from ....source import Source, folders_above, inside
from ...installing import CannotInstall, Installation, Installer, Machine
from .bundle import Bundle
from .shipped import OnlyRuby

_LOCK_FILES = {"Gemfile": "Gemfile.lock", "gems.rb": "gems.locked"}
_DECLARES_GEMS = r"(?m)^[^#\n]*\b(?:gem|gemspec|eval_gemfile|instance_eval|eval)\b"


class RubyInstaller(Installer):
    ecosystems = ("ruby",)
    programs = r"ruby[\d.]*|bundler?|rake|rails|rspec|rubocop|standardrb|cucumber"
    variables = (
        *("GEM_HOME", "GEM_PATH", "RUBYGEMS_GEMDEPS"),
        *("BUNDLE_GEMFILE", "BUNDLE_PATH", "BUNDLE_APP_CONFIG", "BUNDLE_IGNORE_CONFIG"),
        *("BUNDLE_BIN_PATH", "BUNDLER_VERSION", "BUNDLER_SETUP"),
    )

    def installation(self, source: Source, folder: str, machine: Machine) -> Installation | None:
        for above in folders_above(inside(folder, "Gemfile")):
            for name, lock_name in _LOCK_FILES.items():
                gemfile, lock = inside(above, name), inside(above, lock_name)
                if gemfile in source and lock in source:
                    return Bundle(source, gemfile, lock, machine)
                if re.search(_DECLARES_GEMS, source.text(gemfile)):
                    raise CannotInstall(
                        f"{gemfile} is Ruby code, so --clean fetches only from {lock}, which is "
                        "missing or ignored by git. Run `bundle lock`, and commit that file"
                    )
        has_code = any(path.endswith(".rb") for path in source.paths)
        return OnlyRuby(source, ".", machine) if has_code and machine.program("ruby") else None
