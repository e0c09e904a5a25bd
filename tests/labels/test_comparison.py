import json

import pytest
from support import EXAMPLES

from goldkey import compare_labels, evaluate_labels

GOLD = {f"T{n}": f"{n}first {n}second {n}third" for n in range(10)}
GOOD = [[f"{n}first", f"{n}second"] for n in range(10)]
VAGUE = [GOOD[0], *[["things", "matters"]] * 9]


def test_labels_that_match_nothing_cost_a_set_its_lead():
    comparison = compare_labels({"vague": VAGUE, "good": GOOD}, GOLD)
    vague, good = comparison.results
    assert vague.accuracy == good.accuracy == 1
    assert good.mean_margin == pytest.approx(10 * vague.mean_margin)
    assert [row["labels"] for row in comparison.rows()] == ["good", "vague"]
    (difference,) = comparison.differences
    assert (difference.p, sorted(difference.clusters)) == (2 / 2**9, list("123456789"))
    assert comparison.text().startswith("good fits the gold best")
    assert "It has wider margins than vague" in comparison.verdict


def test_a_run_that_finds_one_topic_again_and_again_is_not_best():
    collapsed = [["0first", "0second", "0third"]] * 10
    comparison = compare_labels(
        {"varied": [[*x, "a1", "b2"] for x in GOOD], "one": collapsed}, GOLD
    )
    assert [d.first for d in comparison.differences if d.is_significant] == ["one"]
    assert comparison.verdict.startswith("No set is shown to be best")
    assert "more of the topics are covered by varied" in comparison.verdict


def test_a_small_lead_and_a_tie_are_called_that():
    sets = {"a": GOOD, "b": [*GOOD[:9], ["things"]], "c": GOOD}
    comparison = compare_labels(sets, GOLD)
    assert comparison.verdict.startswith("a and c fit the gold equally well")
    assert "lead over b" in comparison.verdict
    assert "could be chance" in comparison.verdict
    del sets["c"]
    verdict = compare_labels(sets, GOLD).verdict
    assert verdict.startswith("No set is shown to be best. a has the highest mean margin")
    assert "pairs clusters by id" in verdict


def test_sets_of_other_clusters_are_not_paired(run):
    files, gold = (
        [EXAMPLES / "topic_info.csv", EXAMPLES / "clusters.label"],
        EXAMPLES / "topics.gold",
    )
    found = json.loads(run("labels", *files, gold, "--json").stdout)
    alone = {file.name: evaluate_labels(file, gold).mean_margin for file in files}
    assert {row["labels"]: row["mean_margin"] for row in found["comparison"]} == alone
    assert found["differences"][0]["p"] is None
    assert "cannot choose that number" in found["notes"][-1]
    assert [summary["name"] for summary in found["inputs"]] == list(map(str, [*files, gold]))


def test_the_correction_is_for_all_pairs_of_sets():
    sets = {"good": GOOD, **{f"vague {n}": VAGUE for n in range(3)}}
    differences = compare_labels(sets, GOLD).differences
    assert [d.p for d in differences] == [2 / 2**9] * 3
    assert [d.p_adjusted for d in differences] == [6 * 2 / 2**9] * 3


def test_a_table_for_a_paper_marks_the_best_and_the_worse(tmp_path):
    compare_labels({"vague": VAGUE, "good": GOOD}, GOLD).export(tmp_path / "table.md")
    good, vague = (tmp_path / "table.md").read_text("utf-8").split("\n")[2:4]
    assert ("**" in good, "†" in good, "**" in vague, "†" in vague) == (True, False, False, True)
