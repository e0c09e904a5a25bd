"""A page never shows a wrong figure, hides a cut, or tells where its author keeps files."""

import base64
import csv
import gzip
import io
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from report_inputs import comparison, example, many_rankings, two_rankings
from support import EXAMPLES

from goldkey import compare_labels, evaluate_clusters, evaluate_labels, evaluate_ranking


def saved_rows(saved, page, table):
    text = saved(page, page.locator(f"#{table} >> text=Save CSV")).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))


def test_merged_rankings_each_show_their_own_scores(opened, rows):
    dice = np.array([0.5, 0.25, 0.125, 0.0625, 0.03125, 0.015625])
    table = {"item": [*"abcdef"], "truth": [1, 0, 1, 1, 0, 0], "other": [1, 6, 2, 3, 5, 4]}
    table |= {"dice": dice, "logdice": 14 + np.log2(dice)}
    page = opened(evaluate_ranking(table, score=["dice", "logdice", "other"]))
    assert rows(page, "leaderboard")[0][0] == "dice = logdice"
    assert rows(page, "item-ranks")[:2] == [["dice", "2", "0.25"], ["logdice", "2", "12"]]
    cuts = {row[0]: row[1] for row in rows(page, "best-cuts")}
    assert ("at 0.0625" in cuts["dice"], "at 10 " in cuts["logdice"]) == (True, True)
    assert "threshold 0.125 (dice), 11 (logdice) keeps the top 3" in page.inner_text("#readout")
    assert all("logdice" in " ".join(row[1:3]) for row in rows(page, "tests"))


def test_each_side_of_a_difference_opens_its_own_set_and_says_so(opened):
    page = opened(comparison())
    row = page.locator("#differences-1 tbody tr", has_text="nice")
    for column, name, labels in [(5, "vague", "nice"), (2, "sharp", "grape")]:
        row.locator("td").nth(column).click()
        assert page.inner_text("#first .labels").startswith(labels)
        assert page.inner_text("#detail-heading") == f"The evidence {name}"
    with page.expect_download() as download:
        page.click("#pairs >> text=Save CSV")
    assert download.value.suggested_filename == "every-cluster-sharp.csv"


def test_gold_items_that_no_list_holds_are_named(opened, rows):
    page = opened(evaluate_ranking(["a", "b", "c"], gold=["a", "full moon", "green tea"]))
    assert sorted(rows(page, "missing")) == [["full moon"], ["green tea"]]


def test_missing_items_are_not_counted_for_each_group_that_shares_the_gold(opened, rows):
    ranked = {"lang": list("aabb"), "item": list("xyxz"), "score": [2, 1, 2, 1]}
    page = opened(evaluate_ranking(ranked, ["x", "z", "w"], group="lang"))
    assert rows(page, "missing") == [["w"]]
    assert "To stay small" not in page.inner_text("#missing")
    page = opened(evaluate_ranking(ranked, ["x", "z"], group="lang"))
    assert page.locator("#missing").count() == 0


def test_every_mistake_is_saved_and_a_cut_list_says_so(opened, saved, monkeypatch):
    result = many_rankings(2)
    wrong = result.best.items - result.best.positives
    assert len(saved_rows(saved, opened(result), "false-positives")) == 1 + wrong
    monkeypatch.setattr("goldkey.rankings.views.page._MOST_ITEMS", 120)
    page = opened(result)
    assert f"holds 20 of the {wrong} " in page.inner_text("#false-positives .cut")
    assert f"holds 20 of the {wrong} " in saved_rows(saved, page, "false-positives")[-1][0]


def test_a_long_cell_is_saved_whole(opened, saved):
    labels = [f"word{n}" for n in range(200)]
    page = opened(evaluate_labels([labels], {"T": "word0"}))
    assert saved_rows(saved, page, "pairs")[1][1] == ", ".join(labels)


def test_ranks_sort_as_numbers_beside_an_unlisted_item(opened, rows):
    items = [f"i{n}" for n in range(1, 13)]
    lists = {"long": items, "short": items[:11]}
    page = opened(evaluate_ranking(lists, gold=["i2", "i9", "i10", "i12"]))
    page.select_option("#ranking select", "short")
    page.click("#lowest-positives th >> text=Rank")
    assert [row[1] for row in rows(page, "lowest-positives")] == ["2", "9", "10", "unlisted"]


def test_an_id_that_looks_like_a_number_is_found(opened, rows):
    run = {f"2101.{10_000 + n}": {"a": 2.0, "b": 1.0} for n in range(12)}
    page = opened(evaluate_ranking(run, {query: {"b": 1} for query in run}))
    page.fill("#items input", "2101.10001")
    assert [row[1] for row in rows(page, "items")] == ["2101.10001"] * 2


