"""The MCP server. Only `command` may be imported without the `mcp` extra."""
