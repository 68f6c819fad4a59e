"""Formatters and commit hooks: how a project sets each up, and how to ask it without fixing."""

from collections.abc import Mapping
from typing import NamedTuple

# Nothing is fetched for these checks. Each of these makes a tool fail where it would download.
OFFLINE = (
    "export GIT_ALLOW_PROTOCOL=file PIP_NO_INDEX=1 UV_OFFLINE=1 npm_config_offline=true"
    " COREPACK_ENABLE_NETWORK=0 YARN_ENABLE_NETWORK=0 GOPROXY=off CARGO_NET_OFFLINE=true"
    " RUSTUP_AUTO_INSTALL=0 NO_COLOR=1"
)


class Way(NamedTuple):
    """How to check one formatter, or one set of hooks."""

    name: str
    command: str = ""  # for `sh -c`; empty where it cannot be run
    cwd: str = "."
    lack: str = ""  # why it, or a part of it, cannot be run
    suffixes: tuple[str, ...] = ()  # of the files that it speaks for; empty for any
    places: tuple[str, ...] = ()  # the same for files, folders and patterns
    setup: tuple[str, ...] = ()  # the base's files that say what it runs
    files: Mapping[str, bytes] = {}  # for the program's folder
