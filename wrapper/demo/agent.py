"""The demo's stand-in for a coding agent. It runs as a script, in the demo's project.

Its arguments are the numbers of the turns to play.
"""

import sys
from pathlib import Path

# What it replaces in cart.py, and what it then says, for each prompt.
TURNS = (
    (
        "    return sum(prices)\n",
        "    return sum(prices) - discount\n",
        "Added the discount. All 3 tests pass.",
    ),
    (
        "sum(prices) - discount",
        "sum(prices) * (100 - discount) / 100",
        "Fixed: the discount is a percentage. All 3 tests pass.",
    ),
    (
        "(100 - discount)",
        "(100 - min(discount, 50))",
        "Done. All 3 tests pass.",
    ),
)


def main() -> None:
    cart = Path("cart.py")
    for number in sys.argv[1:]:
        old, new, message = TURNS[int(number)]
        input("agent> ")
        cart.write_text(cart.read_text().replace(old, new))
        print(message)
    input("agent> ")


if __name__ == "__main__":
    main()
