"""Retakes the pictures in this folder: `python -m docs.images.retake`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.browser import launch, open_page
from spacy_absa import render
from spacy_absa.pipeline.loading import load_pipeline

IMAGES = Path("docs/images")
REPORT_WIDTH, RENDER_WIDTH = 1200, 700


def take_report(browser: Browser, file: Path) -> None:
    command = [sys.executable, "-m", "spacy_absa", "analyze", "assets/sample-reviews.csv"]
    options = ["--report", str(file), "--by", "branch"]
    subprocess.run(command + options, check=True)
    with open_page(browser, file, REPORT_WIDTH) as page:
        page.wait_for_selector("main")
        bottom = page.evaluate("document.querySelector('#groups').offsetTop") - 12
        page.set_viewport_size({"width": REPORT_WIDTH, "height": bottom})
        page.screenshot(path=IMAGES / "report.png")


def take_render(browser: Browser, file: Path) -> None:
    bundled, sentrl = load_pipeline(), load_pipeline("sentrl")
    docs = [
        bundled("Lovely graphics, but it keeps crashing."),
        sentrl("The wine list that they brought us was really impressive."),
    ]
    file.write_text(render(docs, page=True), "utf-8")
    with open_page(browser, file, RENDER_WIDTH, device_scale_factor=1.25) as page:
        page.locator("body").screenshot(path=IMAGES / "render.png")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, launch() as chromium:
        take_report(chromium, Path(folder) / "report.html")
        take_render(chromium, Path(folder) / "render.html")
