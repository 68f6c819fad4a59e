"""What is true: snapshots of the source, checks run on them, and the logs of other runs."""

__all__: list[str] = []
