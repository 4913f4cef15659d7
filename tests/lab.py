"""Drive Chromium, and a private JupyterLab on loopback, for the browser tests and the benchmark."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
PATIENCE = 120  # Seconds. Only a failing run waits this long.

_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser):
    """Open a page the size of a small laptop's screen. Its `errors` collect the console's."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE * 1000)
    page.errors = []
    page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    return page


@contextmanager
def jupyterlab(folder):
    """Serve `folder`, with settings of its own, and yield the address and the token."""
    folder, token = Path(folder), secrets.token_hex(16)
    private = folder / ".jupyter"
    for plugin, values in _SETTINGS.items():
        path = private / "lab" / "user-settings" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = {**os.environ, **dict.fromkeys(homes, str(private)), "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"]
    command += ["--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with (private / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in (private / "log").read_text():
            if server.poll() is not None or time.monotonic() > deadline:
                raise OSError(f"JupyterLab did not start:\n{(private / 'log').read_text()}")
            time.sleep(0.1)
        port = json.loads(next(private.glob("jpserver-*.json")).read_text())["port"]
        yield f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


def run_notebook(browser, server, path, *cells):
    """Write a notebook, open it in a workspace of its own, and run it until something shows."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    made = [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=made, metadata=kernel), path)
    page, (address, token) = new_page(browser), server
    page.goto(f"{address}/lab/workspaces/{path.stem}/tree/{path.name}?token={token}")
    page.wait_for_function(
        """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status
            === 'idle'"""
    )
    command(page, "notebook:run-all-cells")
    stderr = "[data-mime-type$='stderr']"
    page.locator(f".js-plotly-plot .main-svg, .ctm-form, {stderr}").first.wait_for()
    return page


def command(page, name, **arguments):
    page.evaluate(
        "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)",
        [name, arguments],
    )


def settle(page):
    """Scroll an explorer to the top, and wait until its figure has taken the room on offer."""
    for _ in range(2):  # JupyterLab lays itself out in the frame after a change of size.
        page.evaluate("new Promise(requestAnimationFrame)")
    page.wait_for_function(
        """() => {
            const canvas = document.querySelector('.ctm-canvas');
            const { width, height } = canvas?.firstChild.layout ?? {};
            return width && width === canvas.clientWidth && height <= canvas.clientHeight;
        }"""
    )
    page.locator(".ctm-board").first.evaluate("board => board.scrollIntoView()")


def control(page, description):
    """Find the control that has this description."""
    label = page.locator("label").get_by_text(description, exact=True)
    return page.locator(".ctm-board .widget-inline-hbox").filter(has=label)


def set_slider(page, description, value):
    """Type a value into a slider's readout."""
    readout = control(page, description).locator(".widget-readout")
    readout.fill(str(value))
    readout.press("Enter")


def browse(form, path, row="Texts"):
    """Pick a file or folder with the mouse, going down from where the form's browser stands."""
    field(form, row).get_by_role("button", name="Browse…").click()
    place, browser = form.locator(".ctm-browser input"), form.locator(".ctm-browser")
    browser.wait_for()
    while not path.is_relative_to(here := Path(place.input_value())):
        browser.get_by_role("button", name="Up").click()
        expect(place).to_have_value(str(here.parent))
    for name in path.relative_to(here).parts:
        if (here := here / name).is_dir():
            browser.get_by_role("option", name=f"{name}/", exact=True).click()
            expect(place).to_have_value(str(here))
        else:
            browser.get_by_role("option", name=name, exact=True).click()
    confirm = "Add this whole folder" if path.is_dir() else re.compile("Add 1 file|Use this file")
    browser.get_by_role("button", name=confirm).click()


def field(form, label):
    """Find the row of a form that has this label."""
    return form.locator(f".ctm-row:has(> .widget-label:text-is('{label}'))")
