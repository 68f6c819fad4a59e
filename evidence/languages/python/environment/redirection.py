"""Turning editable installs and scripts towards a copy that stands at a path of its own."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from .....core.project import write_private
from ....snapshots.checkout import remove
from ...environments import CopyPaths, Redirection, Variables
from .venvs import VENV_VARIABLES, loads_from

_SHEBANG = r"#!(?:/bin/sh\n'''exec' )?(/\S*/python[\d.]*)(?: \"\$0\" \"\$@\"\n' ''')?\n"
# macOS takes 512 bytes, and there a detour through its `sh` would lose DYLD_*.
_LONGEST_SHEBANG = 500 if sys.platform == "darwin" else 120


def shebang_for(python: str) -> str:
    if _fits_a_shebang(python):
        return f"#!{python}\n"
    return f"#!/bin/sh\n'''exec' {shlex.quote(python)} \"$0\" \"$@\"\n' '''\n"


def _fits_a_shebang(python: str) -> bool:
    return " " not in python and len(python) <= _LONGEST_SHEBANG


class PythonRedirection(Redirection):
    installed_paths = (
        r"/(bin/[^/]+|pyvenv\.cfg|lib[^/]*/[^/]+/site-packages/"
        r"([^/]+\.(pth|egg-link)|_[^/]+\.py|[^/]+\.dist-info/direct_url\.json))$"
    )

    def rewrite(self, text: str, relocate: Callable[[str], str]) -> str:
        shebang = re.match(_SHEBANG, text)
        if shebang is None:
            return relocate(text)
        python = relocate(shebang[1])
        if python == shebang[1] or _fits_a_shebang(python):
            return relocate(text)
        return shebang_for(python) + relocate(text[shebang.end() :])

    def environments_in_use(self, on_path: Sequence[str], variables: Variables) -> set[Path]:
        around_programs = {Path(folder).parent for folder in on_path}
        return around_programs | {Path(variables.get(name, "")) for name in VENV_VARIABLES}

    def leads_to(self, environment: Path, root: Path) -> bool:
        return os.access(environment / "pyvenv.cfg", os.R_OK) and loads_from(environment, root)

    def watch(self, paths: CopyPaths, variables: Variables) -> Variables:
        roots = tuple(f"{root}/" for root in paths.live)
        arguments = (roots, str(paths.folder), paths.shared, str(paths.report))
        if paths.root in paths.live:
            ours = tuple(f"{folder}/" for folder in paths.ours)
            arguments += ((f"{paths.root}/", ours, str(paths.refusals)),)
        code = Path(__file__).with_name("startup.py").read_text() + f"\n\ninstall{arguments!a}\n"
        folder = paths.home / "guard"
        remove(folder)
        write_private(folder / "sitecustomize.py", code.encode())
        if earlier := variables.get("PYTHONPATH"):
            return {"PYTHONPATH": f"{folder}{os.pathsep}{earlier}"}
        return {"PYTHONPATH": str(folder)}

    def source_of(self, loaded: str) -> str:
        return re.sub(r"__pycache__/([^.]+)\..*", r"\1.py", loaded)
