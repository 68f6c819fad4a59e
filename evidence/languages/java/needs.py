"""The project's files that a Java file imports."""

import re
from collections.abc import Iterator

from ..needs import Need, numbered

_IMPORTED = r"(?m)^import (?:static )?((?:[a-z_]\w*\.)+[A-Z]\w*)"
_PACKAGE = r"(?m)^package ([\w.]+);"


def needs_of(path: str, text: str) -> Iterator[Need]:
    package = re.search(_PACKAGE, text)
    folder = f"{package[1].replace('.', '/')}/" if package else ""
    top = path[: path.rfind("/") + 1].removesuffix(folder)
    tops = {top, top.replace("src/test/", "src/main/")}
    for line, found in numbered(_IMPORTED, text):
        yield Need(line, tuple(f"{each}{found[1].replace('.', '/')}.java" for each in sorted(tops)))
