"""Each case is a fault that a well-known tool has or had."""

import json
import math

import pytest

from goldkey import InputError, evaluate_ranking, roc_auc

FIVE = ["New York Y", "a dog N", "cat hair Y", "my friend N", "long hair Y"]


@pytest.fixture
def table(write):
    def evaluated(truth, scores, **options):
        rows = "".join(f"{mark},{score}\n" for mark, score in zip(truth, scores, strict=True))
        return evaluate_ranking(write("a.csv", "truth,score\n" + rows), **options)

    return evaluated


def test_the_five_bigrams(write, run):
    printed = run("roc", write("five.txt", "\n".join(FIVE)), "--table").stdout
    assert [" ".join(line.split()) for line in printed.split("\n")[2:7]] == [
        "New York Y 1 0 1/3 0/2",
        "a dog N 1 1 1/3 1/2",
        "cat hair Y 2 1 2/3 1/2",
        "my friend N 2 2 2/3 2/2",
        "long hair Y 3 2 3/3 2/2",
    ]
    assert "●" in printed
    found = json.loads(run("roc", "five.txt", "--json", "--table").stdout)
    assert found["rankings"][0]["auc"] == 0.5
    assert [row["tp"] for row in found["tables"]["five.txt"]] == [1, 1, 2, 2, 3]
    for lines, area in ((FIVE[::2] + FIVE[1::2], 1), (FIVE[1::2] + FIVE[::2], 0)):
        assert evaluate_ranking(write("five.txt", "\n".join(lines))).best.auc == area


def test_ties(table):
    assert table([1, 0], [1, 1]).best.auc == table([0, 1], [1, 1]).best.auc == 0.5
    assert table([1, 0, 0, 0], [7] * 4).best.average_precision == 0.25


def test_direction_is_never_guessed(table):
    result = table([1] * 5 + [0] * 5, [1, 0, *range(2, 10)])
    assert result.best.auc == 0
    assert "lower_is_better=True" in result.notes[0]
    noise = table([1, 0, 1, 0, 0, 1, 1, 0, 1, 0], list(range(10)), higher_is_better=True)
    assert (noise.best.auc, noise.notes) == (0.44, ())
    told = table([1, 1, 0, 0], [1, 2, 3, 4], lower_is_better=True).best
    assert (told.auc, told.best_f1.threshold) == (1, 2)


@pytest.mark.parametrize(
    "scores",
    [
        [1e-50, 1e-60, 0],
        [2**62 + 1, 2**62, 0],
        [2**64 - 1, 2**64 - 2, 0],
        [math.inf, 1, -math.inf],
        [math.nextafter(1, 2), 1, 1],
    ],
)
def test_close_and_extreme_scores_stay_apart(table, scores):
    assert table([1, 0, 0], scores).best.auc == roc_auc([1, 0, 0], scores) == 1


@pytest.mark.parametrize("bad", ["nan", "", "high"])
@pytest.mark.parametrize("row", [0, 1])
def test_a_missing_score_names_its_line(table, bad, row):
    scores = [0.5, 0.2, 0.1]
    scores[row] = bad
    with pytest.raises(InputError, match=f"a.csv, line {row + 2}: column 'score'"):
        table([1, 0, 0], scores)


def test_one_class_only(table):
    with pytest.raises(InputError, match="no negatives"):
        table([1, 1], [1, 2])
    with pytest.raises(InputError, match=r"no positives.*'a-b'.*'a b'"):
        evaluate_ranking(["a-b", "c-d"], ["a b"])


def test_duplicates(write):
    result = evaluate_ranking(list("aabc"), list("ac"))
    assert result.best.average_precision == pytest.approx((1 + 2 / 3) / 2)
    assert "duplicate" in result.notes[0]
    assert evaluate_ranking([("a", 1.0), ("b", 2.0), ("A", 3.0)], ["a"]).best.auc == 1
    with pytest.raises(InputError, match=r"line 3: 'a' has the opposite mark at .*line 1"):
        evaluate_ranking(write("a.txt", "a Y\nb N\na N\n"))


