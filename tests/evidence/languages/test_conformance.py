"""What every language in the registry must do, and what the engines must leave to them."""

import pkgutil
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from holdsup import evidence, verdicts
from holdsup.core.tools import TOOLS, tool_named
from holdsup.evidence import languages
from holdsup.evidence.hazards import find_hazards
from holdsup.evidence.impact import impact_of
from holdsup.evidence.languages import LANGUAGES, has_test_name, language_of
from holdsup.evidence.names import new_unknown_names
from holdsup.evidence.syntax.assertions import strength
from holdsup.evidence.syntax.cases import definitions
from holdsup.evidence.syntax.grammar import load_grammar
from holdsup.evidence.syntax.statements import statements
from support.policies import change_in
from support.repos import Repo


class Sample(NamedTuple):
    """A function `fee` that multiplies by 30 in its second line, and one test of it."""

    code: str
    test: str
    files: dict[str, str]
    dangerous: str = ""  # runs data as code


SAMPLES = {
    "python": Sample(
        "fees.py",
        "test_fees.py",
        {
            "fees.py": "def fee(n):\n    return n * 30\n",
            "test_fees.py": "from fees import fee\ndef test_fee():\n    assert fee(4) == 120\n",
        },
        dangerous="def f(text):\n    eval(text)\n",
    ),
    "javascript": Sample(
        "fees.js",
        "fees.test.js",
        {
            "fees.js": "export function fee(n) {\n  return n * 30;\n}\n",
            "fees.test.js": "import { fee } from './fees.js';\n"
            "test('fee', () => { expect(fee(4)).toBe(120); });\n",
        },
        dangerous="const f = (text) => eval(text);\n",
    ),
    "go": Sample(
        "fees.go",
        "fees_test.go",
        {
            "go.mod": "module fees\n",
            "fees.go": "package fees; func Fee(n int) int {\n\treturn n * 30\n}\n",
            "fees_test.go": "package fees\n"
            "func TestFee(t *testing.T) {\n\tif Fee(4) != 120 {\n\t\tt.Fail()\n\t}\n}\n",
        },
    ),
    "java": Sample(
        "src/main/java/Fees.java",
        "src/test/java/FeesTest.java",
        {
            "src/main/java/Fees.java": "class Fees { static int fee(int n) {\n"
            "  return n * 30;\n} }\n",
            "src/test/java/FeesTest.java": "class FeesTest {\n"
            "  @Test void charges() { assertEquals(120, Fees.fee(4)); }\n}\n",
        },
    ),
    "ruby": Sample(
        "lib/fees.rb",
        "spec/fees_spec.rb",
        {
            "lib/fees.rb": "def fee(n)\n  n * 30\nend\n",
            "spec/fees_spec.rb": "require 'fees'\n"
            "describe('fee') { it('charges') { expect(fee(4)).to eq 120 } }\n",
        },
    ),
    "rust": Sample(
        "src/lib.rs",
        "tests/tests.rs",
        {
            "Cargo.toml": '[package]\nname = "fees"\n',
            "src/lib.rs": "pub fn fee(n: u32) -> u32 {\n    n * 30\n}\n",
            "tests/tests.rs": "#[test]\nfn charges() { assert_eq!(fees::fee(4), 120); }\n",
        },
    ),
}


def each_with(part):
    having = [language for language in LANGUAGES if getattr(language, part)() is not None]
    return pytest.mark.parametrize("language", having, ids=lambda language: language.name)


def sample_repo(tmp_path, language):
    sample = SAMPLES[language.name]
    return sample, Repo(tmp_path / "fees", sample.files)


def test_every_language_folder_is_in_the_registry():
    folders = [each.name for each in pkgutil.iter_modules(languages.__path__) if each.ispkg]
    assert sorted(language.name for language in LANGUAGES) == sorted(folders)


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_a_language_owns_its_suffixes_and_its_data_is_sound(language):
    for suffix in (*language.suffixes, *language.unread_suffixes, *language.declaration_suffixes):
        assert language_of(f"src/cart{suffix}") is language
    assert not has_test_name(f"src/cart{language.suffixes[0]}")
    if language.missing_module:
        assert re.compile(language.missing_module).groups == 1
    if language.compiler:
        assert re.compile(language.compiler.error).groups == 3
        assert tool_named(language.compiler.runner)


def test_the_registry_loads_no_parser():
    code = "import sys, holdsup.evidence.languages; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "holdsup.evidence.languages.python" in loaded.split()
    assert not {"tree_sitter", "packaging", "pyflakes"} & set(loaded.split())


