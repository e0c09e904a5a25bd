import itertools
import json
import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from support import tsv_rows

from goldkey import InputError, find_collocations
from goldkey.collocations.measures import MEASURES


def scored(f, f1, f2, n, dtype=np.int64):
    counts = {
        name: np.array([value], dtype)
        for name, value in {"f": f, "f1": f1, "f2": f2, "N": n}.items()
    }
    return find_collocations(counts, measure="all").table.row(0, named=True)


def of_cells(a, b, c, d):
    return scored(a, a + b, a + c, a + b + c + d)


def test_every_measure_by_hand():
    o, e = 30, 40 * 50 / 200
    cells = [[30, 10], [20, 140]]
    g2, x2, yates = (
        chi2_contingency(cells, correction, kind).statistic
        for correction, kind in [(False, "log-likelihood"), (False, None), (True, None)]
    )
    tail = sum(math.comb(40, k) * math.comb(160, 50 - k) for k in range(30, 41)) / math.comb(
        200, 50
    )
    expected = {
        "ll": g2,
        "tmi": g2 / (2 * 200 * math.log(2)),
        "x2": x2,
        "x2-yates": yates,
        "phi": math.sqrt(x2 / 200),
        "tscore": (o - e) / math.sqrt(o),
        "zscore": (o - e) / math.sqrt(e),
        "pmi": math.log2(3),
        "npmi": math.log2(3) / -math.log2(30 / 200),
        "ps": 30 * (math.log(3) - 1),
        "dice": 60 / 90,
        "jaccard": 30 / 60,
        "logdice": 14 + math.log2(60 / 90),
        "odds": math.log(30.5 * 140.5 / (10.5 * 20.5)),
        "fisher": -math.log10(tail),
        "freq": 30,
    }
    found = scored(30, 40, 50, 200)
    assert {name: found[name] for name in MEASURES} == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_no_overflow(dtype):
    found = scored(1000, 10**5, 10**5, 10**8, dtype)
    assert [found[m] for m in ("x2", "tscore", "ll")] == pytest.approx(
        [8116.22, 28.46, 2821.44], abs=0.005
    )


def test_words_that_avoid_each_other_score_below_zero():
    signed = [scored(f, 100, 100, 200)["ll"] for f in (1, 99)]
    assert signed == pytest.approx([-254.858, 254.858], abs=0.0005)


cell = st.one_of(st.integers(0, 2), st.integers(0, 10**9), st.integers(0, 2 * 10**14))


@settings(max_examples=300)
@given(
    st.tuples(st.integers(0, 10**5) | st.just(0), cell, cell, cell).filter(any), st.integers(0, 3)
)
def test_no_measure_gives_nan(cells, turn):
    found = of_cells(*cells[turn:], *cells[:turn])
    assert not [name for name in MEASURES if math.isnan(found[name])]
    assert math.isfinite(found["fisher"])


@settings(max_examples=200)
@given(st.tuples(*[st.integers(0, 3) | st.integers(0, 300)] * 4).filter(any))
def test_fisher_equals_exact_arithmetic(cells):
    a, b, c, d = cells
    ways = sum(
        math.comb(a + b, k) * math.comb(c + d, a + c - k) for k in range(a, a + min(b, c) + 1)
    )
    exact = math.log10(math.comb(sum(cells), a + c)) - math.log10(ways)
    assert of_cells(*cells)["fisher"] == pytest.approx(exact, abs=1e-9)


@pytest.mark.parametrize("size", [3, 4])
def test_longer_ngrams_are_scored_under_full_independence(size):
    cells = np.random.default_rng(0).integers(1, 9, [2] * size)
    cells[(0,) * size] = 60
    lines = [
        " ".join("xy"[i] for i in at)
        for at in itertools.product([0, 1], repeat=size)
        for _ in range(cells[at])
    ]
    table = find_collocations(lines, ngram=size, measure="all").table
    row = table.filter(pl.col("count") == 60).row(0, named=True)
    theirs = chi2_contingency(cells, lambda_="log-likelihood")
    assert row["ll"] == pytest.approx(theirs.statistic)
    assert row["pmi"] == pytest.approx(math.log2(60 / theirs.expected_freq.flat[0]))
    assert table.columns[-6:] == ["ll", "tmi", "tscore", "pmi", "ps", "freq"]
    with pytest.raises(InputError, match="dice is for bigrams"):
        find_collocations(lines, ngram=size, measure="dice")


UCS = {
    "ll": ("am.log.likelihood", 1),
    "x2": ("am.chi.squared", 1),
    "x2-yates": ("am.chi.squared.corr", 1),
    "tscore": ("am.t.score", 1),
    "zscore": ("am.z.score", 1),
    "pmi": ("am.MI", math.log2(10)),
    "dice": ("am.Dice", 1),
    "jaccard": ("am.Jaccard", 1),
    "odds": ("am.odds.ratio.disc", math.log(10)),
    "fisher": ("am.Fisher.pv", 1),
}


def test_the_ucs_toolkits_scores(data):
    rows = find_collocations(data / "reference/ucs-scores.tsv", measure=UCS).table.rows(named=True)
    assert len(rows) == 94
    for row, (name, (column, scale)) in itertools.product(rows, UCS.items()):
        if name != "x2-yates" or abs(row["count"] - row["f1"] * row["f2"] / row["N"]) >= 0.5:
            assert row[name] == pytest.approx(float(row[column]) * scale, abs=1e-8), (name, row)


def test_fisher_where_p_underflows(data):
    table = find_collocations(data / "krenn/pp-verb.tsv", measure="fisher").table
    assert table["fisher"].to_list() == pytest.approx(
        table["am.Fisher.pv"].cast(float).to_list(), abs=1e-6
    )
    tiny = table["fisher"].filter(table["fisher"] > 324)
    assert tiny.is_finite().all()
    assert len(tiny) == 102
    signatures = table.filter(pl.col("fisher") > 324)["count", "f1", "f2"]
    assert tiny.n_unique() == signatures.n_unique()


def test_krenns_published_table_in_two_commands(data, run):
    published = tsv_rows(data / "krenn/published-precision.tsv")
    run("collocations", data / "krenn/pp-verb.tsv", "--measure", "all", "-o", "scored.tsv")
    tops = [f"--at={row['n']}" for row in published]
    printed = run("roc", "scored.tsv", "--truth", "b.TP", "--json", *tops).stdout
    rankings = {ranking["name"]: ranking for ranking in json.loads(printed)["rankings"]}
    assert list(rankings) == list(MEASURES)
    names = {"logl": "ll", "chisq": "x2-yates", "t": "tscore", "MI": "pmi", "Dice": "dice"}
    for row in published:
        n = row.pop("n")
        for column, percent in row.items():
            worst, best = rankings[names.get(column, column)]["precision_at_range"][n]
            assert 100 * worst - 0.0501 <= float(percent) <= 100 * best + 0.0501
            assert worst == best or column == "freq"
