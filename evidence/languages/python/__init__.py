"""Python."""

from typing import TYPE_CHECKING

from ..language import Language

if TYPE_CHECKING:
    from ..environments import Environment


class Python(Language):
    name = "python"
    suffixes = (".py",)
    test_files = r"test[_-].*\.py|tests?\.py"
    unread_suffixes = (".pyi",)
    declaration_suffixes = (".pyi",)
    installed_code = r"(?:^|/)site-packages/"
    file_suppression = (
        r"# *(?:(?:ruff|flake8): *noqa|mypy: *ignore-errors|pylint: *skip-file|type: *ignore)"
    )

    def with_old_doctests(self, path: str, old: str, new: str) -> bytes | None:
        if ">>>" not in old:
            return None
        from .doctests import with_old_doctests

        return with_old_doctests(path, old, new)

    def environment(self) -> "Environment":
        from .environment import PythonEnvironment

        return PythonEnvironment()
