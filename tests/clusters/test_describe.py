import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from support import EXAMPLES

from goldkey import InputError, describe_clusters, evaluate_labels, find_collocations

DOCUMENTS = pd.read_csv(EXAMPLES / "documents.csv")
TOPICS = {"0": "Baking", "1": "Astronomy", "2": "Gardening", "3": "Cycling"}


def test_contrast_by_hand():
    result = describe_clusters({"a": ["tea, cup", "tea", "tea"], "b": ["bean, cup", "cup"]}, top=1)
    g2 = chi2_contingency([[3, 1], [0, 3]], correction=False, lambda_="log-likelihood").statistic
    assert result.table.row(0) == ("a", "tea", pytest.approx(g2))


def test_a_phrase_takes_the_place_of_its_words():
    labels = describe_clusters(DOCUMENTS).labels["1"].descriptive
    assert "small telescope" in labels
    assert "telescope" not in labels


def test_one_cluster_gets_its_most_frequent_terms():
    assert describe_clusters({0: ["tea, cup", "tea"]}).labels["0"].descriptive == ("tea", "cup")


@pytest.mark.parametrize(("ngram", "measure"), [(2, "ll"), (2, "dice"), (3, "ll")])
def test_senseclusters_method_is_collocations_on_each_cluster(ngram, measure):
    options = {"ngram": ngram, "measure": measure, "min_count": 1, "top": 10, "stoplist": "none"}
    result = describe_clusters(DOCUMENTS, method="senseclusters", **options)
    for cluster, texts in DOCUMENTS.groupby("cluster")["text"]:
        expected = find_collocations(texts, **options).table["ngram"]
        assert result.labels[str(cluster)].descriptive == tuple(expected)


def test_every_kind_of_input_gives_the_same_labels(write, tmp_path):
    for row, (cluster, text) in DOCUMENTS.iterrows():
        write(f"folder/{cluster}/{row}.txt", text)
    by_cluster = DOCUMENTS.groupby("cluster")["text"].apply(list).to_dict()
    contexts = "".join(
        f'<cluster id="{cluster}">\n'
        + "".join(
            f'<instance id="1">\n<context>\n{text} & \n</context>\n</instance>' for text in texts
        )
        + "</cluster>\n"
        for cluster, texts in by_cluster.items()
    )
    lines = write("a.jsonl", DOCUMENTS.to_json(orient="records", lines=True))
    expected = describe_clusters(DOCUMENTS["text"], DOCUMENTS["cluster"]).labels
    sources = [
        EXAMPLES / "documents.csv",
        tmp_path / "folder",
        write("a.clusters_context", contexts),
    ]
    for source in [*sources, lines, by_cluster, pd.Series(by_cluster), DOCUMENTS[::-1]]:
        assert describe_clusters(source).labels == expected


def test_senseclusters_own_contexts(data):
    path = data / "senseclusters/saipan-pizza.clusters_context"
    labels = describe_clusters(path, method="senseclusters").labels
    assert "mick mccarthy" in labels["0"].descriptive
    assert "fast food" in labels["1"].discriminating


@pytest.mark.parametrize("name", ["out.label", "out.csv", "out.parquet", "out.json", "out.xlsx"])
def test_what_is_written_reads_back(tmp_path, name):
    result = describe_clusters(
        pd.concat([DOCUMENTS, pd.DataFrame({"cluster": [4], "text": "the"})])
    )
    result.export(tmp_path / name)
    evaluated = evaluate_labels(tmp_path / name, EXAMPLES / "topics.gold")
    assert evaluated.labels == result.labels
    assert evaluated.mapping == {**TOPICS, "4": None}


def test_the_command_prints_a_label_file(run):
    printed = run("describe", EXAMPLES / "documents.csv").stdout
    assert printed.strip() == str(describe_clusters(DOCUMENTS)).strip()


def test_a_document_without_a_cluster(write):
    with pytest.raises(InputError, match="line 3: column 'cluster' is empty"):
        describe_clusters(write("a.csv", "cluster,text\n0,tea\n,cup\n"))


def test_missing_values_never_become_the_word_nan():
    texts = [["green", "tea"], "beans", float("nan")]
    assert describe_clusters(texts, [0, 1, 1]).labels["1"].descriptive == ("beans",)
    with pytest.raises(InputError, match="row 3"):
        describe_clusters(texts, [0, 1, float("nan")])


@pytest.mark.parametrize("method", ["contrast", "senseclusters"])
@pytest.mark.parametrize("measure", ["ll", "clr"])
def test_the_size_of_the_shares_changes_nothing(monkeypatch, method, measure):
    options = {"method": method, "measure": measure, "ngram": 3 if measure == "ll" else 2}
    whole = describe_clusters(DOCUMENTS, **options).table
    monkeypatch.setattr("goldkey.clusters.terms._TOKENS_PER_SHARE", 7)
    assert describe_clusters(DOCUMENTS[::-1], **options).table.equals(whole)


def test_labels_are_words_as_written():
    documents = {0: "NT-proBNP (Alzheimer's), 0.05, 95%", 1: "Maße"}
    labels = describe_clusters(documents).labels
    assert (labels["0"].descriptive, labels["1"].descriptive) == (
        ("alzheimer's", "nt-probnp"),
        ("maße",),
    )
    assert describe_clusters(documents, split_words=True).labels["1"].descriptive == ("masse",)


def test_a_label_with_a_comma_in_a_number_reads_back(tmp_path):
    result = describe_clusters({0: "1,2-dichloroethane", 1: "dough"})
    assert result.labels["0"].descriptive == ("1,2-dichloroethane",)
    result.export(tmp_path / "a.label")
    assert evaluate_labels(tmp_path / "a.label", EXAMPLES / "topics.gold").labels == result.labels


def test_the_language_picks_the_stop_list():
    labels = describe_clusters({0: "der Tee", 1: "die Bohne"}, language="de").labels
    assert labels["0"].descriptive == ("tee",)


def test_outliers_are_left_out_aloud():
    result = describe_clusters(["tea", "bean", "thanks"], [0, 1, -1])
    assert (list(result.labels), result.inputs[0].counts["documents"]) == (["0", "1"], 3)
    assert "left out 1 outlier" in result.notes[0]
    with pytest.raises(InputError, match="outliers=True"):
        describe_clusters(["thanks"], [-1])


@pytest.mark.parametrize("method", ["contrast", "senseclusters"])
def test_texts_of_stop_words_alone(method):
    assert "found no labels" in describe_clusters(["", "of the"], [0, 1], method=method).notes[-1]


def test_a_document_topic_matrix_gives_the_clusters():
    weights = np.array([[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]])
    made = describe_clusters(["green tea", "tea leaf", "beans"], weights, top=1)
    assert [labels.descriptive for labels in made.labels.values()] == [("tea",), ("beans",)]


def test_a_stray_id_is_pointed_out():
    made = describe_clusters(["green tea", "rye loaf", "oak bark", "red cup"], [0, 1, 2, "about 0"])
    assert "'about 0' among its numbers" in made.notes[0]
