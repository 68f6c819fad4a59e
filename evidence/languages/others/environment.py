"""The little that we know of the tools of .NET, PHP, Perl, Swift, C and the shell."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..environments import (
    NATIVE_CODE,
    Build,
    Copying,
    Environment,
    Redirection,
    Variables,
)
from . import mise

if TYPE_CHECKING:
    from ..installing import Installer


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

    def installer(self) -> "Installer":
        from ..installing import NoSafeFetch

        reasons = {
            r"composer\.json": "holdsup cannot drive Composer",
            r".*\.(?:sln|slnx|[cf]sproj)": "dotnet runs the project's targets as it fetches",
            r"Package\.swift|mix\.exs|cpanfile": "that file is code",
        }
        programs = r"composer|php|dotnet|swift|mix|prove|carton"
        return NoSafeFetch(("php", "dotnet"), programs, reasons)
