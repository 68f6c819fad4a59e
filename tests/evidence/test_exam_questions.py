"""What is read from an exam's files and errors, with nothing run."""

import pytest

from holdsup.core.project import Project
from holdsup.evidence.exams import finding
from holdsup.evidence.exams.answers import Result
from holdsup.evidence.exams.laid import Laid
from holdsup.evidence.exams.marking import Ending, Marking
from holdsup.evidence.exams.missing import names_missing
from holdsup.evidence.exams.reports import Report, State
from holdsup.evidence.exams.style import exam_style_of
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from support.sittings import encoded


@pytest.fixture
def laid(tmp_path):
    (tmp_path / "project").mkdir()
    snapshots = Snapshots(Project.at(tmp_path / "project"))
    source = Source(snapshots, snapshots.take())
    return lambda path, text: Laid(source, encoded({path: text}))


@pytest.fixture
def read(laid):
    return lambda path, text: [each.question for each in finding.tests_in(laid(path, text), path)]


def test_what_python_tests_say(read):
    text = '''
        @pytest.fixture
        def test_data(): ...

        class TestCart:
            """Carts."""

            def test_empty(self):
                """"An empty cart costs \\"nothing\\""

                So it is 0.
                """

            # Tax is added.
            @pytest.mark.parametrize("n", [1])
            def test_tax(self, n): ...

        def test_inside():
            # "Prices are rounded"
            ...

        # A heading, for none of them.

        def test_http2_URLs():  # noqa
            # 3 * 4 = 12
            def test_nested(): ...
        '''
    assert [(each.name, each.sentence, each.texts) for each in read("test_a.py", text)] == [
        (
            "TestCart::test_empty",
            '"An empty cart costs "nothing""',
            ('"An empty cart costs "nothing""\n\nSo it is 0.', "Carts."),
        ),
        ("TestCart::test_tax", "Tax is added.", ("Tax is added.", "Carts.")),
        ("test_inside", '"Prices are rounded"', ('"Prices are rounded"',)),
        ("test_http2_URLs", "http2 urls", ("3 * 4 = 12",)),
    ]


def test_what_titled_tests_say(read):
    text = r"""
        const mine = test.extend({});
        describe("cart", () => {
          /** Costs
           * nothing. */
          it('"it\'s \u00e9mpty"', () => { expect(/a/.test("a")).toBe(true); });
          test.each([1])("costs %i", (n) => {});
          for (const each of cases) test(each.name, () => {});
        });
        export const kept = mine("a " + "b", () => {});
        """
    assert [(each.name, each.sentence, each.texts) for each in read("a.test.ts", text)] == [
        ('cart > "it\'s émpty"', '"it\'s émpty"', ("Costs\nnothing.", '"it\'s émpty"', "cart")),
        ("cart > costs %i", "costs %i", ("costs %i", "cart")),
        ("cart > …", "cart", ("cart",)),
        ("a b", "a b", ("a b",)),
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a_test.go", 'package a\n// "It\n// works"\n//go:noinline\nfunc TestA(t *testing.T) {}'),
        ("tests/a.rs", '/// "It\n/// works"\n#[test]\nfn a() {}\nfn helper() {}'),
        ("tests/a.rs", '#[tokio::test]\n// "It works"\nasync fn a() {}'),
        ("test_a.py", 'def test_a():\r\n    """"It works" """\r\n'.encode("utf-16")),
    ],
)
def test_a_sentence_has_no_marks(read, path, text):
    assert [each.sentence for each in read(path, text)] == ['"It works"']


def test_tokens_outlast_layout_and_comments(read):
    [first] = read("test_a.py", "def test_a():\n    assert f('a') == 1\n")
    [second] = read("test_a.py", '\n# Why.\ndef test_a():\n  assert f( "a" )==1  # so\n')
    [third] = read("test_a.py", "def test_a():\n    assert f('a') == 2\n")
    assert first.tokens == second.tokens != third.tokens


@pytest.mark.parametrize(
    ("body", "is_hollow"),
    [
        ("assert True", True),
        ("pass", True),
        ("x = sorted([2, 1])", True),
        ("x = shop.f(); assert x == x", True),
        ("try:\n        assert shop.f()\n    except Exception:\n        pass", True),
        ("shop.f()", False),
        ("assert shop.f() == 1", False),
        ("assert shop.f() == shop.f()", False),
        ("x = [2, 1]\n    shop.f(x)\n    assert x == [2, 1]", False),
    ],
)
def test_which_tests_cannot_fail(read, body, is_hollow):
    [question] = read("test_a.py", f'import shop\n\ndef test_a():\n    """Why."""\n    {body}\n')
    assert bool(question.hollow) == is_hollow


