"""What an agent runs as its hook: stdin to the observer, and its answer to stdout.

It runs as a script, without `site`, and imports only what is built in. Whatever goes wrong it
exits 0 in silence, which lets the agent carry on. With `--wake`, it exits 2 to hand over feedback.
"""

import _socket
import os
import sys

_SILENCE_SECONDS = 20  # an observer that is at work sends a space every second


def main() -> None:
    request = sys.stdin.buffer.read().replace(b"\n", b" ") + b"\n"
    wakes = "--wake" in sys.argv
    if wakes:
        request = request.replace(b"{", b'{"holdsup_wake":true,', 1)
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    channel.settimeout(_SILENCE_SECONDS)
    answer = b""
    try:
        channel.connect(os.environ["HOLDSUP_CHANNEL"])
        channel.sendall(request)
        while more := channel.recv(1 << 16):
            answer += more
    except (OSError, KeyError):
        return
    if not wakes:
        sys.stdout.buffer.write(answer.strip())
    elif answer.strip():
        import json

        sys.stderr.write(json.loads(answer)["reason"])
        sys.exit(2)


if __name__ == "__main__":
    main()
