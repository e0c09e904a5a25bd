"""How lists meet their gold: unjudged items, annotators, stems, forms and directions."""

import json
from importlib.resources import files

import polars as pl
import pytest
from ranking_reading import read_judged

from goldkey import InputError, evaluate_ranking


@pytest.fixture
def case(cases):
    """A file of the cases, or else of the demo."""

    def path(name):
        own = cases / "0.2.0" / name
        return own if own.exists() else files("goldkey") / "examples" / name

    return path


@pytest.mark.parametrize(
    ("ranked", "gold", "options", "items", "figure", "value"),
    [
        ("counts.txt", "counts-gold.txt", {}, 6, "auc", 8 / 9),
        ("counts.txt", "counts-gold-more.txt", {}, 6, "auc", 8 / 9),
        ("kind-ranked.txt", "kind-n.tsv", {"positive": "N"}, 6, "average_precision", 0.75),
        ("kind-ranked.txt", "kind-n.tsv", {}, 6, "auc", 3 / 8 + 1 / 4),
        ("run.txt", "qrels-with-header.txt", {}, 5, "average_precision", 0.75),
        (
            "queries.csv",
            "queries-gold.csv",
            {"group": "qid", "item": "docno"},
            30,
            "average_precision",
            (1 / 9 + 1 / 10 + 1 / 8) / 3,
        ),
        ("total.tsv", "collocations.txt", {}, 5, "auc", 5 / 6),
        (
            "keyphrases.tsv",
            "capitalised-groups.tsv",
            {"group": "doc", "score": "tfidf"},
            None,
            "average_precision",
            0.7708,
        ),
        ("udpipe-keywords.csv", "keybert-gold.txt", {"score": "pmi"}, 3, "auc", 1),
    ],
)
def test_known_cases(case, ranked, gold, options, items, figure, value):
    best = evaluate_ranking(case(ranked), case(gold), **options).best
    assert best.figures[figure] == pytest.approx(value, abs=5e-5)
    assert items in (None, best.items)


@pytest.mark.parametrize(
    ("ranked", "gold", "message"),
    [
        ("ranked.txt", "one-no.csv", "unjudged='negative'.*unjudged='sample'.*unjudged='drop'"),
        ("keybert-wide.csv", "keybert-gold.txt", "an item with its score in each cell"),
    ],
)
def test_known_questions(case, ranked, gold, message):
    with pytest.raises(InputError, match=message):
        read_judged(case(ranked), case(gold))


@pytest.mark.parametrize("gold", [["moon"], ["moon", "apollo 11"], ["apollo", "moon 40"]])
def test_the_gold_has_no_say_in_how_a_list_is_read(case, gold):
    assert read_judged(case("counts.txt"), gold).items[:2].to_list() == ["moon", "rocket"]


@pytest.mark.parametrize(
    ("run", "qrels"),
    [
        ("1 Q0 a 1 2.5 t # note\n1 Q0 b 2 1.5 t\n", "1 0 a 0\n1 0 b 1\n"),
        ("1 Q0 a 1 2.5 t\n1 Q0 b 2 1.5 t 0.3 x\n", "1 0 a 0 ann\n1 0 b 1 ann\n"),
        ("qid Q0 docno rank score tag\n1 Q0 a 1 2.5 t\n1 Q0 b 2 1.5 t\n", "1 0 b 0.5\n"),
        ("1 Q0 7 1 2.5 t\n1 Q0 8 2 1.5 t\n", "1 7 0\n1 8 2\n"),
        ("1 Q0 a 1 2.5 t\n1 Q0 b 2 1.5 t\n", "topic\titer\tdoc\trel\n1\t0\tb\t1\n"),
    ],
)
def test_trec_files_with_more_or_less_in_them(write, run, qrels):
    judged = read_judged(write("run.txt", run), write("qrels.txt", qrels))
    assert (judged.truth.tolist(), judged.rankings[0].scores.tolist()) == ([0, 1], [2.5, 1.5])


def test_qrels_in_a_table_break_ties_as_trec_eval_does():
    run = pl.DataFrame({"qid": [1, 1, 2], "docno": ["a", "b", "a"], "score": [1.0, 1.0, 1.0]})
    qrels = pl.DataFrame({"qid": [1], "docno": ["b"], "label": [1]})
    result = evaluate_ranking(run, qrels, group="qid")
    assert (result.best.average_precision, result.groups.count) == (1, 1)


def test_one_list_among_several_that_matches_nothing():
    lists = {"good": list("abc"), "misread": [f"{item} 0.5" for item in "abcdefghijkl"]}
    with pytest.raises(InputError, match=r"misread has no positives.*'a 0\.5'"):
        read_judged(lists, ["a"])


def test_a_short_list_that_matches_nothing_is_named():
    judged = read_judged({"good": list("abc"), "short": ["x"]}, ["a"])
    assert judged.notes[-1].startswith("short has no positives: none of its items, such as 'x'")


