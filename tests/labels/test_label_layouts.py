"""Labels in each layout that people print or save read back as they were made."""

import csv
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError
from goldkey.labels.readers.labels import read_labels

ROLE_WORDS = [
    *["label", "gold", "no", "descriptive", "topic", "cluster", "words", "id", "name", "score"],
    *["text", "topics", "nan", "null", "true", "weight", "term"],
]
OTHER_WORDS = ["flour", "covid-19", "don't", "café", "чай", "u.s", "5g"]
SHARED = "water"


def read(source, **options):
    clusters = read_labels(source, **options).clusters
    return {cluster: list(labels.descriptive) for cluster, labels in clusters.items()}


@st.composite
def topics(draw):
    """Each topic's words by id, in any order. As real topics do, they share a word."""
    size = draw(st.integers(4, 7))
    words = st.lists(
        st.sampled_from(ROLE_WORDS + OTHER_WORDS), min_size=size, max_size=size, unique=True
    )
    ids = draw(st.permutations(range(draw(st.integers(2, 5)))))
    return {topic: [*draw(words), SHARED] for topic in ids}


def weighted(words):
    return [(word, round(0.5 / rank, 3)) for rank, word in enumerate(words, 1)]


def lines(template, separator=", ", word="{0}", title=""):
    def layout(made):
        printed = (
            template.format(
                id=topic,
                words=separator.join(word.format(*pair) for pair in weighted(words)),
                list=words,
                pairs=weighted(words),
                array=np.array(words),
            )
            for topic, words in made.items()
        )
        return title + "\n".join(printed) + "\n"

    return layout


def table(header, rows, delimiter=","):
    def layout(made):
        text = io.StringIO()
        size = len(made[0])
        writer = csv.writer(text, delimiter=delimiter)
        writer.writerows([header(size) if callable(header) else header] * bool(header))
        writer.writerows(row for topic, words in made.items() for row in rows(topic, words))
        return text.getvalue()

    return layout


def in_order(layout):
    """For a layout with no ids, where a topic's place is its id."""
    return lambda made: layout(dict(sorted(made.items())))


def columns(made, name="Topic {}"):
    return pd.DataFrame({name.format(topic): words for topic, words in made.items()})


def with_weights(made):
    frames = (
        pd.DataFrame(weighted(words), columns=[f"Topic {topic} words", f"Topic {topic} weights"])
        for topic, words in made.items()
    )
    return pd.concat(frames, axis=1)


def matrix(made):
    weights = {topic: dict(weighted(words)) for topic, words in made.items()}
    return pd.DataFrame(weights, index=ROLE_WORDS + OTHER_WORDS + [SHARED]).fillna(0).T


def r_console(made):
    rows = zip(*made.values(), strict=True)
    header = "     " + "  ".join(f"Topic {topic}" for topic in made)
    body = (f" [{n},] " + " ".join(f'"{word}"' for word in row) for n, row in enumerate(rows, 1))
    return "\n".join([header, *body])


