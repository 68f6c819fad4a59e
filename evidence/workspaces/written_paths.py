"""Notice source that names the live tree, since not every language's loads are watched."""

import os
import re
from contextlib import suppress
from pathlib import Path

from ..aliases import AFTER_PATH, BEFORE_PATH, Aliases
from ..languages.environments import environments
from ..layout import is_prose
from ..snapshots.checkout import Checkout
from .mirror import entries_of


def live_path_in_source(root: Path, checkout: Checkout) -> str | None:
    aliases = Aliases([str(root)])
    patterns = _uses_of(os.fsencode(root), checkout.files)
    endings = tuple(patterns)
    for path in sorted(checkout.files):
        if not path.endswith(endings):
            continue
        name = os.fsdecode(path)
        pattern = next(patterns[ending] for ending in endings if path.endswith(ending))
        with suppress(OSError):
            text = aliases.replaced(os.fsdecode((checkout.folder / name).read_bytes()))
            if str(root) in text and re.search(pattern, os.fsencode(text)):
                return f"{name} names your project folder by its absolute path"
    return None


def file_naming_live_tree(root: Path, checkout: Checkout) -> str | None:
    """Of any kind but prose. The path may never be used, so this is no doubt by itself."""
    tops = "|".join(re.escape(entry.name) for entry in entries_of(str(root)))
    # A path as short as `/app` is as likely to be a URL's.
    rest = rf"/(?:{tops}){AFTER_PATH}" if len(root.parts) <= 2 else AFTER_PATH
    named = re.compile(BEFORE_PATH + re.escape(str(root)) + rest)
    aliases = Aliases([str(root)])
    for name, line in checkout.lines_with(f"/{root.name}"):
        if not is_prose(name) and named.search(aliases.replaced(line)):
            return name
    return None


def _uses_of(root: bytes, files: set[bytes]) -> dict[bytes, bytes]:
    """For each ending of a file's name, a pattern for a use of the live tree in such a file."""
    path = re.escape(root)
    outside_a_comment = rb"(?m)^[^#\n]*(?<![\w.}/)-])" + path
    tops = b"|".join(map(re.escape, {file.partition(b"/")[0] for file in files}))
    patterns: dict[bytes, bytes] = {}
    for redirection in (environment.redirection for environment in environments()):
        for ending in redirection.recipes:
            patterns[ending.encode()] = outside_a_comment + rb"(?![\w.-])"
        for ending in redirection.settings:  # where `/app` alone is as likely to be a URL's path
            patterns[ending.encode()] = outside_a_comment + rb"/(?:%s)(?![\w.-])" % tops
        if imports := redirection.imports:
            for suffix in imports.suffixes:
                patterns[suffix.encode()] = imports.before_path.encode() + path + b"/"
    return patterns
