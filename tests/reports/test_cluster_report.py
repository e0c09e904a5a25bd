"""The report of a cluster evaluation, in a real browser."""

import re

from report_inputs import clusters
from support import EXAMPLES

from goldkey import evaluate_clusters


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