GENSIM = {"separator": " + ", "word": '{1:.3f}*"{0}"'}
FILES = {
    "senseclusters a.label": lines("Cluster {id} (Descriptive): {words}"),
    "mallet keys.txt": lines("{id}\t0.25\t{words} ", " "),
    "gensim a.txt": lines("Topic {id}: {words}", **GENSIM),
    "gensim unquoted.txt": lines("topic #{id}: {words}", " + ", "{1:.3f}*{0}"),
    "gensim log.txt": lines(
        "2020-01-02 10:11:12,345 : INFO : topic #{id} (0.5): {words}", **GENSIM
    ),
    "gensim no-ids.txt": in_order(lines("{words}", **GENSIM)),
    "topic-lines commas.txt": lines("Topic {id}: {words}"),
    "topic-lines commas.csv": lines("Topic {id}: {words}", ","),
    "topic-lines sklearn.txt": lines("Topic #{id}: {words}", " ", title="Topics in LDA model:\n"),
    "topic-lines below.txt": lines("Topic #{id}:\n{words}\n", " "),
    "topic-lines kmeans.txt": lines("Cluster {id}: {words}", " ", title="Top terms per cluster:\n"),
    "topic-lines column.txt": lines("Cluster {id}:\n {words}", "\n "),
    "topic-lines titles.txt": lines("Cluster {id} words: {words},\n\nCluster {id} titles: A b, C"),
    "topic-lines bytes.txt": lines("Cluster {id} words: {words},", word="b{0!r}"),
    "topic-lines list.txt": lines("THE TOP 15 WORDS FOR TOPIC #{id}\n{list}\n\n"),
    "topic-lines array.txt": lines("Topic {id}: {array}"),
    "topic-lines pairs.txt": lines("Top 10 words of topic #{id}\n{pairs}"),
    "topic-lines twords.txt": lines("Topic {id}th:\n\t{words}", "\n\t", "{0}   {1}"),
    "topic-lines colons.txt": lines("Topic {id}\n-----\n  {words}", "\n  ", "{0}: {1}"),
    "topic-lines ranks.txt": lines("=== Topic {id} ===\n{words}", "\n", "1. {0} ({1})"),
    "topic-lines weights.txt": lines("Topic {id} (12 docs): {words}", word="{0} ({1})"),
    "topic-lines pipes.txt": lines("- **Topic {id}**: {words}", " | "),
    "topic-lines fields.txt": lines("Topic {id}: A Name\n  Size: 9\n  Keywords: {words}"),
    "topic-lines scored.txt": lines("Topic {id} - {words}\nCoherence: 0.41"),
    "topic-lines stm.txt": lines(
        "## Topic {id} Top Words:\n## \t Highest Prob: {words}\n## FREX: x"
    ),
    "topic-lines german.txt": lines("Thema {id}: {words}"),
    "topic-lines numbers.txt": lines("{id}: {words}"),
    "topic-lines spaces.txt": lines("{id} {words}", " "),
    "topic-lines no-colon.txt": lines("topic_{id} {words}", " "),
    "printed-columns r.txt": r_console,
    "printed-columns pandas.txt": lambda made: columns(made).to_string(),
    "topic-columns a.csv": lambda made: columns(made).to_csv(),
    "topic-columns a.tsv": lambda made: columns(made, "topic_{}").to_csv(sep="\t", index=False),
    "topic-columns weights.csv": lambda made: with_weights(made).to_csv(index=False),
    "word-rows bare.csv": in_order(lines("{words}", ",")),
    "word-rows bare.txt": in_order(lines("{words}", " ")),
    "word-rows commas.txt": in_order(lines("{words}")),
    "lists lines.txt": in_order(lines("{list}")),
    "lists tuples.txt": lines("({id}, {pairs})"),
    "word-rows ids.tsv": lines("Topic {id}\t{words}", "\t"),
    "word-rows header.csv": table(
        lambda size: ["", *(f"Word {n}" for n in range(size))], lambda n, w: [[f"Topic {n}", *w]]
    ),
    "table lists.csv": table(["Topic", "Count", "Representation"], lambda n, w: [[n, 9, w]]),
    "table spaced.csv": table(["topic_id", "top_10_words"], lambda n, w: [[n, " ".join(w)]]),
    "table foreign.csv": table(["Thema", "Wörter"], lambda n, w: [[n, ", ".join(w)]], ";"),
    "table no-header.tsv": table(None, lambda n, w: [[n, ", ".join(w)]], "\t"),
    "table long-no-header.csv": table(None, lambda n, w: [[n, word] for word in w]),
    "table long.csv": table(["cluster", "label"], lambda n, w: [[n, word] for word in w]),
    "table beta.csv": table(
        ["term", "topic", "beta"], lambda n, w: [[x, n, beta] for x, beta in sorted(weighted(w))]
    ),
    "table documents.csv": table(
        ["Dominant_Topic", "Keywords", "Text"], lambda n, w: [[n, ", ".join(w), t] for t in "ab"]
    ),
    "table gensim.csv": table(
        ["", "Topic", "Terms"],
        lambda n, w: [[n + 7, n, " + ".join(f'{p:.3f}*"{x}"' for x, p in weighted(w))]],
    ),
    "table a.md": lines("| {id} | {words} |", title="| Topic | Top words |\n|---|---|\n"),
    "table records.json": lambda made: json.dumps([{"id": n, "words": w} for n, w in made.items()]),
    "matrix a.csv": lambda made: matrix(made).to_csv(),
    "matrix words-down.csv": lambda made: matrix(made).T.add_prefix("Topic ").to_csv(),
    "lists a.json": json.dumps,
    "lists weights.json": lambda made: json.dumps(
        {n: dict(sorted(weighted(w))) for n, w in made.items()}
    ),
    "lists fields.json": lambda made: json.dumps(
        {n: {"size": 3, "top_words": w} for n, w in made.items()}
    ),
    "lists printed.txt": lambda made: str(
        {n: [(x, np.float64(p)) for x, p in weighted(w)] for n, w in made.items()}
    ),
    "octis a.json": in_order(lambda made: json.dumps({"k": 2, "topics": list(made.values())})),
}
VALUES = {
    "topic-columns frame": columns,
    "topic-columns polars": lambda made: pl.DataFrame(columns(made).to_dict("list")),
    "word-rows frame": lambda made: columns(made).T,
    "table index": lambda made: pd.DataFrame({"words": pd.Series(made)}),
    "table columns": lambda made: {"topic": list(made), "words": list(made.values())},
    "table labels": lambda made: {"cluster": list(made), "labels": list(made.values())},
    "matrix frame": matrix,
    "matrix pair": in_order(lambda made: (matrix(made).to_numpy(), matrix(made).columns)),
    "lists float32": lambda made: {
        n: {x: np.float32(p) for x, p in weighted(w)} for n, w in made.items()
    },
    "lists pairs": lambda made: [(n, [(p, x) for x, p in weighted(w)]) for n, w in made.items()],
    "lists parallel": lambda made: {
        n: list(zip(*weighted(w), strict=True)) for n, w in made.items()
    },
    "lists frames": lambda made: {
        n: pd.DataFrame(weighted(w), columns=["word", "weight"]) for n, w in made.items()
    },
    "lists names": lambda made: ["_".join([str(n), *w]) for n, w in made.items()],
    "lists strings": lambda made: [f"Topic {n}: {' '.join(w)}" for n, w in made.items()],
    "lists array": in_order(lambda made: np.array(list(made.values()))),
}


