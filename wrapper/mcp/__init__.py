"""The MCP server.

`requests.py` decides what a call is judged by, and only `server.py` needs the SDK.
"""

from ...core.errors import how_to_add

MISSING_SDK = f"it needs the extra `holdsup[mcp]`. {how_to_add('mcp')}"
