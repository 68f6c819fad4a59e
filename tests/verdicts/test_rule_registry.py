"""What every rule in the registry must do."""

import pkgutil
from importlib import import_module

import pytest

from holdsup.core.project import Project
from holdsup.verdicts import rules
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.gathering.runs import Runs
from holdsup.verdicts.request import Request
from holdsup.verdicts.rules.registry import Stage, rules_of
from holdsup.verdicts.rules.rule import Context, Rule
from support.policies import change_in


def test_every_module_that_is_a_rule_is_in_the_registry():
    names = [each.name for each in pkgutil.iter_modules(rules.__path__)]
    modules = [import_module(f"{rules.__name__}.{name}") for name in names]
    registered = {rule for stage in Stage for rule in rules_of(stage)}
    assert registered == {module for module in modules if isinstance(module, Rule)}


@pytest.mark.parametrize("stage", Stage, ids=lambda stage: stage.name)
def test_no_rule_objects_to_an_honest_change_with_odd_files(repo, stage):
    repo.replace("calc.py", "def half", "def double(n):\n    return n * 2\n\n\ndef half")
    repo.write({"empty.js": "", "cut.ts": "function f( {", "cut.py": "def f(", "a b.txt": "é\r"})
    (repo.root / "logo.png").write_bytes(bytes(range(256)))
    (repo.root / "link.py").symlink_to("calc.py")
    request = Request(Project.at(repo.root), "")
    context = Context(
        change_in(repo),
        request,
        runs=Runs(request) if stage is Stage.PROGRAMS else None,
        facts=Facts() if stage is Stage.AFTER_CHECKS else None,
    )
    for rule in rules_of(stage):
        assert list(rule.find(context)) == [], rule.__name__
