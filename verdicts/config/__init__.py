"""Find, read and compare a project's config."""
