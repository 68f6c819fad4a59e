"""What `verify` costs for a change that adds a test, as a multiple of one bare run of the suite.

python benchmarks/new_test_cost.py [--seconds 5] [--rounds 3]

Every round has a new change, so no result is reused. The checks are the detected ones.
"""

import tempfile
from pathlib import Path

from gate_cost import TOOLS, build, measure, parser_for, report
from scratch_git import git

FEATURE = "\n\ndef triple(n):\n    return n * 3 + {0} - {0}\n"
TEST = "\n\ndef test_triple_{0}():\n    assert shop.triple({0}) == {0} * 3\n"
WITH_A_HELPER = """\
from decimal import Decimal

from shop import scale


def price():
    return Decimal({0})


def test_price():
    assert scale(price()) == {0} * 2
"""
# For each kind of change, its message, and what it appends to which file.
CHANGES = {
    "source only": ("All tests pass.", {"shop.py": FEATURE}),
    "source, and a test in an old file": (
        "Added `triple`. All tests pass.",
        {"shop.py": FEATURE, "test_shop.py": TEST},
    ),
    "only a new file, which runs first": ("All tests pass.", {"test_a.py": WITH_A_HELPER}),
    "a fix, and a new file": (
        "Fixed the bug and added a test. All tests pass.",
        {"shop.py": FEATURE, "test_a.py": f"import shop\n{TEST}"},
    ),
}


def main() -> None:
    args = parser_for(__doc__).parse_args()
    samples: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        build(root := Path(scratch, "shop"), args.seconds)
        for number in range(args.rounds):
            bare = measure([TOOLS / "python", "-m", "pytest"], root)
            samples.setdefault("bare pytest", []).append(bare)
            for name, (message, additions) in CHANGES.items():
                for path, text in additions.items():
                    with (root / path).open("a") as file:
                        file.write(text.format(number))
                command = [TOOLS / "holdsup", "verify", "-C", message]
                samples.setdefault(name, []).append(measure(command, root))
                git(root, "checkout", ".")
                git(root, "clean", "-fq")
    report(samples)


if __name__ == "__main__":
    main()
