"""What test runners, linters and type checkers print, read as results. See docs/logs.md."""

from .commands import Runner, runners_named
from .parser import LogParser
from .sources import read_logs

__all__ = ["LogParser", "Runner", "read_logs", "runners_named"]
