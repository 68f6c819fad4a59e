"""AVA. Its output is read only as TAP."""

from .protocol import Runner, Setup
from .shared.node import CONFIG_FILE


class Ava(Runner):
    name = "ava"
    test_setup = Setup(f"ava{CONFIG_FILE}", keys={"package.json": [("ava",)]})


RUNNER = Ava()
