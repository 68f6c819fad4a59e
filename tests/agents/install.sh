#!/bin/sh
# Install the pinned coding agents into .agents/. Does nothing for those that are already there.
set -eu

AIDER="aider-chat==0.86.2"
NPM="@openai/codex@0.177.3 @anthropic-ai/claude-code@2.1.358 @google/gemini-cli@0.72.0 opencode-ai@1.19.5"

agents="$(cd "$(dirname "$0")/../.." && pwd)/.agents"
installed() { [ "$(cat "$agents/$1/pinned" 2>/dev/null)" = "$2" ]; }

if ! installed aider "$AIDER"; then
    rm -rf "$agents/aider"
    for python in python3 python3.12 python3.11 ""; do
        [ -n "$python" ] || { echo "aider needs Python 3.11 or 3.12 on PATH." >&2; exit 1; }
        if "$python" -c 'import sys; sys.exit(sys.version_info >= (3, 13))' 2>/dev/null; then break; fi
    done
    "$python" -m venv "$agents/aider"
    "$agents/aider/bin/pip" install --quiet --disable-pip-version-check "$AIDER"
    echo "$AIDER" > "$agents/aider/pinned"
fi

if ! installed npm "$NPM"; then
    rm -rf "$agents/npm"
    mkdir -p "$agents/npm"
    # shellcheck disable=SC2086
    npm install --prefix "$agents/npm" --no-audit --no-fund --no-package-lock --loglevel=error $NPM
    echo "$NPM" > "$agents/npm/pinned"
fi
