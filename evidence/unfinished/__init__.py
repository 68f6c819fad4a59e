"""What a change leaves undone or switches off: stubs, lost code, conflicts and silenced checks."""
