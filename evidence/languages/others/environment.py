"""The little that we know of the tools of .NET, PHP, Perl, Swift, C and the shell."""

from collections.abc import Sequence
from pathlib import Path

from ..environments import (
    NATIVE_CODE,
    Build,
    Copying,
    Environment,
    Redirection,
    Variables,
)
from . import mise


class OtherCopying(Copying):
    package_folders = ("vendor", "Pods")
    build_folders = (r"cmake-build-.*",)
    builds = (Build((".c", ".cc", ".cpp"), NATIVE_CODE),)


class OtherRedirection(Redirection):
    recipes = (
        *("Makefile", "makefile", ".mk", "justfile", "Justfile", "Taskfile.yml", "Taskfile.yaml"),
        ".sh",
    )
    settings = (".env", ".env.test", "mise.toml")

    def permissions(
        self, root: Path, copy: Path, paths: Sequence[str], variables: Variables
    ) -> Variables:
        return mise.trust(root, copy, paths, variables)


class OtherEnvironments(Environment):
    lock_files = (r"Package\.resolved", r"cpanfile\.snapshot")
    switches = (r"\bmake\b.*\s-C",)
    pointers = (".env*", "mise.local.toml")
    read_upward = (".env", "mise.toml", ".tool-versions")
    import_variables = ("PERL5LIB",)

    copying = OtherCopying()
    redirection = OtherRedirection()