def check(source, made, layout):
    expected = {str(topic): words for topic, words in made.items()}
    format = layout.split()[0]
    assert read(source) == expected
    assert read_labels(source).summary.format == format
    assert read(source, format=format, top=2) == {n: words[:2] for n, words in expected.items()}


@pytest.mark.parametrize("layout", FILES)
@settings(max_examples=10)
@given(made=topics(), windows=st.booleans())
def test_each_file_layout_reads_back(write, layout, made, windows):
    text = FILES[layout](made).replace("\r\n", "\n")
    text = "\ufeff" + text.replace("\n", "\r\n") if windows else text
    if layout.endswith("bytes.txt"):
        text = text.replace("b'чай'", "'чай'")
    check(write(layout.split()[1], text), made, layout)


@pytest.mark.parametrize("layout", VALUES)
@settings(max_examples=10)
@given(made=topics())
def test_each_python_layout_reads_back(layout, made):
    check(VALUES[layout](made), made, layout)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "Topic 0: Music Piracy\nTopic 1: Tax and Spending", ["Music Piracy"]),
        ("a.txt", "Baking: green tea, cup\nCycling: chain, gears", ["green tea", "cup"]),
        ("a.txt", "Topic 0: web 2.0, blog\nTopic 1: a, b", ["web 2.0", "blog"]),
        ("a.txt", "Topic 0: tea, cup,\n  leaf\nTopic 1: a, b", ["tea", "cup", "leaf"]),
        ("a.txt", "Topic 0: tea cup leaf,\nTopic 1: a b c", ["tea cup leaf"]),
        ("a.txt", "[(0, '0.2*covid-19 + 0.1*u.s.'), (1, '0.1*b')]", ["covid-19", "u.s."]),
        ("a.txt", "Topic 0: Tea\ntea, cup\nTopic 1: Rye\nrye, loaf", ["tea", "cup"]),
        ("a.txt", "Tea\ntea, cup\n\nRye\nrye, loaf", ["tea", "cup"]),
        ("a.txt", "Topic 0:\na b c d\ne f\nDone in 3 s.", ["a", "b", "c", "d", "e", "f"]),
        ("a.txt", "Topic 0:\nword count\ntea 12\ncup 9", ["tea", "cup"]),
        ("a.txt", "Topic 1 Top Words:\n Highest Prob: 2020, tea\n FREX: a, b", ["2020", "tea"]),
        ("a.txt", "0\tcup\t0.1\n0\ttea\t2.1\n1\tcup\t3.1\n1\ttea\t0.1", ["tea", "cup"]),
        ("a.txt", "Topic\xa00:\xa0tea\xa0cup\xa0leaf", ["tea", "cup", "leaf"]),
        ("a.csv", '"Topic 0: tea","cup"\n"Topic 1: rye","cup"', ["tea", "cup"]),
        ("a.csv", 'Topic,Words,Docs\n0,"tea, cup","a ::: 0.5*b\nTopic 1: c"', ["tea", "cup"]),
        ("a.csv", "tea,cup,leaf\nbean\nroast,grind", ["tea", "cup", "leaf"]),
        ("a.csv", "Top words per topic\ntea,cup,leaf\nrye,loaf,oven", ["tea", "cup", "leaf"]),
        ("a.csv", "cluster,keywords\n0,tea,cup\n1,roast,bean\n", ["tea", "cup"]),
        ("a.csv", "topic,term,beta\n0,cup,NA\n0,tea,0.5\n1,rye,0.2", ["tea", "cup"]),
        ("a.txt", "Topic 0: Green Tea\nSize: 12\nTopic 1: Rye\nSize: 9", ["Green Tea"]),
        ("a.txt", "Home baking\nStars, planets\nSoil, seeds", ["Home baking"]),
        ("a.csv", "0,Tea, milk and sugar\n1,Rye", ["Tea, milk and sugar"]),
        ("a.csv", "label\nGreen Tea\nRye", ["Green Tea"]),
        ("a.csv", "topic,keywords,description\nTea,cup,hot\nRye,loaf,dark", ["cup"]),
        ("a.csv", "topic,term,p_value\n0,tea,0.01\n0,cup,0.4", ["tea", "cup"]),
        ("a.csv", 'Topic 1,Topic 2\n"tea, cup","rye, loaf"', ["tea", "cup"]),
        ("a.json", '{"labels": ["Green Tea", "Rye"]}', ["Green Tea"]),
        ("a.csv", "Run of May\n0,Green Tea\n1,Rye", ["Green Tea"]),
        ("a.csv", 'topic,words\n(id),(text)\n0,"a, b"\n1,"c, d"', ["a", "b"]),
        ("a.csv", "tea,2020,no\nrye,1999,yes\noak,leaf,no", ["tea", "2020", "no"]),
        ("a.txt", "0\tNaN\tgreen_tea cup\n1\tNaN\trye loaf", ["green tea", "cup"]),
        ("a.txt", "0\tDrinks\ttea cup leaf pot\n1\tBread\ta b c d", ["tea", "cup", "leaf", "pot"]),
        ("a.csv", 'cluster,label\n0,"Paris, Texas"\n0,film', ["Paris, Texas", "film"]),
        ("a.csv", "model,topic,word,lang\nlda,hot,tea,en\nlda,hot,cup,en", ["tea", "cup"]),
        ("a.csv", "name,word,new york,city\na,b,c,d", ["name", "word", "new york", "city"]),
        ("a.txt", "Topic model  for news\nTopic 0: tea, cup\nTopic 1: a, b", ["tea", "cup"]),
        ("a.txt", "1. Tea\n  - Keywords: tea, cup\n2. Rye\n  - Keywords: a, b", ["tea", "cup"]),
        ("a.csv", "topic,rank,word\n0,2,cup\n0,1,tea", ["tea", "cup"]),
        ("a.csv", "Word_0,P_0,Word_1,P_1\ntea,0.2,bean,0.3\ncup,0.1,roast,0.2", ["tea", "cup"]),
        ("a.csv", 'Topic,Words,Timestamp\n0,"a, b",1\n0,"b, c",2\n0,"b, a",3', ["b", "a", "c"]),
    ],
)
def test_the_first_clusters_labels(write, name, content, expected):
    assert next(iter(read(write(name, content)).values())) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Topic 0: a, b\nTopic 1: c, d\nTopic 0: e, f", "line 3: topic 0 stands twice"),
        ("a.txt", "We went to the shop.\nIt was shut, so we left.", "looks like prose"),
        ("a.txt", "tea\ncup\n\nbean\nroast", "one list of words"),
        ("a.txt", "Tea::: green leaf", "is a gold line"),
        ("a.csv", "model,topic,word\nlda,0,a\nlda,0,b\nnmf,0,c\nnmf,0,d", "column 'model'"),
        ("a.csv", "Topic,Count,Coherence\n0,9,0.4\n1,7,0.3", "only numbers"),
        ("a.csv", "doc,Topic 0,Topic 1\nDoc1,0.1,0.9\nDoc2,0.8,0.2", "whose labels"),
        ("a.csv", "word,score\ntea,0.5\ncup,0.4", "add a cluster column"),
        ("a.csv", "label,weight\ntea,0.5\ncup,0.4", "whose labels"),
        ("a.csv", "label,text\ntea,We had a cup.\ntea,It was hot.", "whose labels"),
        ("a.csv", "topic,text\n0,We went out.\n0,It was shut.", "documents, not labels"),
        ("a.json", '{"lda": {"0": ["a"]}, "nmf": {"0": ["b"]}}', "a whole set of labels"),
        ("a.csv", "Topic,Words,Timestamp\n0,,2020-01-01", "'Words' holds no labels"),
        ("a.csv", "Topic,Words,Timestamp\n", "no rows of labels"),
        ("a.json", '{"a": {"labels": {"0": "Tea"}}, "b": {"labels": {"0": "Rye"}}}', "whole run"),
        ("a.json", '{"k2": {"labels": ["Tea", "Rye"]}, "k1": {"labels": ["Oak"]}}', "whole run"),
        ("a.json", '{"labels": {"lda": {"0": ["a"]}, "nmf": {"0": ["b"]}}}', "whole set"),
        ("a.csv", 'topic,words\n0,"a, b"\n1,"c, d"\nTotal,4', "'Total' is no cluster"),
        ("a.csv", "trial,topic,word\nx,0,a\nx,0,b\ny,0,a\ny,0,c", "column 'trial'"),
        ("a.json", '["1 Direction fans", "2 Pac songs"]', "is an id"),
        ("a.json", '{"0": [3, 17], "1": [5, 2]}', "empty or numbers"),
        ("a.json", '[["tea", 0.5], ["cup", 0.4]]', "one word with its weight"),
        ("a.json", '{"0": ["tea", 0.5, "cup", 0.4]}', "'0.5' must be a label"),
    ],
)
def test_what_is_no_set_of_labels_is_refused(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '[{"label": "Tea (Green, Black)", "x": 0.5}, {"label": "Rye", "x": 1.5}]'),
        ("a.csv", 'topic_label,size\n"Tea (Green, Black)",9\nRye,7'),
    ],
)
def test_names_without_ids_are_numbered(write, name, content):
    assert read(write(name, content)) == {"0": ["Tea (Green, Black)"], "1": ["Rye"]}


