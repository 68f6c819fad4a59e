"""Runs in the project's Python: calls a plug-in's function, and prints its findings."""

import json
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path

if __name__ == "__main__":
    path, name = sys.argv[1:]
    sys.path[0] = str(Path(path).resolve().parent)
    change = json.loads(Path(os.environ["HOLDSUP_CHANGE"]).read_bytes())
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        findings: list[object] = list(runpy.run_path(path)[name](change) or ())
    for each in findings:
        print(json.dumps(each if isinstance(each, dict) else {"message": each}))
