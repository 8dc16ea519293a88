import os
import shutil
import socket
import subprocess
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from ledger.web.routes import build_app
from tests.support import LEDGER


@dataclass
class Served:
    url: str

    @property
    def base(self):
        return self.url.partition("/?")[0]


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.skip("needs Chromium: put `chromium` on PATH or set CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def serving(project):
    """The real command, in a process of its own."""

    @contextmanager
    def serve(*arguments):
        command = [*LEDGER, *arguments, "--no-browser"]
        with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True) as ui:
            try:
                yield Served(ui.stdout.readline().strip())
            finally:
                ui.terminate()

    return serve


@pytest.fixture
def site(project, ledger):
    """The same server in a thread, which starts sooner."""
    ledger.init()
    with socket.create_server(("127.0.0.1", 0)) as listener, project.open() as served:
        port = listener.getsockname()[1]
        app = build_app(served, "key", port)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        with closing(app.state.site):
            yield Served(f"http://127.0.0.1:{port}/?token=key")
            server.should_exit = True
            thread.join()


@pytest.fixture
def page(browser):
    """Fails the test if a script breaks, runs from stored text, or a request leaves loopback."""
    faults = []
    context = browser.new_context()
    opened = context.new_page()
    opened.on("pageerror", faults.append)
    opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    opened.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    opened.on("response", lambda answer: answer.status != 500 or faults.append(answer.url))
    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def visit(site, page):
    page.request.get(site.base + "/static/icon.svg?token=key")
    return lambda path: page.goto(site.base + path)
