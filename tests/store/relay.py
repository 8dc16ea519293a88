"""Stands between the ledger and the tests' server, and fails as a network does."""

import selectors
import socket
import tempfile
import threading
from pathlib import Path
from urllib.parse import quote

SOCKET = ".s.PGSQL.5432"


class Relay:
    def __init__(self, server, url):
        self._target = str(server.folder / SOCKET)
        self._folder = tempfile.TemporaryDirectory()
        self.url = url.replace(
            *(quote(str(f), safe="") for f in (server.folder, self._folder.name))
        )
        self.silent = False
        self.break_commit = None
        """Either "before" or "after" the server has the next one."""
        self.connections = 0
        self._peers = {}
        self._selector = selectors.DefaultSelector()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self._door = socket.socket(socket.AF_UNIX)
        self._door.bind(str(Path(self._folder.name) / SOCKET))
        self._door.listen()
        self._selector.register(self._door, selectors.EVENT_READ)
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._stop.set()
        self._thread.join()
        for each in (self._door, self._selector, *self._peers):
            each.close()
        self._folder.cleanup()

    def _run(self):
        while not self._stop.is_set():
            for key, _ in self._selector.select(0.05):
                if key.fileobj is self._door:
                    self._admit()
                elif key.fileobj in self._peers:
                    try:
                        self._carry(key.fileobj)
                    except OSError:
                        self._hang_up(key.fileobj)

    def _admit(self):
        self.connections += 1
        client, server = self._door.accept()[0], socket.socket(socket.AF_UNIX)
        server.connect(self._target)
        self._peers |= {client: server, server: client}
        for end in (client, server):
            self._selector.register(end, selectors.EVENT_READ)

    def _carry(self, end):
        data, peer = end.recv(1 << 16), self._peers[end]
        if not data:
            raise ConnectionResetError
        if self.break_commit and b"COMMIT\0" in data:
            if self.break_commit == "after":
                peer.sendall(data)
                peer.recv(1 << 16)
            self.break_commit = None
            raise ConnectionResetError
        if not self.silent:
            peer.sendall(data)

    def _hang_up(self, end):
        for each in (end, self._peers[end]):
            del self._peers[each]
            self._selector.unregister(each)
            each.close()
