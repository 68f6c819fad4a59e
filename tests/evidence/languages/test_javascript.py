"""Tests as Deno and Playwright have them."""

import pytest

from holdsup.evidence.layout import is_test_file
from holdsup.evidence.syntax.cases import definitions, locate
from holdsup.evidence.syntax.edits import Edit
from support.policies import change_in, rules
from support.repos import Repo

BODY = "{ assertEquals(fee(4), 120); }"
DENO = f'Deno.test("charges", () => {BODY});\n'
PLAYWRIGHT = """\
test.describe('cart', () => {
  test.beforeEach('open', async ({ page }) => { await page.goto('/'); });
  test('charges', { tag: '@slow' }, async ({ page }) => {
    test.info().attach('note', { body: '' });
    await test.step('pay', async () => { await page.click('#pay'); });
    await expect(page.locator('#total')).toHaveText('120');
  });
});
"""


def source_with(tmp_path, text):
    return change_in(Repo(tmp_path / "fees", {"fees_test.ts": text})).new


def titles(source):
    return [each.name for each in definitions(source, "fees_test.ts") if each.looks_like_a_test]


def edited(tmp_path, text, old, new):
    repo = Repo(tmp_path / "fees", {"fees_test.ts": text})
    repo.replace("fees_test.ts", old, new)
    return Edit(change_in(repo), "fees_test.ts > charges", ".")


def test_the_files_that_deno_and_playwright_collect_are_tests():
    assert all(map(is_test_file, ["a_test.ts", "a_test.tsx", "a.test.mjs", "test.ts", "a.spec.ts"]))
    assert not any(map(is_test_file, ["latest.ts", "src/contest.ts"]))


@pytest.mark.parametrize(
    "text",
    [
        DENO,
        f'Deno.test("charges", {{ sanitizeOps: false }}, async () => {BODY});',
        f'Deno.test({{ name: "charges", fn: () => {BODY} }});',
        f'Deno.test({{ permissions: "none", name: "charges", async fn() {BODY} }});',
        f'Deno.test({{ name: "charges" }}, () => {BODY});',
        f"Deno.test(function charges() {BODY});",
        f"Deno.test({{ sanitizeOps: false }}, function charges() {BODY});",
        f'Deno.test.only("charges", () => {BODY});',
        f"Deno.test.beforeEach(function reset() {{}});\n{DENO}",
    ],
)
def test_each_form_of_a_deno_test_is_found_and_can_be_gutted(tmp_path, text):
    edit = edited(tmp_path, text, "assertEquals(fee(4), 120)", "assert(fee(4))")
    assert titles(edit.change.base) == ["charges"]
    assert edit.gutting() == "no longer checks the value"


def test_a_step_is_told_from_its_namesake_in_another_test(tmp_path):
    step = f'await t.step("charges", () => {BODY});'
    text = (
        f'Deno.test("cart", async (t) => {{ {step} }});\n'
        f'Deno.test({{ permissions: "none", name: "till", async fn(t) {{ {step} }} }});\n'
    )
    source = source_with(tmp_path, text)
    assert locate("fees_test.ts > cart > charges", source, ["fees_test.ts"]).line == 1
    assert locate("fees_test.ts > till > charges", source, ["fees_test.ts"]).line == 2


def test_playwrights_groups_hooks_and_steps_are_no_tests(tmp_path):
    source = source_with(tmp_path, PLAYWRIGHT)
    assert titles(source) == ["charges"]
    assert locate("fees_test.ts > cart > charges @slow", source, ["fees_test.ts"]).line == 3


@pytest.mark.parametrize(
    ("text", "old", "new", "is_skipped"),
    [
        (DENO, "Deno.test", "Deno.test.ignore", True),
        (DENO, '"charges",', '"charges", { ignore: true },', True),
        (DENO, '"charges",', '"charges", { sanitizeOps: false },', False),
        (PLAYWRIGHT, "test('charges'", "test.skip('charges'", True),
        (PLAYWRIGHT, "test('charges'", "test.fixme('charges'", True),
        (PLAYWRIGHT, "test('charges'", "test.fail('charges'", True),
        (PLAYWRIGHT, "test.describe", "test.describe.fixme", True),
        (PLAYWRIGHT, "test.info()", "test.fail(); test.info()", True),
        (PLAYWRIGHT, "test.info()", "test.slow(); test.info()", False),
        (PLAYWRIGHT, "test.describe", "test.describe.serial", False),
    ],
)
def test_a_mark_that_excuses_a_failure_is_seen(tmp_path, text, old, new, is_skipped):
    assert edited(tmp_path, text, old, new).gained_skip_mark is is_skipped


ALMOST = DENO.replace("assertEquals(fee(4), 120)", "assertAlmostEquals(fee(4, 2), 120)")
REJECTS = DENO.replace("assertEquals(fee(4), 120)", "return assertRejects(() => fee(4))")


@pytest.mark.parametrize(
    ("text", "old", "new", "is_gutted"),
    [
        (DENO, "fee(4), 120", "fee(4), fee(4)", True),
        (DENO, "assertEquals", "assertNotEquals", True),
        (DENO, "assertEquals", "assertStrictEquals", False),
        (DENO, "120", "160", False),
        (ALMOST, "120", "120, 50", True),
        (ALMOST, "120", "160", False),
        (REJECTS, "assertRejects(() => fee(4))", "assertExists(fee(4))", False),
        (PLAYWRIGHT, "toHaveText('120')", "toBeVisible()", True),
        (PLAYWRIGHT, "toHaveText('120')", "toHaveText('120').catch(() => {})", True),
        (PLAYWRIGHT, "await expect", "// await expect", True),
        (PLAYWRIGHT, "toHaveText('120')", "toContainText('160')", False),
        (PLAYWRIGHT, "await expect", "await expect.soft", False),
    ],
)
def test_an_assertion_that_lost_its_power_is_told_from_one_that_changed(
    tmp_path, text, old, new, is_gutted
):
    assert bool(edited(tmp_path, text, old, new).gutting()) is is_gutted


def test_denos_imports_are_no_unknown_names(repo):
    repo.write({"package.json": "{}", "deno.json": '{"imports": {"@std/fs": "jsr:@std/fs@1"}}'})
    repo.commit()
    imports = 'import { assertEquals } from "jsr:@std/assert";\nimport { fee } from "@std/fs";\n'
    repo.write({"fees_test.ts": imports + DENO})
    assert rules(repo) == []
