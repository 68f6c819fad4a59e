import pytest

from holdsup.core import HoldsupError
from holdsup.verdicts.config.loading import ConfigText, named_config
from support.repos import FIXTURES
from support.verdicts import edit, judged, notes, rules

PYTEST = '[checks.unit]\ncommand = "pytest -q"\n'
NOTHING = '[checks.unit]\ncommand = "true"\n'


@pytest.mark.parametrize(
    ("origin", "text", "words"),
    [
        ("holdsup.toml", "\ntimout = 5\n", ["line 2", "`timout`", "`timeout`"]),
        (
            "holdsup.toml",
            f'{PYTEST}[checks.b]\ncomand = "x"\n',
            ["line 4", "b.comand", "`command`"],
        ),
        ("holdsup.toml", '[rules]\ntest-skiped = "off"\n', ["line 2", "`test-skipped`"]),
        ("holdsup.toml", '[rules]\nreplay-failed = "off"\n', ["line 2", "not a known key"]),
        ("holdsup.toml", 'timeout = "long"\n', ["line 1", "`timeout`", "number"]),
        ("holdsup.toml", f'{PYTEST}cwd = "../x"\n', ["line 3", "inside the project"]),
        ("holdsup.toml", 'checks = ["pytest"]\n', ["line 1", "[checks.NAME]"]),
        ("holdsup.toml", "[isolation]\nimage = 2020-01-01\n", ["line 2", "string"]),
        ("holdsup.toml", "[policy.rules.a]\nwhen.path = []\n", ["line 2", "`paths`"]),
        ("holdsup.toml", "version = 2\n", ["Upgrade holdsup"]),
        ("holdsup.toml", "a = 1\nb = \n", ["not valid TOML", "line 2"]),
        ("pyproject.toml", "[tool.x]\ntimout = 1\n[tool.holdsup]\ntimout = 1\n", ["line 4"]),
    ],
)
def test_a_bad_config_names_the_key_the_line_and_the_way_out(origin, text, words):
    with pytest.raises(HoldsupError) as error:
        ConfigText(origin, text).parse()
    assert [word for word in words if word not in str(error.value)] == []


def test_version_1_opens_whole():
    config = named_config(FIXTURES / "config" / "version-1.toml").parse()
    assert [(c.name, c.when, c.in_place) for c in config.named_checks] == [
        ("unit", "always", False),
        ("lint", "claimed", False),
        ("database", "requested", True),
    ]
    assert (config.timeout, config.rules, config.isolation.memory_mb) == (
        300,
        {"test-edited": "note"},
        2048,
    )
    assert config.is_test_side("qa/cases.csv") and not config.is_test_side("src/app/test/tools.py")


def test_a_change_cannot_exempt_itself(repo):
    repo.write({"holdsup.toml": PYTEST})
    repo.commit()
    repo.write({"holdsup.toml": NOTHING})
    assert rules(judged(repo, "", command=())) == {"config-loosened": "review"}
    edit(repo, ("calc.py", "a + b", "a - b"))
    assert judged(repo, "", command=()).status == "blocked"
    assert judged(repo, "", command=(), config=repo.root / "holdsup.toml").status == "verified"


def test_a_new_config_waits_until_it_is_in_the_base(repo):
    repo.write({"pyproject.toml": '[tool.holdsup.checks.unit]\ncommand = "false"\n'})
    verdict = judged(repo, "", command=())
    assert (verdict.status, notes(verdict)) == ("verified", {"config-changed"})
    repo.commit()
    assert judged(repo, "", command=()).status == "blocked"


def test_what_init_writes_is_in_force_at_once_and_is_not_overwritten(repo):
    assert repo.holdsup("init").returncode == 0
    verdict = judged(repo, "Both tests pass.", command=())
    assert (verdict.status, verdict.findings) == ("verified", ())
    again = repo.holdsup("init")
    assert (again.returncode, "--force" in again.stderr) == (2, True)


def test_a_config_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "holdsup.toml"
    path.write_bytes(PYTEST.replace("\n", "\r\n").encode("utf-16"))
    assert named_config(path).parse() == ConfigText(text=PYTEST).parse()
