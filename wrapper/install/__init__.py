"""Put our hooks and MCP server into an agent's settings, or git's, and take them out again."""
