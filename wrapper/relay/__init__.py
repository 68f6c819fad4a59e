"""Moves bytes between the user and the agent. Nothing here parses, stores or checks them."""
