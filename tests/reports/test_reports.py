"""Plots, exports, and the HTML reports in a real browser."""

import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from support import EXAMPLES

from goldkey import compare_labels, evaluate_labels, evaluate_ranking

HOSTILE = "_$x^{$ </script><img src=x onerror=\"document.title='run'\">{{7*7}}😀"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("run: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    page, problems = browser.new_page(), []
    page.on("pageerror", problems.append)
    page.on("console", problems.append)
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "blob:")) or problems.append(request),
    )

    def open_report(result):
        result.report(path := tmp_path / "report.html")
        assert path.stat().st_size < 5e6
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    page.close()
    assert problems == []


def example():
    return evaluate_labels(EXAMPLES / "clusters.label", EXAMPLES / "topics.gold")


def two_rankings(first="a", item="i1"):
    columns = {
        "item": [item, "i2", "i3", "i4"],
        "truth": [1, 0, 1, 0],
        first: [9, 7, 5, 1],
        "b": [1, 2, 3, 4],
    }
    return evaluate_ranking(columns, score=[first, "b"])


def test_the_label_report_by_keyboard_and_pointer(opened):
    page = opened(example())
    assert page.inner_text(".verdict").startswith("Accuracy: 90.91%")
    assert page.locator("#text .phrase").all_inner_texts()[:2] == [
        "warm water",
        "sourdough starter",
    ]
    for key in ("Tab", "ArrowDown", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert page.inner_text("#cell") == "Cluster 1 against Gardening: 15. It is mapped to Astronomy."
    assert page.locator("#text mark").all_inner_texts() == ["full", "late summer"]
    box = page.locator("#map").bounding_box()
    page.click("#map", position={"x": box["width"] - 9, "y": box["height"] - 9})
    assert page.inner_text("#cell") == "Cluster 3 against Cycling: 220. This is its mapped topic."


def test_a_comparison_shows_each_set(opened):
    sets = {"one": [["tea"]], "two": [["bean"]]}
    page = opened(compare_labels(sets, {"Coffee": "bean", "Tea": "tea"}, scorer="tfidf"))
    page.select_option("#set", "two")
    assert page.locator(".verdict:visible").count() == 1
    assert page.locator("#text mark").all_inner_texts() == ["bean"]


def test_the_ranking_report_by_keyboard_and_pointer(opened):
    page = opened(two_rankings())
    assert page.inner_text(".verdict").startswith("a has the largest AUC, 0.7500")
    page.locator(".chart").first.hover(position={"x": 50, "y": 170})
    assert page.inner_text("#readout").startswith("a at threshold 9 keeps the top 1: TP 1, FP 0")
    page.locator(".chart").first.press("ArrowRight")
    assert page.inner_text("#readout").startswith("a at threshold 7 keeps the top 2: TP 1, FP 1")
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#readout").startswith("b at threshold 3")
    assert page.inner_text("#false").split() == ["2", "i2", "7", "4", "i4", "1"]
    assert page.inner_text("#true").split() == ["3", "i3", "5", "1", "i1", "9"]


def test_hostile_text_stays_text(opened):
    page = opened(evaluate_labels({HOSTILE: [HOSTILE, "tea"]}, {HOSTILE: HOSTILE + " tea"}))
    assert page.inner_text("#text") == HOSTILE + " tea"
    assert page.locator("#text mark").last.inner_text() == "tea"
    assert page.locator("img").count() == 0
    page = opened(two_rankings(HOSTILE, HOSTILE))
    assert HOSTILE in page.inner_text(".verdict")
    assert HOSTILE in page.text_content("#true")
    assert page.locator("img").count() == 0


def test_500_clusters_with_long_texts(opened):
    random = np.random.default_rng(0)
    words = np.array([f"{n:x}q" for n in random.integers(0, 2**30, 9000)])
    texts = [random.choice(words, 1200) for _ in range(500)]
    gold = {f"T{n}": " ".join(text) for n, text in enumerate(texts)}
    page = opened(evaluate_labels([list(text[:20]) for text in texts], gold, scorer="tfidf"))
    page.select_option("#cluster", "499")
    assert "against T499" in page.inner_text("#cell")
    assert "all were scored" in page.inner_text("#origin")


def test_ten_million_items(opened, tmp_path):
    random = np.random.default_rng(0)
    truth = random.random(10**7) < 0.05
    result = evaluate_ranking(scores := random.normal(size=10**7) + truth, truth=truth)
    page = opened(result)
    assert f"{scores[~truth].max():.8g}" in page.inner_text("#false tr")
    assert f"{scores[truth].min():.8g}" in page.inner_text("#true tr")
    assert page.locator("#true tr").count() == page.locator("#false tr").count() == 20
    result.plot(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").stat().st_size < 200_000


def test_a_result_displays_in_a_notebook(browser):
    page = browser.new_page()
    page.set_content(example()._repr_html_())
    assert "warm water" in page.frame_locator("iframe").locator("#text .phrase").first.inner_text()


@pytest.mark.parametrize(
    ("kind", "opening"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_plots_of_hostile_names(tmp_path, kind, opening):
    name = HOSTILE[:6] + "東"
    for result in (two_rankings(name), evaluate_labels({name: ["tea"]}, {name: "tea"})):
        result.plot(path := tmp_path / f"a.{kind}")
        assert path.read_bytes().startswith(opening)
        if kind == "svg":
            assert name in "".join(ElementTree.parse(path).getroot().itertext())


def test_the_roc_plot_has_the_curve_chance_and_both_extremes():
    figure = two_rankings().figure("roc")
    points = [{tuple(point) for point in line.get_xydata()} for line in figure.axes[0].lines]
    assert points[0] == {(0, 0), (0, 0.5), (0.5, 0.5), (0.5, 1), (1, 1)}
    best, chance, worst = points[2:]
    assert ((0, 1) in best, all(x == y for x, y in chance), (1, 0) in worst) == (True, True, True)


def test_exports_from_the_command(run, tmp_path):
    run("labels", EXAMPLES / "clusters.label", EXAMPLES / "topics.gold", "--export", "a.csv")
    run(
        "roc", EXAMPLES / "ranked.txt", "--gold", EXAMPLES / "collocations.txt", "--export", "a.tex"
    )
    matrix = "cluster,Astronomy,Baking,Cycling,Gardening\n0,0,169,0,1\n"
    assert (tmp_path / "a.csv").read_text().startswith(matrix)
    assert re.search(r"ranked\.txt & 0\.7531 &", (tmp_path / "a.tex").read_text())
