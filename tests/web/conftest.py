import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import LEDGER


@dataclass
class Site:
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
    @contextmanager
    def serve(*arguments):
        command = [*LEDGER, *arguments, "--no-browser"]
        with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True) as ui:
            try:
                yield Site(ui.stdout.readline().strip())
            finally:
                ui.terminate()

    return serve


@pytest.fixture
def site(ledger, serving):
    ledger.init()
    with serving("ui") as started:
        yield started


@pytest.fixture
def page(browser):
    """Fails the test if a script breaks, runs from stored text, or a request leaves loopback."""
    faults = []
    context = browser.new_context()
    opened = context.new_page()
    opened.on("pageerror", faults.append)
    opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    opened.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    yield opened
    context.close()
    assert faults == []
