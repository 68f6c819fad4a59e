import os

import pytest

from support.python_index import TEST, Index
from support.registry import serving
from support.repos import Repo


@pytest.fixture
def index(tmp_path, monkeypatch):
    for name in [each for each in os.environ if each.startswith(("PIP_", "UV_", "POETRY_"))]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    with serving(tmp_path / "index") as registry:
        index = Index(registry)
        index.add("tax")
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", index.url)
        monkeypatch.setenv("UV_DEFAULT_INDEX", index.url)
        monkeypatch.setenv("UV_HTTP_RETRIES", "0")
        monkeypatch.setenv("POETRY_KEYRING_ENABLED", "false")
        for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            monkeypatch.setenv(name, str(tmp_path / name))
        yield index


@pytest.fixture
def shop(tmp_path, index):
    """A project whose one test needs the package `tax`, and which declares nothing yet."""
    return Repo(
        tmp_path / "shop", {".gitignore": ".venv/\nvenv/\n", "test_a.py": TEST.format("tax")}
    )
