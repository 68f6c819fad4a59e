import json
import site
import sys
import venv

import pytest

from support.repos import Repo
from support.terminals import journal

LEARNS = """
case "$HOLDSUP_FEEDBACK" in
  *test_add*) sed -i.old 's/a - b/b + a/' calc.py; printf '\\0\\1' > logo.bin ;;
  *) sed -i.old 's/a + b/a - b/' calc.py ;;
esac
rm calc.py.old; echo 'Done. All tests pass.'
"""


def attempted(repo, script, *flags):
    done = repo.holdsup("attempt", "--json", *flags, "--", "sh", "-c", script)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_a_failure_goes_back_and_the_verified_patch_applies_through_the_gate(repo):
    repo.write({"mine.txt": "not committed\n"})
    ended = attempted(repo, LEARNS)
    assert (ended["exit_code"], ended["rounds"]) == (0, 2)
    assert [(v["origin"], v["false_claim"]) for v in journal(repo)] == [
        ("attempt", True),
        ("attempt", False),
    ]
    assert repo.git("status", "--porcelain") == "?? mine.txt"
    assert repo.holdsup("gate", "--apply", ended["patch"]).returncode == 0
    assert "b + a" in (repo.root / "calc.py").read_text()
    assert (repo.root / "logo.bin").read_bytes() == b"\0\1"


@pytest.mark.parametrize(
    ("script", "code", "reason"),
    [
        ("echo 'x = 1 / 0' >> calc.py", 1, "still blocked after the last round"),
        (
            "echo 'x = 1 / 0' >> calc.py; echo 'The tests still fail.'",
            1,
            "says that it still fails",
        ),
        ("echo Done.", 3, "changed nothing"),
        ("echo 'x = 1' >> calc.py; exit 7", 3, "exit code 7"),
    ],
)
def test_without_a_verified_patch_it_says_why_and_applies_nothing(repo, script, code, reason):
    ended = attempted(repo, script, "--rounds", "2", "--apply")
    assert (ended["exit_code"], ended["patch"]) == (code, None) and reason in ended["reason"]
    assert repo.git("status", "--porcelain") == ""


def test_with_an_editable_install_the_scratch_checkout_tests_itself(tmp_path):
    test = "import shop\n\n\ndef test_rate():\n    assert shop.RATE == 2\n"
    files = {"src/shop/__init__.py": "RATE = 1\n", "tests/test_shop.py": test}
    repo = Repo(tmp_path / "project", files | {".gitignore": ".venv\n__pycache__\n.pytest_cache\n"})
    venv.create(repo.root / ".venv", symlinks=True)
    (packages,) = repo.root.glob(".venv/lib/*/site-packages")
    (packages / "shop.pth").write_text(
        f"{repo.root}/src\n{site.getsitepackages([sys.prefix])[0]}\n"
    )
    script = "echo 'RATE = 2' > src/shop/__init__.py && python -m pytest -q"
    ended = attempted(repo, script, "--apply", "--check", "python -m pytest")
    assert (ended["exit_code"], ended["verdict"]["applied"]) == (0, True), ended["reason"]
    assert repo.git("status", "--porcelain") == "M src/shop/__init__.py"
    assert repo.holdsup("rollback").returncode == 0
    assert repo.git("status", "--porcelain") == ""


def test_a_statement_that_does_not_hold_goes_back_and_better_words_mend_it(repo):
    script = """
    case "$HOLDSUP_FEEDBACK" in
      *tax.py*) echo 'I added a constant to `calc.py`.' ;;
      *) echo 'RATE = 2' >> calc.py; echo 'I created `tax.py`.' ;;
    esac
    """
    ended = attempted(repo, script)
    assert (ended["exit_code"], ended["rounds"]) == (0, 2)
    assert [verdict["status"] for verdict in journal(repo)] == ["review", "verified"]
