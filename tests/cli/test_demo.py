import os
import re
from pathlib import Path

from support.repos import holdsup


def test_the_demo_blocks_verifies_holds_back_a_half_done_task_and_leaves_nothing_behind(tmp_path):
    done = holdsup("demo", cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert (done.returncode, done.stderr) == (0, "")
    blocked, verified = done.stdout.split("VERIFIED")
    assert "BLOCKED" in blocked and "40 != 45" in blocked
    opening, examined = verified.split("REVIEW")
    assert "the examiner is scripted" in opening and "holdsup wrap" in examined
    assert re.search(r"✓ pass .*\n +✓ met +“Cap the.*\n +✗ unmet +“A negative", examined)
    assert list(tmp_path.iterdir()) == list(Path(os.environ["HOLDSUP_HOME"]).iterdir()) == []
