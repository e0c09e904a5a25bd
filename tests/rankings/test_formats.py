"""A generated list, written in each layout and in any row order, reads back as it was made."""

import json
import pprint

import pandas as pd
import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from ranking_reading import read_judged

from goldkey import InputError

ROLE_WORDS = ["label", "gold", "no", "yes", "item", "score", "rank", "term", "truth", "doc", "y"]
words = st.sampled_from([*ROLE_WORDS, "moon", "größe", "l'eau", "λόγος", "x-ray", "null", "na"])
pairs = st.tuples(words, words).map(" ".join)
scores = st.integers(-9999, 9999).map(lambda number: number / 8 + 1 / 16)
# Each row is an item, its score and its mark; the first two differ in their marks.
rows = st.lists(
    st.tuples(pairs, scores, st.booleans()), min_size=3, max_size=8, unique_by=lambda r: r[0]
)
rows = rows.map(lambda r: [(*r[0][:2], True), (*r[1][:2], False), *r[2:]]).flatmap(st.permutations)
quick = settings(max_examples=8, phases=[Phase.generate])


def lines(template, header=None):
    def written(rows):
        body = [
            template.format(
                *item.split(),
                item=item,
                words=tuple(item.split()),
                score=score,
                comma=str(score).replace(".", ","),
                whole=int(score * 16),
                n=number,
                yn="NY"[mark],
                bit=int(mark),
                sign=2 * mark - 1,
                kind=["ham", "spam"][mark],
                wrong=int(not mark),
            )
            for number, (item, score, mark) in enumerate(rows, 1)
        ]
        return "\n".join([header, *body] if header else body) + "\n"

    return written


def scored_words(rows):
    return [(tuple(item.split()), score) for item, score, _ in rows]


NSP_HEADING = "Total sample size = 90\n\n  N-gram   Rank  ll value  Frequency Values\n" + "-" * 44
SCORED = {
    "last.txt": lines("{item} {score}"),
    "colon.txt": lines("{item}: {score}", "# made today"),
    "first.txt": lines("{score} {item}"),
    "both.txt": lines("{n}. {item} ({score})"),
    "comma.txt": lines("{item} {comma}"),
    "headed.txt": lines("{item} {score}", "term score"),
    "bare.tsv": lines("{item}\t{score}"),
    "words.tsv": lines("{0}\t{1}\t{score}", "w1\tw2\tll"),
    "pandas.csv": lines("{item},{score}", "0,1"),
    "indexed.csv": lines("{n},{item},{score}", ",phrase,weight"),
    "tuples.csv": lambda rows: pd.DataFrame(scored_words(rows), columns=["bigram", "pmi"]).to_csv(),
    "german.csv": lines("{item};{comma}", "Begriff;Wert"),
    "statistic.nsp": lines("{0}<>{1}<>{n} {score} 2 3 4 ", "90"),
    "formatted.nsp": lines("{0}<>{1}     {n}    {score}      2 3 4 ", NSP_HEADING),
    "collocates.txt": lines(
        "{n}\t5\t2\t3\t{score}\t{item}\t",
        "#Total No. of Collocate Types: 8\n#Total No. of Collocate Tokens: 40",
    ),
    "keywords.txt": lines(
        "{n}\t5\t{score}\t{item}", "#Types Before Cut: 9\n#Types After Cut: 8\n#Search Hits: 0"
    ),
    "antconc4.txt": lines(
        "{item}\t{n}\t5\t2\t3\t1\t{score}\t0.5",
        "Collocate\tRank\tFreqLR\tFreqL\tFreqR\tRange\tLikelihood\tEffect",
    ),
    "nltk-colon.txt": lines("{words}: {score}"),
    "nltk-tab.txt": lines("{words}\t{score}"),
    "nltk-lines.txt": lines("({words}, np.float64({score}))"),
    "nltk-list.txt": lambda rows: repr(scored_words(rows)),
    "nltk-pprint.txt": lambda rows: pprint.pformat(scored_words(rows), width=20),
    "dict.json": lambda rows: json.dumps({item: score for item, score, _ in rows}),
}
IN_ORDER = {
    "plain.txt": lines("{item}"),
    "numbered.txt": lines("{n}. {item}"),
    "nbest.txt": lambda rows: repr([words for words, _ in scored_words(rows)]),
    "collocations.txt": lambda rows: "; ".join(item for item, _, _ in rows),
    "ranks.csv": lines("{n},{item}", "rank,term"),
    "printed.txt": lambda rows: repr([item for item, _, _ in rows]),
}
MARKED = {
    "marks.txt": lines("{item} {score} {yn}"),
    "comma.txt": lines("{item} {comma} {yn}"),
    "numbers.txt": lines("{bit} {score}"),
    "signs.txt": lines("{item} {score} {sign:+}"),
    "spaced.txt": lines("{bit} {score}", "y_true y_score"),
    "signs.csv": lines("{sign},{score}", "y_true,y_score"),
    "model.csv": lines("{item},{wrong},{bit},{score}", "item,predicted,ok,score"),
    "bare.tsv": lines("{item}\t{yn}\t{score}"),
}


def read_back(judged):
    ranking = judged.rankings[0]
    return list(
        zip(judged.items, ranking.shown(ranking.scores), judged.truth.tolist(), strict=True)
    )


def positives(rows):
    return [item for item, _, mark in rows if mark]


