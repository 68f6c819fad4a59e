"""One program that a check started, and what can be told of the files behind its name.

Whatever cannot be told for sure raises `Unknown`, so that a version is left out and never guessed.
"""

import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.commands import Step
from ...core.launchers import LAUNCHING_WORDS, bare_name
from ...core.text import decode
from ..source import Source

# These may give a command other variables, and so other programs.
_SWITCHING_LAUNCHERS = frozenset((*LAUNCHING_WORDS, "sudo", "dotenv", "uvx", "npx", "-i"))
_NATIVE_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")

# Takes a command, and any text besides the program that its answer depends on.
Ask = Callable[[Sequence[str], str], str]


class Unknown(ValueError):
    pass


@dataclass(frozen=True)
class Call:
    step: Step
    root: Path
    folder: str | None  # from the root; None where the command may have gone anywhere
    source: Source | None  # what the check saw of the project
    scripts: str  # the command, and each file of scripts on its way
    variables: Mapping[str, str]  # as the check got them
    projects: Sequence[Path]  # folders whose programs are the project's own
    asker: Ask

    @property
    def program(self) -> str:
        return self.step.program

    @property
    def launcher(self) -> str:
        """What stands before the program, of all that may choose another version of it."""
        return " ".join(w for w in map(bare_name, self.step.launcher) if w in _SWITCHING_LAUNCHERS)

    def variable(self, name: str) -> str:
        """Empty where it is unset."""
        given = [word for word in self.step.launcher if word.startswith(f"{name}=")]
        if given and not re.search(r"[$`~]", given[-1]):
            return given[-1].partition("=")[2]
        if re.search(rf"\b{name}\W?\s*[:?+]?=|(?:unset|-u)\s+{name}\b", self.scripts):
            raise Unknown(name)
        return self.variables.get(name, "")

    @property
    def home(self) -> Path:
        return Path(self.variable("HOME") or Path.home())

    def folders_upward(self) -> list[Path]:
        if self.folder is None:
            raise Unknown("its folder")
        return [self.root / self.folder, *(self.root / self.folder).parents]

    def text(self, file: Path) -> str:
        """As the check saw it. Empty where there is no such file."""
        if self.source and file.is_relative_to(self.root):
            path = str(file.relative_to(self.root))
            if path in self.source:
                return self.source.text(path)
        return decode(file.read_bytes()) if os.access(file, os.R_OK) and file.is_file() else ""

    def nearest(self, name: str) -> str:
        """The text of the first such file, from its folder upward."""
        return next(filter(None, (self.text(each / name) for each in self.folders_upward())), "")

    def find(self, word: str) -> Path:
        """The file that a word starts, behind any version manager's shim."""
        folders = self.variable("PATH").split(os.pathsep)
        if "/" in word:
            found = shutil.which(str(self.folders_upward()[0] / word))
        else:
            found = next(self._on_path(word, folders), None)
        if found is None:
            raise Unknown(word)
        program = self.installed(Path(found))
        return self._behind_shim(program) if program.parent.name == "shims" else program

    def installed(self, path: Path) -> Path:
        """Refuses a file of the project, which could say anything of itself."""
        places = (path.parent.resolve(), path.resolve())
        if any(place.is_relative_to(top) for place in places for top in self.projects):
            raise Unknown(path.name)
        return path

    def ask(self, program: Path, *arguments: str, depends_on: str = "") -> str:
        """What a program prints. One that only stands in for another may fetch that first."""
        real = self.installed(program).resolve()
        with real.open("rb") as file:
            is_native = file.read(4) in _NATIVE_STARTS
        if not is_native or program.name.partition("-")[0] not in real.name:
            raise Unknown(program.name)
        return self.asker([str(real), *arguments], depends_on)

    def version(self, program: Path) -> str:
        """What stands in brackets is a vendor's own numbering."""
        said = re.sub(r"\([^()]*\)", "", self.ask(program, "--version"))
        found = re.search(r"\d+\.\d[\w.+-]{0,40}", said)
        if found is None:
            raise Unknown(program.name)
        return found[0]

    def _on_path(self, name: str, folders: Sequence[str]) -> Iterator[str]:
        for folder in folders:
            start = Path(folder) if folder.startswith("/") else self.folders_upward()[0] / folder
            if found := shutil.which(str(start / name)):
                yield found

    def _behind_shim(self, shim: Path) -> Path:
        """For rbenv and its kin, and for asdf. mise has too many ways to choose a version."""
        top = shim.parents[1]
        manager = top.name.lstrip(".")
        if language := {"rbenv": "ruby", "jenv": "java"}.get(manager):
            chosen = (
                self.variable(f"{manager.upper()}_VERSION")
                or self.nearest(f".{language}-version")
                or self.text(top / "version")
            )
            places = [top / "versions" / "".join(chosen.split()[:1]).removeprefix(f"{language}-")]
        elif manager == "asdf":
            plugins = (each.name for each in (top / "installs").iterdir())
            places = [top / "installs" / each / self._asdf_version(each) for each in plugins]
        else:
            places = []
        programs = [each for place in places if (each := place / "bin" / shim.name).is_file()]
        if len(programs) != 1:
            raise Unknown(shim.name)
        return self.installed(programs[0])

    def _asdf_version(self, plugin: str) -> str:
        if "legacy_version_file" in self.text(self.home / ".asdfrc"):
            raise Unknown(plugin)
        lists = (self.text(each / ".tool-versions") for each in (*self.folders_upward(), self.home))
        listed = re.search(rf"(?m)^{re.escape(plugin)}[ \t]+(\S+)", "\n".join(lists))
        return self.variable(f"ASDF_{plugin.upper()}_VERSION") or (listed[1] if listed else "")
