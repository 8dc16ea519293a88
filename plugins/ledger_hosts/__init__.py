"""Claude Code, Codex, Gemini CLI and MCP."""