def test_a_list_without_scores_is_given_none(opened, rows):
    lists = {"plain": {"d1": ["a", "b"], "d2": ["c", "d"]}}
    lists["scored"] = {"d1": {"a": 0.5, "b": 0.25}, "d2": {"c": 0.125, "d": 0.75}}
    page = opened(evaluate_ranking(lists, {"d1": ["a"], "d2": ["d"]}))
    page.select_option("#ranking select", "plain")
    assert rows(page, "false-positives") == [["c", "d2", "1"], ["b", "d1", "2"]]
    page.click("#false-positives td button")
    assert rows(page, "item-ranks") == [["scored", "2", "0.125"], ["plain", "1", "–"]]


def test_a_small_score_does_not_show_as_zero(opened, rows):
    class Fixed:
        name, default_weight = "fixed", 0

        def against(self, texts):
            return lambda lists: [[0.9, 0.0004], [0, 0.0004]]

    page = opened(evaluate_labels([["a"], ["b"]], {"A": "a", "B": "b"}, scorer=Fixed()))
    page.select_option("#cluster select", index=0)
    assert page.inner_text("#second .score") == "0.0004"
    assert "0.0004" in rows(page, "pairs")[1]


def test_a_distant_choice_is_not_called_a_second_choice(opened, data):
    folder = data / "wikipedia"
    result = evaluate_labels(folder / "w30.label", folder / "w30.gold", mapping="automate")
    page = opened(result)
    moved = [pair for pair in result.pairs if pair.topic and pair.rank > 1]
    assert moved
    for pair in moved:
        page.select_option("#cluster select", index=result.clusters.index(pair.cluster))
        assert f"choice number {pair.rank}" in page.inner_text("#summary")


def test_documents_go_by_the_tables_own_ids(opened):
    table = {"id": [f"post-{n}" for n in range(8)], "cluster": [0] * 4 + [1] * 4}
    table["text"] = ["green tea"] * 4 + ["red wine"] * 4
    page = opened(evaluate_clusters(table, labels=[["tea"], ["wine"]], scorer="tfidf"))
    names = page.locator(".document .hint").all_inner_texts()
    assert names
    assert all(name.startswith("post-") for name in names)


@pytest.mark.parametrize(
    ("evaluate", "quotes"),
    [
        (lambda x: compare_labels([x / "keywords.csv", x / "topic_info.csv"], x / "topics.gold"),
         "reference texts"),
        (lambda x: evaluate_clusters(x / "posts.csv", labels=x / "keywords.csv", scorer="tfidf"),
         "documents"),
        (lambda x: evaluate_ranking(
            x / "ranked.txt", x / "collocations.txt", corpus=x / "documents.csv"), "corpus"),
    ],
    ids=["labels", "clusters", "ranking"],
)  # fmt: skip
def test_a_page_holds_no_folder_and_says_what_it_quotes(opened, tmp_path, evaluate, quotes):
    shutil.copytree(EXAMPLES, folder := tmp_path / "secret client" / "data")
    text = (result := evaluate(folder)).to_html()
    packed = re.search(r'type="text/plain">(.*?)<', text)[1]
    assert "secret" not in text + gzip.decompress(base64.b64decode(packed)).decode()
    assert quotes in opened(result).inner_text("header #quotes")


def test_a_saved_figure_is_cropped_titled_and_explained(opened, saved):
    page = opened(example())
    drawing = ElementTree.fromstring(saved(page, page.locator("text=Save SVG")))
    assert {"Scores of clusters.label", "Topic", "Cluster"} <= set(drawing.itertext())
    assert float(drawing.get("width")) < 700  # Four topics do not fill the page's 900 pixels.

    names = [f"{'a rather long name ' * 5}{n}" for n in (1, 2)]
    table = {"truth": [1, 0, 1, 0], names[0]: [9, 7, 5, 1], names[1]: [2, 1, 3, 4]}
    page = opened(evaluate_ranking(table, score=names))
    texts = list(ElementTree.fromstring(saved(page, page.locator("text=Save SVG").last)).itertext())
    assert [text[-1] for text in texts if text.startswith("a rather")] == ["1", "2"]
    assert any(text.startswith("95% interval of a rather") for text in texts)


def test_a_printed_ranking_report_is_short(opened, pdf_text):
    assert pdf_text(opened(many_rankings()).pdf()).count("\f") <= 9
    assert "Paired tests" in pdf_text(opened(two_rankings()).pdf())
