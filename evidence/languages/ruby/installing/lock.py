"""Gemfile.lock, which unlike a Gemfile can be read without running anything."""

import posixpath
import re
from typing import NamedTuple

from ....source import Source, inside
from ...installing import CannotInstall, outside_the_project

_SECTION = r"(?m)^([A-Z][A-Z ]*)\n((?: .*\n)*)"
_GEM = r"(?m)^ {4}(\w[\w.-]*) \((\w[\w.]*)(?:-([\w.-]+))?\)$"


class Gem(NamedTuple):
    name: str
    version: str
    platform: str  # empty for one that suits all
    registries: list[str]


class Lock:
    def __init__(self, source: Source, path: str) -> None:
        self.path = path
        self.gems: list[Gem] = []
        self.folders: list[str] = []  # of the gems that are part of the project
        self.own_gems: list[str] = []
        text = source.text(path).replace("\r\n", "\n") + "\n"
        sections: list[tuple[str, str]] = re.findall(_SECTION, text)
        if not sections or re.search(r"(?m)^(?:<{7}|>{7})", text):
            raise CannotInstall(f"{path} is damaged. Run `bundle lock`, and keep its change")
        for kind, body in sections:
            self._read(kind, body, source)

    def _read(self, kind: str, body: str, source: Source) -> None:
        remotes: list[str] = re.findall(r"(?m)^  remote: (.+)", body)
        gems = [Gem(name, version, on, remotes) for name, version, on in re.findall(_GEM, body)]
        if kind == "GEM":
            self.gems += gems
        elif kind == "PATH":
            self.folders += [self._folder(each, source) for each in remotes]
            self.own_gems += [gem.name for gem in gems]
        elif gems:
            origin = "a git repository" if kind == "GIT" else "a plugin"
            raise CannotInstall(
                f"{self.path} takes `{gems[0].name}` from {origin}, and Bundler runs its code to "
                "fetch it. Name a published version, or run without --clean"
            )

    def _folder(self, written: str, source: Source) -> str:
        folder = inside(posixpath.dirname(self.path), written)
        if folder.startswith(("/", "../", "~")) or folder == "..":
            raise outside_the_project(self.path, written)
        if not source.has_folder(folder):
            raise CannotInstall(
                f"{self.path} needs {written}, which is missing or ignored by git. Commit it, or "
                "name a published version"
            )
        return folder
