"""Each live model's keywords belong to the documents that it puts in the same topic."""

import random

import numpy as np
import pytest

from goldkey import InputError, describe_clusters, evaluate_clusters
from goldkey.labels.readers.labels import read_labels
from goldkey.topic_models.adapters import could_be_distances, topic_model

pytestmark = pytest.mark.filterwarnings("ignore")

THEMES = [[f"{stem}{letter}" for letter in "abcdefghijkl"] for stem in ("rye", "sky", "oak")]
_chooser = random.Random(0)
TOKENS = [_chooser.choices(theme, k=20) for theme in THEMES * 15]
TEXTS = list(map(" ".join, TOKENS))


def share_that_match(model):
    """Of the documents, those whose topic's best word is of their own theme."""
    adapter = topic_model(model)
    labels = read_labels(model).clusters
    topics = adapter.assignments(TOKENS)
    pairs = zip(topics, TOKENS, strict=True)
    return np.mean([labels[str(n)].descriptive[0][:3] == words[0][:3] for n, words in pairs])


def trained(kind, **settings):
    model = getattr(pytest.importorskip("tomotopy"), kind)(seed=0, **settings)
    for words in TOKENS:
        model.add_doc(words)
    model.train(100, workers=1)
    return model


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("LDAModel", {"k": 4}),
        ("HDPModel", {"initial_k": 5}),
        ("PAModel", {"k1": 2, "k2": 5}),
        ("HPAModel", {"k1": 2, "k2": 3}),
        ("CTModel", {"k": 4}),
        ("DMRModel", {"k": 4}),
        ("PTModel", {"k": 4}),
        ("LLDAModel", {"k": 4}),
        ("PLDAModel", {"latent_topics": 4}),
    ],
)
def test_tomotopy(kind, settings):
    assert share_that_match(trained(kind, **settings)) == 1


def test_local_topics_have_keywords_too():
    model = trained("MGLDAModel")
    assert len(read_labels(model).clusters) == len(model.docs[0].get_topic_dist())


def test_the_levels_of_a_hierarchy_are_no_topics():
    with pytest.raises(InputError, match="HLDAModel does not put each document in one topic"):
        evaluate_clusters(TEXTS, trained("HLDAModel", depth=3))


@pytest.mark.parametrize("has_plain_dict", [False, True])
@pytest.mark.parametrize("kind", ["LdaModel", "Nmf", "HdpModel", "LsiModel"])
def test_gensim(kind, has_plain_dict):
    gensim = pytest.importorskip("gensim")
    words = gensim.corpora.Dictionary(TOKENS)
    bags = list(map(words.doc2bow, TOKENS))
    settings = {
        "LdaModel": {"num_topics": 5, "passes": 5, "random_state": 0, "per_word_topics": True},
        "Nmf": {"num_topics": 3, "passes": 5, "random_state": 0},
        "HdpModel": {"T": 10, "K": 3, "random_state": 0, "max_chunks": 30},
        "LsiModel": {"num_topics": 3},
    }
    vocabulary = dict(words) if has_plain_dict else words
    model = getattr(gensim.models, kind)(bags, id2word=vocabulary, **settings[kind])
    if kind != "LsiModel":
        assert share_that_match(model) > 0.95
        return
    with pytest.raises(InputError, match="does not put each document in one topic"):
        evaluate_clusters(TOKENS, model)
    with pytest.raises(InputError, match="negative"):
        evaluate_clusters(TOKENS, [[(0, 0.5), (1, -0.9)]] * len(TOKENS))


@pytest.mark.parametrize("count", [2, 3, 8])
def test_scikit_learn_distances_are_not_weights(count):
    from sklearn.cluster import KMeans
    from sklearn.decomposition import NMF, LatentDirichletAllocation
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = (vectorizer := TfidfVectorizer()).fit_transform(TEXTS)
    means = KMeans(count, random_state=0, n_init=1).fit(vectors)
    for scale in (1, 0.01):
        with pytest.raises(InputError, match="may hold distances"):
            describe_clusters(TEXTS, scale * means.transform(vectors))
    assert list(topic_model((means, vectorizer)).assignments(TEXTS)) == list(means.labels_)
    for model in (NMF(count), LatentDirichletAllocation(count, max_iter=2, random_state=0)):
        assert not could_be_distances(model.fit_transform(vectors))


@pytest.fixture
def bertopic():
    library = pytest.importorskip("bertopic")
    from bertopic.cluster import BaseCluster
    from bertopic.dimensionality import BaseDimensionalityReduction

    model = library.BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=BaseCluster())
    topics = [-1, -1, -1, *(np.arange(3, len(TEXTS)) % 3)]
    model.fit(TEXTS, embeddings=np.eye(3)[np.arange(len(TEXTS)) % 3], y=topics)
    model.set_topic_labels({n: model.get_topic(n)[0][0][:3].title() for n in range(3)})
    return model


def judged(model):
    return evaluate_clusters(TEXTS, model, only="fit", scorer="tfidf")


def test_bertopics_custom_names_are_judged_beside_its_keywords(bertopic):
    keywords, names = judged(bertopic).label_sets
    assert [c.labels for c in names.clusters] == [
        (c.labels[0][:3].title(),) for c in keywords.clusters
    ]


@pytest.mark.parametrize("change", ["outliers reduced", "merged"])
def test_bertopics_stale_custom_names_are_never_used(bertopic, change):
    if change == "merged":
        bertopic.merge_topics(TEXTS, [0, 1])
    else:
        topics = bertopic.reduce_outliers(TEXTS, bertopic.topics_, strategy="c-tf-idf")
        bertopic.update_topics(TEXTS, topics=topics)
    with pytest.raises(InputError, match="set it again"):
        read_labels(bertopic, label_column="CustomName")
    result = judged(bertopic)
    assert len(result.label_sets) == 1
    assert any("CustomName" in note for note in result.notes)
