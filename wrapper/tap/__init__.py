"""`wrap --tap`: read an agent's messages from its own API calls, through a proxy on loopback."""
