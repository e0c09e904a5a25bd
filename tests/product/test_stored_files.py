"""Files that version 0.1.0 wrote still give the figures that it got from them."""

import json

import pytest
from support import ROOT

from goldkey import evaluate_labels, evaluate_ranking, find_collocations

STORED = ROOT / "tests/product/released/stored"
FIGURES = json.loads((STORED / "figures.json").read_text())


@pytest.mark.parametrize(("name", "accuracy"), FIGURES["accuracy"].items())
def test_labels_and_gold(name, accuracy):
    result = evaluate_labels(
        STORED / name, STORED / "saved.gold", scorer="lesk", mapping="automate"
    )
    assert result.accuracy == pytest.approx(accuracy)


@pytest.mark.parametrize(("name", "auc"), FIGURES["auc"].items())
def test_scored_tables(name, auc):
    first = evaluate_ranking(STORED / name, STORED / "collocations.txt").rankings[0]
    assert (first.items, first.auc) == (FIGURES["rows"], pytest.approx(auc))


@pytest.mark.parametrize("name", ["scored.cnt", *FIGURES["auc"]])
def test_counts_are_scored_again(name):
    found = find_collocations(STORED / name)
    assert len(found) == FIGURES["rows"]
    auc = evaluate_ranking(found, STORED / "collocations.txt", score="ll").best.auc
    assert auc == pytest.approx(FIGURES["auc"]["scored.tsv"])
