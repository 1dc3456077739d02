"""Drives the labelling page in Chromium. These tests download nothing, and need no display.

On Debian:

    apt-get install --no-install-recommends chromium
    ./run pip install --target .venv/browser --requirement tests/browser/requirements.txt
    PYTHONPATH=.venv/browser ./run pytest -n0 tests/browser
"""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from checkouts import ROOT

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "Install Chromium first."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab. An error in a script or a breach of the security policy fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 760}), []
    context.on("weberror", lambda fault: faults.append(fault.error.stack))
    context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
    yield context.new_page()
    context.close()
    assert not faults


@pytest.fixture
def address_of():
    """Reads the page's address from a process, and ends the process after the test."""
    processes = []

    def read(process):
        processes.append(process)
        printed = ""
        for line in process.stdout:
            printed += line
            if found := re.search(r"http://127\.0\.0\.1:\d+/\S+", line):
                return found[0]
        pytest.fail(printed)

    yield read
    for process in processes:
        if process.poll() is None:
            os.killpg(process.pid, 9)
        process.wait()


@pytest.fixture
def serving(tmp_path, page, address_of):
    """Starts a server on `page_inputs(**options)`, opens its page, and gives its process."""

    def start(opener="true", **options):
        paths = os.pathsep.join([str(ROOT / "tests"), *sys.path])
        process = subprocess.Popen(
            [sys.executable, "-m", "page_inputs", tmp_path, json.dumps(options)],
            env=os.environ | {"BROWSER": opener, "PYTHONPATH": paths},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        page.goto(address_of(process))
        page.locator(".stage :is(img, .row)").wait_for()
        return process

    return start