def test_groups_that_differ_only_in_case_stay_apart():
    judged = read_judged({"a": ["x"], "A": ["x"], "B": ["y"]}, {"A": ["x"], "a": ["z"], "b": ["y"]})
    assert judged.truth.tolist() == [False, True, True]


def test_what_unjudged_items_are():
    ranked, gold = list("wxyz"), {"x": 1, "z": 0}
    negative, sample, dropped = (
        read_judged(ranked, gold, unjudged=policy) for policy in ("negative", "sample", "drop")
    )
    assert (negative.truth.tolist(), negative.inclusion) == ([0, 1, 0, 0], None)
    assert (dropped.truth.tolist(), dropped.unjudged, dropped.inclusion) == ([1, 0], 2, None)
    assert sample.inclusion.tolist() == [0.5, 0.5]
    assert sample.unjudged_rows["item"].to_list() == ["w", "y"]
    with pytest.raises(InputError, match="needs a gold with negative marks"):
        read_judged(ranked, ["x"], unjudged="drop")


def test_several_annotators(write):
    marks = {"ann.txt": "a Y\nb N\nc Y\n", "bo.txt": "a Y\nb Y\nc N\n", "cy.txt": "A N\nb Y\n"}
    judged = read_judged(list("abc"), [write(name, text) for name, text in marks.items()])
    assert judged.annotators == tuple(marks)
    assert judged.votes.tolist() == [[1, 0, 1], [1, 1, 0], [0, 1, -1]]
    assert judged.truth.tolist() == [True, True, False]


def test_annotators_who_list_only_the_right_items(write):
    golds = [write(f"{n}.txt", text) for n, text in enumerate(["a\nb", "a\nc", "a\nb"])]
    judged = read_judged(list("abcd"), golds)
    assert (judged.truth.tolist(), judged.votes[1].tolist()) == ([1, 1, 0, 0], [1, 0, 1, 0])


def test_the_gold_items_that_no_list_holds():
    assert read_judged(list("ab"), ["Z", "a"]).missing.rows() == [("Z",)]
    judged = read_judged({"A": ["x", "y"], "B": ["x"]}, {"A": ["y"], "B": ["y"]})
    assert judged.missing.rows() == [("B", "y")]


def test_inspec_as_published(data, run):
    lists = [data / "inspec" / name for name in ("textrank.json", "rake.tsv", "yake.tsv")]
    options = "--gold", data / "inspec/gold.json", "--stem", "--at", 10, "--json"
    printed = run("roc", *lists, "--lower-is-better", "yake.tsv", *options).stdout
    found = {ranking["name"]: ranking["f1_at"]["10"] for ranking in json.loads(printed)["rankings"]}
    expected = {"textrank.json": 0.3300, "rake.tsv": 0.2469, "yake.tsv": 0.1888}
    assert found == pytest.approx(expected, abs=0.001)
    with pytest.raises(InputError, match=r"'yake\.tsv' is sorted by rising score"):
        read_judged(lists[1:], data / "inspec/gold.json")


def test_stemmed_repeats_count_once():
    ranked = ["neural nets", "the sky", "Neural net", "dying stars"]
    judged = read_judged(ranked, ["neural net", "neural nets", "die star"], stem=True)
    assert (judged.truth.tolist(), judged.missing_gold) == ([True, False, True], 0)


def test_stems_in_another_language():
    judged = read_judged(["alte Häuser", "Katze"], ["altes Haus"], stem=True, language="de")
    assert (judged.truth.tolist(), judged.match) == ([True, False], "stem-de")
    with pytest.raises(InputError, match="no stemmer for the language 'zh'"):
        read_judged(["a"], ["a"], stem=True, language="zh")


def test_a_gold_of_stems():
    ranked = ["web services", "relational database", "service discovery", "grid"]
    gold = ["web servic", "relat databas", "servic discoveri", "grid"]
    with pytest.raises(InputError, match=r"holds stems, such as 'databas'.*stem=True"):
        read_judged(ranked, gold)
    assert read_judged(ranked, gold, stem=True).truth.all()
    assert read_judged(ranked, gold, exact=True).truth.sum() == 1


def test_a_gold_of_lemmas_is_not_one_of_stems():
    ranked = ["red cars", "hot ovens", "flat roads", "moon"]
    assert read_judged(ranked, ["red car", "hot oven", "flat road", "moon"]).truth.sum() == 1


@pytest.mark.parametrize("is_grouped", [False, True])
def test_a_keyphrase_with_several_forms_counts_once(write, is_grouped):
    ranked, gold = ["b of a", "x", "a b", "c"], [["a b", "b of a"], ["c"], ["d e", "e of d"]]
    ranked, gold = ({"A": ranked}, {"A": gold}) if is_grouped else (ranked, gold)
    judged = read_judged(ranked, write("gold.json", json.dumps(gold)))
    assert (judged.truth.tolist(), judged.missing_gold) == ([True, False, True], 1)


