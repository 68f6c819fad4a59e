"""Which base-URL variables point at the proxy, and where each pointed before."""

import json
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from ...core.tables import json_table

_BEFORE = "HOLDSUP_UNTAPPED"  # the variables that we set, as the user had them
_PROVIDERS = {
    ("OPENAI_BASE_URL", "OPENAI_API_BASE"): "https://api.openai.com/v1",
    ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"): "https://api.anthropic.com",
}


@dataclass(frozen=True)
class Routes:
    env: dict[str, str]  # for the agent
    origins: dict[str, str]  # by the secret that starts a path, which keeps other local users out


def routes_for(port: int, environ: Mapping[str, str], dotenv: Path) -> Routes:
    """The path stays the user's own, so a client adds to it just what it would have added."""
    routes = Routes({}, {})
    for names, default in _PROVIDERS.items():
        given = {name: url for name in names if (url := environ.get(name) or _in(dotenv, name))}
        # Where the user has set one, setting another could send a key to a host it is not for.
        for name, url in (given or dict.fromkeys(names, default)).items():
            _add_route(routes, port, name, url)
    if any(name.lower() in ("http_proxy", "all_proxy") for name in environ):
        exempt = _with_loopback(environ.get("no_proxy") or environ.get("NO_PROXY"))
        routes.env.update(no_proxy=exempt, NO_PROXY=exempt)
    routes.env[_BEFORE] = json.dumps({name: environ.get(name) for name in routes.env})
    return routes


def untapped(variables: Mapping[str, str], environ: Mapping[str, str]) -> dict[str, str]:
    """For a program that the tapped agent has us start, and whose calls are not the agent's."""
    restored = {**variables, **json_table(environ.get(_BEFORE, ""))}
    return {name: value for name, value in restored.items() if isinstance(value, str)}


def _add_route(routes: Routes, port: int, name: str, url: str) -> None:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and "$" not in url:
            secret = secrets.token_hex(16)
            routes.origins[secret] = f"{parts.scheme}://{parts.netloc}"
            ours = ("http", f"127.0.0.1:{port}", f"/{secret}{parts.path}", parts.query, "")
            routes.env[name] = urlunsplit(ours)


def _with_loopback(exempt: str | None) -> str:
    if not exempt:
        return "127.0.0.1"
    return exempt if exempt == "*" else f"{exempt},127.0.0.1"


def _in(dotenv: Path, name: str) -> str | None:
    """An agent that loads this file lets our variable win over it, so we must go where it says."""
    with suppress(OSError):
        text = dotenv.read_text(errors="replace") if dotenv.is_file() else ""
        found = re.findall(rf"""(?m)^[ \t]*(?:export +)?{name} *= *["']?([^\s"'#]+)""", text)
        return found[-1] if found else None
    return None
