import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("run: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="package")
def tab(browser):
    """Shared, since a new one takes longer to start than most tests take to run."""
    return browser.new_page()


@pytest.fixture
def opened(browser, tab, tmp_path):
    """opened(result, **options) shows its report, in place of the last one.

    Any error or request fails the test.
    """
    pages, problems = [], []

    def note_request(request):
        if not request.is_navigation_request() and not request.url.startswith(("data:", "blob:")):
            problems.append(request.url)

    def note_problem(problem):
        problems.append(problem)

    listeners = {"pageerror": note_problem, "console": note_problem, "request": note_request}

    def open_report(result, width=1200, **options):
        path = tmp_path / "report.html"
        if result is not None:
            result.report(path)
        assert path.stat().st_size < 5e6
        page = browser.new_page(**options) if options else tab
        if page not in pages:
            pages.append(page)
            for event, listener in listeners.items():
                page.on(event, listener)
        page.goto("about:blank")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        if options.get("java_script_enabled", True):
            page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    for page in pages:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        if page is tab:
            page.emulate_media(media="null", color_scheme="light")
        else:
            page.close()
    assert problems == []


@pytest.fixture
def pdf_text():
    if not shutil.which("pdftotext"):
        pytest.skip("run: apt-get install poppler-utils")

    def text_of(pdf, style="-layout"):
        command = ["pdftotext", style, "-", "-"]
        return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()

    return text_of


@pytest.fixture
def rows():
    """rows(page, id) gives the cells that a table shows."""
    cells = "lines => lines.map((line) => [...line.cells].map((cell) => cell.textContent))"
    return lambda page, id: page.locator(f"#{id} tbody tr").evaluate_all(cells)


@pytest.fixture
def saved():
    """saved(page, button) presses it and gives the file's bytes."""

    def press(page, button):
        with page.expect_download() as download:
            button.click()
        return download.value.path().read_bytes()

    return press
