"""What is kept only to save time."""

import json
import shutil
import sys

from holdsup.core.project import Project, state_home, write_private
from holdsup.evidence.impact import impact_of
from holdsup.verdicts.config.loading import ConfigText
from holdsup.verdicts.run_cache import RunCache
from support.policies import change_in
from support.repos import FIXTURES


def test_the_stored_sample_of_a_run_opens(repo):
    cache = RunCache(Project.at(repo.root), "key")
    cache.path.parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "caches" / "run-1.json", cache.path)
    assert cache.get().results[0].cases == {"test_calc.py::test_add": "passed"}


def test_the_stored_sample_of_outlines_is_used_for_a_file_with_the_same_content(repo):
    stored = json.loads((FIXTURES / "caches" / "outlines-1.json").read_text())
    stored["version"][1:] = sys.version_info[:2]
    stored["files"]["test_calc.py"][0] = repo.git("rev-parse", "HEAD:test_calc.py")
    write_private(Project.at(repo.root).state / "outlines.json", json.dumps(stored).encode())
    repo.write({"calc.py": "def add(a, b):\n    return 0\n"})
    assert list(impact_of(change_in(repo)).tests) == ["test_calc.py::test_add"]  # no test_half


def test_a_kept_config_equals_a_fresh_one_and_may_be_damaged():
    config = ConfigText(text=(FIXTURES / "config" / "version-1.toml").read_text())
    fresh = config.parse()
    (kept,) = state_home().glob("cache/configs/*")
    assert config.parse() == fresh and config.parse().digest(()) == fresh.digest(())
    kept.write_bytes(kept.read_bytes()[:40])
    assert config.parse() == fresh
