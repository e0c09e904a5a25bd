"""The report of a cluster evaluation, in a real browser."""

import re
from functools import cache

import polars as pl
import pytest
from report_inputs import clusters
from support import EXAMPLES

from goldkey import draw_sample, evaluate_clusters

TICKETS = EXAMPLES / "tickets.csv"


@cache
def runs():
    columns, vectors = ["kmeans-3", "kmeans-6", "kmeans-12"], EXAMPLES / "tickets.npy"
    return evaluate_clusters(
        TICKETS, cluster_column=columns, embeddings=vectors, class_column="queue"
    )


def test_a_faulty_label_leads_to_its_curve_and_documents(opened, rows):
    page = opened(result := clusters())
    assert page.inner_text("#verdict p") in result.text()
    page.select_option("#set select", "swapped")
    misplaced = [row[1] for row in rows(page, "cases") if row[0] == "rename"]
    assert sorted(misplaced) == ["0: telescope, moon", "1: dough, loaf"]
    page.click("#cases td button >> text=0: telescope")
    assert page.inner_text("#about").startswith("0: telescope, moon")
    assert "in 1: dough, loaf" in page.inner_text("#outsiders .document")
    assert page.inner_text("#outsiders mark").lower() in ("telescope", "moon")
    typical, worst = (page.locator(x).bounding_box() for x in ("#typical", "#members"))
    assert typical["y"] == worst["y"]
    own, other = (one.clusters[0].auc for one in reversed(result.label_sets))
    legend = page.locator("#roc-legend > span").all_inner_texts()
    assert [line[:9] for line in legend] == [f"AUC {own:.3f}", f"AUC {other:.3f}", "chance"]


def test_the_page_opens_with_the_model_to_keep_and_then_what_to_do(opened, rows, model):
    columns = ["kmeans", "topic"]
    gold = EXAMPLES / "topics.gold"
    page = opened(evaluate_clusters(EXAMPLES / "posts.csv", cluster_column=columns, gold=gold))
    assert page.locator("h2").first.inner_text() == "Which model to keep"
    assert [row[0] for row in rows(page, "models")] == ["topic", "kmeans"]
    assert page.locator("#methods circle[r='3']").count() == 2
    assert {row[1] for row in rows(page, "gold")} == {"Astronomy", "Baking", "Cycling", "Gardening"}
    page.click("#models >> text=kmeans")
    assert rows(page, "cases")[0][0] == "split"
    assert page.locator("#halves h3").count() == 2
    assert "Stability" in page.locator(".glossary dt").all_inner_texts()


def test_a_long_document_can_be_opened(opened):
    texts = ["tea " + "and so on " * 150 + "to the end"] * 3 + ["wine"] * 3
    labels = [["tea"], ["wine"]]
    page = opened(evaluate_clusters(texts, [0] * 3 + [1] * 3, labels=labels, scorer="tfidf"))
    page.select_option("#cluster select", index=0)
    text = page.locator("#typical .document p").nth(1)
    folded = text.bounding_box()["height"]
    page.click("#typical >> text=Open")
    assert text.bounding_box()["height"] > 3 * folded
    assert text.inner_text().endswith("to the end")


def test_classes_without_texts(opened, rows):
    columns = {"fine": [0, 0, 0, 1, 1, 2], "coarse": [0] * 5 + [1], "class": list("aabbbc")}
    page = opened(
        evaluate_clusters(columns, cluster_column=["coarse", "fine"], class_column="class")
    )
    assert [row[0] for row in rows(page, "models")] == ["coarse", "fine"]
    assert page.inner_text("#map .readout") == "Cluster 0 and b: 3 of its 5 documents"
    page.select_option("#set select", "fine")
    assert rows(page, "classes")[0] == ["0", "3", "a", "67%", "1", "2", "0"]


def test_every_cluster_is_printed_with_its_figures(opened, pdf_text):
    printed = pdf_text(opened(result := clusters()).pdf()).partition("Every cluster")[2]
    for cluster in result.leaderboard()[0].clusters:
        assert re.search(rf"{cluster.labels[0]}.* {cluster.auc:.3f} .* {cluster.c_v:.3f}", printed)


def test_the_models_figures_are_all_in_view_and_the_chart_names_their_sizes(opened):
    page = opened(runs())
    assert page.locator("#models .frame").evaluate("x => x.scrollWidth <= x.clientWidth")
    assert page.locator("#methods text").all_text_contents()[1:4] == ["3", "6", "12"]
    assert list(runs().figure().axes[0].get_xticks()) == [3, 6, 12]
    assert page.locator(".tally").count() == 0  # goldkey's own labels are not the reader's to mend.


