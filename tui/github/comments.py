"""Keep one comment on a pull request up to date."""

import time
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any

import httpx

from ...core.errors import HoldsupError
from ...core.hashes import text_key
from ...core.records import Json
from ...core.tables import as_table
from ...core.text import one_line

_ATTEMPTS = 4
_MOST_PAGES = 50
_LONGEST_WAIT = 120.0  # seconds; a comment is not worth more of a runner's time
_SECONDARY_WAIT = 60.0  # what GitHub asks for where no header names a time


class Comments:
    def __init__(
        self,
        api: str,
        repository: str,
        token: str,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token}",
            "User-Agent": "holdsup",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        self._client = httpx.Client(base_url=api, headers=headers, timeout=20)
        self._issues = f"repos/{repository}/issues"
        self._sleep = sleep

    def publish(self, number: int, key: str, markdown: str) -> None:
        """Each `key` has its own comment. Raises `HoldsupError` with what GitHub answered."""
        marker = f"<!-- holdsup {text_key(key, 12)} -->\n"
        body = {"body": marker + markdown}
        with self._client:
            if ours := self._find(number, marker):
                response = self._send("PATCH", f"{self._issues}/comments/{ours}", body)
                if response.status_code != HTTPStatus.NOT_FOUND:  # else it was just deleted
                    _checked(response)
                    return
            _checked(self._send("POST", f"{self._issues}/{number}/comments", body))

    def _find(self, number: int, marker: str) -> int | None:
        """Anyone can paste the marker, so the author must be a bot, or the token's own user."""
        marked = [c for c in self._all(number) if str(c.get("body")).startswith(marker[:-1])]
        if not marked:
            return None
        user = self._send("GET", "user")  # refused for a workflow's or an app's token
        login = as_table(_json(user)).get("login") if user.is_success else None
        for comment in marked:
            author = as_table(comment, "user")
            if author.get("login") == login if login else author.get("type") == "Bot":
                return int(comment["id"])
        return None

    def _all(self, number: int) -> Iterator[Json]:
        url = f"{self._issues}/{number}/comments?per_page=100"
        for _ in range(_MOST_PAGES):
            response = _checked(self._send("GET", url))
            yield from map(as_table, _json(response))
            url = response.links.get("next", {}).get("url", "")
            if not url.startswith(str(self._client.base_url)):  # the token goes nowhere else
                return

    def _send(self, method: str, url: str, body: Json | None = None) -> httpx.Response:
        attempt = 0
        while True:
            try:
                response = self._client.request(method, url, json=body)
            except httpx.HTTPError as error:
                raise HoldsupError(f"GitHub could not be reached: {error}.") from None
            wait, attempt = _limit_wait(response, attempt), attempt + 1
            # A POST that met a server's error may have been carried out, and is not sent twice.
            if wait is None and response.is_server_error and method != "POST":
                wait = float(attempt)
            if wait is None or wait > _LONGEST_WAIT or attempt == _ATTEMPTS:
                return response
            self._sleep(wait)


def _limit_wait(response: httpx.Response, attempt: int) -> float | None:
    """How long a rate limit asks us to wait. None where the answer is not one."""
    if response.status_code not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return None
    headers = response.headers
    if (seconds := headers.get("retry-after", "")).isdigit():
        return float(seconds)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
        return max(int(reset) - time.time(), 0) + 1
    is_limit = response.status_code != HTTPStatus.FORBIDDEN or "rate limit" in response.text.lower()
    return _SECONDARY_WAIT * 2**attempt if is_limit else None


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    if _limit_wait(response, 0) is not None:
        raise HoldsupError("GitHub's rate limit is used up.")
    if response.status_code in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
        raise HoldsupError(
            "the token may not write comments. A fork's pull request gets a read-only token; "
            "elsewhere, give the job `pull-requests: write`."
        )
    raise HoldsupError(f"GitHub answered {response.status_code}: {one_line(response.text)}")


def _json(response: httpx.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise HoldsupError("GitHub's answer is not JSON.") from None
