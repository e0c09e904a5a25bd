"""Live topic models give the same labels as objects and as the files that people save."""

import json
import random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from goldkey import InputError, evaluate_labels
from goldkey.labels.readers.labels import is_one_label_set, read_labels

THEMES = {
    "Baking": "flour yeast dough oven loaf crust knead bread starter rye gluten proof",
    "Cycling": "chain gears saddle brakes pedal wheel tyre helmet spoke frame bike road",
    "Astronomy": "star planet orbit moon comet galaxy telescope nebula eclipse sky lunar solar",
}


@pytest.fixture(scope="session")
def documents():
    chooser = random.Random(0)
    weights = range(12, 0, -1)
    themes = [words.split() for words in THEMES.values()] * 15
    return [chooser.choices(words, weights, k=20) for words in themes]


@pytest.fixture(scope="session")
def bertopic(documents):
    """Fitted on word counts with PCA and k-means, which need no download and no compiling."""
    library = pytest.importorskip("bertopic")
    from bertopic.representation import BaseRepresentation
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.feature_extraction.text import CountVectorizer

    class Reversed(BaseRepresentation):
        def extract_topics(self, model, documents, weights, topics):
            return {
                topic: [(word, 1) for word, _ in words[:3]][::-1] for topic, words in topics.items()
            }

    class WithOutliers(KMeans):
        def fit(self, points, y=None):
            super().fit(points)
            self.labels_[:2] = -1
            return self

    texts = list(map(" ".join, documents))
    model = library.BERTopic(
        umap_model=PCA(2),
        hdbscan_model=WithOutliers(3, random_state=0),
        representation_model={"Reversed": Reversed()},
    )
    model.fit(texts, CountVectorizer().fit_transform(texts).toarray().astype(float))
    model.set_topic_labels(["Noise", "First Name", "Second Name", "Third Name"])
    return model


def read(source, **options):
    clusters = read_labels(source, **options).clusters
    return {cluster: list(labels.descriptive) for cluster, labels in clusters.items()}


def test_bertopic(bertopic, tmp_path):
    info = bertopic.get_topic_info()
    expected = {str(row.Topic): list(filter(None, row.Representation)) for row in info.itertuples()}
    assert list(expected) == ["-1", "0", "1", "2"]
    info.to_csv(tmp_path / "info.csv")
    bertopic.save(tmp_path / "saved", serialization="safetensors", save_embedding_model=False)
    whole = [bertopic, info, tmp_path / "info.csv", tmp_path / "saved"]
    for source in [*whole, bertopic.get_topics(), bertopic.get_topics(full=True)]:
        assert read(source) == expected
    first_three = {topic: words[:3] for topic, words in expected.items()}
    for separator in ("_", ", "):
        assert read(bertopic.generate_topic_labels(separator=separator)) == first_three
    for source in whole:
        assert read(source, label_column="Reversed")["1"] == first_three["1"][::-1]
        assert read(source, label_column="Name")["-1"] == expected["-1"][:4]
        assert read(source, label_column="CustomName")["0"] == ["First Name"]


def test_bertopics_tables_with_many_rows_a_topic(bertopic, documents, tmp_path):
    texts = list(map(" ".join, documents))
    assert read(bertopic.get_document_info(texts)) == read(bertopic)
    over_time = bertopic.topics_over_time(texts, [2020 + n % 2 for n in range(len(texts))])
    over_time.to_csv(tmp_path / "time.csv")
    joined = read(tmp_path / "time.csv")
    assert joined == read(over_time.iloc[::-1])
    for topic, rows in over_time.groupby("Topic"):
        assert sorted(joined[str(topic)]) == sorted(set(", ".join(rows.Words).split(", ")))


def test_hybrid_runs_on_a_fitted_bertopic_model(bertopic, model):
    gold = {"Baking": "making bread", "Cycling": "riding a bicycle", "Astronomy": "outer space"}
    mapping = evaluate_labels(bertopic, gold, scorer="hybrid").mapping
    assert len(mapping) == 3
    for cluster, topic in mapping.items():
        assert bertopic.get_topic(int(cluster))[0][0] in THEMES[topic].split()


