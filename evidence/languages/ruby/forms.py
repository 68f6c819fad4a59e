"""The forms that new tests take under RSpec and Minitest."""

from ...added_tests.forms import TestForms
from ...syntax.patterns import either


class RubyTestForms(TestForms):
    repeats = either(TestForms.repeats, r"\b(?:each\w*|times|shared_examples\w*|it_behaves_like)\b")
    holds_no_case = either(
        TestForms.holds_no_case,
        r"#|require|end$|class \w+ < Minitest::Test$|(?:RSpec\.)?(?:describe|context) .* do$",
    )

    later_replaces_earlier = True
    # Metadata after a title may be a tag that the project's settings leave out.
    conditional = either(
        r"\b(?:shared_\w+|fit|fdescribe|fcontext|focus|module)\b",
        r"(?m:^\s*(?:RSpec\.)?(?:it|specify|describe|context)\b.*, *(?::\w|\w+: ).* do$)",
        r"(?m:^\s*(?:it|specify|example) *(?:\{|do\b))",
    )

    reporting = either(r"puts|print|pp?")
    idle_words = frozenset({"return"})

    # What any required file defines is in scope, so the names decide and not the requires.
    reaches_out = either(r"\b(?:described_class|subject|is_expected|system|load|send|include)\b|`")


TEST_FORMS = RubyTestForms()
