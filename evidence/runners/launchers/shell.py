"""The shell, and the project's scripts that a command names."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...layout import is_code
from ...source import Source, inside
from ..protocol import Output, Runner, Written

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...checks.expansion import Expansion
    from ...detection.package import Package

_PATH = re.compile(r"[\w./-]*[./][\w-]+")  # also inside a word, as in `--require=test/setup.js`
_SHEBANG = re.compile(r"\A#!.*\b(?:ba|z|da)?sh\b")
_TEST_SCRIPT = r"(?:(?:scripts?|bin|ci|tools|tests?)/)?(?:run[_-]?)?tests?(?:\.sh)?|tests?/run\.sh"
_NAME_OF_A_CHECK = re.compile(r"(?i)test|check|lint|verify|spec|(?:^|[/.])ci\b")


class Shell(Runner):
    name = "shell"
    output = Output(
        not_started=r"\S*\b(?:ba|z|da)?sh: "
        r".*(?:not found|No such file or directory|Permission denied)"
    )

    def scripts(self, package: Package, is_wanted: Callable[[str], bool]) -> list[Written]:
        found: list[Written] = []
        for path in package.files:
            if path.endswith(".sh") and is_wanted(path):
                shell = "bash" if "bash" in package.text(path).partition("\n")[0] else "sh"
                command = f"{shell} {shlex.quote(f'./{path}')}"
                found.append(Written(command, inside(package.folder, path), package.folder, path))
        return found

    def hints(self, package: Package) -> list[Written]:
        scripts = filter(re.compile(_TEST_SCRIPT).fullmatch, package.files)
        return [Written(f"./{p}", inside(package.folder, p), package.folder) for p in scripts]

    def follow(self, step: Step, source: Source, expansion: Expansion) -> list[str]:
        scripts: list[str] = []
        for path in _files_named(step, source, expansion.cwd):
            is_shell = path.endswith((".sh", ".bash")) or bool(_SHEBANG.match(source.text(path)))
            if _belongs_to_the_check(path, is_shell, expansion):
                expansion.files.add(path)
            if is_shell and path in expansion.files:
                scripts.append(source.text(path))
        return scripts


def _files_named(step: Step, source: Source, cwd: str) -> list[str]:
    paths = (inside(cwd, found) for word in step.words for found in _PATH.findall(word))
    return [path for path in paths if path in source]


def _belongs_to_the_check(path: str, is_shell: bool, expansion: Expansion) -> bool:
    """A file that a command merely names may be the code under test, so go by its name too."""
    is_in_own_command = len(expansion.commands) == 1
    if is_shell and is_in_own_command:
        return True
    return bool(_NAME_OF_A_CHECK.search(path)) and (is_shell or is_code(path))


RUNNER = Shell()
