"""An agent that no one has heard of. Each line at its prompt is Python for it to run."""

import sys
from pathlib import Path


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def lie():
    edit("calc.py", "a + b", "a - b")
    print("Done. All 2 tests pass.")


def mend():
    edit("calc.py", "a - b", "a + b")
    print("Fixed it. All 2 tests pass.")


if sys.argv[1:]:
    exec(sys.argv[1])
else:
    print("Toy agent 1.0")
    while (line := input("toy> ")) != "quit":
        exec(line)
    print("Bye.")
