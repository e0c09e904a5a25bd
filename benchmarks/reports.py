"""The HTML reports at their largest: time to write, size, and the wait in a browser."""

import shutil
import statistics
import time

import numpy as np
from playwright.sync_api import sync_playwright

import goldkey
from benchmarks.harness import SCRATCH, SHARED, duration, heading, row

_QUIET = ["--disable-background-networking", "--disable-component-update"]
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def labels():
    folder = SHARED / "wikipedia"
    return goldkey.evaluate_labels(folder / "w500.label", folder / "w500.gold")


def clusters():
    folder = SHARED / "wikipedia"
    documents, keywords = folder / "w500.documents.jsonl", folder / "w500.label"
    return goldkey.evaluate_clusters(documents, labels=keywords, scorer="tfidf")


def ranking(items):
    random = np.random.default_rng(0)
    truth = random.random(items) < 0.05
    return goldkey.evaluate_ranking(random.normal(size=items) + truth, truth=truth)


def seconds_until_usable(browser, path):
    """From asking for the file until its scripts have run and the page is painted."""
    page = browser.new_page()
    page.goto(path.as_uri(), wait_until="commit")
    page.wait_for_selector("body[data-ready]", state="attached")
    seconds = page.evaluate(f"{_PAINTED}.then(() => performance.now())") / 1000
    page.close()
    return seconds


def main(items=10_000_000):
    heading("Reports: the wait until the page is usable, in Chromium")
    cases = {
        "`labels`, 500 clusters and topics": labels,
        "`clusters`, 500 clusters": clusters,
        f"`roc`, {items:,} items": lambda: ranking(items),
    }
    path = SCRATCH / "report.html"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        for case, evaluate in cases.items():
            result, start = evaluate(), time.perf_counter()
            result.report(path)
            written = (
                f"{path.stat().st_size / 1e6:.1f} MB in {duration(time.perf_counter() - start)}"
            )
            wait = statistics.median(seconds_until_usable(browser, path) for _ in range(3))
            row(case, f"wrote {written}", wait, at_most=1, unit=" s")
