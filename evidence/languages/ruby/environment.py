"""Bundler's files."""

from ..environments import Copying, Environment, Redirection


class RubyCopying(Copying):
    package_folders = (".bundle",)


class RubyRedirection(Redirection):
    recipes = ("Gemfile",)


class RubyEnvironment(Environment):
    import_variables = ("RUBYLIB",)

    copying = RubyCopying()
    redirection = RubyRedirection()
