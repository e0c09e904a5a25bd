"""Clusters mapped to a gold by their documents."""

import json

import polars as pl
import pytest
from support import EXAMPLES

from goldkey import InputError, evaluate_clusters

POSTS, GOLD = EXAMPLES / "posts.csv", EXAMPLES / "topics.gold"
TOPICS = {"0": "Baking", "1": "Astronomy", "2": "Gardening", "3": "Cycling"}


def match(gold, **options):
    return evaluate_clusters(POSTS, cluster_column="topic", gold=gold, only="gold", **options).gold


def test_from_the_command(run, model):
    command = "clusters", POSTS, "--cluster-column", "topic", "--gold", GOLD
    found = json.loads(run(*command, "--json").stdout)["gold"]
    assert (found["mapping"], set(found["status"].values())) == (TOPICS, {"clear"})
    assert min(found["probability"].values()) >= 0.8
    assert found["diagnosis"] == {"junk": [], "missing": [], "fused": {}, "split": {}}


def test_a_gold_that_lacks_a_topic_and_has_another(model):
    found = match(["Astronomy", "Baking", "Cycling", "Tax law"], source="names")
    assert [found.mapping[cluster] for cluster in "013"] == ["Baking", "Astronomy", "Cycling"]
    assert found.status["2"] != "clear"
    assert found.diagnosis.missing == ("Tax law",)


def test_a_mixed_or_tiny_cluster_is_not_clear(model):
    posts = pl.read_csv(POSTS).filter(pl.col("topic") >= 0)
    is_first = pl.int_range(pl.len()).over("topic") < 2
    cluster = pl.when(pl.col("topic") > 0).then(1).when(is_first).then(0).otherwise(2)
    clusters = posts.select(cluster).to_series()
    found = evaluate_clusters(posts["text"], clusters, gold=GOLD, only="gold").gold
    assert found.status == {"0": "doubtful", "1": "doubtful", "2": "clear"}


def test_an_unrelated_gold_matches_nothing(model):
    found = match(["Tax law", "Databases", "Opera", "Elections"], source="names")
    assert set(found.mapping.values()) == set(found.probability.values()) == {None}


def test_without_the_extra_it_works_from_words_and_says_so(monkeypatch):
    def missing(*_):
        raise InputError("no extra")

    monkeypatch.setattr("goldkey.sources.embeddings.Embedder", missing)
    result = evaluate_clusters(POSTS, cluster_column=["topic", "kmeans"], gold=GOLD, only="gold")
    assert (result.gold.mapping, result.gold.uses_embeddings) == (TOPICS, False)
    assert [found.clustering for found in result.gold_matches] == ["topic", "kmeans"]
    assert "In 'topic': 4 of 4 clusters match a topic clearly" in result.text()
    assert "by words alone" in result.text()


def test_the_gold_is_that_of_the_run_in_the_verdict():
    runs = {"cluster_column": ["kmeans", "topic"], "class_column": "topic"}
    result = evaluate_clusters(POSTS, **runs, gold=GOLD, only=["gold", "classes"])
    assert result.gold.clustering == result.to_dict()["gold"]["clustering"] == "topic"
    assert "In 'topic': 4 of 4 clusters match" in result.text()


def test_a_random_partition_is_not_clear(data, model):
    table = pl.read_csv(data / "clusterings/banking77.csv").gather_every(5)
    names = table["category"].unique().to_list()
    options = {"gold": names, "source": "names", "only": "gold"}
    found = evaluate_clusters(table["text"], table["random-16"], **options).gold
    assert found.status_counts["clear"] == 0
    assert len(found.covered_topics()) <= 1


def test_a_source_needs_a_gold():
    with pytest.raises(InputError, match="give gold="):
        evaluate_clusters(POSTS, source="names")


def test_embeddings_of_another_width_are_refused(model):
    vectors = [[1.0, row] for row in range(len(pl.read_csv(POSTS)))]
    with pytest.raises(InputError, match="has 2 dimensions and the model's vectors 384"):
        match(GOLD, embeddings=vectors, model="Xenova/all-MiniLM-L6-v2")
