"""The build tags that keep a test file out of a plain `go test`."""

import re

# The toolchain sets these, or nobody is meant to.
_NOT_OURS = re.compile(
    r"ignore|cgo|race|gc|gccgo|unix|linux|darwin|windows|android|ios|js|wasip1|plan9|aix|solaris"
    r"|illumos|dragonfly|\w+bsd|386|amd64|arm|arm64|wasm|s390x|(?:riscv|loong|ppc|mips)\w*|go1\..*"
)


def tags_needed(text: str) -> set[str]:
    line = re.search(r"(?m)^//(?:go:build| \+build) (.*)", text.partition("\npackage ")[0])
    wanted: list[str] = re.findall(r"(?<![!\w.])[\w.]+", line[1]) if line else []
    return {tag for tag in wanted if not _NOT_OURS.fullmatch(tag)}