def test_a_table_whose_only_words_are_named_as_its_ids(write):
    with pytest.raises(InputError, match=r"labels \(a name like 'labels'\) among 'label', 'size'"):
        read(write("a.csv", "label,size\nGreen tea,9\nRye bread,7"), cluster_column="label")


def test_the_advice_for_an_ambiguous_table_leads_to_either_reading(write):
    path = write("a.csv", ",0,1\n0,tea,bean\n1,cup,roast\n")
    with pytest.raises(InputError, match="format='word-rows' or format='topic-columns'"):
        read(path)
    assert read(path, format="word-rows") == {"0": ["tea", "bean"], "1": ["cup", "roast"]}
    assert read(path, format="topic-columns") == {"0": ["tea", "cup"], "1": ["bean", "roast"]}


@pytest.mark.parametrize("header", ["V1,V2,V3", "0,1,2"])
def test_a_repeated_word_does_not_tell_which_way_topics_run(write, header):
    with pytest.raises(InputError, match="a row or a column"):
        read(write("a.csv", f"{header}\ntea,tea,rye\ncup,pot,loaf\n"))


def test_capitals_lead_to_a_question_and_either_answer_is_followed(write):
    path = write("a.csv", "Tea,Coffee\ncup,bean\nleaf,roast")
    with pytest.raises(InputError, match="is a header; give header="):
        read(path)
    assert read(path, header=True) == {"Tea": ["cup", "leaf"], "Coffee": ["bean", "roast"]}
    assert read(path, header=False, format="word-rows")["0"] == ["Tea", "Coffee"]
    path = write("b.csv", "Tea,cup,leaf,pot\nCoffee,bean,roast,mill")
    with pytest.raises(InputError, match="cluster_column='1' if so"):
        read(path)
    assert read(path, cluster_column="1")["Tea"] == ["cup", "leaf", "pot"]
    assert read(path, format="word-rows")["0"] == ["Tea", "cup", "leaf", "pot"]


