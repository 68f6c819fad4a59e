"""Karma. It is judged by its exit code."""

from .protocol import Runner, Setup
from .shared.node import CONFIG_FILE


class Karma(Runner):
    name = "karma"
    test_setup = Setup(f"karma{CONFIG_FILE}")


RUNNER = Karma()
