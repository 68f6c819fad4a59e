"""For the runners that keep each file of tests, or each folder, in a process or sandbox apart."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..protocol import Reach

if TYPE_CHECKING:
    from ...change import Change
    from ...checks.expansion import Expansion


class Apart(Reach):
    test_files = ""  # a pattern for the path of a file that holds tests, and nothing for others
    goes_outside = ""  # a pattern for code that leaves something behind for other processes

    def affected(
        self, change: Change, paths: Sequence[str], expansion: Expansion
    ) -> list[str] | None:
        if not all(re.search(self.test_files, path) for path in paths):
            return None
        for path in change.paths:
            if any(re.search(self.goes_outside, line) for _, line in change.added_text(path)):
                return None
        return self.sharing_with(change, paths, expansion)

    def sharing_with(
        self, change: Change, paths: Sequence[str], expansion: Expansion
    ) -> list[str] | None:
        """The base's test files that run together with these. None where that may be any."""
        raise NotImplementedError
