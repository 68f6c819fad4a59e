"""GPR project files, as far as they can be read without GPRbuild."""

import posixpath
import re

from ...source import Source, folder_of, inside

_STRING = r'"([^"\n]*)"'
_COMMENT = r'("[^"\n]*")|--.*'


class ProjectFile:
    def __init__(self, source: Source, path: str) -> None:
        self.path = path
        self.folder = folder_of(path)
        self.text = re.sub(_COMMENT, r"\1", source.text(path))

    @property
    def imports(self) -> list[str]:
        """The projects that it needs, as it writes them, each with its `.gpr`."""
        clauses = re.findall(r'(?i)\b(?:with|extends(?:\s+all)?)\s*((?:"[^"]*"[\s,]*)+)', self.text)
        names = re.findall(_STRING, " ".join([*clauses, self._value_of("Project_Files")]))
        return [f"{name.removesuffix('.gpr')}.gpr" for name in names]

    @property
    def source_folders(self) -> list[str]:
        written = re.findall(_STRING, self._value_of("Source_Dirs")) or ["."]
        return [inside(self.folder, each.removesuffix("**")) for each in written]

    @property
    def is_abstract(self) -> bool:
        """Such a one only holds settings for others."""
        is_declared = re.search(r"(?i)\b(?:abstract|configuration)\s+project\b", self.text)
        return bool(is_declared) or bool(re.fullmatch(r"\(\s*\)", self._value_of("Source_Dirs")))

    @property
    def mains(self) -> list[str]:
        """The files of its programs. Empty also where they are computed."""
        value = self._value_of("Main")
        is_plain = re.fullmatch(r'\((?:\s*"[\w.-]+"\s*,?)+\)', value)
        return re.findall(_STRING, value) if is_plain else []

    def program_of(self, main: str) -> str | None:
        """Where a main is linked to, from the project's folder. None where that is computed."""
        if re.search(r"(?i)\bfor\s+Executable|\bextends\b", self.text):
            return None
        value = self._value_of("Exec_Dir") or self._value_of("Object_Dir") or '"."'
        folder = re.fullmatch(r'"([\w./-]*)"', value)
        return inside(folder[1] or ".", posixpath.splitext(main)[0]) if folder else None

    def _value_of(self, attribute: str) -> str:
        """All of them, where it is set in several branches."""
        values = re.findall(rf"(?i)\bfor\s+{attribute}\s+use\s*([^;]*);", self.text)
        return ";".join(value.strip() for value in values)