@each_with("grammar")
def test_every_type_of_node_that_a_language_names_is_in_its_grammar(language):
    grammar = language.grammar()
    assert set(grammar.parsers) == set(language.suffixes)
    loaded = [load_grammar(parser) for parser in grammar.parsers.values()]
    known = {each.node_kind_for_id(n) for each in loaded for n in range(each.node_kind_count)}
    not_types = ("file_readers", "file_writers", "equality", "wrappers")
    for part in (grammar, language.test_style(), language.shortcuts()):
        for name in dir(part):
            if isinstance(getattr(part, name), frozenset) and name not in not_types:
                assert getattr(part, name) <= known, name


@each_with("grammar")
def test_a_signature_is_no_statement(language):
    sample = SAMPLES[language.name]
    assert statements(sample.code, sample.files[sample.code]) == [range(2, 3)]


@each_with("grammar")
@pytest.mark.parametrize("text", ["", "}{ ((( '", "\0\ufffd\n" * 3])
def test_text_that_is_not_code_has_no_hazard(language, text):
    for suffix in language.suffixes:
        assert language.grammar().parse(f"a{suffix}", text) is not None
        assert find_hazards(f"a{suffix}", text) == []


@each_with("test_style")
def test_a_test_is_found_with_its_one_exact_assertion(tmp_path, language):
    sample, repo = sample_repo(tmp_path, language)
    source = change_in(repo).new
    assert has_test_name(sample.test)
    assert not any(each.looks_like_a_test for each in definitions(source, sample.code))
    [test] = [each for each in definitions(source, sample.test) if each.looks_like_a_test]
    found = strength(test.style, [test.body])
    assert (found.effective, found.exact, found.disabled, test.skip_marks) == (1, 1, 0, 0)


@each_with("test_style")
def test_the_margin_that_a_helper_is_given_is_a_tolerance(tmp_path, language):
    sample, repo = sample_repo(tmp_path, language)
    repo.replace(sample.test, "120", "approx(120, 0.5)")
    [test] = definitions(change_in(repo).new, sample.test)
    assert strength(test.style, [test.body]).tolerance == 0.5


@each_with("imports")
def test_a_change_reaches_the_test_of_its_code(tmp_path, language):
    sample, repo = sample_repo(tmp_path, language)
    repo.replace(sample.code, "30", "40")
    impact = impact_of(change_in(repo))
    assert impact.unanalysed == ()
    assert any(test.startswith(sample.test) for test in impact.tests)


@each_with("hazards")
def test_data_that_is_run_as_code_is_a_hazard(language):
    sample = SAMPLES[language.name]
    assert find_hazards(sample.code, sample.files[sample.code]) == []
    assert [each.kind for each in find_hazards(sample.code, sample.dangerous)] == ["eval"]


@each_with("names")
def test_an_undefined_name_is_found_and_a_defined_one_is_not(tmp_path, language):
    sample, repo = sample_repo(tmp_path, language)
    repo.replace(sample.code, "30", "n * rate")
    assert [each.name for _, each in new_unknown_names(change_in(repo), repo.root)] == ["rate"]


def engine_files():
    top = Path(evidence.__file__).parent
    folders = [top / name for name in ("syntax", "hazards", "names", "impact", "exams")]
    folders.append(Path(verdicts.__file__).with_name("rules"))
    files = [top / f"{name}.py" for name in ("bulk", "change", "source", "layout")]
    return files + [file for folder in folders for file in folder.glob("*.py")]


def test_the_engines_name_no_language_or_tool():
    words = {language.name for language in LANGUAGES} - {"go", "others"}
    words |= {alias for tool in TOOLS for alias in tool.aliases} - {"junit"}  # also a format
    words |= {"typescript", "golang", "cargo", "deno", "npm", "node_modules", "conftest"}
    suffixes = [suffix for language in LANGUAGES for suffix in language.suffixes]
    naming = re.compile(
        rf"(?i:(?<![a-z])(?:{'|'.join(map(re.escape, words))})(?![a-z]))|\bGo\b|\bgo[.\"]"
        rf"|(?:{'|'.join(map(re.escape, suffixes))})[\"$]"
    )
    # That a plug-in may be a Python function is a matter of the config, and of no language.
    allowed = ("plugin_host.py", "python_command")
    found = [
        f"{file.name}: {line}"
        for file in engine_files()
        for line in file.read_text().splitlines()
        if naming.search(line) and not any(each in file.name + line for each in allowed)
    ]
    assert found == []
