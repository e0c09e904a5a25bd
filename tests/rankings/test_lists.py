import json

import pandas as pd
import polars as pl
import pytest

from goldkey import InputError, evaluate_ranking

GOLD = ["red wine", "hot dog"]
ITEMS = ["red wine", "the cat", "hot dog", "a pen"]

WITH_GOLD = {
    "plain.txt": "red wine\nthe cat\n\nhot dog\na pen",
    "one.csv": "red wine\nthe cat\nhot dog\na pen\n",
    "headed.csv": "item\nred wine\nthe cat\nhot dog\na pen\n",
    "spaced.txt": "a pen 0.5\nred wine 9.25\nthe cat 3.0\nhot dog 1e0\n",
    "bare.tsv": "a pen\t1\nred wine\t9\nthe cat\t3\nhot dog\t2\n",
    "tabs.txt": "a pen\t1\nred wine\t9\nthe cat\t3\nhot dog\t2\n",
    "numbered.tsv": "1\tred wine\n2\tthe cat\n3\thot dog\n4\ta pen\n",
    "rank.csv": "Rank,Phrase\n4,a pen\n1,red wine\n3,hot dog\n2,the cat\n",
    "rising.csv": "item,s\na pen,1\nhot dog,2\nthe cat,3\nred wine,4\n",
    "both.csv": "rank,term,score\n4,a pen,1\n1,red wine,9\n3,hot dog,2\n2,the cat,3\n",
    "words.csv": ",w1,w2,cvalue\n0,a,pen,1\n1,red,wine,9\n2,hot,dog,2\n3,the,cat,3\n",
    "stat.out": "@count.Ngram=2\n50\nred<>wine<>1 9.0000 3 4 5 \nthe<>cat<>2 3.0000 3 4 5 \n"
    "hot<>dog<>3 2.0000 3 4 5 \na<>pen<>4 1.0000 3 4 5 \n",
    "a.json": json.dumps(ITEMS),
    "a.jsonl": "\n".join(json.dumps({"item": x, "score": -n}) for n, x in enumerate(ITEMS)),
}
MARKED = {
    "marks.txt": "red wine Y\nthe cat n\nhot dog  yes\na pen\tNO\n",
    "commas.txt": "red wine,Y\nthe cat,N\nhot dog,Y\na pen,N\n",
    "rows.csv": "No.;item;richtig\n1;a;WAHR\n2;b;FALSCH\n3;c;WAHR\n4;d;FALSCH\n",
    "twice.csv": "word,score,gold\na,9,Y\nb,3,N\nc,2,Y\nd,1,N\na,0,Y\n",
    "pairs.txt": "0.1 0\n0.9 1\n0.3 1\n0.5 0\n",
    "bare.csv": "0.1,0\n0.9,1\n0.3,1\n0.5,0\n",
    "model.csv": "id,y_true,y_pred,y_score\n1,0,0,0.1\n2,1,1,0.9\n3,1,0,0.3\n4,0,1,0.5\n",
    "german.csv": "Meine Liste\n\n Item ;SCORE;Gold\na;0,1;false\n"
    "b;9E-1;TRUE\nc;0,3;true\nd;0,5;false\n",
}


@pytest.mark.parametrize("name", [*WITH_GOLD, *MARKED])
@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_each_format_gives_the_same_figures(write, name, start, end):
    path = write(f"my lists/{name}", start + {**WITH_GOLD, **MARKED}[name].replace("\n", end))
    found = evaluate_ranking(path, GOLD if name in WITH_GOLD else None).best
    assert (found.items, found.positives, found.auc) == (4, 2, 3 / 4)


def test_python_data(tmp_path):
    columns = {"item": ITEMS, "score": [9, 3, 2, 1]}
    pl.DataFrame(columns).write_parquet(tmp_path / "a.parquet")
    pl.DataFrame(columns).write_excel(tmp_path / "a.xlsx")
    scores = dict(zip(ITEMS[::-1], [1, 2, 3, 9], strict=True))
    sources = [
        ITEMS,
        iter(ITEMS),
        pd.Series(ITEMS),
        scores,
        pd.Series(scores),
        list(scores.items()),
    ]
    sources += [pd.Series([4, 3, 2, 1], ITEMS[::-1], name="rank")]
    sources += [[(tuple(item.split()), score) for item, score in scores.items()]]
    sources += [[tuple(item.split()) for item in ITEMS], columns, pd.DataFrame(columns)]
    for source in [*sources, pl.DataFrame(columns), tmp_path / "a.parquet", tmp_path / "a.xlsx"]:
        assert evaluate_ranking(source, set(GOLD)).best.auc == 3 / 4


