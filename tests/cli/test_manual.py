"""The manual, set against the real commands, flags, keys and rules."""

import argparse
import json
import os
import re
import runpy
import shlex
from pathlib import Path

import jsonschema
import pytest

from holdsup.cli.verbs import LISTED, VERBS, overview, parser_for
from holdsup.verdicts.config.loading import ConfigText
from holdsup.verdicts.rules.catalogue import RULES
from support.repos import FIXTURES

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text() for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
MANUAL = "\n".join(PAGES.values())
SCHEMAS = runpy.run_path(str(ROOT / "docs/schemas.py"))["schemas"]()


def test_help_says_in_a_line_what_each_verb_is_for_and_leads_with_the_main_ones():
    described = re.findall(r"(?m)^  (\w+)  +\w+ \S+ \S+", overview())
    assert described[:3] == ["wrap", "watch", "verify"]
    assert sorted(described) == sorted(set(VERBS) - {"hook"})
    assert max(map(len, overview().split("\n"))) <= 80


def test_every_verb_opens_with_its_purpose_and_every_flag_has_help():
    for verb in VERBS:
        parser = parser_for(verb)
        assert parser.description and parser.format_help().split("\n\n")[1][0].isupper(), verb
        shown = [action for action in parser._actions if action.help != argparse.SUPPRESS]
        bare = [action.dest for action in shown if len((action.help or "").split()) < 2]
        assert bare == [], verb


def test_every_verb_is_documented_and_every_flag_beside_one_exists():
    assert [verb for verb in LISTED if not re.search(rf"(holdsup |`){verb}\b", MANUAL)] == []
    used = re.findall(rf"holdsup ({'|'.join(LISTED)})\b((?: (?!-- )[^\s`|#&]+)*)", MANUAL)
    used = [(verb, re.sub(r""" (['"]).*?\1""", "", rest)) for verb, rest in used]  # others' flags
    known = {verb: parser_for(verb)._option_string_actions for verb in LISTED}
    flags = [(verb, flag) for verb, rest in used for flag in re.findall(r" (--[\w-]+)", rest)]
    assert len(flags) > 40 and [pair for pair in flags if pair[1] not in known[pair[0]]] == []


def test_every_config_key_and_rule_is_documented_and_every_example_is_valid():
    tables = [SCHEMAS["config"], *SCHEMAS["config"]["$defs"].values()]
    names = {*RULES, *(key for table in tables for key in table.get("properties", ()))}
    assert sorted(name for name in names if not re.search(rf"`\[?{name}\b", MANUAL)) == []
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert examples and all(ConfigText(text=text).parse() for text in examples)


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
            anchors = {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
            assert target.exists() and anchor in {"", *anchors}, (page.name, name, anchor)


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_published_schemas_are_current(name):
    assert json.loads((ROOT / f"docs/{name}.schema.json").read_text()) == SCHEMAS[name]


def test_the_readmes_commands_run_and_their_verdicts_fit_the_schema(repo):
    repo.replace("calc.py", "a + b", "b + a")
    repo.write({"fix.diff": repo.git("diff") + "\n"})
    repo.git("checkout", "calc.py")
    env = {name: os.environ[name] for name in ("PATH", "HOLDSUP_HOME")}
    repo.write({"ci.log": "2 passed in 0.01s\n"})
    lines = re.findall(
        r"(?m)^holdsup ((?:verify|gate|audit|doctor).*?)(?: +#.*)?$", PAGES[ROOT / "README.md"]
    )
    assert len(lines) >= 4
    for line in lines:
        done = repo.holdsup(
            *shlex.split(line), env=env | {"HOME": str(repo.root.with_name("home"))}
        )
        assert done.returncode == 0, (line, done.stdout, done.stderr)
    stored = (
        repo.holdsup("log", "--json").stdout + (FIXTURES / "exports/verdicts.jsonl").read_text()
    )
    for line in stored.splitlines():
        jsonschema.validate(json.loads(line), SCHEMAS["verdict"])
