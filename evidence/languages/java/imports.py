"""Java's files depend on each other by the names of types, which a package need not import."""

import posixpath
import re
from collections.abc import Iterator

from ...impact.imports import Imports
from ...impact.outline import Outline

_TYPE = re.compile(r"\b[A-Z]\w*[a-z]\w*")
_DECLARED = re.compile(r"(?m)^(?:\w+ )*(?:class|interface|enum|record) (\w+)([^{]*)")


class JavaImports(Imports):
    @staticmethod
    def outline(path: str, text: str) -> Outline:
        found = Outline()
        for name in _TYPE.findall(text):
            found.use(f"java:{name}")
        return found

    def keys(self, path: str, symbol: str) -> Iterator[str]:
        yield f"java:{posixpath.splitext(posixpath.basename(path))[0]}"
        for name, heading in _DECLARED.findall(self.source.text(path)):
            yield f"java:{name}"
            # Whoever holds one of the project's interfaces may be given this class.
            for interface in _TYPE.findall(heading.partition("implements")[2]):
                if f"{interface}.java" in self.source.by_name:
                    yield f"java:{interface}"
