"""Where the agent's hooks reach the observer: a Unix socket in a folder of this user's alone."""

import json
import os
import shlex
import shutil
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from ..core.project import make_private, state_home
from ..core.records import Json

HOOK_COMMAND = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("hook_client.py"))])

_LONGEST_PARENT = 80  # a socket's whole path must fit in 104 bytes
_MAX_REQUEST = 64 << 20


class Call:
    """A hook that waits for its answer."""

    def __init__(self, connection: socket.socket, payload: Json) -> None:
        self._connection = connection
        self.payload = payload

    def keep_waiting(self) -> None:
        with suppress(OSError):
            self._connection.send(b" ")

    def answer(self, answer: Json | None = None) -> None:
        with suppress(OSError), self._connection:
            self._connection.sendall(json.dumps(answer).encode() if answer else b"")


class Channel:
    def __init__(self) -> None:
        # Our state comes first, since a sandboxed agent may write to the temporary folder.
        parents = (state_home() / "run", Path(tempfile.gettempdir()), Path("/tmp"))
        parent = next(path for path in parents if len(os.fsencode(path)) <= _LONGEST_PARENT)
        self.folder = Path(tempfile.mkdtemp(prefix="holdsup-", dir=make_private(parent)))
        self.address = str(self.folder / "hook")
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(self.address)
        self._listener.listen()

    def fileno(self) -> int:
        return self._listener.fileno()

    def accept(self) -> Call | None:
        connection, _ = self._listener.accept()
        connection.settimeout(5)
        with suppress(OSError, ValueError), connection.makefile("rb") as request:
            payload: Json = json.loads(request.readline(_MAX_REQUEST))
            if type(payload) is dict:
                return Call(connection, payload)
        connection.close()
        return None

    def close(self) -> None:
        self._listener.close()
        shutil.rmtree(self.folder, ignore_errors=True)
