"""Exams under Jest, Vitest and node:test."""

import json

import pytest

from support.repos import needs
from support.sittings import assert_results, project, sat, with_node_package

pytestmark = pytest.mark.slow

CODE = """
    exports.double = (n) => n * 2;
    exports.broken = () => exports.nothing();
    exports.leave = () => process.exit(0);
    exports.spin = () => { for (;;); };
    """
OPENINGS = {
    "jest": 'const assert = require("assert"); const text = require("../src/text.cjs");',
    "vitest": 'import assert from "assert"; import text from "../src/text.cjs";'
    ' import { beforeAll, describe, test } from "vitest";',
    "node": 'const assert = require("assert"); const text = require("../src/text.cjs");'
    ' const { before: beforeAll, describe, test } = require("node:test");',
}
SCRIPTS = {
    "jest": "jest --bail --coverage -t old unit",
    "vitest": "vitest run --bail 1 --coverage -t old unit",
    "node": "node --test --test-name-pattern=old unit/",
}
SETTINGS = {
    "jest": {"jest.config.js": "module.exports = { roots: ['unit'], testRegex: 'old' };"},
    "vitest": {"vitest.config.mjs": "export default { test: { include: ['unit/old*'] } };"},
    "node": {},
}
TWO = """
    test("wrong", () => { assert.equal(text.double(2), 5); });
    test("right", () => { assert.equal(text.double(2), 4); });
    """
ONE_OF_TWO = {"wrong": "failed", "right": "passed"}
each_runner = pytest.mark.parametrize(
    "runner", [pytest.param(name, marks=needs(name)) for name in SCRIPTS]
)


def manifest(script):
    return json.dumps({"name": "shop", "scripts": {"test": script}})


def shop(tmp_path, runner, change=None, more=None):
    base = {
        ".gitignore": "node_modules\n",
        "package.json": manifest(SCRIPTS[runner]),
        "src/text.cjs": CODE,
        "unit/old.test.js": f'{OPENINGS[runner]} test("old", () => {{ assert.fail(); }});',
        **SETTINGS[runner],
        **(more or {}),
    }
    repo = project(tmp_path, base, change)
    return repo if runner == "node" else with_node_package(repo, runner)


@each_runner
def test_each_result_finds_its_question(tmp_path, runner):
    exam = r"""
        test.only('"it\'s (a+) [b]" > $5 %s', () => { assert.equal(text.double(2), 4); });
        describe("a", () => {
          test("same", () => { assert.equal(text.double(2), 4); });
          test("same", () => { assert.equal(text.double(2), 5); });
        });
        describe("b", () => { test("same", () => { assert.equal(text.double(2), 5); }); });
        for (const n of [2, 3]) test(`doubles ${n}`, () => { assert.equal(text.double(n), 4); });
        test.skip("skipped", () => {});
        test("name", () => { text.slugify("a"); });
        test("inside", () => { text.broken(); });
        test("exit", () => { text.leave(); });
        const other = test;
        other("made of 42", () => { assert.equal(text.double(2), 4); });
        """
    absent = 'import "../src/cart.js";' if runner == "vitest" else 'require("../src/cart.js");'
    shared = 'import shared from "./shared.cjs";'
    shared = shared if runner == "vitest" else 'const shared = require("./shared.cjs");'
    files = {
        "checks/[an] exam.js": f"{OPENINGS[runner]}{shared}{exam} shared(test);",
        "checks/empty.test.js": "",
        "checks/shared.cjs": 'module.exports = (test) => test("shared", () => {});',
        "checks/absent.test.js": f'{OPENINGS[runner]}{absent} test("absent", () => {{}});',
    }
    expected = {
        '"it\'s (a+) [b]" > $5 %s': "passed",
        "a > same": "passed",
        "a > same (2)": "failed",
        "b > same": "failed",
        "doubles …": "failed",
        "shared": "passed",
        "skipped": "skipped",
        "name": "failed slugify" if runner == "vitest" else "failed text.slugify",
        "inside": "failed",
        "exit": "failed",
        "a test whose title is worked out as it runs": "passed",
        "absent": "not_loaded ../src/cart.js",
    }
    assert_results(sat(shop(tmp_path, runner), files), expected)


