"""Work that no verdict should wait for."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence


def detach(module: str, *args: str, stdin: bytes = b"", locks: Sequence[int] = ()) -> None:
    """Run a module of ours in a process that outlives this one, and shares no pipe with it.

    It inherits the open files in `locks`, and so holds their locks until it ends.
    """
    with tempfile.TemporaryFile() as handed:  # a pipe would make us wait for the reader
        handed.write(stdin)
        handed.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *args],
            cwd=os.sep,
            stdin=handed,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=locks,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
