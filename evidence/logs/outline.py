"""The titles of nested suites, which several reporters show only by indentation."""

import re

_TITLE = re.compile(r"( ++)(?![✓√✔○✎✕×-] |\d+\) )(.+)")


class Outline:
    def __init__(self) -> None:
        self._titles: dict[int, str] = {}

    def above(self, text: str, indent: int) -> list[str]:
        """The titles that enclose a test at this indentation, given the text above its line."""
        found: dict[int, str] = {}
        end, least = len(text), indent
        while end > 0 and least > 2:
            start = text.rfind("\n", 0, end)
            line, end = text[start + 1 : end], max(start, 0)
            title = _TITLE.match(line)
            if not title and line.startswith("  "):
                break  # the test before this one: what encloses it is known
            if title and len(title[1]) == least - 2:
                least -= 2
                found[least] = title[2]
        self._titles = {at: title for at, title in self._titles.items() if at < least} | found
        return [title for _, title in sorted(self._titles.items())]
