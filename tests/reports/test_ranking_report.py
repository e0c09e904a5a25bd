"""The report of a ranking evaluation, in a real browser."""

import pickle
import re

import numpy as np
import polars as pl
import pytest
from report_inputs import many_rankings, two_rankings
from support import EXAMPLES

from goldkey import evaluate_ranking, find_collocations


def test_the_curves_by_pointer_and_keyboard(opened):
    page = opened(two_rankings())
    assert page.inner_text("#verdict").startswith("a has the largest AUC, 0.7500")
    chart = page.locator(".chart > svg").first
    chart.hover(position={"x": 50, "y": 170})
    assert page.inner_text("#readout").startswith("a at threshold 9 keeps the top 1: 1 right, 0")
    chart.press("ArrowRight")
    assert page.inner_text("#readout").startswith("a at threshold 7 keeps the top 2: 1 right, 1")
    chart.press("ArrowDown")
    assert page.inner_text("#readout").startswith("b at threshold 3")


def test_a_tap_on_a_phone_moves_the_dot(opened):
    page = opened(two_rankings(), width=375, has_touch=True, is_mobile=True)
    page.locator(".chart > svg").first.tap(position={"x": 190, "y": 30})
    assert 0 < page.locator("#readout").bounding_box()["y"] < 800
    assert page.inner_text("#readout").startswith("a at threshold 5 keeps the top 3")


def test_the_readout_and_the_dot_leave_an_unticked_curve(opened):
    page = opened(two_rankings())
    page.locator("#legend input").first.uncheck()
    assert page.inner_text("#readout").startswith("b at")
    dot, curve = page.locator(".cursor").first, page.locator(".chart").first.locator(".line").last
    assert dot.get_attribute("stroke") == curve.get_attribute("stroke")
    page.locator("#legend input").last.uncheck()
    assert page.inner_text("#readout") == "No curve is ticked."
    assert page.locator(".cursor:visible").count() == 0


def test_one_curve_can_be_shown_alone_and_no_two_share_a_colour(opened):
    page = opened(many_rankings())
    curves = page.locator(".chart").first.locator(".line[stroke-width='2']")
    page.click("text=Draw all")
    assert len(set(curves.evaluate_all("all => all.map((x) => x.getAttribute('stroke'))"))) == 16
    page.get_by_label("Only measure03").click()
    assert curves.count() == 1
    assert page.inner_text("#readout").startswith("measure03 at")


def test_the_mistakes_of_each_ranking(opened, rows):
    page = opened(two_rankings())
    assert rows(page, "false-positives") == [["i2", "2", "7"], ["i4", "4", "1"]]
    assert rows(page, "lowest-positives") == [["i3", "3", "5"]]  # No wrong item outranks i1.
    page.select_option("#ranking select", "b")
    assert rows(page, "false-positives") == [["i4", "1", "4"], ["i2", "3", "2"]]


def test_any_item_can_be_looked_up(opened, rows):
    page = opened(result := many_rankings(2, 5102))
    page.fill("#items input", "ITEM 4321x")
    walk = result.walk("measure00").with_row_index("rank", offset=1)
    expected = walk.filter(item="item 4321x").row(0, named=True)
    page.click("#items td button")
    assert len(rows(page, "items")) == 1
    name, rank, score = rows(page, "item-ranks")[1]
    assert (name, rank) == ("measure00", f"{expected['rank']:,}")
    assert float(score) == pytest.approx(expected["score"])


def test_a_list_is_not_blamed_for_items_that_it_lacks(opened, rows):
    lists = {"long": ["a", "b", "c", "d"], "short": ["a", "b"]}
    page = opened(evaluate_ranking(lists, gold=["a", "c"]))
    page.select_option("#ranking select", "short")
    assert rows(page, "false-positives") == [["b", "2"]]
    assert rows(page, "lowest-positives") == [["c", "unlisted"]]
    assert "threshold" not in page.inner_text("#readout")


def test_a_right_item_is_too_low_only_within_its_own_group(opened, rows):
    table = {"doc": [*"xxyy"], "item": [*"abcd"], "score": [2, 1, 9, 8], "truth": [1, 0, 0, 1]}
    page = opened(evaluate_ranking(table, group="doc"))
    assert rows(page, "lowest-positives") == [["d", "y", "2", "8"]]


def test_the_floating_readout_never_covers_the_legend(opened):
    page = opened(two_rankings())
    page.evaluate("document.getElementById('legend').scrollIntoView(false)")
    legend, readout = (page.locator(x).bounding_box() for x in ("#legend", "#readout"))
    assert readout["y"] >= legend["y"] + legend["height"]


def test_a_huge_list_is_cut_and_says_so(opened, rows):
    random = np.random.default_rng(0)
    truth = random.random(10**6) < 0.05
    page = opened(evaluate_ranking(scores := random.normal(size=10**6) + truth, truth=truth))
    assert "of the 1,000,000 items" in page.inner_text("#items .cut")
    for table, score in (("false", scores[~truth].max()), ("lowest", scores[truth].min())):
        rank = f"{(scores >= score).sum():,}"
        assert rows(page, f"{table}-positives")[0][1:] == [rank, f"{score:.7g}"]


