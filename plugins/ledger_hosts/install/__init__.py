"""Adds the hooks and the MCP server to a host's settings, and takes them out again."""
