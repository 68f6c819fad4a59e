"""The tests of an exam: what each says of itself, and how its runner is given it."""
