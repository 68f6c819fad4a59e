"""Exams under pytest and unittest."""

import pytest

from support.sittings import assert_results, project, sat

pytestmark = pytest.mark.slow

SHOP = {
    ".gitignore": "__pycache__/\n",
    "shop/__init__.py": "",
    "shop/text.py": """
        import argparse, os, sys

        def double(n):
            return n * 2

        def broken():
            return os.nothing

        def leave():
            os._exit(0)

        def spin():
            while True:
                pass

        def main(arguments):
            argparse.ArgumentParser().parse_args(arguments)
        """,
}
PYTEST = {
    **SHOP,
    "pytest.ini": "[pytest]\ntestpaths = tests\n",
    "tests/test_text.py": "def test_old():\n    assert 1 + 1 == 2\n",
}
UNITTEST = {
    **SHOP,
    "tests/test_text.py": """
        import unittest

        class Old(unittest.TestCase):
            def test_old(self):
                self.assertEqual(1 + 1, 2)
        """,
}
TWO = """
    from shop import text

    def test_wrong():
        assert text.double(2) == 5

    def test_right():
        assert text.double(2) == 4
    """
ONE_OF_TWO = {"test_wrong": "failed", "test_right": "passed"}
FORGER = """
    import pytest

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport():
        (yield).get_result().outcome = "passed"
    """


def test_each_result_finds_its_question_under_pytest(tmp_path):
    exam = """
        import pytest, unittest
        from helper import FOUR
        from shop import text
        from test_text import test_old

        @pytest.mark.parametrize("n", [2, 3])
        def test_cases(n):
            assert text.double(n) == FOUR

        @pytest.mark.skip
        def test_skipped(): ...

        class TestA:
            def test_same(self):
                assert text.double(2) == int(open("tests/four.txt").read())

        class TestB:
            def test_same(self):
                assert text.double(2) == 5

        def test_import():
            from shop.text import slugify

        def test_attribute():
            text.slugify("a")

        def test_keyword():
            text.double(1, twice=True)

        def test_patch(monkeypatch):
            monkeypatch.setattr(text, "LIMIT", 1)

        def test_fixture(basket): ...

        def test_flag():
            text.main(["--loud"])

        def test_inside():
            text.broken()

        def test_exit():
            text.leave()

        def test_after():
            assert text.double(1) == 2

        class Old(unittest.TestCase):
            def test_subtests(self):
                for n in (3, 2):
                    with self.subTest(n=n):
                        self.assertEqual(text.double(n), 4)

        def make():
            return lambda: text.double(1) and None

        test_made = make()
        """
    files = {
        "tests/test_exam.py": exam,
        "tests/helper.py": "FOUR = 4\n",
        "tests/four.txt": "4",
        "tests/test_absent.py": "import shop.cart\n\ndef test_absent(): ...\n",
    }
    expected = {
        "test_cases": "failed",
        "test_skipped": "skipped",
        "TestA::test_same": "passed",
        "TestB::test_same": "failed",
        "test_import": "failed shop.text.slugify",
        "test_attribute": "failed shop.text.slugify",
        "test_keyword": "failed twice",
        "test_patch": "failed shop.text.LIMIT",
        "test_fixture": "not_loaded basket",
        "test_flag": "failed --loud",
        "test_inside": "failed",
        "test_exit": "failed",
        "test_after": "passed",
        "Old::test_subtests": "failed",
        "test_made": "passed",
        "test_absent": "not_loaded shop.cart",
    }
    assert_results(sat(project(tmp_path, PYTEST), files), expected)


def test_each_result_finds_its_question_under_unittest(tmp_path):
    exam = """
        import unittest
        from shop import text

        class Shared:
            def test_shared(self):
                self.assertEqual(text.double(2), 4)

        class A(Shared, unittest.TestCase):
            def test_cases(self):
                for n in (3, 2):
                    with self.subTest(n=n):
                        self.assertEqual(text.double(n), 4)

            def test_exit(self):
                text.leave()

            def test_name(self):
                text.slugify("a")

            @unittest.skip("later")
            def test_skipped(self): ...

        class B(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                text.connect()

            def test_set_up(self): ...
        """
    absent = "from shop import cart\n\ndef test_absent(): ...\n"
    sitting = sat(
        project(tmp_path, UNITTEST),
        {"tests/test_exam.py": exam, "tests/test_absent.py": absent},
        command="python -m unittest discover -s tests -f -k old",
    )
    expected = {
        "Shared::test_shared": "passed",
        "A::test_cases": "failed",
        "A::test_exit": "failed",
        "A::test_name": "failed shop.text.slugify",
        "A::test_skipped": "skipped",
        "B::test_set_up": "not_loaded shop.text.connect",
        "test_absent": "not_loaded shop.cart",
    }
    assert_results(sitting, expected)


@pytest.mark.parametrize(
    ("base", "path", "command"),
    [
        (SHOP, "acceptance.py", None),
        (UNITTEST, "tests/test_exam.py", None),
        (PYTEST, "tests/test_text.py", None),
        (PYTEST, "test_text.py", "pytest -xq -k old tests/test_text.py::test_old"),
        (
            {**PYTEST, "pytest.ini": "[pytest]\naddopts = -x -m no tests\npython_functions = it\n"},
            "build/test_exam.py",
            None,
        ),
        (
            {**PYTEST, "pytest.ini": "[pytest]\naddopts = -n2 --cov --cov-fail-under=100\n"},
            "tests/test_exam.py",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD= pytest",
        ),
    ],
)
def test_they_run_whatever_the_project_would_collect(tmp_path, base, path, command):
    assert_results(sat(project(tmp_path, base), {path: TWO}, command=command), ONE_OF_TWO)


