"""A scratch home for the agents' settings."""

import pytest

_MOVED_BY = (
    "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
)  # fmt: skip


@pytest.fixture
def home(repo, tmp_path, monkeypatch):
    for name in _MOVED_BY:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(repo.root)
    return tmp_path / "home"


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
