"""What is kept only to save time."""

import json
import shutil
import sys

from holdsup.core.project import Project, write_private
from holdsup.evidence.impact import impact_of
from holdsup.verdicts.gathering.run_cache import RunCache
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
