import csv
import gzip
import io
import json
from functools import partialmethod

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES

from goldkey import InputError, describe_clusters, evaluate_clusters
from goldkey.clusters.readers.documents import find_columns, open_rows, read_documents
from goldkey.tables.input_file import InputFile, ReadOptions
from goldkey.tables.table import Table

WORDS = st.sampled_from(
    ["label", "gold", "no", "text", "cluster", "tea,", '"thé"', "茶", "1;2", "\n"]
)
TEXT = st.lists(WORDS, max_size=4).map(lambda words: " ".join(["a", *words, "z"]))
ROWS = st.lists(st.tuples(st.sampled_from(["0", "1", "-1", "no", "topic"]), TEXT), min_size=1)


def delimited(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def layouts(rows):
    records = [{"text": text, "cluster": cluster} for cluster, text in rows]
    contexts = "".join(f'<cluster id="{c}"><context>{t}</context></cluster>\n' for c, t in rows)
    return {
        "a.csv": delimited([("cluster", "text"), *rows], ","),
        "b.csv": delimited([("Text", "Topic"), *(row[::-1] for row in rows)], ";"),
        "a.tsv.gz": gzip.compress(delimited([("cluster", "text"), *rows], "\t").encode()),
        "a.json": json.dumps(records),
        "a.jsonl": "\n".join(map(json.dumps, records)),
        "a.contexts": contexts,
    }


def read_back(source):
    rows = open_rows(source, [], None, ReadOptions())
    documents = read_documents(rows, *find_columns(rows.head, []), False, [])
    return list(zip(documents.clusters[0], map(str.split, documents.texts), strict=True))


@settings(max_examples=30)
@given(ROWS, st.sampled_from([40, 2**20]))
def test_every_layout_reads_back_as_it_was_made(tmp_path, rows, size):
    expected = [(cluster, text.split()) for cluster, text in rows]
    frame = pl.DataFrame(rows, ["cluster", "text"], orient="row")
    frame.write_parquet(tmp_path / "a.parquet")
    for name, content in layouts(rows).items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(InputFile, "parts", partialmethod(InputFile.parts, size=size))
        for source in [frame, frame.to_dicts(), *tmp_path.glob("[ab].*")]:
            assert read_back(source) == expected, source


def test_clusters_named_like_columns_stay_clusters():
    assert read_back({"label": ["a b"], "topic": ["c"]}) == [
        ("label", ["a", "b"]),
        ("topic", ["c"]),
    ]


def test_the_result_says_what_was_read(write):
    path = write("a.csv", "id,category,topic,body\n1,x,0,tea\n2,y,1,bean\n")
    (summary,) = evaluate_clusters(path, class_column="category").inputs
    assert summary.columns == {"cluster": "topic", "text": "body", "class": "category"}
    assert (summary.format, summary.counts) == ("csv", {"documents": 2, "clusters": 2})
    with pytest.raises(InputError, match="choose from contexts, json, table"):
        evaluate_clusters(path, format="xml")


def test_file_names_beside_classes_are_not_taken_for_texts(write):
    path = write("a.csv", "file,topic,kind\na.txt,0,x\nb.txt,1,y\n")
    assert evaluate_clusters(path, class_column="kind").label_sets == ()


TEXTS = pd.read_csv(EXAMPLES / "documents.csv")["text"].tolist()
TOKENS = [text.lower().replace(".", "").replace(",", "").split() for text in TEXTS]


def clusters_and_labels(result):
    labels = {c.cluster: c.labels for c in result.label_sets[0].clusters}
    return result.document_table()["cluster"].to_list(), labels


def test_a_scikit_learn_clusterer_or_topic_matrix():
    from sklearn.cluster import KMeans
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = (vectorizer := TfidfVectorizer(stop_words="english")).fit_transform(TEXTS)
    means = KMeans(4, random_state=0).fit(vectors)
    assert clusters_and_labels(evaluate_clusters(TEXTS, means))[0] == means.labels_.tolist()
    weights = (nmf := NMF(4)).fit_transform(vectors)
    clusters, labels = clusters_and_labels(
        evaluate_clusters(TEXTS, weights, labels=(nmf, vectorizer))
    )
    assert clusters == weights.argmax(axis=1).tolist()
    assert labels["0"][0] == vectorizer.get_feature_names_out()[nmf.components_[0].argmax()]
    with pytest.raises(InputError, match="document-topic matrix"):
        evaluate_clusters(TEXTS, nmf)


def test_gensim():
    pytest.importorskip("gensim")
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    bags = list(map((words := Dictionary(TOKENS)).doc2bow, TOKENS))
    lda = LdaModel(bags, 3, words, passes=10, random_state=0)
    clusters, labels = clusters_and_labels(evaluate_clusters(TOKENS, lda))
    assert clusters == [max(lda[bag], key=lambda pair: pair[1])[0] for bag in bags]
    assert labels["0"] == tuple(word for word, _ in lda.show_topic(0))


def test_tomotopy():
    lda = pytest.importorskip("tomotopy").LDAModel(k=2, seed=0)
    for words in TOKENS:
        lda.add_doc(words)
    lda.train(20, workers=1)
    clusters, labels = clusters_and_labels(evaluate_clusters(TEXTS, labels=lda))
    assert clusters == [document.get_topic_dist().argmax() for document in lda.docs]
    assert labels["0"] == tuple(word for word, _ in lda.get_topic_words(0))


def test_bertopic_as_a_model_a_frame_and_a_file(tmp_path):
    bertopic = pytest.importorskip("bertopic")
    from bertopic.cluster import BaseCluster
    from bertopic.dimensionality import BaseDimensionalityReduction

    model = bertopic.BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=BaseCluster())
    model.fit(TEXTS, embeddings=np.eye(20), y=[-1, *np.arange(1, 20) // 5])
    (info := model.get_document_info(TEXTS)).to_csv(tmp_path / "info.csv")
    expected = evaluate_clusters(TEXTS, model.topics_, labels=model.get_topic_info())
    for arguments in ((TEXTS, model), (model, TEXTS), (info,), (tmp_path / "info.csv",)):
        result = evaluate_clusters(*arguments)
        assert result.label_sets[0].clusters == expected.label_sets[0].clusters
        assert "flatter" in str(result)


def test_ids_as_numpy_saves_them_and_accents_in_either_form(write):
    path = write("a.csv", "cluster,kind\n1.00e+00,thé\n1,the\u0301\n-1.00e+00,x\n1.2e+01,Thé\n")
    result = evaluate_clusters(path, class_column="kind")
    assert result.classes.table == {"1": {"thé": 2}, "12": {"Thé": 1}}
    assert "look alike and were kept apart: 'Thé', 'thé'" in result.notes[1]


@pytest.mark.parametrize("cell", ["NaN", "NA", "#N/A", "(1)", "-", "Total", "[id]"])
def test_a_missing_number_is_no_cluster(write, cell):
    with pytest.raises(InputError, match="line 4: column 'topic' holds"):
        evaluate_clusters(write("a.csv", f"topic,text\n0,tea\n1,bean\n{cell},cup\n"))


def test_texts_that_are_missing(write):
    with pytest.raises(InputError, match="holds no texts"):
        evaluate_clusters(write("a.csv", "id,topic\np1,0\np2,1\n"))
    with pytest.raises(InputError, match="every text is empty"):
        evaluate_clusters(["", None], [0, 1], labels=["tea", "bean"])
    assert "no text in 1 document" in str(evaluate_clusters(["tea", None], [0, 1]))


def test_octis_output():
    output = {
        "topics": [["tea", "cup"], ["bean", "roast"]],
        "topic-document-matrix": np.array([[0.9, 0.2, 0], [0.1, 0.8, 0]]),
    }
    clusters, labels = clusters_and_labels(evaluate_clusters(["tea", "bean", ""], output))
    assert (clusters, labels) == ([0, 1, -1], {"0": ("tea", "cup"), "1": ("bean", "roast")})


@pytest.mark.parametrize(
    "weights",
    [[[0.9, 0.1], [0.2, 0.8], [0.0, 0.0]], [[(0, 0.9), (1, 0.1)], [(1, 0.8)], []]],
    ids=["dense", "gensim"],
)
def test_rows_of_weights_give_each_document_its_strongest_topic(weights):
    texts = [np.array(["tea"]), ["beans"], "milk"]
    made = describe_clusters(texts, weights, outliers=True).labels
    found = {cluster: labels.descriptive for cluster, labels in made.items()}
    assert found == {"-1": ("milk",), "0": ("tea",), "1": ("beans",)}


@pytest.mark.parametrize("clusters", [[["a", "b"], ["c", "d"]], [[0], [1]]])
def test_other_nested_clusters_are_refused(clusters):
    with pytest.raises(InputError, match="cluster"):
        describe_clusters(["tea", "beans"], clusters)


def test_a_word_among_numbered_clusters_is_pointed_out():
    result = evaluate_clusters(None, ["0", "1", "2", "about 2"], classes=list("abcc"))
    assert "has 'about 2' among its numbers" in result.notes[0]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("dominant-no-text.csv", "holds no texts"),
        ("ids-only.csv", "holds no texts"),
        ("weights-only.csv", "holds no texts"),
        ("mallet-doc-topics.txt", "holds no texts"),
        ("text-index-matrix.csv", "document-topic matrix"),
    ],
)
def test_tables_that_hold_no_texts_or_no_clusters(cases, name, message):
    with pytest.raises(InputError, match=message):
        evaluate_clusters(cases / "0.2.0" / name)


