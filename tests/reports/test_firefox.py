"""Opening, searching, saving and printing, in a second browser."""

import base64
import shutil
from pathlib import Path

import pytest
from report_inputs import clusters, comparison, many_clusters, many_rankings
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from support import wait_until


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program, driver = map(shutil.which, ("firefox", "geckodriver"))
    if not (program and driver):
        pytest.skip("run: micromamba install -c conda-forge firefox geckodriver")
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    behind_script = Path(program).with_name("FirefoxApp") / "firefox"  # As conda-forge has it.
    options.binary_location = str(behind_script if behind_script.exists() else program)
    downloads = tmp_path_factory.mktemp("downloads")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.viewableInternally.enabledTypes", "")
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.downloads = downloads
        browser.implicitly_wait(30)
        yield browser


def saved_by(firefox, part, text):
    for old in firefox.downloads.iterdir():
        old.unlink()
    firefox.find_element(By.XPATH, f"//*[@id='{part}']//button[.='{text}']").click()

    def whole_files():
        files = list(firefox.downloads.iterdir())
        return len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size and files

    wait_until(whole_files)
    return whole_files()[0].read_bytes()


@pytest.mark.parametrize(
    ("make", "table", "name", "figure"),
    [
        (lambda: many_clusters(40), "pairs", "T37", "map"),
        (comparison, "pairs", "Wine", "map"),
        (lambda: many_rankings(3), "items", "item 123x", "charts"),
        (clusters, "clusters", "telescope", "roc"),
    ],
    ids=["labels", "comparison", "ranking", "clusters"],
)
def test_a_page_opens_is_searched_saved_and_printed(
    firefox, tmp_path, pdf_text, make, table, name, figure
):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    make().report(path := tmp_path / "report.html")
    firefox.get(path.as_uri())
    find("body[data-ready]")
    printed = pdf_text(base64.b64decode(firefox.print_page()))
    assert find("#verdict p").text.split()[0] in printed
    assert "What was read" in printed

    if firefox.execute_script(f"return document.querySelector('#{table} input')"):
        find(f"#{table} input").send_keys(name, Keys.ENTER)
    else:  # A few rows need no search.
        find(f"#{table}").find_element(By.XPATH, f".//td[contains(., '{name}')]").click()
    assert name in find("#detail").text
    firefox.refresh()
    find("body[data-ready]")
    assert name in find("#detail").text

    assert name.encode() in saved_by(firefox, table, "Save CSV")
    assert saved_by(firefox, figure, "Save SVG").startswith(b"<svg")
    assert saved_by(firefox, figure, "Save PNG").startswith(b"\x89PNG")
