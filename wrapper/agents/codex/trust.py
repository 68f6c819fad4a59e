"""Codex runs a hook only if it is told the hook's hash. It alone knows how to work that out."""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ....core.hashes import text_key
from ....core.project import state_home, write_private
from ....core.records import Json

_PATIENCE_SECONDS = 60


def trust_for(start: Sequence[str], flags: Sequence[str]) -> dict[str, str]:
    """The key and hash of each hook that these flags define. Empty where Codex does not say."""
    program = Path(shutil.which(start[0]) or start[0]).resolve()
    installed = program.stat()
    identity = json.dumps([1, str(program), installed.st_ctime_ns, start[1:], flags])
    cache = state_home() / "cache" / f"codex-{text_key(identity, 16)}"
    with suppress(OSError, ValueError, TypeError):
        return dict[str, str](json.loads(cache.read_bytes()))
    hashes: dict[str, str] = {}
    if any(map(_drops_arguments, [program, *map(Path, start[1:])])):
        return hashes
    with suppress(OSError, ValueError, LookupError, TypeError):
        listed = _list_hooks([*start, *flags], Path.cwd())
        ours = (hook for hook in listed if hook["source"] == "sessionFlags")
        hashes = {hook["key"]: hook["currentHash"] for hook in ours}
    if hashes:
        write_private(cache, json.dumps(hashes).encode())
    return hashes


def hooks_in(folder: Path) -> list[Json] | None:
    """The hooks that Codex loads there, each with its trust. None where it does not say."""
    program = shutil.which("codex")
    if program and not _drops_arguments(Path(program)):
        with suppress(OSError, ValueError, LookupError, TypeError):
            return _list_hooks([program], folder)
    return None


def _drops_arguments(program: Path) -> bool:
    """Asking such a start-up script about hooks would set the agent to work, unseen."""
    with suppress(OSError), program.open("rb") as file:
        text = file.read(1 << 16)
        is_shell_script = program.suffix == ".sh" or re.match(rb"#!.*sh\b", text)
        return bool(is_shell_script) and not re.search(rb"\$\{?[@*]|\$argv", text)
    return False


def _list_hooks(argv: Sequence[str], folder: Path) -> list[Json]:
    client = {"clientInfo": {"name": "holdsup", "version": "1"}}
    requests = (
        {"id": 1, "method": "initialize", "params": client},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(folder)]}},
    )
    with subprocess.Popen(
        [*argv, "app-server"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as server:
        assert server.stdin and server.stdout

        def end() -> None:
            with suppress(OSError):
                os.killpg(server.pid, signal.SIGKILL)

        timer = threading.Timer(_PATIENCE_SECONDS, end)
        timer.start()
        try:
            server.stdin.write("".join(f"{json.dumps(r)}\n" for r in requests).encode())
            server.stdin.flush()
            answers = (json.loads(line) for line in server.stdout if line.startswith(b"{"))
            answer: Json = next((a for a in answers if a.get("id") == 2), Json())
            # Given the chance, it closes its databases in good order.
            server.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                server.wait(5)
            return answer["result"]["data"][0]["hooks"]
        finally:
            timer.cancel()
            if server.poll() is None:
                end()
