"""Work that no verdict should wait for."""

import os
import subprocess
import sys
import tempfile
import threading


def detach(module: str, *args: str, stdin: bytes = b"") -> None:
    """Run a module of ours in a process that outlives this one, and shares no pipe with it."""
    with tempfile.TemporaryFile() as handed:  # a pipe would make us wait for the reader
        handed.write(stdin)
        handed.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *args],
            cwd=os.sep,
            stdin=handed,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
