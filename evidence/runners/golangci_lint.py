"""golangci-lint. It is judged by its exit code."""

from .protocol import Runner, Setup


class GolangciLint(Runner):
    name = "golangci-lint"
    lint_setup = Setup(r"\.golangci\..*")


RUNNER = GolangciLint()