def test_a_pair_to_merge_opens_side_by_side_and_survives_a_reload(opened, rows):
    page, best = opened(runs()), runs().ranking()[0]
    pair = best.closest[1]
    page.locator("#cases tr", has_text="look at merging").nth(1).click()
    page.reload()
    page.wait_for_selector("body[data-ready]")
    for part, id in (("#typical", pair.a), ("#members", pair.b)):
        (cluster,) = (one for one in best.clusters if one.cluster == id)
        assert page.locator(f"{part} .hint").all_inner_texts() == [x.id for x in cluster.typical]
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("#closest .frame").evaluate("x => x.scrollWidth <= x.clientWidth")


def test_clusters_go_by_the_names_of_the_set_on_show(opened, rows):
    page = opened(clusters())
    page.select_option("#set select", "swapped")
    names = {"0: telescope, moon", "1: dough, loaf", "2: soil", "3: bike"}
    assert {name for row in rows(page, "closest") for name in row[:2]} == names
    assert "1: dough, loaf" in rows(page, "clusters")[0]  # As the rival of cluster 0.


def test_a_search_puts_a_cluster_before_those_whose_rival_it_is(opened, rows):
    page = opened(runs())
    page.select_option("#set select", "kmeans-12")
    (fits,) = (one.clusters for one in runs().label_sets if one.clustering == "kmeans-12")
    rival = next(fit.rival for fit in fits if fit.rival and int(fit.rival) > int(fit.cluster))
    page.fill("#clusters input", rival)
    assert rows(page, "clusters")[0][0] == rival


def test_a_halfs_share_is_the_same_everywhere_and_a_long_title_fits_its_chart(opened, rows):
    page = opened(
        evaluate_clusters(TICKETS, cluster_column="kmeans-3", embeddings=EXAMPLES / "tickets.npy")
    )
    splits = page.locator("#cases tr", has_text="looks mixed").all()
    assert splits
    for row in splits:
        row.click()
        shares = re.findall(r"\d+%", " ".join(page.locator("#halves h3").all_inner_texts()))
        assert shares == re.findall(r"\d+%", row.inner_text())
    labels = [["moon", "a very long label " * 4], ["wine"]]
    texts = ["moon"] * 3 + ["wine"] * 3
    page = opened(evaluate_clusters(texts, [0] * 3 + [1] * 3, labels=labels, scorer="tfidf"))
    page.select_option("#cluster select", index=0)
    title, chart = (page.locator(f"#roc {x}").bounding_box() for x in (".title", "svg"))
    assert title["x"] + title["width"] <= chart["x"] + chart["width"]


@pytest.mark.parametrize(("only", "table"), [("coherence", "clusters"), ("gold", "gold")])
def test_a_part_that_needs_no_documents_still_shows_its_figures(opened, rows, only, table):
    gold = EXAMPLES / "topics.gold" if only == "gold" else None
    result = evaluate_clusters(EXAMPLES / "posts.csv", only=only, gold=gold)
    page = opened(result)
    first = result.gold_matches[0].pairs[0].score if gold else result.label_sets[0].clusters[0].npmi
    assert f"{first:.3f}" in rows(page, table)[0]
    assert "known classes" not in page.inner_text("header")
    assert "quotes your documents" in page.inner_text("header")


def test_disputed_marks_are_listed_by_their_sheets_file_names(opened, rows, tmp_path):
    names = {"labels": EXAMPLES / "keywords.csv", "scorer": "tfidf"}
    sheet = draw_sample(EXAMPLES / "posts.csv", size=20, **names).table
    for name, first in (("a.csv", "Y"), ("b.csv", "N")):
        sheet.with_columns(mark=pl.Series([first] + ["Y"] * 19)).write_csv(tmp_path / name)
    marks = [tmp_path / "a.csv", tmp_path / "b.csv"]
    page = opened(evaluate_clusters(EXAMPLES / "posts.csv", marks=marks, only="fit", **names))
    assert [row[1] for row in rows(page, "disputed")] == ["a.csv"]
    terms = page.locator("#marks + .glossary dt").all_inner_texts()
    assert {*terms} <= {*page.locator("#marks th").all_inner_texts()}
