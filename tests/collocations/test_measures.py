import itertools
import json
import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, chi2_contingency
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
    share = binomtest(30, 50).proportion_ci(0.999).low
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
        "minsens": 30 / 50,
        "deltap-right": 30 / 40 - 20 / 160,
        "deltap-left": 30 / 50 - 10 / 150,
        "clr": math.log2(share / (1 - share) * 160 / 40),
        "split": g2,
        "freq": 30,
    }
    found = scored(30, 40, 50, 200)
    assert {name: found[name] for name in MEASURES} == pytest.approx(expected, rel=1e-10)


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


@settings(max_examples=100)
@given(
    st.tuples(st.integers(0, 10**5) | st.just(0), cell, cell, cell).filter(any), st.integers(0, 3)
)
def test_no_measure_gives_nan(cells, turn):
    found = of_cells(*cells[turn:], *cells[:turn])
    assert not [name for name in MEASURES if math.isnan(found[name])]
    assert math.isfinite(found["fisher"])


@settings(max_examples=100)
@given(st.integers(1, 10**15 - 1), st.integers(1, 10**15 - 1), st.integers(-3, 3) | cell)
def test_ll_and_x2_equal_exact_arithmetic_at_the_largest_total(f1, f2, shift):
    n = 10**15
    a = min(max(f1 * f2 // n + shift, f1 + f2 - n, 0), f1, f2)  # Near chance is the hard case.
    observed = [a, f1 - a, f2 - a, n - f1 - f2 + a]
    margins = [row * column for row in (f1, n - f1) for column in (f2, n - f2)]
    cells = list(zip(observed, margins, strict=True))
    x2 = sum(Fraction((o * n - product) ** 2, product * n) for o, product in cells)
    with localcontext(prec=100):
        g2 = 2 * sum(o * (Decimal(o * n) / product).ln() for o, product in cells if o)
    found, sign = scored(a, f1, f2, n), -1 if a * n < f1 * f2 else 1
    exact = [sign * float(g2), sign * float(x2)]
    assert [found["ll"], found["x2"]] == pytest.approx(exact, rel=1e-11, abs=0)


def test_against_association_measures(data):
    peer = pytest.importorskip("association_measures.measures")
    names = {"minsens": "min_sensitivity", "clr": "conservative_log_ratio"}
    names["deltap-left"] = "liddell"
    krenn = pl.read_csv(data / "krenn/pp-verb.tsv", separator="\t")["f", "f1", "f2", "N"]
    avoiding = pl.DataFrame({"f": [0, 2], "f1": 50_000, "f2": 40_000, "N": 10**6}).cast(pl.Int64)
    ours = find_collocations(pl.concat([krenn, avoiding]), measure=names).table
    counts = ours.select("f1", "f2", "N", f="count").to_pandas()
    theirs = peer.score(counts, list(names.values()), digits=None)
    assert set(ours["clr"].sign()) == {-1, 0, 1}
    for name, column in names.items():
        assert ours[name].to_numpy() == pytest.approx(theirs[column].to_numpy(), abs=1e-7)


def test_a_longer_phrase_must_earn_its_weakest_split():
    texts = [f"heart failure w{n}" for n in range(200)] + [f"x{n} y{n} w{n}" for n in range(200)]
    texts += ["brain natriuretic peptide"] * 5
    table = find_collocations(texts, ngram=3, measure=["split", "ll"], min_count=1).table
    assert table["ngram"][0] == "brain natriuretic peptide"
    assert table.sort("ll")["ngram"][-1].startswith("heart failure")
    row = table.filter(ngram="heart failure w0").row(0, named=True)
    assert row["split"] == min(scored(1, 200, 1, 405)["ll"], scored(1, 200, 2, 405)["ll"])


@settings(max_examples=100)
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
    assert table.columns[-7:] == ["ll", "tmi", "tscore", "pmi", "ps", "split", "freq"]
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
