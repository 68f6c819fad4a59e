"""The tests that a change adds: how many there are, and whether they can show anything."""
