"""Let a recording draw, and do nothing else.

An escape sequence reaches the terminal only whole, and only if it is on the list below. So a
recording cannot set the clipboard or the title, ask the terminal a question (whose answer would be
typed into the shell), turn on mouse or key reports, or erase the scrollback.
"""

import re

_STRING = r"(?:\x1b[\]P^_Xk]|[\x90\x98\x9d-\x9f])"
_STRING_BODY = r"[^\x07\x18\x1a\x1b\x9c]*+"
_CONTROL = re.compile(
    rf"(?P<string>{_STRING}){_STRING_BODY}\Z"
    r"|(?P<unfinished>(?:(?:\x1b\[|\x9b)[0-?]{0,200}+|\x1b)[ -/]{0,4}+\Z)"
    rf"|{_STRING}{_STRING_BODY}"
    r"|(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]?"
    r"|\x1b[ -/]*+[0-~]?"
    r"|[\x00-\x07\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]"
)
_DRAWS = re.compile(
    r"\x1b(?:\[(?:"
    r"[0-9;:]{0,200}m"  # colours
    r"|[0-9]{0,4}(?:;[0-9]{0,4})?[Hfr]"  # position, scrolling region
    r"|[0-9]{0,4}[@A-GILMPSTXZ`abde]"  # move, insert, delete, scroll, repeat
    r"|[012]?[JK]|[su]"  # erase, save and restore the cursor
    r")|[78DEM]|\([B0])"
)
_MODES = re.compile(r"\x1b\[\?([0-9;]+)([hl])")
_WRAPPING_AND_CURSOR = ("7", "25")
_ALTERNATE_SCREEN = ("47", "1047", "1049")
_FULL_RESET = "\x1bc"
_PLAIN = "\x1b[0m\x1b(B\x1b7\x1b[r\x1b8\x1b[?7h\x1b[?25h"


class Drawing:
    """A filter for one stream of output, which may be cut anywhere."""

    def __init__(self) -> None:
        self._held = ""
        self._on_alternate_screen = False

    def feed(self, text: str) -> str:
        text, self._held = self._held + text, ""
        return _CONTROL.sub(self._filtered, text)

    def undo(self) -> str:
        """What puts back everything that a recording can change."""
        return self._switch(alternate=False) + _PLAIN

    def _filtered(self, match: re.Match[str]) -> str:
        sequence = match[0]
        if held := match["string"] or match["unfinished"]:
            self._held = held
            return ""
        if modes := _MODES.fullmatch(sequence):
            return "".join(self._mode(number, modes[2]) for number in modes[1].split(";"))
        if sequence == _FULL_RESET:
            return self.undo() + "\x1b[H\x1b[2J"
        return sequence if _DRAWS.fullmatch(sequence) else ""

    def _mode(self, number: str, switch: str) -> str:
        if number in _ALTERNATE_SCREEN:
            return self._switch(alternate=switch == "h")
        return f"\x1b[?{number}{switch}" if number in _WRAPPING_AND_CURSOR else ""

    def _switch(self, alternate: bool) -> str:
        changes, self._on_alternate_screen = alternate != self._on_alternate_screen, alternate
        return f"\x1b[?1049{'h' if alternate else 'l'}" if changes else ""
