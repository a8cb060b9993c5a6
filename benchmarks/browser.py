"""Drives the Chromium on PATH, for tests and screenshots."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import (
    Browser,
    ConsoleMessage,
    Dialog,
    Page,
    Request,
    ViewportSize,
    sync_playwright,
)

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def launch() -> Iterator[Browser]:
    """Starting takes a second or two, so share one browser among a module's tests."""
    if not CHROMIUM:
        raise OSError(f"None of {', '.join(_NAMES)} is on PATH. Install Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def open_page(browser: Browser, path: Path, width: int = 1200, **options: Any) -> Iterator[Page]:
    """Open an HTML file offline. A script error, a dialog or a request fails the block.

    `options` go to Playwright's `new_context`.
    """
    faults: list[str] = []
    url = path.resolve().as_uri()

    def on_console(line: ConsoleMessage) -> None:
        if line.type == "error":
            faults.append(line.text)

    def on_dialog(box: Dialog) -> None:
        faults.append(f"dialog: {box.message}")
        box.dismiss()

    def on_request(sent: Request) -> None:
        if sent.url.partition("#")[0] != url:
            faults.append(f"request: {sent.url}")

    viewport = ViewportSize(width=width, height=900)
    with browser.new_context(viewport=viewport, offline=True, **options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"error: {error}"))
        page.on("console", on_console)
        page.on("dialog", on_dialog)
        page.on("request", on_request)
        page.goto(url)
        yield page
    assert not faults, faults