def test_every_measure_and_the_leaders_tests_are_printed(opened, pdf_text):
    result = many_rankings()
    printed = pdf_text(opened(result).pdf())
    for ranking in result.rankings:
        figures = (ranking.auc, ranking.average_precision, ranking.precision_at[100])
        assert re.search(".*".join([ranking.name, *(f"{x:.4f}" for x in figures)]), printed)
    assert len(re.findall(r"AUC +measure15 +measure\d+", printed)) == 15
    assert "The first 30 of 600 rows" in printed
    # The items' table is wider than the paper, so it comes in parts.
    items = printed.partition("Look up an item")[2].partition("One item")[0]
    assert set(re.findall(r"measure\d\d", items)) == {ranking.name for ranking in result.rankings}


@pytest.mark.parametrize(("width", "media"), [(768, "screen"), (820, "screen"), (700, "print")])
def test_no_table_reaches_into_another(opened, width, media):
    page = opened(two_rankings(item="an unusually long candidate " + "x" * 60), width=width)
    page.emulate_media(media=media)
    for part in ("#false-positives", "#lowest-positives"):
        column, table = (page.locator(x).bounding_box() for x in (part, f"{part} table"))
        assert table["width"] <= column["width"]


def test_strata_a_blend_and_another_figure_to_order_by(opened, rows):
    page = opened(result := many_rankings(3, strata="band", blend=True, by="ap"))
    assert page.locator("#leaderboard th").all_inner_texts()[1:3] == ["AP", "95% interval"]
    low, high = result.best.average_precision_ci
    assert rows(page, "leaderboard")[0][2] == f"{low:.4f}–{high:.4f}"
    assert page.locator("#strata th").all_inner_texts() == ["band", "common", "rare"]
    assert {row[0] for row in rows(page, "weights")} == set(result.blend.weights)
    assert page.locator(".band").count() == 1


def test_a_blend_suggests_unjudged_items(opened, rows):
    names = [f"i{n}" for n in range(100)]
    lists = {"item": names, "a": list(range(100)), "b": [n % 7 for n in range(100)]}
    gold = {"item": names[:90], "truth": [int(n > 60 or n % 20 == 0) for n in range(90)]}
    result = evaluate_ranking(lists, gold, score=["a", "b"], blend=True, unjudged="drop")
    page = opened(result)
    unjudged = result.blend_table().filter(pl.col("gold").is_null())["item"]
    assert [row[0] for row in rows(page, "suggestions")] == unjudged.to_list()
    assert "10 items that the gold does not judge" in page.inner_text("#items .cut")


def test_groups_come_hardest_first_and_rank_their_own_items(opened, rows):
    page = opened(result := many_rankings(2, group="doc"))
    hardest = result.group_table().filter(ranking=result.best.name).sort("average_precision")
    assert rows(page, "groups")[0][0] == hardest["group"][0]
    assert "of each group: mean precision" in page.inner_text("#readout")
    assert [row[3] for row in rows(page, "items")] == ["1"] * 10


def test_a_list_with_no_auc(opened):
    page = opened(evaluate_ranking(["a", "b"], gold=["a", "b", "c"], missing="count"))
    assert "there is no AUC" in page.inner_text("#verdict")
    assert page.locator(".chart").count() == 2
    assert page.inner_text("#false-positives [role=status]") == "None."


def test_false_positives_in_a_corpus_that_the_command_is_given(opened, run, write):
    write("ranked.txt", "of the\nfull moon\nwarm oven\nnever seen\n")
    write("gold.txt", "full moon\n")
    write("corpus.txt", "The light of the full moon.\nThe oven is warm.\n")
    arguments = ["roc", "ranked.txt", "--gold", "gold.txt", "--corpus", "corpus.txt"]
    assert "without --report" in run(*arguments, status=2).stderr
    run(*arguments, "--report", "report.html")
    lines = opened(None).locator("#false-positives td:last-child").all_inner_texts()
    assert lines == ["The light of the full moon.", "The oven is warm .", "not found in the corpus"]


def test_lemmas_are_found_in_a_corpus_that_has_them(opened, write):
    words = [("Two", "two"), ("mice", "mouse"), ("ran", "run")]
    lines = [f"{n}\t{a}\t{b}\tX\t_\t_\t0\tdep\t_\t_\n" for n, (a, b) in enumerate(words, 1)]
    corpus = write("corpus.conllu", "".join(lines) + "\n")
    page = opened(evaluate_ranking(["mouse run", "full moon"], ["full moon"], corpus=corpus))
    assert page.inner_text("#false-positives mark") == "mice ran"


def test_collocations_bring_their_corpus_while_it_lasts(opened, rows, write):
    corpus = write("documents.csv", (EXAMPLES / "documents.csv").read_bytes())
    found = find_collocations(corpus, min_count=1)
    result = pickle.loads(pickle.dumps(evaluate_ranking(found, EXAMPLES / "collocations.txt")))
    page = opened(result)
    assert page.inner_text("#false-positives mark").lower() == rows(page, "false-positives")[0][0]
    corpus.unlink()
    assert "There is no context" in opened(result).inner_text("#false-positives")
