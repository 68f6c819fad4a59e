"""`holdsup watch`, the Textual app."""
