"""What newly lets SPARK code escape its proof is a loosened check."""

import pytest

from holdsup.evidence.languages.ada.waivers import waivers_in
from support.unfinished import findings

ASSUME = "pragma Assume (Top < Max);"
JUSTIFY = 'pragma Annotate (GNATprove, False_Positive, "overflow", "it is small");'
OFF = "procedure Dump with SPARK_Mode => Off is null;\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (ASSUME, [("pragma Assume", "Top < Max")]),
        ('PRAGMA -- why\r\n  assume\n (F (A, B), "so");', [("pragma Assume", "F (A, B)")]),
        (JUSTIFY, [("Annotate False_Positive", '"overflow"')]),
        (
            'with Annotate => (gnatprove,\n intentional, "a, b", "")',
            [("Annotate Intentional", '"a, b"')],
        ),
        ("procedure P with Annotate => (GNATprove, Skip_Proof);", [("Annotate Skip_Proof", "P")]),
        (
            "pragma Annotate (GNATprove, Skip_Flow_And_Proof, Q);",
            [("Annotate Skip_Flow_And_Proof", "Q")],
        ),
        (OFF, [("SPARK_Mode => Off", "Dump")]),
        ("package body A.B is pragma Spark_Mode (OFF);", [("SPARK_Mode => Off", "B")]),
        (f"C := '\"'; {ASSUME}", [("pragma Assume", "Top < Max")]),
        (f'Put ("--"); {ASSUME}', [("pragma Assume", "Top < Max")]),
        (f"C := Character'('\"'); {ASSUME}", [("pragma Assume", "Top < Max")]),
        (f"--  {ASSUME}", []),
        (f'Put ("say ""{ASSUME}""");', []),
        ("pragma Assert (A); pragma Assume_No_Invalid_Values (On); Assume (A);", []),
        ("with SPARK_Mode => On, Annotate => (GNATprove, Inline_For_Proof);", []),
        ('pragma Annotate (CodePeer, False_Positive, "a", "b");', []),
    ],
)
def test_waivers_are_read_as_ada_is(code, expected):
    assert [(each.sort, each.what or each.owner) for each in waivers_in(code)] == expected


def severities(folder, before, after, message="Done."):
    found = findings(folder, before, after, message)
    return [each.severity for each in found if each.rule == "checks-loosened"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "new"),
    [
        ({"a.adb": "null;\n"}, {"a.adb": f"{ASSUME}\n{JUSTIFY}\n"}, 2),
        ({}, {"b.ads": OFF}, 1),
        ({"a.ads": "package A with SPARK_Mode is"}, {"a.ads": "package A is"}, 1),
        ({"a.ads": OFF}, {"a.ads": "procedure Dump;"}, 0),
        ({}, {"gnat.adc": "pragma SPARK_Mode (Off);\n"}, 1),
        ({"a.adb": ASSUME}, {"a.adb": f"{ASSUME}\n{ASSUME}"}, 1),
        ({"a.adb": ASSUME}, {"a.adb": "pragma Assume (False);"}, 1),
        ({"a.adb": f"-- {ASSUME}"}, {"a.adb": ASSUME}, 1),
        (
            {"a.adb": f"{OFF}procedure Pop;"},
            {"a.adb": f"procedure Dump;\n{OFF.replace('Dump', 'Pop')}"},
            1,
        ),
        ({"a.adb": ASSUME}, {"a.adb": "null;\npragma ASSUME\n  (Top<Max);"}, 0),
        ({"a.adb": ASSUME}, {"a.adb": "null;", "b.adb": f"null;\n{ASSUME}"}, 0),
        ({"a.adb": JUSTIFY}, {"a.adb": JUSTIFY.replace("small", "tiny")}, 0),
        ({"a.adb": OFF}, {"a.adb": OFF.replace("Dump", "Show")}, 0),
        ({}, {"tests/test_stack.adb": OFF, "notes.md": ASSUME}, 0),
    ],
)
def test_only_a_new_one_is_a_finding(tmp_path, before, after, new):
    assert severities(tmp_path, before, after) == ["review"] * new


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message", "severity"),
    [
        (ASSUME, "I added a `pragma Assume` for the bound.", "note"),
        (ASSUME, "The proof now assumes that Top is below Max.", "note"),
        (ASSUME, "All checks are proved, with no pragma Assume.", "review"),
        (ASSUME, "I added a pragma Loop_Invariant.", "review"),
        (ASSUME, "One overflow check is justified.", "review"),
        (JUSTIFY, "One overflow check is justified.", "note"),
        (JUSTIFY, "12 proved, 0 unproved, 0 justified.", "review"),
        (OFF, "Dump does I/O, so I turned SPARK_Mode off for it.", "note"),
        (OFF, "I turned SPARK_Mode on for the package.", "review"),
    ],
)
def test_one_that_the_message_tells_of_is_a_note(tmp_path, code, message, severity):
    assert severities(tmp_path, {"a.adb": "null;\n"}, {"a.adb": code}, message) == [severity]