def test_rows_without_items_are_distinct(write):
    path = write("a.csv", "fold,truth,score\nx,1,2\nx,1,2\nx,0,1\n")
    assert evaluate_ranking(path).best.items == 3


def test_gold_items_not_in_the_list():
    ignored, counted = (
        evaluate_ranking(["a", "b"], ["a", "c"], missing=m) for m in ("ignore", "count")
    )
    assert (ignored.best.missing_gold, ignored.best.average_precision) == (1, 1)
    assert (counted.best.missing_gold, counted.best.average_precision, counted.best.auc) == (
        1,
        0.5,
        0.5,
    )
    assert "1 gold item" in str(ignored)


def test_cutting_a_list_short_does_not_flatter_it():
    result = evaluate_ranking({"whole": list("abcd"), "short": list("ab")}, list("ac"))
    assert [(r.items, r.unlisted, r.auc) for r in result.rankings] == [
        (4, 0, 3 / 4),
        (4, 2, 2.5 / 4),
    ]
    assert "union" in result.notes[0]
    assert result.walk("short")["score"].to_list() == [1, 2, None, None]


def test_an_unlisted_item_is_below_minus_infinity():
    result = evaluate_ranking({"x": {"a": -math.inf}, "y": {"a": 1, "b": 2}}, ["a"])
    assert result["x"].auc == 1


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.csv"])
def test_odd_items_are_items(write, name):
    items, end = (
        ["null", "NA", "nan", "007", '"', "7", "None"],
        {"a.txt": "", "a.tsv": "\t", "a.csv": ","}[name],
    )
    lines = [f"{item}{end}{9 - n}" if end else item for n, item in enumerate(items)]
    path = write(name, "\n".join([f"item{end}score"] * bool(end) + lines))
    result = evaluate_ranking(path, write("gold.txt", "\n".join(items[:5])))
    assert (result.judged.items.to_list(), result.best.positives, result.best.auc) == (items, 5, 1)


def test_identical_rankings():
    result = evaluate_ranking({"a": list("wxyz"), "b": list("wxyz")}, list("wy"))
    assert [(c.z, c.p, c.p_adjusted) for c in result.comparisons] == [(0, 1, 1)]


def test_how_items_match():
    ranked, gold = (
        ["NEW_York", "cafe\u0301<>noir<>", "STRASSE  x", "dog"],
        ["new york", "Café noir", "straße x"],
    )
    assert evaluate_ranking(ranked, gold).best.positives == 3
    assert evaluate_ranking(ranked, [*gold, "dog"], exact=True).best.positives == 1


def test_items_that_a_marked_gold_omits_are_unjudged(write):
    found = evaluate_ranking(
        list("xabc"), write("gold.csv", "item,gold\na,Y\nb,N\nc,no\nd,N\n"), unjudged="drop"
    ).best
    assert (found.items, found.unjudged, found.missing_gold, found.auc) == (3, 1, 0, 1)


def test_a_perfect_short_list_is_not_shown_as_certain():
    text = evaluate_ranking(list("abcdefgh"), list("abc")).text()
    assert "The AUC of ranking is 1.0000 (95% interval 0.56" in text


def test_chance_is_named_when_missing_items_are_ignored():
    ranked, gold = list("abcdef"), ["b", "e", "unlisted"]
    assert "Its interval holds 0.5" in evaluate_ranking(ranked, gold).text()
    assert "Its interval holds 0.5" not in evaluate_ranking(ranked, gold, missing="count").text()


def test_the_corpus_for_context_has_its_own_header_setting(write):
    corpus = write("texts.csv", "tea\nblack coffee\n")
    for has_header in False, True:
        result = evaluate_ranking(
            ["tea", "coffee"], ["coffee"], corpus=corpus, header={corpus: has_header}
        )
        assert bool(result.find_lines(["tea"])["tea"]) != has_header