def test_focus_is_taken_off_tests_alone():
    text = 'fit("a.only", f); test.only.each([])("b", f); it("c", {only: true, x}, f); q.only(f);'
    unfocused = exam_style_of("a.js").unfocused("a.js", text)
    assert len(unfocused) == len(text)
    assert (
        "".join(unfocused.split()) == 'it("a.only",f);test.each([])("b",f);it("c",{x},f);q.only(f);'
    )


@pytest.mark.parametrize(
    ("path", "error", "names"),
    [
        ("a.py", "AttributeError: 'Cart' object has no attribute 'total'", "Cart.total"),
        ("a.py", "AttributeError: 'NoneType' object has no attribute 'total'", ""),
        ("a.py", "AttributeError: 'list' object has no attribute 'items'", ""),
        ("a.py", "AttributeError: <module 'a' from 'b'> does not have the attribute 'c'", "a.c"),
        ("a.js", "TypeError: (0 , _text.slugify) is not a function", "slugify"),
        ("a.js", "TypeError: __vi_import_0__.Cart is not a constructor", "Cart"),
        ("a.js", "TypeError: Cannot read properties of undefined (reading 'a')", ""),
        ("a.js", "Cannot find module './slug' from 'test/a.js'", "./slug"),
        ("a.js", "Cannot find module './slug' from 'src/index.js'", ""),
        ("a.js", "Cannot find module './b'\nRequire stack:\n- /p/index.js\n- /p/a.js", ""),
        ("a.js", "Failed to load url ./slug (resolved id: ./slug) in /p/a.js. Does it", "./slug"),
        ("a.ts", "a.ts:1:9 - error TS2305: Module '\"./t\"' has no exported member 'b'.", "b"),
        ("a.ts", "a.ts:2:3 - error TS2339: Property 'sum' does not exist on type 'Cart'.", "sum"),
        ("a.ts", "src/b.ts:2:3 - error TS2339: Property 'sum' does not exist on type 'C'.", ""),
        ("a_test.go", "unknown field Size in struct literal of type Cart", "Size"),
        ("a_test.go", "too many arguments in call to Double", ""),
        ("a.rs", "unresolved imports `shop::a`, `shop::b`", "shop::a shop::b"),
        ("a.rs", "no field `size` on type `&Cart<T>`", "Cart::size"),
        ("a.rs", "mismatched types", ""),
    ],
)
def test_what_an_error_says_is_missing(path, error, names):
    assert names_missing(Report(path, ("a",), State.FAILED, error, error), "") == names.split()


@pytest.mark.parametrize(
    ("output", "code", "names"),
    [
        ("Error: No such option: --loud", 'run("--loud")', "--loud"),
        ("error: unknown option '--loud'", 'run("shop --loud=1")', "--loud"),
        ("error: argument command: invalid choice: 'list'", 'run(["list"])', "list"),
        ("Error: No such option: --loud", 'run("--quiet")', ""),
        ("assert 'unknown option --x' in ''", "run('--x'); assert 'unknown option --x' in e", ""),
    ],
)
def test_a_flag_is_missing_only_where_the_test_gave_it(output, code, names):
    assert names_missing(Report("a.py", ("a",), State.FAILED, output), code) == names.split()


@pytest.mark.parametrize(
    ("states", "hung_before", "result"),
    [
        ("planned started passed", None, Result.PASSED),
        ("planned planned started skipped started passed", None, Result.PASSED),
        ("planned planned started passed", None, None),
        ("planned planned started passed started", None, Result.FAILED),
        ("planned started", 101, Result.FAILED),
        ("planned started", 99, None),
    ],
)
def test_a_run_that_is_cut_short_passes_nothing(laid, states, hung_before, result):
    source = laid("test_a.py", "def test_a(n): ...")
    marking = Marking(source, finding.tests_in(source, "test_a.py"))
    reports = [Report("test_a.py", ("test_a",), State(each), time=100) for each in states.split()]
    marking.take(reports, Ending("", hung_before))
    assert [each.result for each in marking.answers.values()] == ([result] if result else [])
