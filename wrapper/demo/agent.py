"""The demo's stand-in for a coding agent. It runs as a script, in the demo's project."""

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
)


def main() -> None:
    cart = Path("cart.py")
    for old, new, message in TURNS:
        input("agent> ")
        cart.write_text(cart.read_text().replace(old, new))
        print(message)
    input("agent> ")


if __name__ == "__main__":
    main()