def test_no_option_makes_texts_of_numbers_or_clusters_of_weights(write):
    path = write("a.csv", "topic,share,text\n0,0.75,green tea\n1,0.5,rye loaf\n")
    with pytest.raises(InputError, match="'share' holds no texts"):
        evaluate_clusters(path, text_column="share")
    with pytest.raises(InputError, match="'share' holds weights, not cluster ids"):
        evaluate_clusters(path, cluster_column="share")


def test_cases_that_the_second_release_misread(cases):
    folder = cases / "0.2.0"
    (own,) = evaluate_clusters(folder / "old-document-info.csv", only="fit").label_sets
    assert (own.name, own.clusters[0].labels) == (
        "Top_n_words",
        ("week", "friend", "oven", "today"),
    )
    assert evaluate_clusters(folder / "codes.csv", class_column="class").classes.ami == 1
    assert describe_clusters(folder / "reference.csv").inputs[0].columns["text"] == "abstract"


def test_a_tables_own_labels_and_ids_are_handed_on():
    frame = pl.DataFrame(
        {
            "post_id": ["p1", "p2", "p3", "p4"],
            "topic": [0, 0, 1, 1],
            "topic_name": ["Tea, hot and iced"] * 2 + ["Rye"] * 2,
            "keywords": ["tea, cup"] * 2 + ["rye, loaf"] * 2,
            "post": ["green tea", "a cup", "dark rye", "a loaf"],
        }
    )
    result = evaluate_clusters(frame, only="fit", scorer="tfidf")
    keywords, names = result.label_sets
    assert (keywords.clusters[0].labels, keywords.is_from_documents) == (("tea", "cup"), True)
    assert (names.clusters[0].labels, names.is_from_documents) == (("Tea, hot and iced",), False)
    assert {document.id for document in keywords.clusters[0].worst_members} <= {"p1", "p2"}
    assert keywords.clusters[0].worst_members
    assert "first: '0', ['Tea, hot and iced']" in str(result.inputs[-1])
    authors = frame.drop("topic_name").with_columns(keywords=pl.col("post"))
    assert evaluate_clusters(authors, only="fit").label_sets[0].name == "describe"


