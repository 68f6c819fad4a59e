"""Let an agent ask for checks itself, over MCP on stdio. `holdsup install` sets this up."""

import argparse
from pathlib import Path

from ..core.errors import HoldsupError
from ..wrapper.mcp import MISSING_SDK


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cwd",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="the project's folder (default: this one)",
    )


def run(args: argparse.Namespace) -> int:
    from ..wrapper.mcp.requests import Requests

    requests = Requests(args.cwd)
    try:
        from ..wrapper.mcp.server import serve
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in ("mcp", "anyio"):
            raise
        raise HoldsupError(f"cannot serve: {MISSING_SDK}") from None
    serve(requests)
    return 0
