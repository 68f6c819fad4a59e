import pytest

from support.github import GitHub


@pytest.fixture
def github(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with GitHub() as server:
        yield server
