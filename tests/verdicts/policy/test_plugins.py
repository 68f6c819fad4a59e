import pytest

from holdsup.verdicts import verify

FUNCTION = """\
def check(change):
    print("{ noise")
    for file in change["files"]:
        lines = open(path := file["path"]).read().split("\\n")
        for number in file["added_lines"]:
            if "TODO" in lines[number - 1] and path != "rules.py":
                yield {"message": "A TODO", "severity": "block", "path": path, "line": number}
"""


def judged(repo):
    return verify("Done.", command="true", cwd=repo.root)


def configured(repo, setting, files=()):
    repo.write({"holdsup.toml": f"[policy.plugins.own]\n{setting}\n", **dict(files)})
    repo.commit()
    repo.replace("calc.py", "a + b", "b + a  # TODO")
    return repo


def test_a_function_returns_findings_and_a_change_cannot_switch_it_off(repo):
    configured(repo, 'function = "rules.py:check"', {"rules.py": FUNCTION})
    repo.write({"rules.py": "def check(change):\n    return []\n"})
    (found,) = judged(repo).findings
    assert (found.rule, found.severity, found.path, found.line) == ("plugin", "block", "calc.py", 2)
    repo.replace("calc.py", "  # TODO", "")
    assert judged(repo).status == "verified"


@pytest.mark.parametrize("command", ["sh own.sh; true", "sh < own.sh", "sh -c '. $0' ./own.sh"])
def test_a_commands_script_is_the_bases_however_it_is_given(repo, command):
    configured(repo, f'command = "{command}"', {"own.sh": """echo '{"message": "No"}'"""})
    repo.write({"own.sh": "true"})
    assert judged(repo).headline == "No (plug-in own)."


def test_a_command_prints_findings_and_runs_in_a_copy(repo):
    script = """touch made; grep -q TODO "$HOLDSUP_CHANGE" && echo '{"message": "No"}'; exit 1"""
    verdict = judged(configured(repo, 'command = "sh own.sh"', {"own.sh": script}))
    assert (verdict.status, verdict.headline) == ("review", "No (plug-in own).")
    assert not (repo.root / "made").exists()


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('command = "echo broken; exit 1"', "exit code 1: broken"),
        ('command = "sleep 60"\ntimeout = 0.2', "timed out"),
        ("""command = '''echo '{"severity": "fine"}' '''""", "no finding"),
        ('function = "absent.py:check"', "absent.py"),
    ],
)
def test_a_plugin_that_fails_is_never_green(repo, setting, cause):
    verdict = judged(configured(repo, setting))
    assert verdict.status == "review" and cause in verdict.headline


def test_a_plugin_runs_only_for_its_paths(repo):
    assert judged(configured(repo, 'command = "false"\npaths = ["*.sql"]')).status == "verified"
