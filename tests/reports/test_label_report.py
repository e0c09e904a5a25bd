"""The reports of a label evaluation and of a comparison, in a real browser."""

import re

import pytest
from report_inputs import comparison, example, many_clusters

from goldkey import evaluate_labels


def test_the_verdict_comes_first_in_the_terminals_words(opened):
    page = opened(result := many_clusters())
    headline = page.inner_text("#verdict p")
    assert headline.startswith("400 of 500 clusters match a topic clearly")
    assert headline in result.text()
    assert page.locator("h2").first.inner_text() == "Needs a look"
    assert "Accuracy" not in page.inner_text("#verdict")
    assert page.locator(".glossary dt").all_inner_texts()[:3] == ["Probability", "Score", "Rank"]


def test_every_case_can_be_listed_and_opened(opened, rows):
    page = opened(many_clusters())
    page.click("#cases >> text=unmatched (100)")
    page.click("#cases >> text=Show all 100")
    assert [row[1] for row in rows(page, "cases")] == [str(n) for n in range(0, 500, 5)]
    page.click("#cases td >> text='495'")
    assert "Cluster 495 " in page.inner_text("#summary")


def test_fused_clusters_and_split_topics_are_cases(opened, rows):
    gold = {"Tea": "tea leaf", "Wine": "grape cork", "Bike": "chain lane"}
    labels = [["tea", "leaf", "grape", "cork"], ["chain"], ["lane"]]
    page = opened(evaluate_labels(labels, gold))
    reasons = {row[0]: row[-1] for row in rows(page, "cases")}
    assert reasons["fused"] == "it is the best cluster for Tea, Wine"
    page = opened(
        evaluate_labels([["tea", "leaf"], ["leaf", "tea"]], {"Tea": "tea leaf", "Urn": "pot"})
    )
    assert ["split", "–", "–", "Tea", "shared by clusters 0, 1"] in rows(page, "cases")


def test_a_topic_is_shown_with_its_own_cluster(opened):
    page = opened(example())
    page.select_option("#topic select", "Cycling")
    assert "Cluster 3 is mapped to Cycling" in page.inner_text("#summary")
    page = opened(evaluate_labels([["tea", "leaf", "cup"]], {"Tea": "tea leaf", "Urn": "cup pot"}))
    page.select_option("#topic select", "Urn")
    assert page.inner_text("#summary").startswith("No cluster is mapped to Urn. This one comes")


def test_the_runner_up_can_be_clicked_and_stands_beside_the_topic(opened):
    page = opened(example("lesk"))
    page.click("#pairs tbody tr:nth-child(2) td:last-child button")
    assert page.locator(".evidence .name").all_inner_texts() == ["Cycling", "Astronomy"]
    page.select_option("#rival select", "Gardening")
    assert page.locator("#second .text mark").all_inner_texts() == ["full", "late summer"]
    first, second = (page.locator(side).bounding_box() for side in ("#first", "#second"))
    assert first["y"] == second["y"]


@pytest.mark.parametrize("scorer", ["tfidf", "lesk", "lesk-classic"])
def test_the_points_add_up_to_the_cell(opened, scorer):
    page = opened(result := example(scorer))
    *parts, total = map(float, re.findall(r"\d+\.?\d*", page.inner_text("#first .points")))
    assert len(parts) > 3
    assert sum(parts) == pytest.approx(total, abs=2e-3)
    assert total == pytest.approx(result.pairs[0].score, abs=1e-4)


def test_only_what_matches_is_marked_even_a_beginning(opened):
    gold = {"Syria": "Syria has many armies.", "Tea": "leaf"}
    page = opened(evaluate_labels([["Syrian rebels", "red army"], ["leaf"]], gold))
    page.select_option("#cluster select", index=0)
    assert page.locator("#first .labels mark").all_inner_texts() == ["Syri", "army"]
    assert page.locator("#first .text mark").all_inner_texts() == ["Syri", "armies"]
    assert "syri…" in page.inner_text("#first .points")


def test_a_large_map_has_names_zooms_and_opens_a_cell(opened):
    page = opened(many_clusters())
    names = page.locator("#map svg text")
    assert "T1" in names.all_text_contents()
    for _ in range(3):
        page.click("#map >> text=Zoom in")
    shown = {name.partition(":")[0] for name in names.all_text_contents()}
    assert {"T1", "T2", "T3", "T4", "1", "2", "3", "4"} <= shown
    column, row = (page.locator(f"#map svg >> text={x}").bounding_box() for x in ("'T3'", "/^2: /"))
    page.mouse.click(column["x"] + column["width"] / 2, row["y"] + row["height"] / 2)
    assert page.inner_text("#map .readout").startswith("Cluster 2 and T3 (")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert "Cluster 3 is mapped to T3" in page.inner_text("#summary")


def test_every_row_is_printed(opened, pdf_text):
    page = opened(many_clusters())
    printed = pdf_text(page.pdf()).partition("Every cluster")[2]
    assert re.findall(r"^\s*(\d+) .* (?:clear|unmatched) ", printed, re.M) == list(
        map(str, range(500))
    )
    sheets = [x for x in printed.split("\f") if re.search(r"^\s*\d+ .* clear ", x, re.M)]
    assert len(sheets) > 5
    assert all("Margin" in sheet for sheet in sheets)
    assert page.locator("#pairs tbody tr").count() == 10


