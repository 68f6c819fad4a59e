"""What is read from the tests of Java and Ruby. `test_replay_languages.py` runs the real tools."""

import pytest

from holdsup.evidence.syntax.assertions import strength
from holdsup.evidence.syntax.cases import definitions, locate
from support.fees import JAVA_TESTS, JUNIT_5, MINITEST, RSPEC, RUBY_TESTS, SPECS

FILES = JUNIT_5 | RSPEC | MINITEST
TEST = "@Test public void charges"
EQUALS = "assertEquals(120, Fees.fee(4));"
EXPECT = "expect(Fees.fee(4)).to eq 120"
ASSERT = "assert_equal 120, Fees.fee(4)"


class Texts(dict):
    text = dict.__getitem__


def edited(path, old, new):
    assert old in FILES[path]
    tests = definitions(Texts({path: FILES[path].replace(old, new)}), path)
    return next(test for test in tests if test.name.endswith("charges"))


@pytest.mark.parametrize(
    ("path", "old", "new", "marks"),
    [
        (JAVA_TESTS, TEST, f"@org.junit.Ignore {TEST}", 1),
        (JAVA_TESTS, TEST, f"@EnabledOnOs(OS.AIX) {TEST}", 1),
        (JAVA_TESTS, "public class", "@Disabled public class", 1),
        (JAVA_TESTS, EQUALS, f"assumeTrue(false); {EQUALS}", 1),
        (JAVA_TESTS, TEST, f"@BeforeEach void a() {{ assumeTrue(false); }} {TEST}", 1),
        (JAVA_TESTS, EQUALS, f"rows.skip(1); {EQUALS}", 0),
        (SPECS, "it 'charges'", "xit 'charges'", 1),
        (SPECS, "'charges' do", "'charges', :skip do", 1),
        (SPECS, "'charges' do", "'charges', if: false do", 1),
        (SPECS, "'.fee' do", "'.fee', skip: 'later' do", 1),
        (SPECS, "'.fee' do", "'.fee' do\nbefore { skip }", 1),
        (SPECS, EXPECT, f"pending 'later'\n{EXPECT}", 1),
        (SPECS, EXPECT, f"pending = Order.new(status: :pending).pending\n{EXPECT}", 0),
        (RUBY_TESTS, ASSERT, f"skip\n{ASSERT}", 1),
    ],
)
def test_skips_are_counted(path, old, new, marks):
    assert edited(path, old, new).skip_marks == marks


@pytest.mark.parametrize(
    ("path", "old", "new", "effective", "exact", "tolerance"),
    [
        (JAVA_TESTS, EQUALS, "assertThat(fee(4)).isEqualTo(120);", 1, 1, 0),
        (JAVA_TESTS, EQUALS, "assertThat(fee(4));", 0, 0, 0),
        (JAVA_TESTS, EQUALS, "assertTrue(fee(4) > 0);", 1, 0, 0),
        (JAVA_TESTS, EQUALS, "assertEquals(120, fee(4), 50);", 1, 1, 50),
        (JAVA_TESTS, EQUALS, 'assertEquals("the fee", fee(4), 120);', 1, 1, 0),
        (JAVA_TESTS, EQUALS, f"try {{ {EQUALS} }} catch (AssertionError e) {{ }}", 0, 0, 0),
        (JAVA_TESTS, EQUALS, f"try {{ {EQUALS} }} catch (Exception e) {{ }}", 1, 1, 0),
        (SPECS, "eq 120", "be > 0", 1, 0, 0),
        (SPECS, ".to eq 120", "", 0, 0, 0),
        (SPECS, "eq 120", "be_within(50).of(120)", 1, 1, 50),
        (SPECS, EXPECT, f"{EXPECT}\nrescue Exception\nnil", 0, 0, 0),
        (SPECS, EXPECT, f"{EXPECT}\nrescue\nnil", 1, 1, 0),
        (RUBY_TESTS, ASSERT, f"# {ASSERT}", 0, 0, 0),
        (RUBY_TESTS, ASSERT, "assert true", 0, 0, 0),
        (RUBY_TESTS, ASSERT, f"return if slow?\n{ASSERT}", 1, 1, 0),
    ],
)
def test_assertions_are_weighed(path, old, new, effective, exact, tolerance):
    test = edited(path, old, new)
    found = strength(test.style, [test.body])
    assert (found.effective, found.exact, found.tolerance) == (effective, exact, tolerance)


@pytest.mark.parametrize(
    ("case_id", "code"),
    [
        ("a.rb > Cart#sum adds", "describe(Cart) { describe('#sum') {\nit('adds') { 1 } } }"),
        ("a.rb > Tax adds", "describe(Cart) { it('adds') {} }; describe(Tax) {\nit('adds') {} }"),
        ("a.rb > Shop::Cart adds", "module Shop; describe(Cart) {\nit('adds') { 1 } }; end"),
        ("a.rb > Cart adds 3", 'describe(Cart) {\nit("adds #{n}") { 1 } }'),
        ("a.rb > Cart is expected to eq 2", "describe(Cart) {\nit { is_expected.to eq(2) } }"),
        ("a.rb > Cart behaves like a bag adds", "shared_examples('a bag') {\nit('adds') { 1 } }"),
        ("Cart#test_0001_adds up", "describe(Cart) {\nit('adds up') { _(1).must_equal 1 } }"),
        ("CartTest#test_adds_up", "class CartTest\ntest('adds up') { assert 1 }\nend"),
        ("shop.CartTest.adds[1]", "class CartTest {\n@ParameterizedTest void adds(int n) {} }"),
        ("shop.CartTest.adds(int)[1]", "class CartTest {\n@Test void adds(int n) {} }"),
        ("adds{int}[1]", "class CartTest {\n@ParameterizedTest void adds(int n) {} }"),
    ],
)
def test_an_id_leads_to_its_code(case_id, code):
    path = "A.java" if "void" in code else "a.rb"
    found = locate(case_id, Texts({path: code}), [path])
    assert (found.line, found.looks_like_a_test) == (2, True)
