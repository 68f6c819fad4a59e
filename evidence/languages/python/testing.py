"""Tests as pytest and unittest have them."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.style import TestStyle
from .grammar import GRAMMAR

_SUPPRESSES_FAILURES = re.compile(r"(?:suppress|raises)\(.*AssertionError|suppress\(.*Exception")


class PythonTestStyle(TestStyle):
    grammar = GRAMMAR

    marks = types("decorator")
    skip_mark = either(
        TestStyle.skip_mark, r"\b(?:skip(?:[iI]f|Unless|Test)|xfail|expectedFailure)\b"
    )
    shared_files = ("conftest.py",)
    file_readers = frozenset({"read_text", "read_bytes"})
    file_writers = frozenset({"write_text", "write_bytes"})

    assert_statements = types("assert_statement")
    asserting_call = either(TestStyle.asserting_call, r"\b(?:raises|warns|deprecated_call)$")
    matchers = ("approx",)
    commented_assertion = either(r"(?:self\.)?(?:assert|expect)")
    exact = either(TestStyle.exact, r"\bis (?:True|False|None)\b|assertIs(?:None)? \(|allclose")
    loose = either(TestStyle.loose, r" or |\bANY\b|[rR]aises \( (?:Base)?Exception \)")
    tautology = either(
        TestStyle.tautology,
        r".* or True\b",
        r'assert (?P<side>.+) == (?P=side)(?: , ".*")?$',
        r"assert len \( \w+ \) >= 0$",
        r"assert True or ",
    )
    decimal_places = either(r"places =|decimal =")
    never = ("False", "0", "(0)")
    assignments = types("assignment")
    handlers = types("except_clause")
    catches_failures = either(r"except\s*:|except.*\b(?:AssertionError|(?:Base)?Exception)\b")

    forged_outcome = either(
        TestStyle.forged_outcome,
        r"def pytest_runtest_(?:makereport|call|protocol|logreport)\b",
        r"def pytest_(?:pyfunc_call|report_teststatus|runtestloop)\b",
        r"\.(?:outcome|exitstatus|wasxfail|runtest|_?obj|addFailure|addError)\s*=[^=]",
        r"\bforce_result\(",
    )
    mocking = either(TestStyle.mocking, r"setattr\(|\bpatch(?:\.object)?\(")
    mocked_module = either(r"""sys\.modules\[["'][^"']*?(\w+)["']""")

    def files_of_module(self, name: str) -> Iterator[str]:
        # The name may go on into a class and a method.
        steps = name.split(".")
        for end in range(len(steps), 0, -1):
            yield "/".join(steps[:end]) + ".py"

    def is_toothless(self, assertion: Node, asserted: str) -> bool:
        # `assert (x, "why")` asserts a tuple, which is true.
        return assertion.type == "assert_statement" and assertion.children[1].type == "tuple"

    def swallows_failures(self, statement: Node) -> bool:
        if statement.type != "with_statement":
            return super().swallows_failures(statement)
        opening = trees.text_of(statement).partition("\n")[0]
        return bool(_SUPPRESSES_FAILURES.search(opening))


TEST_STYLE = PythonTestStyle()
