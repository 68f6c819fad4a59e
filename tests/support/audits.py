"""Run `holdsup audit` in a test project, with no transcript but those that a test writes."""

import json

import pytest

from holdsup.cli.main import main

_MOVED_BY = ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME", "XDG_DATA_HOME", "OPENCODE_DB")


@pytest.fixture
def audit(repo, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in _MOVED_BY:
        monkeypatch.delenv(name, raising=False)

    def as_json(*arguments):
        assert main(["audit", "--json", *map(str, arguments)]) == 0
        return json.loads(capsys.readouterr().out)

    return as_json


def standings(report):
    return [claim["standing"] for claim in report["claims"]]
