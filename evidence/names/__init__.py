"""Names that code refers to and that do not exist. No code of the project's is ever imported."""