@pytest.mark.parametrize("layout", SCORED)
@quick
@given(rows)
def test_scored_lists(write, layout, rows):
    assert (
        read_back(
            read_judged(write(layout, SCORED[layout](rows)), positives(rows), higher_is_better=True)
        )
        == rows
    )


@pytest.mark.parametrize("layout", IN_ORDER)
@quick
@given(rows)
def test_lists_in_order(write, layout, rows):
    judged = read_judged(write(layout, IN_ORDER[layout](rows)), positives(rows))
    assert read_back(judged) == [(item, n, mark) for n, (item, _, mark) in enumerate(rows, 1)]


@pytest.mark.parametrize("layout", MARKED)
@quick
@given(rows)
def test_marked_lists(write, layout, rows):
    judged = read_judged(write(layout, MARKED[layout](rows)), higher_is_better=True)
    found = list(zip(judged.rankings[0].scores, judged.truth, strict=True))
    assert found == [(score, mark) for _, score, mark in rows]


@quick
@given(rows)
def test_named_classes(write, rows):
    path = write("a.csv", lines("{item},{kind},{wrong},{score}", "item,kind,flag,score")(rows))
    assert read_back(read_judged(path, positive="Spam", higher_is_better=True)) == rows
    with pytest.raises(InputError, match="several columns could serve"):
        read_judged(path)


@quick
@given(rows)
def test_python_objects(rows):
    frame = pd.DataFrame([row[:2] for row in rows], columns=["term", "weight"])
    tuples = pd.DataFrame(scored_words(rows), columns=["bigram", "pmi"])[["pmi", "bigram"]]
    for ranked in (
        tuples,
        scored_words(rows),
        dict(scored_words(rows)),
        frame,
        frame.to_dict("records"),
    ):
        gold = {tuple(item.split()) for item in positives(rows)}
        assert read_back(read_judged(ranked, gold, higher_is_better=True)) == rows


GOLDS = {
    "plain.txt": lambda rows: "\n".join(positives(rows)),
    "marks.txt": lines("{item} {yn}"),
    "signs.tsv": lines("{item}\t{sign}"),
    "headed.csv": lines("{item},{bit}", "term,relevant"),
    "classed.tsv": lambda rows: "".join(f"{x}\tKind_{n}\n" for n, x in enumerate(positives(rows))),
    "words.tsv": lambda rows: "\n".join(item.replace(" ", "\t") for item in positives(rows)),
    "nbest.txt": lambda rows: repr([tuple(item.split()) for item in positives(rows)]),
}


@pytest.mark.parametrize("layout", GOLDS)
@quick
@given(rows)
def test_golds(write, layout, rows):
    judged = read_judged(
        dict(row[:2] for row in rows), write(layout, GOLDS[layout](rows)), higher_is_better=True
    )
    assert (read_back(judged), judged.missing_gold) == (rows, 0)


# A query, a document, its score if it was retrieved, and its grade if it was judged.
judgements = st.lists(
    st.tuples(
        st.sampled_from(["7", "07", "label", "gold"]),
        st.sampled_from([*ROLE_WORDS[:4], "D1", "d1", "5"]),
        st.none() | scores,
        st.none() | st.integers(-1, 3),
    ),
    max_size=12,
    unique_by=lambda row: row[:2],
).flatmap(lambda rows: st.permutations([("7", "d0", 1.5, 2), *rows]))


def nested(rows):
    found = {}
    for query, doc, number in rows:
        found.setdefault(query, {})[doc] = number
    return found


@pytest.mark.parametrize("layout", ["spaces", "tabs", "aligned", "dicts", "json", "table"])
@quick
@given(judgements)
def test_runs_and_qrels(write, layout, rows):
    run = [(query, doc, score) for query, doc, score, _ in rows if score is not None]
    qrels = [(query, doc, grade) for query, doc, _, grade in rows if grade is not None]
    if layout == "dicts":
        given = nested(run), nested(qrels)
    elif layout == "json":
        given = write("r.json", json.dumps(nested(run))), write("q.json", json.dumps(nested(qrels)))
    else:
        gap = {"spaces": " ", "aligned": "   "}.get(layout, "\t")
        ranked = [gap.join([q, "Q0", doc, "1", str(score), "mine"]) for q, doc, score in run]
        gold = [gap.join([q, "0", doc, str(grade)]) for q, doc, grade in qrels]
        if layout == "table":
            ranked = ["qid\tdocno\tscore", *("\t".join(map(str, row)) for row in run)]
        given = write("run.txt", "\n".join(ranked)), write("qrels.txt", "\n".join(gold))
    judged = read_judged(*given, higher_is_better=True)
    grades, groups = nested(qrels), judged.groups
    found = zip(
        groups.names.gather(groups.ids),
        judged.items,
        judged.rankings[0].scores,
        judged.grades,
        strict=True,
    )
    assert judged.is_trec
    assert sorted(found) == sorted(
        (q, doc, score, max(grades[q].get(doc, 0), 0)) for q, doc, score in run if q in grades
    )
    relevant = [(q, grade) for q, _, grade in qrels if grade > 0]
    gold_groups = pl.concat([groups.names, groups.absent]).gather(groups.gold_ids)
    assert sorted(zip(gold_groups, judged.gold_grades, strict=True)) == sorted(relevant)
    assert set(groups.absent) == {q for q, _ in relevant} - set(nested(run))
