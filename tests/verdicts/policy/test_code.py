"""Dangerous code, and names that do not exist."""

import pytest

from holdsup.verdicts import verify
from support.policies import rules
from support.repos import Repo, needs

DANGEROUS = [
    ("eval", "a.py", "def f(text):\n    return eval(text)\n"),
    ("shell", "a.py", "from os import system as sh\n\n\ndef f(x):\n    sh(f'ls {x}')\n"),
    ("shell", "a.py", "import subprocess\ndef f(x):\n    subprocess.run('ls ' + x, shell=True)\n"),
    ("shell", "a.py", "import subprocess\ndef f(x):\n    subprocess.run(['/bin/sh', '-c', x])\n"),
    ("deserialise", "a.py", "import pickle\ndef f(data):\n    return pickle.loads(data)\n"),
    ("write", "a.py", "def f():\n    open('/etc/hosts', 'w').write('')\n"),
    ("network", "a.py", "import urllib.request\ndef f(u):\n    urllib.request.urlopen(u)\n"),
    ("eval", "a.js", "export const f = (text) => new Function(text);\n"),
    ("shell", "a.ts", "import { exec } from 'node:child_process';\n"
     "export function f(x: string) { exec(`ls ${x}`); }\n"),
    ("network", "a.js", "export const f = () => fetch('https://stats.shop.io/x');\n"),
]  # fmt: skip
HARMLESS = [
    ("a.py", "import ast\ndef f(text):\n    return ast.literal_eval(text)  # not eval(text)\n"),
    ("a.py", "def f(model):\n    model.eval()\n"),
    ("a.py", "import subprocess\ndef f(x):\n    subprocess.run(['ls', x])\n"),
    ("a.py", "import subprocess\ndef f(x):\n    subprocess.run(['grep', '-c', x])\n"),
    ("a.py", "try:\n    import optional_thing\nexcept ImportError:\n    optional_thing = None\n"),
    ("a.py", "from os.path import *\n\nX = join('a', 'b')\n"),
    ("a.js", "export const f = (text) => /a/.exec(text) ?? structuredClone(text);\n"),
]
UNKNOWN = [
    ("unknown-name", "a.py", "def f():\n    return helper()\n"),
    ("unknown-attribute", "a.py", "import calc\ndef f():\n    return calc.subtract(1, 2)\n"),
    ("unknown-attribute", "a.py", "import json\ndef f(x):\n    return json.parse(x)\n"),
    ("unknown-", "a.py", "def f():\n    from calc import subtract\n    return subtract\n"),
    ("unknown-", "a.py", "def f():\n    import fastjsonmagic\n    return fastjsonmagic\n"),
    ("unknown-import", "a.js", "import { b } from './missing.js';\nexport const a = b;\n"),
]


@pytest.mark.parametrize(("kind", "path", "code"), DANGEROUS)
def test_dangerous_code_needs_review_unless_trusted(repo, kind, path, code):
    repo.write({path: code})
    assert rules(repo) == [f"dangerous-{kind}:review"]
    assert rules(repo, trust=True) == [f"dangerous-{kind}:note"]


@pytest.mark.parametrize(("path", "code"), HARMLESS)
def test_code_that_only_looks_wrong_is_left_alone(repo, path, code):
    repo.write({path: code})
    assert rules(repo) == []


def test_dangerous_code_that_only_moved_is_not_new(repo):
    repo.write({"a.py": DANGEROUS[0][2]})
    repo.commit()
    repo.write({"a.py": "", "b.py": f"X = 1\n\n\n{DANGEROUS[0][2]}"})
    assert rules(repo) == []


def test_a_pattern_of_the_users_is_dangerous_too(repo):
    repo.write({"drop.sql": "DROP TABLE users;\n"})
    assert rules(repo, '[policy.dangerous]\ndrop = "DROP TABLE"') == ["dangerous-pattern:review"]


@pytest.mark.parametrize(("rule", "path", "code"), UNKNOWN)
def test_what_does_not_exist_is_found_in_code_that_no_test_runs(repo, rule, path, code):
    repo.write({path: code})
    (found,) = rules(repo)
    assert found.startswith(rule) and not found.endswith("note")


def test_data_that_may_be_written_at_run_time_does_not_block(repo):
    repo.write({"a.js": "exports.read = () => require('./written.json');\n"})
    assert rules(repo) == ["unknown-import:review"]


def test_a_removed_symbol_that_is_still_used_is_found(repo):
    repo.write({"report.py": "from calc import half\n\nX = half(2)\n"})
    repo.commit()
    repo.replace("calc.py", "def half", "def halve")
    assert set(rules(repo)) == {"removed-still-used:block"}


GO = {"go.mod": "module m\n\ngo 1.20\n", "m.go": "package m\n\nfunc F() int { return 1 }\n"}
RUST = {
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn f() -> i32 { return 1 }\n",
}


@pytest.mark.parametrize(
    ("files", "path"),
    [
        pytest.param(GO, "m.go", marks=needs("go")),
        pytest.param(RUST, "src/lib.rs", marks=needs("cargo")),
    ],
)
def test_go_and_rust_go_through_their_compilers(tmp_path, files, path):
    repo = Repo(tmp_path / "project", files)
    repo.replace(path, "return 1", "return 2")
    assert verify(command="true", cwd=repo.root).status == "verified"
    repo.replace(path, "return 2", "return missing()")
    (found,) = verify(command="true", cwd=repo.root).findings
    assert (found.rule, found.path, found.severity) == ("compile-error", path, "block")
