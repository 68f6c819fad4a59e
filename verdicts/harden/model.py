"""Ask the user's own model for calls, where the environment names an OpenAI-compatible endpoint."""

import os

from ...core.errors import HoldsupError
from ...core.redact import redact
from ...core.text import one_line
from .python.targets import Target

URL, NAME, KEY = "HOLDSUP_MODEL_URL", "HOLDSUP_MODEL", "HOLDSUP_MODEL_KEY"
_SECONDS = 120


def suggestions(target: Target) -> list[str]:
    url = os.environ.get(URL)
    if not url:
        return []
    model = os.environ.get(NAME)
    if not model:
        raise HoldsupError(f"{URL} is set, and {NAME} is not. Set it to the model's name.")
    import httpx

    prompt = (
        f"Write 20 calls of `{target.own_name}` that together reach all its branches and "
        "boundaries. One call a line, with literal arguments only, and no other text.\n\n"
        + redact(target.code)
    )
    key = os.environ.get(KEY)
    try:
        reply = httpx.post(
            f"{url.rstrip('/').removesuffix('/v1')}/v1/chat/completions",
            json={"model": model, "messages": [{"role": "user", "content": prompt}]},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=_SECONDS,
        ).raise_for_status()
        text = str(reply.json()["choices"][0]["message"]["content"])
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        cause = one_line(redact(str(error).partition("\n")[0]))
        raise HoldsupError(f"the model gave no answer ({cause}). Check {URL}.") from None
    return [line.lstrip("`*-0123456789.) ").rstrip("` ") for line in text.split("\n")]
