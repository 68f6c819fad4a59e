"""Gather the facts for a request: run its checks, compare with the base, and read the diff."""
