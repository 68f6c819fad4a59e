"""A cheap twin of a large folder, in which editable installs and scripts lead into the copy."""

import os
import re
import shlex
from pathlib import Path

from .mirror import Relocation, link_file, mirror, rewrite_file

# The files in which installers write down the path of the environment or of a project.
_NAMES_PATHS = re.compile(
    r"/(bin/[^/]+|pyvenv\.cfg|lib[^/]*/[^/]+/site-packages/"
    r"([^/]+\.(pth|egg-link)|_[^/]+\.py|[^/]+\.dist-info/direct_url\.json))$"
)
_SHEBANG = re.compile(r"#!(?:/bin/sh\n'''exec' )?(/\S*/python[\d.]*)(?: \"\$0\" \"\$@\"\n' ''')?\n")


def shadow(folder: Path, twin: Path, relocation: Relocation) -> None:
    """Folders are real and files are links, so an installer or `rm -r` removes only links."""

    def moved(text: str) -> str:
        # The copy's path may hold a space, or be too long for a `#!` line.
        if (found := _SHEBANG.match(text)) and (python := relocation.text(found[1])) != found[1]:
            start = f"#!/bin/sh\n'''exec' {shlex.quote(python)} \"$0\" \"$@\"\n' '''\n"
            if " " in python or len(python) > 120:
                return start + relocation.text(text[found.end() :])
        return relocation.text(text)

    def place(source: str, target: str, old: os.DirEntry[str] | None) -> None:
        names_paths = _NAMES_PATHS.search(source, len(str(folder)))
        if not (names_paths and rewrite_file(source, target, moved)):
            link_file(source, target, old)

    mirror(folder, twin, relocation, place)


def leads_to(environment: Path, root: Path) -> bool:
    """Whether an environment has an editable install of something in the project."""
    patterns = ("*.pth", "*.egg-link", "__editable__*.py", "_editable_impl_*.py")
    sites = environment.glob("lib/*/site-packages")
    files = (file for site in sites for pattern in patterns for file in site.glob(pattern))
    return any(os.fsencode(root) in file.read_bytes() for file in files if file.is_file())