def test_rising_weights_keep_their_order_and_refuse_to_be_cut():
    topics = {0: [("pot", 0.1), ("cup", 0.2), ("tea", 0.3)]}
    assert read(topics) == {"0": ["pot", "cup", "tea"]}
    with pytest.raises(InputError, match="would keep the lightest words"):
        read(topics, top=2)


def test_a_row_of_totals_is_left_out_and_another_stray_row_gets_a_note(write):
    rows = "topic,words,size\n0,tea,2\n1,rye,3\n2,oak,1\nOther,,4\nTotal,,10"
    found = read_labels(write("a.csv", rows))
    assert list(found.clusters) == ["0", "1", "2", "Other"]
    assert "line 6: left out a row of totals" in found.notes[0]
    assert "read 'Other' as clusters too" in found.notes[1]
    assert "no labels for 1 cluster: 'Other'" in found.notes[2]


def test_the_summary_shows_the_first_cluster_that_is_no_outlier():
    summary = read_labels({-1: "the, of", 0: "green tea, cup"}).summary
    assert str(summary).endswith("2 clusters, 4 labels; first: '0', ['green tea', 'cup']")


def test_counts_with_thousands_and_an_empty_rank(cases):
    assert read(cases / "0.2.0/thousands.csv", top=1) == {"0": ["tea"], "1": ["bean"]}
    assert read(cases / "0.2.0/empty-rank.csv")["0"] == ["tea", "cup", "junk"]
    with pytest.raises(InputError, match="is a header"):
        read(cases / "0.2.0/cities.csv")


