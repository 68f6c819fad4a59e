"""The forms that new tests take in Rust."""

import posixpath
import re

from ...added_tests.forms import TestForms
from ...syntax import trees
from ...syntax.cases import Definition
from ...syntax.patterns import either


class RustTestForms(TestForms):
    repeats = either(TestForms.repeats, r"\bmacro_rules\b|\bfor_each\b")
    holds_no_case = either(
        TestForms.holds_no_case, r"//(?![/!])|use |extern crate |#\[cfg\(test\)\]$|mod \w+ \{$"
    )

    conditional = either(
        r"#!\[cfg\((?!test\))", r"#\[cfg\((?!test\)).*\s+(?:#.*\s+)*(?:pub )?mod \w+ \{"
    )
    plain_mark = either(r"#\[(?:(?:\w+::)?test\b|should_panic)")

    reporting = either(r"e?print(?:ln)?|dbg")
    idle_words = frozenset({"return"})

    importing = either(r"use ")
    inert_import = either(r"use (?:super::\*|(?:std|core)::(?!process|net|fs|\{).*);")
    reaches_out = either(r"\b(?:super|crate|process|net|include)\b|\bmod \w+ ;")

    def is_test(self, function: Definition) -> bool:
        marks = (trees.text_of(each) for each in function.marks)
        return any(re.match(r"#\[(?!cfg)[\w:]*test", mark) for mark in marks)

    def loading_words(self, path: str) -> list[str]:
        folder, name = posixpath.split(path)
        if name == "mod.rs":
            return [f"mod {posixpath.basename(folder)};"]
        return [name, f"mod {name.removesuffix('.rs')};"]


TEST_FORMS = RustTestForms()