@pytest.mark.parametrize("kind", ["LdaModel", "LsiModel", "Nmf", "HdpModel"])
def test_gensim(documents, write, kind):
    gensim = pytest.importorskip("gensim")
    documents = [[w.replace("flour", "covid-19") for w in words] for words in documents]
    words = gensim.corpora.Dictionary(documents)
    corpus = list(map(words.doc2bow, documents))
    options = {"T": 4, "K": 3} if kind == "HdpModel" else {"num_topics": 4}
    model = getattr(gensim.models, kind)(corpus, id2word=words, **options)
    expected = {str(n): [word for word, _ in model.show_topic(n, 36)] for n in range(4)}
    printed = model.print_topics(4, 36)
    files = [write("a.txt", str(printed)), write("b.txt", "\n".join(map(str, printed)))]
    files += [write("a.json", json.dumps(printed)), write("a.csv", pd.DataFrame(printed).to_csv())]
    for source in [model, printed, model.show_topics(4, 36, formatted=False), *files]:
        assert read(source, top=36) == expected
    assert read(model) == {topic: words[:10] for topic, words in expected.items()}


def test_gensim_prints_only_twenty_topics(documents, write):
    gensim = pytest.importorskip("gensim")
    words = gensim.corpora.Dictionary(documents)
    model = gensim.models.LdaModel(list(map(words.doc2bow, documents)), 30, words, random_state=0)
    assert len(read(model)) == 30
    assert not read_labels(model.print_topics(-1)).notes
    for source in (model.print_topics(), write("a.txt", str(model.print_topics()))):
        assert "print_topics(num_topics=-1)" in read_labels(source).notes[0]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["LDAModel", "HDPModel"])
def test_tomotopy(documents, write, kind):
    model = getattr(pytest.importorskip("tomotopy"), kind)(seed=0)
    with pytest.raises(InputError, match="train it first"):
        read(model)
    for words in documents:
        model.add_doc(words)
    model.train(20, workers=1)
    topics = [k for k in range(model.k) if kind == "LDAModel" or model.is_live_topic(k)]
    expected = {str(k): [word for word, _ in model.get_topic_words(k)] for k in topics}
    printed = "".join(f"Top 10 words of topic #{k}\n{model.get_topic_words(k)}\n" for k in topics)
    assert read(model) == read(write("a.txt", printed)) == expected


def test_scikit_learn(documents, write):
    pytest.importorskip("sklearn")
    from scipy.sparse import csr_matrix
    from sklearn.cluster import KMeans
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    texts = list(map(" ".join, documents))
    pipeline = make_pipeline(TfidfVectorizer(), NMF(3, random_state=0)).fit(texts)
    vectorizer, model = pipeline
    words, weights = vectorizer.get_feature_names_out(), model.components_
    expected = {str(n): list(words[row.argsort()[:-11:-1]]) for n, row in enumerate(weights)}
    frame = pd.DataFrame(weights, columns=words)
    pairs = [(weights, words), (model, vectorizer), (vectorizer, model), [weights.T, list(words)]]
    pairs += [
        (csr_matrix(weights), vectorizer.vocabulary_),
        (weights.tolist(), dict(enumerate(words))),
    ]
    printed = "".join(f"Topic #{n}: {' '.join(top)}\n" for n, top in expected.items())
    files = [write("a.txt", printed), write("a.csv", frame.to_csv(index=False))]
    for source in [pipeline, frame, frame.T, *pairs, *files]:
        assert is_one_label_set(source)
        assert read(source) == expected
    centres = KMeans(3, random_state=0).fit(vectorizer.transform(texts))
    found = {frozenset(top) for top in read((centres, vectorizer), top=20).values()}
    assert found == {frozenset(theme.split()) for theme in THEMES.values()}
    with pytest.raises(InputError, match="with its words"):
        read(model)
    with pytest.raises(InputError, match="3 × 36, but the vocabulary has 5 words"):
        read((weights, words[:5]))


def test_stand_ins_for_top2vec_and_octis():
    words, scores = np.array([["tea", "cup"], ["bean", "roast"]]), np.array([[0.9, 0.8]] * 2)
    returned = (words, scores, np.arange(2))
    model = SimpleNamespace(
        topic_words=words, topic_word_scores=scores, get_topics=lambda: returned
    )
    octis = {"topics": words.tolist(), "topic-word-matrix": scores, "topic-document-matrix": scores}
    for source in (model, returned, octis):
        assert read(source) == {"0": ["tea", "cup"], "1": ["bean", "roast"]}
