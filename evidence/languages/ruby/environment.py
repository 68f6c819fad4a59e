"""Bundler's files."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..calls import Call
from ..environments import Copying, Environment, Redirection, Toolchain
from .versions import versions_in

if TYPE_CHECKING:
    from ..installing import Installer


class RubyToolchain(Toolchain):
    def versions(self, call: Call) -> Iterable[tuple[str, str]]:
        return versions_in(call)


class RubyCopying(Copying):
    package_folders = (".bundle",)


class RubyRedirection(Redirection):
    recipes = ("Gemfile",)


class RubyEnvironment(Environment):
    import_variables = ("RUBYLIB",)

    toolchain = RubyToolchain()
    copying = RubyCopying()
    redirection = RubyRedirection()

    def installer(self) -> "Installer":
        from .installing import RubyInstaller

        return RubyInstaller()
