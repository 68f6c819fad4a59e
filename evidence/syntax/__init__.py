"""Read code by its syntax tree, as each language's modules describe it. Nothing is imported."""