def test_a_matrix_in_long_form_gives_ten_words():
    rows = [(topic, f"w{n}", n if topic else -n) for topic in (0, 1) for n in range(30)]
    frame = pd.DataFrame(rows, columns=["topic", "term", "beta"])
    assert read(frame)["1"] == [f"w{n}" for n in range(29, 19, -1)]
    assert len(read(frame, top=25)["0"]) == 25


RIGHT = [["flour", "yeast", "water", "dough"], ["chain", "gears", "water", "saddle"]]


@pytest.mark.parametrize(
    "name",
    [
        *["over-time.csv", "spaced-words.csv", "topic-lines-number.txt", "topic-lines.txt"],
        *["sklearn.txt", "stm.txt", "column-per-topic.csv", "word-columns.csv"],
        *["bare-rows.csv", "bare-rows.txt"],
    ],
)
def test_files_that_the_first_release_misread(cases, name):
    assert list(read(cases / "labels" / name, top=4).values()) == RIGHT


def test_other_cases(cases):
    folder = cases / "labels"
    assert read(folder / "names-as-keywords.csv") == {"0": ["Sourdough Loaf"], "1": ["Road Bike"]}
    assert read(folder / "stm.txt", label_column="frex")["1"] == ["yeast", "dough", "loaf", "oven"]
    with pytest.raises(InputError, match="column 'number_of_clusters' tells them apart"):
        read(folder / "two-runs.csv")
    for name in ("empty-labels.csv", "numbers-only.csv"):
        with pytest.raises(InputError, match="holds no labels"):
            read(folder / name)


def test_text_files_of_labels_do_not_import_polars(write):
    paths = [write("a.txt", "Topic 0: a, b"), write("a.csv", "cluster,label\n0,a")]
    code = (
        "import sys; from goldkey import evaluate_labels\n"
        "for path in sys.argv[1:]: evaluate_labels(path, {'Tea': 'a cup', 'Pie': 'b'}).text()\n"
        "assert 'polars' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, *paths], check=True)