def test_several_files_and_columns(write):
    a, b = write("a.txt", "\n".join(ITEMS)), write("b.csv", "item,x,y\nhot dog,2,1\na pen,1,2\n")
    result = evaluate_ranking([str(a), str(b)], GOLD, score=["x", "y"])
    assert [r.name for r in result.rankings] == ["a.txt", "b.csv: x", "b.csv: y"]
    assert [r.auc for r in result.rankings] == [3 / 4, 2.5 / 4, 1.5 / 4]
    assert len(result.comparisons) == 3


def test_files_without_items_pair_by_row_only_if_their_marks_agree(write):
    a, b = write("a.csv", "truth,score\n1,2\n0,1\n"), write("b.csv", "truth,score\n1,1\n0,2\n")
    assert [r.auc for r in evaluate_ranking([a, b]).rankings] == [1, 0]
    with pytest.raises(InputError, match="item="):
        evaluate_ranking([a, write("c.csv", "truth,score\n0,1\n1,2\n")])


def test_the_signature_follows_the_gold_and_not_the_order():
    signatures = [evaluate_ranking(ITEMS, gold).signature for gold in (GOLD, GOLD[::-1], GOLD[:1])]
    assert signatures[0] == signatures[1] != signatures[2]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "truth,a,b\n1,2.5,3\n0,4,5\n", {}, "give score= one of 'a', 'b'"),
        ("a.csv", "p,q,score\n1,0,3\n0,1,5\n", {}, "give truth= one of 'p', 'q'"),
        ("a.csv", "truth,score\n1,2\n0,1\n", {"score": "pmi"}, "no column 'pmi'.*'truth', 'score'"),
        ("a.csv", "item,ok,score\na,Y,2\nb,maybe,1\n", {}, "line 3: column 'ok' holds 'maybe'"),
        ("a.csv", "truth,rank,score\n1,1,1\n0,2,2\n", {}, "several columns could serve"),
        ("a.csv", 'truth,score\n1,"1,200"\n0,900\n', {}, "line 2.*ambiguous"),
        ("a.txt", "a Y\nb\nc N\n", {}, "line 2: 'b' ends in no mark"),
        ("a.csv", "item,score\na,0,1\nb,0,9\n", {"gold": ["a"]}, "line 2: 3 cells in a table of 2"),
        ("a.txt", "\n", {}, "is empty"),
        ("a.txt", "9\na<>b<>1 2.0 1 1 1\nc<>2 1.0\n", {"gold": ["a b"]}, "line 3"),
        ("a.txt", "a Y\nb N\n", {"at": 0}, "at must be 1 or more"),
        ("a.txt", "a Y\nb N\n", {"missing": "skip"}, "choose from ignore, count"),
    ],
)
def test_errors_say_where_and_what_to_do(write, name, content, options, message):
    with pytest.raises(InputError, match=message):
        evaluate_ranking(write(name, content), **options)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gold.csv", "item,ok?\nred wine,x\nhot dog,x\nthe cat,", "'ok.' holds 'x', '', which"),
        ("gold.txt", "red wine Y\nhot dog Y\nthe cat N\na pen", "line 4: 'a pen' ends in no mark"),
    ],
)
def test_a_gold_whose_marks_are_unclear_is_not_all_positive(write, name, content, message):
    with pytest.raises(InputError, match=message):
        evaluate_ranking(ITEMS, write(name, content))


def test_marks_given_apart():
    scores = {"a": [3, 1, 4, 2], "b": [1, 2, 3, 4]}
    assert [r.auc for r in evaluate_ranking(scores, truth=[1, 0, 1, 0]).rankings] == [1, 1 / 4]
    with pytest.raises(InputError, match="truth="):
        evaluate_ranking(scores["a"], [1, 0, 1, 0])


def test_an_iterator_of_names_is_not_used_up(write):
    ranked = write("a.csv", "item,score,p,q\na,1,3,3\nb,2,2,2\nc,3,1,1\n")
    names = {"score": iter(["p", "q"]), "lower_is_better": iter(["p"])}
    result = evaluate_ranking(ranked, write("gold.csv", "item\na\n"), **names)
    assert {ranking.name: ranking.auc for ranking in result.rankings} == {"p": 0, "q": 1}


def test_a_probability_is_the_score_among_other_numbers(write):
    rows = "\n7,1,0.9\n3,0,0.4\n9,1,0.2\n8,0,0.1"
    assert (
        evaluate_ranking(write("a.csv", f"age,label,Predicted Probability{rows}")).best.auc == 0.75
    )
    with pytest.raises(InputError, match="one of 'prediction', 'human_score'"):
        evaluate_ranking(write("b.csv", f"prediction,label,human_score{rows}"))


def test_no_best_cut_is_worse_than_taking_nothing():
    best = evaluate_ranking(["a", "b", "c"], ["c", "x"], missing="count").best
    assert (best.best_youden.n, best.best_youden.value) == (0, 0)