@pytest.mark.parametrize("name", ["kmeans_cluster", "lda_label", "Topic Name"])
def test_known_classes_do_not_pass_for_a_models_clusters(name):
    def cluster_columns(table, cluster_columns=(), **named):
        return tuple(find_columns(Table(table, "a"), cluster_columns, **named)[0])

    table = {"text": ["green tea", "black tea", "rye loaf"], name: [0, 1, 1]}
    assert cluster_columns(table) == (name,)
    assert cluster_columns(table | {"label": ["a", "b", "b"]}) == ("label",)
    table["category"] = ["drink", "drink", "food"]
    with pytest.raises(InputError, match=f"cluster_column= one of 'category', '{name}'"):
        cluster_columns(table)
    assert cluster_columns(table, class_column="category") == (name,)


@pytest.mark.parametrize(
    ("rows", "clusters"),
    [
        ("source,cluster,text\nweb,1,green tea\nweb,1,black tea\nweb,2,rye\nTotal,4,", ["1", "2"]),
        ("text,cluster\ngreen tea,0\nblack tea,0\nrye bread,1\nTotal,3", ["0", "1"]),
        ("id,cluster,text\na,0,green tea\nb,0,black tea\nc,1,rye\nTotal,3,Total", ["0", "1"]),
        ("cluster,text\nTea,green tea\nTea,black tea\nRye,rye bread\nTotal,3", ["Rye", "Tea"]),
        (
            "cluster,text\nShell,oil fields\nShell,oil price\nTotal,oil in France",
            ["Shell", "Total"],
        ),
    ],
)
def test_a_row_of_totals_is_no_cluster(write, rows, clusters):
    made = describe_clusters(write("a.csv", rows))
    assert list(made.labels) == clusters
    assert any("row of totals" in note for note in made.notes) == ("Total" not in clusters)


def test_a_text_of_spaces_is_no_text():
    made = describe_clusters({"text": ["green tea", " \n", "rye loaf"], "cluster": [0, 0, 1]})
    assert any("found no text in 1 document," in note for note in made.notes)


def test_a_models_column_is_found_beside_its_weights():
    table = {
        "text": ["green tea", "rye loaf"],
        "p0": [0.9, 0.2],
        "p1": [0.1, 0.8],
        "assigned_topic": [0, 1],
    }
    assert find_columns(Table(table, "a"), [])[0] == ["assigned_topic"]


def test_a_few_columns_of_fractions_make_no_matrix(write):
    rows = "text,aspect,airline,user,zone,sure,sure_why\ntea,a,x,u,z,0.35,0.5\nrye,b,x,v,z,0.6,0.25"
    with pytest.raises(InputError, match="name it with cluster_column"):
        describe_clusters(write("a.csv", rows))
