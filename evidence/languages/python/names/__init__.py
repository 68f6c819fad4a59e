"""Unknown names in Python: pyflakes for variables, and files on record or on disk for imports."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from ....bulk import FileEdit
from ....names.checker import UNDEFINED, NameChecker, UnknownName
from ....names.lookups import is_written
from ....source import Source
from ..parsing import parse
from .namespaces import makes_names, namespace_of
from .resolution import Resolver
from .uses import Uses, drop_unchanged_bodies

# Newer than our Python, or put there by gettext, notebooks, type checkers and profilers.
_PROVIDED = re.compile(
    r"_|__\w+__|N_|n?gettext|get_ipython|display|dbutils|spark|reveal_(?:type|locals)|profile"
    r"|PythonFinalizationError|ImportCycleError|frozendict|sentinel"
)
_RUN_WITH_GLOBALS = re.compile(r"(?:^|/|[_.])(?:conf|config|settings)(?:\.py$|/)")
_MAY_DEFINE = re.compile(r"(?m)^(?:\w|\s+(?:(?:def|class|import|from) |[A-Z_]+ *[:=]|[\w ,]+,$))")
_SUPPRESSION = re.compile(r"# *(?:noqa|type: *ignore|py(?:lint|right):)")


class PythonNames(NameChecker):
    def __init__(self, source: Source, base: Source, root: Path) -> None:
        super().__init__(source, base, root)
        self._resolver = Resolver(source, base, root)

    def removed_names(self, edit: FileEdit) -> set[str]:
        if edit.old_path not in self.source:
            module = edit.old_path.removesuffix(".py").removesuffix("/__init__")
            return {module.rpartition("/")[2]}
        if not _MAY_DEFINE.search(edit.lost_text):
            return set()
        now = namespace_of(edit.text)
        return set() if now.is_open else namespace_of(edit.old_text).names - now.names

    def unknown_names(self, edit: FileEdit, removed: Collection[str]) -> Iterator[UnknownName]:
        tree = parse(edit.text)
        if tree is None:
            return
        if not edit.is_renamed and not any(name in edit.text for name in removed):
            drop_unchanged_bodies(tree, edit.lines, edit.old_text)
        uses = Uses(tree)
        if edit.text != edit.old_text and not makes_names(edit.text):
            yield from self._undefined(edit, uses)
        yield from self._unresolved(edit, uses, removed)

    def _undefined(self, edit: FileEdit, uses: Uses) -> Iterator[UnknownName]:
        may_be_given = bool(_RUN_WITH_GLOBALS.search(edit.path))
        may_be_builtin = cache(self._may_be_builtin)
        for name, line in uses.undefined_names(edit.path):
            is_meant = bool(_SUPPRESSION.search(edit.lines[line - 1]))
            if may_be_builtin(name) or (is_meant and may_be_given):
                continue
            is_certain = not is_meant and not may_be_given
            yield UnknownName("name", name, line, UNDEFINED, is_certain)

    def _may_be_builtin(self, name: str) -> bool:
        if _PROVIDED.fullmatch(name):
            return True
        setting = rf"builtins.*\b{name}\b|^builtins *= *\[[^\]]*\b{name}\b"
        return is_written(self.source, name, setting, r"\.(?:py|toml|cfg|ini|flake8)$")

    def _unresolved(
        self, edit: FileEdit, uses: Uses, removed: Collection[str]
    ) -> Iterator[UnknownName]:
        # `import a.b` and `a.b` are one mistake, so the first of them decides its kind.
        answers: dict[str, UnknownName | None] = {}
        for reference, line in uses.references():
            is_new = edit.is_renamed or line in edit.added
            if not is_new and not any(part in removed for part in reference.parts):
                continue
            if reference.name not in answers:
                answers[reference.name] = self._resolver.unresolved(edit, reference)
            if unknown := answers[reference.name]:
                yield replace(unknown, line=line)
