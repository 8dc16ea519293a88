"""The SDK's own client, made to read like a plain call."""

import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from ledger_hosts.mcp.server import build_server
from tests.support import LEDGER


class Caller:
    def __init__(self, portal, client):
        self._portal = portal
        self.client = client

    def tools(self):
        return {each.name: each for each in self._portal.call(self.client.list_tools).tools}

    def call(self, tool, /, **arguments):
        return self._portal.call(self.client.call_tool, tool, arguments)

    def data(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def text(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        return result.content[0].text

    def error(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text


def over_stdio(folder, *arguments, **options):
    command, *rest = [*LEDGER, "mcp", *map(str, arguments)]
    server = StdioServerParameters(command=command, args=rest, cwd=folder, env=dict(os.environ))
    return _connected(server, **options)


def in_process(folder):
    return _connected(build_server(folder))


@contextmanager
def _connected(server, **options):
    client = Client(server, client_info=Implementation(name="editor", version="1"), **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Caller(portal, client)
