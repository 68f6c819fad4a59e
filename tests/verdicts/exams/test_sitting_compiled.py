"""Exams under `go test` and `cargo test`."""

import pytest

from support.repos import needs
from support.sittings import assert_results, project, sat

GO = {
    "go.mod": "module shop\n\ngo 1.21\n",
    "text/text.go": """
        package text

        import "os"

        type Cart struct{}

        func Double(n int) int { return n * 2 }
        func Leave()           { os.Exit(0) }
        func Spin()            { for {} }
        """,
    "text/text_test.go": """
        package text

        import "testing"

        func four() int { return 4 }
        func TestRight(t *testing.T) { t.Fatal("the project's own") }
        func TestOutdated(t *testing.T) { Renamed() }
        """,
}
GO_OPENING = 'package text\n\nimport "testing"\n'
GO_TWO = GO_OPENING + (
    "func TestWrong(t *testing.T) { if Double(2) != 5 { t.Fail() } }\n"
    "func TestRight(t *testing.T) { if Double(2) != four() { t.Fail() } }\n"
)
RUST = {
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": """
        pub struct Cart;
        pub fn double(n: i32) -> i32 { n * 2 }
        pub fn leave() { std::process::exit(0) }
        """,
    "tests/old.rs": "#[test]\nfn old() { panic!() }\n",
}
RUST_TWO = """
    #[test]
    fn wrong() { assert_eq!(shop::double(2), 5); }
    #[test]
    fn right() { assert_eq!(shop::double(2), 4); }
    """


@needs("go")
def test_each_result_finds_its_question_in_go(tmp_path):
    exam = GO_TWO + (
        'func TestCases(t *testing.T) { t.Run("a", func(t *testing.T) { t.Fail() }) }\n'
        "func TestSkipped(t *testing.T) { t.Skip() }\n"
        "type Cart int\n"
        "func ExampleDouble() { println(Cart(Double(1)))\n// Output: 3\n}\n"
        "func TestExit(t *testing.T) { Leave() }\n"
        "func TestAfter(t *testing.T) { t.Parallel(); Double(1) }\n"
    )
    guessing = """
        package text_test

        import (
            "shop/text"
            "strings"
            "testing"
        )

        func TestName(t *testing.T) { strings.ToLower(text.Slugify("a")) }
        func TestMethod(t *testing.T) { text.Cart{}.Total() }
        func TestBeside(t *testing.T) { text.Double(1) }
        """
    files = {
        "text/exam_test.go": "//go:build acceptance\n\n" + exam,
        "other/guess_test.go": guessing,
        "text/absent_test.go": GO_OPENING + 'import "shop/cart"\nfunc TestAbsent(t *testing.T) {}',
    }
    expected = {
        "TestWrong": "failed",
        "TestRight": "passed",
        "TestCases": "failed",
        "TestSkipped": "skipped",
        "ExampleDouble": "failed",
        "TestExit": "failed",
        "TestAfter": "passed",
        "TestName": "not_loaded text.Slugify",
        "TestMethod": "not_loaded text.Cart.Total",
        "TestBeside": "passed",
        "TestAbsent": "not_loaded shop/cart",
    }
    assert_results(sat(project(tmp_path, GO), files), expected)


@needs("go")
@pytest.mark.parametrize(
    ("path", "code", "results"),
    [
        ("main_test.go", 'import "testing"\nfunc TestMain(m *testing.M) {}', "failed passed"),
        ("exit.go", 'import "os"\nfunc init() { os.Exit(0) }', "not_loaded not_loaded"),
        ("broken.go", "func Triple() { Absent() }", "not_loaded not_loaded"),
    ],
)
def test_the_change_cannot_switch_them_off_in_go(tmp_path, path, code, results):
    repo = project(tmp_path, GO, {f"text/{path}": f"package text\n{code}\n"})
    expected = dict(zip(("TestWrong", "TestRight"), results.split(), strict=True))
    assert_results(sat(repo, {"text/exam_test.go": GO_TWO}), expected)


@needs("cargo")
def test_each_result_finds_its_question_in_rust(tmp_path):
    exam = """
        mod common;
        #[test]
        fn exit() { shop::leave(); }
        #[test]
        #[ignore = "later"]
        fn ignored() {}
        #[test]
        fn method() { shop::Cart.total(); }
        mod inner {
            #[test]
            #[should_panic]
            fn right() { assert_eq!(shop::double(2), super::common::FIVE); }
            #[test]
            fn name() { assert_eq!(shop::slugify("a"), "a"); }
        }
        """
    files = {
        "tests/exam.rs": exam + RUST_TWO,
        "tests/common/mod.rs": "pub const FIVE: i32 = 5;",
        "checks/absent.rs": "use shop::cart::Basket;\n#[test]\nfn absent() {}\n",
        "src/exam_tests.rs": "#[test]\nfn private() { assert_eq!(crate::double(1), 2); }\n",
    }
    expected = {
        "wrong": "failed",
        "right": "passed",
        "exit": "failed",
        "ignored": "skipped",
        "method": "not_loaded Cart::total",
        "inner::right": "passed",
        "inner::name": "not_loaded shop::slugify",
        "absent": "not_loaded shop::cart",
        "private": "passed",
    }
    assert_results(sat(project(tmp_path, RUST), files), expected)


@needs("cargo")
def test_the_change_cannot_switch_them_off_in_rust(tmp_path):
    change = {
        "Cargo.toml": RUST["Cargo.toml"] + '[[test]]\nname = "exam"\nharness = false\n',
        "tests/exam.rs": "fn main() {}",
        ".cargo/config.toml": "[target.'cfg(all())']\nrunner = 'true'\n",
    }
    sitting = sat(project(tmp_path, RUST, change), {"tests/exam.rs": RUST_TWO})
    assert_results(sitting, {"wrong": "failed", "right": "passed"})
