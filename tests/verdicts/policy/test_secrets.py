import os
from pathlib import Path

import pytest

from support.policies import rules

# In pieces, so that this file holds no secret.
TOKEN = "ghp_" + "Zk3vQ9xW2mT7bN4cR8yL1pD6sH0jF5gA2eUo"
PASSWORD = "q8Zr" + "T2vLx9Wm4KpB"


@pytest.mark.parametrize(
    ("line", "value"),
    [
        (f'TOKEN = "{TOKEN}"', TOKEN),
        (f'URL = "postgres://app:{PASSWORD}@db.shop.io/app"', PASSWORD),
    ],
)
def test_a_secret_blocks_and_is_in_no_output_or_record(repo, line, value):
    repo.write({"settings.py": f"{line}\n"})
    done = repo.holdsup("verify", "-C", f"Set it to {value}.", "--", "cat settings.py; false")
    assert done.returncode == 1 and "secret-added" in done.stdout
    shown = [done.stdout, done.stderr]
    for verb in (["show"], ["log", "--json"], ["report"]):
        shown.append(repo.holdsup(*verb).stdout)
    state = Path(os.environ["HOLDSUP_HOME"])
    records = [p for p in state.rglob("*") if not {"snapshots", "copies"} & set(p.parts)]
    shown += [path.read_text(errors="replace") for path in records if path.is_file()]
    assert all(shown[2:5]) and not any(value in text for text in shown)


def test_an_old_or_allowed_secret_is_not_the_changes(repo):
    repo.write({"settings.py": f'TOKEN = "{TOKEN}"\n'})
    assert rules(repo) == ["secret-added:block"]
    assert rules(repo, f'[policy]\ntest_values = ["{TOKEN}"]') == []
    assert rules(repo, '[policy]\ntest_value_paths = ["settings.py"]') == []
    repo.commit()
    repo.replace("settings.py", "TOKEN =", "API_TOKEN =")
    assert rules(repo) == []


def test_a_change_cannot_allow_its_own_secret_with_a_comment(repo):
    repo.write({"settings.py": f'TOKEN = "{TOKEN}"  # pragma: allowlist secret\n'})
    assert rules(repo) == ["secret-added:block"]


def test_hashes_and_placeholders_are_no_secrets(repo):
    digest = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
    text = f'SHA256 = "{digest}"\nPASSWORD = "changeme"\nAPI_KEY = "<your key>"\n'
    repo.write({"settings.py": text})
    assert rules(repo) == []


def test_personal_data_is_opt_in(repo):
    repo.write({"owner.txt": "write to kim.larsen@" + "gmail.com\n"})
    assert rules(repo) == []
    assert "personal-data:block" in rules(repo, "[policy]\npersonal_data = true")
