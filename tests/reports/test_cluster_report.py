"""The report of a cluster evaluation, in a real browser."""

import re

from report_inputs import clusters

from goldkey import evaluate_clusters


def test_a_faulty_label_leads_to_its_curve_and_documents(opened, rows):
    page = opened(result := clusters())
    assert page.inner_text("#verdict p") in result.text()
    page.select_option("#set select", "swapped")
    misplaced = [row[0] for row in rows(page, "cases") if row[2] == "fits another"]
    assert sorted(misplaced) == ["0", "1"]
    page.click("#cases td >> text='0'")
    assert page.inner_text("#about").startswith("Cluster 0: telescope, moon")
    assert "cluster 1," in page.inner_text("#outsiders .document")
    own, other = (one.clusters[0].auc for one in reversed(result.label_sets))
    legend = page.locator("#roc-legend > span").all_inner_texts()
    assert [line[:9] for line in legend] == [f"AUC {own:.3f}", f"AUC {other:.3f}", "chance"]


def test_classes_without_texts(opened, rows):
    columns = {"fine": [0, 0, 0, 1, 1, 2], "coarse": [0] * 5 + [1], "class": list("aabbbc")}
    page = opened(
        evaluate_clusters(columns, cluster_column=["coarse", "fine"], class_column="class")
    )
    assert [row[0] for row in rows(page, "agreement")] == ["coarse", "fine"]
    assert page.inner_text("#map .readout") == "Cluster 0 and b: 3 of its 5 documents"
    page.select_option("#clustering select", "fine")
    assert rows(page, "classes")[0] == ["0", "3", "a", "67%", "1", "2", "0"]


def test_every_cluster_is_printed_with_its_figures(opened, pdf_text):
    printed = pdf_text(opened(result := clusters()).pdf()).partition("Every cluster")[2]
    for cluster in result.leaderboard()[0].clusters:
        assert re.search(rf"{cluster.labels[0]}.* {cluster.auc:.3f} .* {cluster.c_v:.3f}", printed)
