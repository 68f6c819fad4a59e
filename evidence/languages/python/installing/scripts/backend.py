"""Calls a build backend in the current folder, as PEP 517 and PEP 660 lay down.

backend.py requires|wheel|editable FOLDER_FOR_THE_RESULT BACKEND [BACKEND_PATH...]
"""

from __future__ import annotations

import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any


def main(wanted: str, folder: str, name: str, *paths: str) -> None:
    sys.path[:0] = [str(Path(path).resolve()) for path in paths]
    module, _, attributes = name.partition(":")
    backend: Any = import_module(module)
    for attribute in filter(None, attributes.split(".")):
        backend = getattr(backend, attribute)
    if wanted == "requires":
        ask = getattr(backend, "get_requires_for_build_wheel", None)
        Path(folder, "requires.json").write_text(json.dumps({"requires": ask() if ask else []}))
    elif wanted == "editable" and hasattr(backend, "build_editable"):
        backend.build_editable(folder)
    else:
        backend.build_wheel(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
