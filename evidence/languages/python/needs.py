"""The project's files that a Python file imports."""

import re
import sys
from collections.abc import Iterator

from ...source import folders_above, inside
from ..needs import Need, numbered

_IMPORT = (
    r"(?m)^([ \t]*)(?:from (\.*)([\w.]*) +import +(\([^)]{0,2000}\)|[^\n#]+)|import +([^\n#]+))"
)
_FIRST_OF_AN_ITEM = r"(?:^|[,(])\s*([\w.]+)"
_BLOCK = re.compile(r"([ \t]*)(def|async|class|try|except|if|elif|else|with)\b")
_ALWAYS_RUNS = ("def", "async", "class")


def needs_of(path: str, text: str) -> Iterator[Need]:
    folders = [*folders_above(path)]
    optional = _optional_lines(text)
    for line, found in numbered(_IMPORT, text):
        if line in optional:
            continue
        _, dots, module, members, modules = found.groups("")
        listed = re.findall(_FIRST_OF_AN_ITEM, re.sub(r"#.*", "", members or modules))
        names = listed if modules else [module, *(f"{module}.{name}" for name in listed)]
        roots = folders[len(dots) - 1 : len(dots)] if dots else [*folders, "src"]
        for name in filter(None, names):
            if dots or name.partition(".")[0] not in sys.stdlib_module_names:
                stems = (inside(root, name.strip(".").replace(".", "/")) for root in roots)
                paths = (stem + end for stem in stems for end in (".py", "/__init__.py"))
                yield Need(line, tuple(paths))


def _optional_lines(text: str) -> set[int]:
    """Those under a `try` or a condition, where the code may do without the import."""
    optional: set[int] = set()
    depth: int | None = None  # of the outermost such block
    for number, line in enumerate(text.split("\n"), 1):
        code = line.lstrip()
        if depth is not None and (code[:1] in ("", "#") or len(line) - len(code) > depth):
            optional.add(number)
            continue
        block = _BLOCK.match(line)
        depth = len(block[1]) if block and block[2] not in _ALWAYS_RUNS else None
    return optional
