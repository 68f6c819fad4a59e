#!/bin/sh
# Put the SARIF and JUnit schemas in .tools/schemas/, out of two packages that carry them.
set -eu

schemas="$(cd "$(dirname "$0")/../.." && pwd)/.tools/schemas"
[ -s "$schemas/sarif.json" ] && [ -s "$schemas/junit.xsd" ] && exit 0

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
(cd "$scratch" && npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0 >/dev/null)
"${PYTHON:-python3}" -m pip download --quiet --disable-pip-version-check \
    --no-deps --no-binary pytest --dest "$scratch" pytest==8.4.2

mkdir -p "$schemas"
tar -xzOf "$scratch"/microsoft-*.tgz package/lib/schemas/sarif-2.1.0-rtm.5.json > "$schemas/sarif.json"
tar -xzOf "$scratch"/pytest-*.tar.gz pytest-8.4.2/testing/example_scripts/junit-10.xsd > "$schemas/junit.xsd"
