"""Output that many tools write, and that is read the same way for all."""
