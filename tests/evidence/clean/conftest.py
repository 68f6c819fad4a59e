import pytest

from support.clean import GO_PROJECT, publish_go_module, tool
from support.registry import serving
from support.repos import Repo


@pytest.fixture
def go_proxy(tmp_path, monkeypatch):
    with serving(tmp_path / "proxy") as registry:
        publish_go_module(registry, "v1.0.0", 20)
        monkeypatch.setenv("GOPROXY", registry.url)
        monkeypatch.setenv("GOSUMDB", "off")
        monkeypatch.setenv("GOTOOLCHAIN", "local")
        monkeypatch.setenv("GOFLAGS", "-modcacherw")
        monkeypatch.setenv("GOMODCACHE", str(tmp_path / "live-modules"))
        yield registry


@pytest.fixture
def go_repo(tmp_path, go_proxy):
    repo = Repo(tmp_path / "shop", GO_PROJECT)
    tool(repo, "go", "mod", "tidy")
    repo.commit()
    go_proxy.requests.clear()
    return repo
