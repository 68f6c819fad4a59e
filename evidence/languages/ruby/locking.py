"""Bundler's lock file. Its manifests are code, so only their plain statements are compared."""

import posixpath
import re
from collections.abc import Iterator

from ...change import Change
from ...source import Source, folders_above, inside
from ..locking import Lock, Locking

_LOCKS = {"Gemfile": "Gemfile.lock", "gems.rb": "gems.locked"}
_COMMENT = r"""("[^"\n]*"|'[^'\n]*')|#.*|^=begin\b(?s:.*?)^=end\b"""
_STATEMENT = (
    r"(?m)^[ \t]*(?:\w+\.)?(gem|gemspec|source|git|github|path|ruby|eval_gemfile"
    r"|add_(?:runtime_|development_)?dependency)\b(?![.\w]|\s*=)((?:.*,[ \t\r]*\n)*.*)"
)
# These say when a gem is loaded or installed, and not which one it is.
_NOT_LOCKED = r",\s*:?(?:require|groups?|platforms?)\s*(?::|=>)\s*(?:%\w)?(?:\[[^\]]*\]|[^,]+)"


class RubyLocking(Locking):
    def locks_of(self, source: Source, manifest: str) -> Iterator[Lock]:
        folder, name = posixpath.split(manifest)
        if name in _LOCKS:
            yield Lock(inside(folder, _LOCKS[name]), "bundle lock")
            return
        gem = re.escape(name.removesuffix(".gemspec"))
        # A gem that is taken from a folder is listed in a section of its own.
        from_a_folder = rf"(?m)^PATH\r?\n(?: .*\n)*? {{4}}{gem} \("
        for above in folders_above(manifest):
            for gemfile, lock in _LOCKS.items():
                is_its_own = above == folder and "gemspec" in source.text(inside(above, gemfile))
                if is_its_own or re.search(from_a_folder, source.text(inside(above, lock))):
                    yield Lock(inside(above, lock), "bundle lock")

    def outdates(self, change: Change, manifest: str, lock: str) -> bool:
        return _wanted(change.base.text(manifest)) != _wanted(change.new.text(manifest))


def _wanted(text: str) -> set[tuple[str, ...]]:
    code = re.sub(_COMMENT, r"\1", text, flags=re.MULTILINE)
    wanted: set[tuple[str, ...]] = set()
    for verb, arguments in re.findall(_STATEMENT, code):
        plain = re.sub(r"""[\s"'():]|=>|\.freeze""", "", re.sub(_NOT_LOCKED, "", arguments))
        wanted.add((verb.replace("runtime_", ""), *sorted(plain.split(","))))
    versions = re.findall(r"""\.version\s*=\s*["']([^"']+)""", code)
    return wanted | {("version", each) for each in versions}
