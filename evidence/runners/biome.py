"""Biome. It is judged by its exit code."""

from .protocol import Runner, Setup


class Biome(Runner):
    name = "biome"
    lint_setup = Setup(r"biome\.jsonc?")


RUNNER = Biome()
