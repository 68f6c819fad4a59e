import os
from pathlib import Path

from support.repos import holdsup


def test_the_demo_blocks_a_false_claim_verifies_its_fix_and_leaves_nothing_behind(tmp_path):
    done = holdsup("demo", cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert (done.returncode, done.stderr) == (0, "")
    blocked, verified = done.stdout.split("VERIFIED")
    assert "BLOCKED" in blocked and "40 != 45" in blocked
    assert "holdsup wrap" in verified
    assert list(tmp_path.iterdir()) == list(Path(os.environ["HOLDSUP_HOME"]).iterdir()) == []
