"""Go's modules use each other's source through go.work or `replace`, and else a published copy."""

import re
from collections.abc import Iterator

from ...source import inside
from ..packaging import Packaging

_WORD = re.compile(r'"([^"]*)"|`([^`]*)`|([^\s()]+)')


class GoPackaging(Packaging):
    manifests = r"go\.mod"
    shared_files = r"go\.work(?:\.sum)?"

    def lists(self, top: str, folder: str) -> bool:
        used = self._directives(top, "go.work", "use")
        return any(inside(top, words[0]) == folder for words in used)

    def needs(self, folder: str) -> Iterator[str]:
        for words in self._directives(folder, "go.mod", "replace"):
            if words[-1].startswith("."):
                yield inside(folder, words[-1])
        required = {words[0] for words in self._directives(folder, "go.mod", "require")}
        yield from (other for name, other in self._local(folder).items() if name in required)

    def fetched(self, folder: str) -> set[tuple[str, str]]:
        """The modules that it requires and that come from elsewhere, each with its version."""
        replaced: dict[tuple[str, ...], list[str]] = {}
        for words in self._directives(folder, "go.mod", "replace"):
            if "=>" in words:
                at = words.index("=>")
                replaced[tuple(words[:at])] = words[at + 1 :]
        local = self._local(folder)
        required = (words[:2] for words in self._directives(folder, "go.mod", "require"))
        taken = (replaced.get(tuple(each)) or replaced.get((each[0],), each) for each in required)
        # A folder has no version.
        return {(each[0], each[1]) for each in taken if each[1:] and each[0] not in local}

    def import_words(self, folder: str) -> list[str]:
        return [words[0] for words in self._directives(folder, "go.mod", "module")]

    def imports(self, path: str, line: str, folder: str) -> bool:
        """In a workspace, a module need not require another to import it."""
        local = self._local(self.owner(path) or ".")
        for imported in re.findall(r'"([^"]+)"', line) if path.endswith(".go") else ():
            names = [name for name in local if f"{imported}/".startswith(f"{name}/")]
            if names and local[max(names, key=len)] == folder:
                return True
        return False

    def _local(self, folder: str) -> dict[str, str]:
        """By their names, the modules that its workspace takes from this project."""
        top = self.workspace_of(folder)
        if top is None:
            return {}
        used = [inside(top, words[0]) for words in self._directives(top, "go.work", "use")]
        local = {name: each for each in used for name in self.import_words(each)}
        for words in self._directives(top, "go.work", "replace"):
            local.setdefault(words[0], inside(top, words[-1]))
        return local

    def _directives(self, folder: str, file: str, verb: str) -> Iterator[list[str]]:
        """The words of each one, be it on a line of its own or in a block."""
        text = re.sub(r"//.*", "", self.source.text(inside(folder, file)))
        for block, single in re.findall(rf"(?m)^[ \t]*{verb}\b[ \t]*(?:\(([^)]*)\)|(.*))", text):
            for line in (block or single).splitlines():
                if words := ["".join(found) for found in _WORD.findall(line)]:
                    yield words
