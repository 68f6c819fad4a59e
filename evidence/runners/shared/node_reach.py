"""Jest, Vitest and node:test give each file of tests a sandbox or a process of its own."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .apart import Apart

if TYPE_CHECKING:
    from ...change import Change
    from ...checks.expansion import Expansion

_SETTINGS = r"(?:^|/)(?:vite(?:st)?\.[\w.-]+|node\.config\.json)$"
_MAY_SHARE = r"(?i)isolat(?:e|ion)\b"  # as in `isolate: false` and `--test-isolation=none`


class NodeFiles(Apart):
    test_files = r"^(?!.*__mocks__/).*\.(?:test|spec)\.[cm]?[jt]sx?$"
    goes_outside = (
        r"\b(?:(?:write|append|copy)File|createWriteStream|child_process|toMatchFileSnapshot"
        r"|(?:rm|cp|rename|unlink|symlink|mkdir|open)Sync)|\bfs\.(?!read|exists)"
    )

    def sharing_with(
        self, change: Change, paths: Sequence[str], expansion: Expansion
    ) -> list[str] | None:
        from ...layout import is_prose

        new = change.new
        settings = [new.text(path) for path in new.paths if re.search(_SETTINGS, path)]
        if any(re.search(_MAY_SHARE, text) for text in (expansion.text, *settings)):
            return None
        names = [posixpath.splitext(posixpath.basename(path))[0] for path in paths]
        if not all(user in paths or is_prose(user) for user in change.users_of(names)):
            return None  # another file imports one of them, or the config loads it for all
        return [path for path in paths if path in change.base]