def test_forms_of_one_word_each():
    judged = read_judged({"A": ["dht", "x"]}, {"A": [["hashing", "dht"], ["grid"]]})
    assert (judged.truth.tolist(), judged.missing_gold) == ([True, False], 1)


def test_a_list_s_own_marks_are_not_its_scores(write):
    assert evaluate_ranking(write("a.txt", "a 0\nb 1\nc 0\nd 1"), ["b", "d"]).best.auc == 0.25


def test_a_gold_matches_the_lemmas_or_the_form(write):
    header = "ngram\tform\tcount\tll\n"
    rows = "human right\thuman rights\t5\t9\nbe able\tis able\t4\t7\ngive up\tgave up\t3\t5\n"
    judged = read_judged(write("a.tsv", header + rows), ["Human rights", "give up"])
    assert (judged.truth.tolist(), judged.missing_gold) == ([True, False, True], 0)


def test_each_list_has_its_own_direction(write, run):
    high, low = write("high.csv", "term,s\na,9\nb,1\n"), write("low.csv", "term,s\na,1\nb,9\n")
    for name in "low.csv", low:
        result = evaluate_ranking([high, low], ["a"], lower_is_better=name)
        assert [(r.name, r.auc) for r in result.rankings] == [("high.csv", 1), ("low.csv", 1)]
    columns = {"item": ["a", "b"], "g2": [9, 1], "p": [0.1, 0.9]}
    result = evaluate_ranking(columns, ["a"], score=["g2", "p"], lower_is_better="p")
    assert [r.auc for r in result.rankings] == [1, 1]
    with pytest.raises(InputError, match=r"no ranking 'lo'.*'high\.csv', 'low\.csv'"):
        read_judged([high, low], ["a"], lower_is_better="lo")
    printed = run("roc", "--lower-is-better", low, "--gold", write("gold.txt", "a"), "--json")
    assert json.loads(printed.stdout)["rankings"][0]["auc"] == 1


def test_only_a_rising_list_that_is_better_as_it_stands_is_asked_about():
    rising = dict(zip("abcde", [0.1, 0.2, 0.3, 0.4, 0.5], strict=True))
    with pytest.raises(InputError, match="lower_is_better='ranking'"):
        read_judged(rising, ["a", "c"])
    assert evaluate_ranking(rising, ["a"], higher_is_better="ranking").best.auc == 0
    assert evaluate_ranking(rising, ["e"]).best.auc == 1


@pytest.mark.parametrize("name", ["p_value", "adj.P.Val", "p_val_adj", "qvalue", "cosine_distance"])
def test_p_values_in_any_order_are_not_judged_backwards(name):
    columns = {"truth": [1, 0, 1, 0], name: [0.01, 0.9, 0.02, 0.4]}
    with pytest.raises(InputError, match=r"by the name .* and is better that way"):
        evaluate_ranking(columns)
    assert evaluate_ranking(columns, lower_is_better=True).best.auc == 1
    assert evaluate_ranking({**columns, "truth": [0, 1, 0, 1]}).best.auc == 1


def test_a_series_or_a_dict_may_be_named_for_p_values():
    import pandas as pd

    values = {"a": 0.01, "b": 0.9, "c": 0.02, "d": 0.4}
    for ranked in pd.Series(values, name="p_value"), {"p_value": values, "other": values}:
        with pytest.raises(InputError, match="lower_is_better='p_value'"):
            evaluate_ranking(ranked, ["a", "c"])
        assert evaluate_ranking(ranked, ["a", "c"], lower_is_better="p_value").best.auc == 1


def test_a_few_rows_may_rise_by_chance():
    columns = {"truth": [1, 1, 0, 0, 0], "old": [1, 2, 3, 4, 5], "new": [5, 1, 4, 2, 3]}
    assert evaluate_ranking(columns, score=["old", "new"])["old"].auc == 0
    pairs = {"doc": list("AABBCCDD"), "truth": [1, 0] * 4, "score": [1, 2] * 4}
    assert evaluate_ranking(pairs, group="doc").best.auc == 0
    longer = {"truth": [1, 1, 0, 0, 0, 0], "old": list(range(6)), "new": [5, 1, 4, 2, 3, 0]}
    with pytest.raises(InputError, match="'old' is sorted by rising score"):
        read_judged(longer, score=["old", "new"])


def test_the_language_reaches_the_corpus():
    ranked, texts = ["eau vive", "vin rouge"], ["Voilà l'eau vive."]
    for language, count in ("en", 0), ("fr", 1):
        result = evaluate_ranking(ranked, ["vin rouge"], corpus=texts, language=language)
        assert len(result.find_lines(["eau vive"]).get("eau vive", [])) == count
