import pytest

_MOVING_SETTINGS = (
    "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME",
)  # fmt: skip


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The user's own settings for an agent would decide how its checks are confined."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in _MOVING_SETTINGS:
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"