def test_long_texts_are_cut_and_say_so(opened):
    page = opened(many_clusters(words_in_text=1200))
    page.select_option("#cluster select", index=499)
    assert "mapped to T499" in page.inner_text("#summary")
    assert "all were scored" in page.inner_text("#first .about")


def test_past_its_limit_a_page_keeps_the_clusters_that_need_a_look(opened, rows, monkeypatch):
    monkeypatch.setattr("goldkey.labels.views.page._MOST_CLUSTERS", 101)
    monkeypatch.setattr("goldkey.labels.views.page._MOST_TOPICS", 50)
    page = opened(many_clusters())
    assert "holds 101 of the 500 clusters" in page.inner_text("#pairs .cut")
    assert "holds 50 of the 500 topics" in page.inner_text("main")
    page.click("#pairs >> text=clear (1)")
    page.click("#pairs td >> text='1' >> nth=0")
    assert page.inner_text("#first .name") == "T1"


def test_a_wrong_mapping_and_another_run_are_worded_as_such(opened, rows, write):
    gold = write("a.gold", "Tea::: tea leaf\nWine::: grape cork\nCluster0::: Wine\nCluster1::: Tea")
    page = opened(evaluate_labels([["tea", "leaf"], ["grape", "cork"]], gold))
    assert "contradict your mapping of 2 clusters" in page.inner_text("#verdict")
    assert rows(page, "cases")[0] == ["contradicted", "0", "tea, leaf", "Wine", "Tea fits better"]
    old, new = [["tea", "leaf"], ["grape", "cork"]], [["tea", "leaf"], ["bike", "lane"]]
    page = opened(evaluate_labels(new, old, source="labels"))
    assert "1 survived, 0 split, 0 merged and 1 vanished" in page.inner_text("#verdict")
    assert [row[0] for row in rows(page, "cases")] == ["new", "vanished"]
    assert rows(page, "cases")[1][3] == "1: grape, cork"


def test_another_run_is_counted_as_in_the_terminal_and_its_numbers_are_named(opened, data):
    runs = [data / f"topic-models/bbc/models/{x}_k20_s0/keywords.json" for x in ("nmf", "kmeans")]
    page = opened(result := evaluate_labels(*runs, source="labels"))
    clearly, perhaps = re.findall(r"survived[^(\n]* \((\d+)\)", result.text())
    assert f"{clearly} survived, {perhaps} may have," in page.inner_text("#verdict")
    assert re.search(r"is mapped to topic \d+, .* topic \d+:", page.inner_text("#summary"))
    assert "nmf_k20_s0/keywords.json · kmeans_k20_s0/keywords.json" in page.inner_text("header")


def test_the_moved_clusters_that_the_terminal_counts_can_be_opened(opened, rows, data):
    result = evaluate_labels(data / "wikipedia/w500.label", data / "wikipedia/w500.gold")
    count = re.search(r"other than their highest \((\d+)\)", result.text())[1]
    page = opened(result)
    page.click(f"#cases >> text=moved ({count})")
    page.click("#cases td button")
    assert f"mapped to {rows(page, 'cases')[0][3]}, behind" in page.inner_text("#summary")


def test_labels_that_a_row_does_not_show_are_searched_and_saved(opened, rows, saved):
    labels = [[f"word{row}x{n}" for n in range(20)] for row in range(11)]
    page = opened(evaluate_labels(labels, {"T": "word0x0"}))
    page.fill("#pairs input", "word7x19")
    [(cluster, opening, *_)] = rows(page, "pairs")
    assert (cluster, len(opening)) == ("7", 50)
    assert ", ".join(labels[7]) in saved(page, page.locator("#pairs >> text=Save CSV")).decode()


def test_wide_letters_stay_inside_the_map(opened):
    page = opened(evaluate_labels({"很长的名字" * 9: ["tea"]}, {"茶" * 30: "tea"}), width=375)
    frame = page.locator("#map figure > svg").bounding_box()
    row, column = (page.locator("#map text", has_text=x).bounding_box() for x in "很茶")
    assert row["x"] >= frame["x"]
    assert column["y"] >= frame["y"]


def test_a_comparison_names_its_leader_and_shows_the_differences(opened, rows):
    page = opened(comparison())
    assert "sharp has the highest mean margin" in page.inner_text("#verdict")
    assert "It does not compare the sets" in page.inner_text("main")
    assert ["2", "grape, cork", "Wine", "clear", "nice"] in [
        x[:5] for x in rows(page, "differences-1")
    ]
    page.click("#differences-1 >> text=nice")
    assert page.input_value("#set select") == "vague"
    assert page.inner_text("#first .labels") == "nice"


def test_after_back_the_sets_name_stands_over_its_own_figures(opened, rows):
    page = opened(comparison())
    page.select_option("#set select", "vague")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("body[data-ready]")
    name = page.input_value("#set select")
    assert page.inner_text("[data-set]:visible h3") == name
    assert rows(page, "pairs")[0][1] == {"vague": "cup", "sharp": "bean, roast"}[name]