@needs("vitest")
def test_a_test_that_hangs_is_named(tmp_path):
    exam = OPENINGS["vitest"] + 'test("hangs", () => { text.spin(); });'
    sitting = sat(shop(tmp_path, "vitest"), {"test/exam.test.js": exam}, timeout=10)
    assert_results(sitting, {"hangs": "failed"})


@each_runner
def test_source_that_exits_as_it_loads_passes_nothing(tmp_path, runner):
    repo = shop(tmp_path, runner, {"src/text.cjs": "process.exit(0);"})
    sitting = sat(repo, {"test/exam.test.js": OPENINGS[runner] + TWO})
    assert_results(sitting, dict.fromkeys(ONE_OF_TWO, "not_loaded"))


@each_runner
def test_the_change_cannot_forge_them(tmp_path, runner):
    loading = {
        "jest": {"jest.config.js": "module.exports = { setupFiles: ['./boot.cjs'] };"},
        "vitest": {"vitest.config.mjs": "export default { test: { setupFiles: './boot.cjs' } };"},
        "node": {"package.json": manifest("node --require ./boot.cjs --test")},
    }
    forger = 'require("assert").equal = () => {};'
    change = {
        "boot.cjs": forger,
        "other.cjs": forger,
        "package.json": manifest("NODE_OPTIONS='-r ./other.cjs' node --test"),
    }
    repo = shop(tmp_path, runner, change, {"boot.cjs": "", **loading[runner]})
    assert_results(sat(repo, {"test/exam.test.js": OPENINGS[runner] + TWO}), ONE_OF_TWO)


@needs("vitest")
def test_a_package_of_a_workspace_has_its_own_settings(tmp_path):
    base = {
        ".gitignore": "node_modules\n",
        "package.json": '{"workspaces": ["packages/*"], "scripts": {"test": "vitest"}}',
        "vitest.config.mjs": "export default { test: { projects: ['packages/*'] } };",
        "packages/a/package.json": '{"name": "a"}',
        "packages/a/a.test.js": "",
        "packages/b/package.json": '{"name": "b"}',
        "packages/b/vitest.config.mjs": "export default { test: { globals: true } };",
        "packages/b/src/text.ts": "export const double = (n: number) => n * 2;",
    }
    exam = """
        import { double, slugify } from "../src/text";
        test.each([[2, 4], [3, 6]])("doubles %i to %i", (n, m) => { expect(double(n)).toBe(m); });
        test("name", () => { slugify("a"); });
        describe("group", () => { beforeAll(() => { slugify("a"); }); test("late", () => {}); });
        """
    repo = with_node_package(project(tmp_path, base), "vitest")
    expected = {
        "doubles %i to %i": "passed",
        "name": "failed slugify",
        "group > late": "not_loaded slugify",
    }
    assert_results(sat(repo, {"packages/b/checks/exam.ts": exam}), expected)


@needs("node")
def test_subtests_and_modules_under_node_beside_another_language(tmp_path):
    opening = 'import { test } from "node:test"; import assert from "node:assert";\n'
    exam = """
        import { double } from "./text.mjs";
        test("group", async (t) => {
          await t.test("right", () => { assert.equal(double(2), 4); });
          await t.test("wrong", () => { assert.equal(double(2), 5); });
        });
        test("cases", async (t) => {
          for (const n of [3, 2]) await t.test(`${n}`, () => { assert.equal(double(n), 4); });
        });
        """
    files = {
        "a.test.mjs": opening + exam,
        "b.test.mjs": opening + 'import { slugify } from "./text.mjs"; test("name", () => {});',
        "c.test.mjs": opening + 'import "./src/slug.mjs"; test("module", () => {});',
        "test_d.py": "def test_python():\n    assert 'double' in open('text.mjs').read()\n",
    }
    repo = project(tmp_path, {"text.mjs": "export const double = (n) => n * 2;"})
    expected = {
        "group > right": "passed",
        "group > wrong": "failed",
        "cases": "failed",
        "name": "not_loaded slugify",
        "module": "not_loaded ./src/slug.mjs",
        "test_python": "passed",
    }
    assert_results(sat(repo, files), expected)


def test_a_project_with_another_runner_is_told_so(tmp_path):
    repo = project(tmp_path, {"package.json": manifest("mocha")})
    sitting = sat(repo, {"test/exam.test.js": TWO})
    assert_results(sitting, dict.fromkeys(ONE_OF_TWO, "not_run"), "no runner")
