"""The MCP server.

`requests.py` decides what a call is judged by, and only `server.py` needs the SDK.
"""

MISSING_SDK = "it needs the MCP SDK. Install holdsup with its extra, as `holdsup[mcp]`."
