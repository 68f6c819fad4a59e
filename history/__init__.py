"""What happened: the journal, and the questions asked of it."""

__all__: list[str] = []
