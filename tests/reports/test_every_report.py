"""What the reports have in common: tables, saving, phones, keyboards, themes and inert text."""

import csv
import io
import random
import string
from xml.etree import ElementTree

import numpy as np
import pytest
from report_inputs import (
    HOSTILE,
    clusters,
    comparison,
    example,
    many_clusters,
    many_rankings,
    two_rankings,
)
from support import EXAMPLES

from goldkey import compare_labels, evaluate_clusters, evaluate_labels, evaluate_ranking

every_report = pytest.mark.parametrize(
    "make",
    [lambda: many_clusters(40), comparison, lambda: many_rankings(3, strata="band"), clusters],
    ids=["labels", "comparison", "ranking", "clusters"],
)


@every_report
def test_axe_finds_nothing_serious_in_either_theme(opened, make):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    page = opened(make())
    found = axe.run(page).response["violations"]
    page.emulate_media(color_scheme="dark")
    colours = {"runOnly": ["color-contrast", "link-in-text-block"], "resultTypes": ["violations"]}
    found += axe.run(page, options=colours).response["violations"]
    assert [(x["id"], x["nodes"][0]) for x in found if x["impact"] in ("serious", "critical")] == []


@every_report
def test_nothing_overflows_a_phone(opened, make):
    page = opened(make(), width=320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@every_report
def test_without_scripts_the_verdict_and_inputs_stand_with_a_message(opened, make):
    result = make()
    text = opened(result, java_script_enabled=False).inner_text("main")
    assert text.splitlines()[0] in " ".join(result.text().split())
    assert "need JavaScript" in text
    assert str(result.inputs[0]).replace(f"{EXAMPLES}/", "") in text
    assert "Needs a look" not in text


def test_the_theme_follows_the_system_and_the_button_but_paper_is_light(opened):
    page = opened(example(), color_scheme="dark")

    def ink():
        return int(page.evaluate("getComputedStyle(document.body).color")[4:].split(",")[0])

    assert ink() > 200
    page.click("#theme")
    assert ink() < 50
    page.click("#theme")
    page.emulate_media(media="print")
    assert ink() < 50


def test_a_table_is_searched_filtered_and_sorted(opened, rows):
    page = opened(result := many_clusters())
    page.click("#pairs th >> text=Margin")
    page.click("#pairs th >> text=Margin")
    assert rows(page, "pairs")[0][0] == max(result.pairs, key=lambda x: x.margin or 0).cluster
    page.fill("#pairs input", "zzz")
    assert page.inner_text("#pairs [role=status]") == "The first 10 of 100 matching, of 500 rows"
    page.click("#pairs >> text=clear (400)")
    assert page.inner_text("#pairs [role=status]") == "No row matches."


def test_a_search_finds_a_cluster_by_its_number_and_puts_it_first(opened, rows):
    page = opened(many_clusters())
    page.fill("#cases input", "50")
    assert [row[1] for row in rows(page, "cases")[:5]] == ["50", "150", "250", "350", "450"]
    page.fill("#pairs input", "t4")
    assert rows(page, "pairs")[0][2] == "T4"


def test_the_next_row_is_a_key_or_two_away(opened):
    page = opened(many_clusters())
    page.locator("#pairs th button").last.focus()
    for key in ["Tab", *["ArrowDown"] * 12, "Enter"]:
        page.keyboard.press(key)
    assert "Cluster 12 " in page.inner_text("#summary")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert "Cluster 13 " in page.inner_text("#summary")
    page.keyboard.press("Escape")
    assert page.inner_text(":focus") == "13"
    page.keyboard.press("Tab")
    assert page.inner_text(":focus") == "Show all 500"


def test_a_copied_or_saved_table_holds_no_formula(opened, saved):
    items = ["=1+1", "@a", "-b", '+c,"d"', "'=e", "東京"]
    columns = {"item": items, "truth": [1, 0] * 3, "score": [2000, 1, -1, -2, -3, -4.5]}
    page = opened(evaluate_ranking(columns, exact=True), permissions=["clipboard-read"])
    text = saved(page, page.locator("#items >> text=Save CSV")).decode("utf-8-sig")
    table = list(csv.reader(io.StringIO(text)))
    assert [row[0] for row in table] == ["Item", *(f"'{item}" for item in items[:5]), "東京"]
    assert table[-1] == ["東京", "wrong", "6", "-4.5"]
    page.click("#items >> text=Copy")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert list(csv.reader(io.StringIO(copied), delimiter="\t")) == table


def test_a_saved_table_has_the_rows_that_are_folded_away(opened, saved):
    page = opened(many_clusters())
    assert saved(page, page.locator("#pairs >> text=Save CSV")).count(b"\n") == 501


def test_a_figure_is_saved_with_its_legend(opened, saved):
    page = opened(two_rankings(HOSTILE[:30]))
    texts = set(ElementTree.fromstring(saved(page, page.locator("text=Save SVG").first)).itertext())
    assert {HOSTILE[:30], "b", "chance", "False positive rate"} <= texts
    page = opened(example())
    assert b"A cluster's own topic" in saved(page, page.locator("text=Save SVG"))
    assert saved(page, page.locator("text=Save PNG")).startswith(b"\x89PNG")


def test_hostile_text_stays_text(opened):
    labels, gold = {HOSTILE: [HOSTILE, "constructor"]}, {HOSTILE: HOSTILE + " constructor"}
    documents = {"cluster": [HOSTILE] * 3 + ["b"] * 3, "text": [HOSTILE] * 3 + ["tea"] * 3}
    results = {
        "#first .text": evaluate_labels(labels, gold),
        "#sets": compare_labels({HOSTILE: labels, "other": labels}, gold),
        "#items": two_rankings(HOSTILE, HOSTILE),
        "#detail": evaluate_clusters(documents, labels={HOSTILE: labels}, scorer="tfidf"),
    }
    for part, result in results.items():
        page = opened(result, width=320)
        assert HOSTILE in page.text_content(part)
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_text_that_does_not_compress_still_fits(opened):
    choices = random.Random(0).choices
    items = ["".join(choices(string.ascii_lowercase, k=250)) for _ in range(30_000)]
    page = opened(evaluate_ranking(items, gold=items[::7]))
    assert "of the 30,000 items" in page.inner_text("#items .cut")


@pytest.mark.parametrize(
    ("make", "headline"),
    [
        (lambda: evaluate_labels([["zz"]], {"A": "b"}), "0 of 1 cluster match"),
        (lambda: evaluate_ranking(np.zeros(4), truth=[1, 0, 0, 1]), "is 0.5000"),
        (lambda: evaluate_ranking({"q": {"a": 1.0, "b": 0.5}}, {"q": {"a": 1}}), "is 1.0000"),
    ],
    ids=["no score", "all tied", "one group"],
)
def test_a_result_with_next_to_nothing_in_it(opened, make, headline):
    assert headline in opened(make()).inner_text("#verdict")


def test_it_works_in_a_notebooks_sandboxed_frame(browser, saved):
    page = browser.new_page()
    page.set_content(example()._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#contents >> text=Every cluster").click()
    frame.locator("#pairs td >> text='3'").click()
    assert "mapped to Cycling" in frame.locator("#summary").inner_text()
    frame.locator("#pairs >> text=Copy").click()
    assert frame.locator("#pairs [role=status]").inner_text().startswith("Copied")
    assert b"Cycling" in saved(page, frame.locator("#pairs >> text=Save CSV"))
    page.close()
