"""The `holdsup` command: one small file for each verb."""

__all__: list[str] = []
