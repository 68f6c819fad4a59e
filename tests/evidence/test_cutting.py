import pytest

from holdsup.evidence.syntax.cases import definitions_in
from holdsup.evidence.syntax.cutting import without

# A line that starts with "-" is cut, and one with "+" takes its place. "bad" marks a test to cut.
CASES = {
    "functions.py": '''\
-import json
 import os.path
-from cart import tax, total, fee
+from cart import total

-
-# Says why.
-@mark.parametrize("n", [1])
-def test_bad(n):
-    assert json.dumps(tax(fee))
-

 def test_good():
     """Größe"""
     assert f"{total(os.sep)}"
-
-
-async def test_bad_too():
-    pass
''',
    "classes.py": """\
 class TestMixed:
-    def test_bad(self):
-        pass
-
     def test_good(self):
         pass
-
-
-@decorated
-class TestEmptied:
-    def setup_method(self):
-        pass
-
-    def test_bad(self):
-        pass


 class Base:
-    def test_bad(self):
-        assert 1
-
-    def test_bad_too(self):
-        assert 2
+    pass


 class TestChild(Base):
     def test_good(self):
         pass
""",
    "groups.test.ts": """\
-import { describe, it, test, expect } from "vitest";
-import cart, { tax as vat } from "./cart";
+import { describe, it, expect } from "vitest";
 import "./setup";

 describe("mixed", () => {
   it("good", () => expect(1).toBe(1)); // stays
-  it("bad", () => expect(vat(cart)).toBe(1));
-
-  describe("emptied", () => {
-    beforeEach(() => {});
-    it.each([1])("bad %s", () => {});
-  });
 });
-
-for (const n of [1]) test(`bad ${n}`, () => {});
-[1].forEach((n) => test("bad too", () => {}));
""",
    "imports_test.go": """\
 package cart

-import "fmt"
 import (
-\t"errors"
 \t_ "embed"
 \t"testing"
-\tstr "strings"
-\t"gopkg.in/yaml.v3"
 )

-// "Says why"
-func TestBad(t *testing.T) { fmt.Print(errors.New(str.Title(yaml.X))) }
-
 // "Stays"
 func TestGood(t *testing.T) { t.Log(result.errors.count) }
""",
    "attributes.rs": """\
-/// "Says why"
-#[test]
-#[should_panic]
-fn bad() {}
-
 mod mixed {
     #[test]
     fn good() {}
-
-    #[test]
-    fn bad() {}
 }
-
-#[cfg(test)]
-mod emptied {
-    #[test]
-    fn bad() {}
-}
""",
}


def cut(path, text):
    tests = [each for each in definitions_in(path, text) if each.looks_like_a_test]
    bad = [each for each in tests if "bad" in each.name.lower()]
    return without(text, bad, [each for each in tests if each not in bad])


@pytest.mark.parametrize("path", CASES)
def test_a_test_goes_with_its_marks_its_emptied_groups_and_its_imports(path):
    lines = CASES[path].split("\n")
    before = "\n".join(line[1:] for line in lines if not line.startswith("+"))
    after = "\n".join(line[1:] for line in lines if not line.startswith("-"))
    assert cut(path, before) == after


def test_a_test_that_is_no_statement_of_its_own_is_not_cut():
    assert cut("a.test.js", 'const run = () => test("bad", () => {});\nrun();\n') is None
    assert cut("a.test.js", '[test("bad", () => {}), test("good", () => {})];\n') is None
