"""Bundler's files."""

from collections.abc import Iterable

from ..calls import Call
from ..environments import Copying, Environment, Redirection, Toolchain
from .versions import versions_in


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
