"""Whether a name that a test misses was asked for, or was the examiner's own guess."""

import re
from functools import cached_property

from ...evidence.change import Change
from ...evidence.layout import is_code
from ...evidence.mentions import words_in

_KIND = (
    r"function|func|method|class|module|package|type|struct|option|argument|arg|parameter|param"
    r"|keyword|kwarg|flag|field|attribute|property|helper|constant|command|subcommand|export"
)
_NAME_APART = r"(?<![\w-]){}(?![\w-])"
# "Add mean, median and mode to stats.py"
_LISTED_AS_NEW = (
    r"(?i:\b(?:add|implement|write|create|export|expose))\s+(?:\w+(?:,|,? and)\s+)*{}"
    r"(?:[,.]|\s+(?:and|to|in|from)\b|\s*$)"
)


class Names:
    def __init__(self, request: str, change: Change) -> None:
        self._request = request
        self._change = change

    def was_asked_for(self, missing: str, quoted: str) -> bool:
        """`missing` may have its place before it: `shop.text.slugify`, `./src/slug`."""
        *owners, name = _parts_of(missing)
        text = f"{self._request}\n{quoted}"
        if _is_written_as_a_name(name, text):
            is_placed = bool(owners) and bool(re.search(_apart(owners[-1]), text))
            # Where the work has the name and no place was given, the test guessed the place.
            return is_placed or not re.search(_apart(name), self._added_code)
        if re.search(_LISTED_AS_NEW.format(re.escape(name)), text):
            # A plain word may be what the work does, under another name.
            return name.casefold()[:5] not in self._added_code.casefold()
        return False

    @cached_property
    def _added_code(self) -> str:
        paths = set(self._change.code_paths)
        edits = [edit for edit in self._change.edits if edit.path in paths]
        return "\n".join(line for edit in edits for _, line in edit.added_lines())


def _parts_of(missing: str) -> list[str]:
    if "/" in missing and is_code(missing):
        missing = missing.rpartition(".")[0]
    return re.findall(r"[\w$-]+", missing) or [missing]


def _apart(name: str) -> str:
    return _NAME_APART.format(re.escape(name))


def _is_written_as_a_name(name: str, text: str) -> bool:
    """Such a word as `text` or `total` is in many requests, and names nothing there."""
    apart = _apart(name)
    if name.startswith(("-", "_")) or len(words_in(name)) > 1:
        return bool(re.search(apart, text))
    if any(re.search(apart, code) for code in re.findall(r"`+([^`]+)`+", text)):
        return True
    forms = (
        rf"{apart}(?:[(=]|\.\w|/\w)",
        rf"(?:\w[./]|::|\s\.){apart}",
        rf"\w\([^()\n]*{apart}",
        rf"""["']{apart}["']""",
        rf"{apart}\s+(?:{_KIND})s?\b",
        rf"\b(?:{_KIND}|called|named)\s+{apart}",
    )
    return any(re.search(form, text) for form in forms)
