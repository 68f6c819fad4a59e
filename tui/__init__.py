"""Everything that a person sees: Rich renderings, and the `watch` app."""

__all__: list[str] = []