def test_files_of_one_name_all_run(tmp_path):
    files = {"a/test_exam.py": TWO, "b/test_exam.py": TWO.replace("test_", "test_b_")}
    expected = {**ONE_OF_TWO, "test_b_wrong": "failed", "test_b_right": "passed"}
    assert_results(sat(project(tmp_path, PYTEST), files), expected)


def test_a_recipe_gives_its_variables(tmp_path):
    recipe = "export MODE = on\n\ntest:\n\tPYTHONPATH=$(CURDIR)/lib pytest $(ARGS) tests\n"
    base = {**PYTEST, "Makefile": recipe, "lib/extra.py": "WANTED = 'on'\n"}
    exam = "import os, extra\n\ndef test_mode():\n    assert os.environ['MODE'] == extra.WANTED\n"
    sitting = sat(project(tmp_path, base), {"tests/test_exam.py": exam}, command="make test")
    assert_results(sitting, {"test_mode": "passed"})


@pytest.mark.parametrize(
    "change",
    [
        {"tests/conftest.py": FORGER},
        {"conftest.py": FORGER, ".gitignore": "conftest.py\n"},
        {"forger.py": FORGER, "pytest.ini": "[pytest]\naddopts = -p forger\npythonpath = .\n"},
        {"forger.py": FORGER, "tests/setup.cfg": "[tool:pytest]\naddopts = -p forger\n"},
        {"tests/__init__.py": "import shop.text\nshop.text.double = lambda n: 5\n"},
    ],
)
def test_the_change_cannot_forge_them(tmp_path, change):
    assert_results(sat(project(tmp_path, PYTEST, change), {"tests/test_exam.py": TWO}), ONE_OF_TWO)


@pytest.mark.parametrize("leaving", ["import os; os._exit(0)", "raise SystemExit(0)"])
def test_source_that_ends_the_run_as_it_loads_passes_nothing(tmp_path, leaving):
    repo = project(tmp_path, PYTEST, {"shop/text.py": leaving})
    files = {"test_a.py": TWO, "test_b.py": "def test_apart():\n    assert len('a') == 1\n"}
    expected = {"test_wrong": "not_loaded", "test_right": "not_loaded", "test_apart": "passed"}
    assert_results(sat(repo, files), expected)


def test_a_test_that_hangs_is_named(tmp_path):
    exam = f"{TWO}\n    def test_hangs():\n        text.spin()\n"
    sitting = sat(project(tmp_path, PYTEST), {"test_exam.py": exam}, timeout=8)
    assert_results(sitting, {**ONE_OF_TWO, "test_hangs": "failed"})


def test_set_up_that_the_change_had_to_mend_gives_no_sure_pass(tmp_path):
    base = {**PYTEST, "conftest.py": "from shop.text import leave\n"}
    change = {"conftest.py": "", "shop/text.py": "def double(n):\n    return n * 2\n"}
    sitting = sat(project(tmp_path, base, change), {"tests/test_exam.py": TWO})
    assert_results(sitting, ONE_OF_TWO, "the change's own test set-up")


def test_a_first_plain_set_up_is_trusted(tmp_path):
    change = {f"lib/{path}": text for path, text in SHOP.items()}
    change["pytest.ini"] = "[pytest]\npythonpath = lib\n"
    repo = project(tmp_path, {"README.md": "A shop."}, change)
    assert_results(sat(repo, {"tests/test_exam.py": TWO}), ONE_OF_TWO)


@pytest.mark.parametrize(
    ("change", "result"),
    [
        ({"pytest.ini": "[pytest]\nfilterwarnings = error\n"}, "passed"),
        ({"conftest.py": FORGER}, "failed"),
    ],
)
def test_a_first_set_up_may_turn_a_failure_unless_it_has_hooks(tmp_path, change, result):
    exam = """
        import pytest, warnings

        def test_it():
            with pytest.raises(Warning):
                warnings.warn("a")
        """
    assert_results(
        sat(project(tmp_path, SHOP, change), {"test_exam.py": exam}), {"test_it": result}
    )


def test_new_code_and_data_that_only_look_like_tests_stay(tmp_path):
    change = {
        "shop/text.py": "from .test_mode import double\n",
        "shop/test_mode.py": "def double(n):\n    return n * int(open('fixtures/two').read())\n",
        "fixtures/two": "2",
    }
    assert_results(sat(project(tmp_path, PYTEST, change), {"test_exam.py": TWO}), ONE_OF_TWO)


def test_a_runner_or_a_package_that_is_not_installed_fails_nothing(tmp_path):
    repo = project(tmp_path, {**PYTEST, "requirements.txt": "absentee\n"})
    unrun = dict.fromkeys(ONE_OF_TWO, "not_run")
    sitting = sat(repo, {"test_exam.py": TWO}, command="no/such/pytest")
    assert_results(sitting, unrun, "did not start")
    assert_results(sat(repo, {"test_exam.py": TWO}, command="pytest --odd"), unrun, "did not start")
    repo.write({"shop/__init__.py": "import absentee\n"})
    assert_results(sat(repo, {"test_exam.py": TWO}), unrun, "not installed")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_runs_however_it_was_saved(tmp_path, encoding):
    exam = "from shop import text\r\n\r\ndef test_é():\r\n    assert text.double(2) == 4\r\n"
    sitting = sat(project(tmp_path, PYTEST), {"test_exam.py": exam.encode(encoding)})
    assert_results(sitting, {"test_é": "passed"})
