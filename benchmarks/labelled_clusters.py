"""Sets of cluster labels whose right topics are known, for the quality benchmark."""

import gzip
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from benchmarks.harness import SHARED
from benchmarks.inputs import kept
from goldkey.labels.readers.gold import read_gold
from goldkey.labels.readers.labels import read_labels

FIELDS = {
    "Anat": "anatomy",
    "Arch": "architecture",
    "Bot": "botany",
    "Chem": "chemistry",
    "Law": "law",
    "Med": "medicine",
    "Min": "mineralogy",
    "Mus": "music",
    "Naut": "seafaring",
    "Zool": "zoology",
}


@dataclass
class Model:
    labels: dict[str, list[str]]
    truth: dict[str, str]
    """The topic of each cluster that has one: the category of most of its documents."""
    is_random: bool = False


@dataclass
class Corpus:
    gold: dict[str, str | list[str]]
    models: list[Model]


def topic_models(name):
    folder, models = SHARED / "topic-models" / name, []
    for model in sorted((folder / "models").iterdir()):
        labels = json.loads((model / "keywords.json").read_bytes())
        labels.pop("-1", None)
        truth = majorities(pl.read_csv(model / "documents.csv")["topic", "category"].rows())
        truth.pop("-1", None)
        models.append(Model(labels, truth, model.name.startswith("random")))
    return Corpus(json.loads((folder / "gold_descriptions.json").read_bytes()), models)


def w500():
    folder = SHARED / "wikipedia"
    gold, clusters = read_gold(folder / "w500.gold"), read_labels(folder / "w500.label").clusters
    lines = (folder / "w500.truth").read_text("utf-8").splitlines()
    truth = dict(line.removeprefix("Cluster").split(":::") for line in lines)
    labels = {cluster: list(found.descriptive) for cluster, found in clusters.items()}
    texts = {gold.names[topic]: text for topic, (text,) in gold.documents.items()}
    return Corpus(texts, [Model(labels, truth)])


def majorities(clusters_and_categories):
    counts = defaultdict(Counter)
    for cluster, category in clusters_and_categories:
        counts[str(cluster)][category] += 1
    tops = {cluster: found.most_common(1)[0] for cluster, found in counts.items()}
    return {c: category for c, (category, n) in tops.items() if 2 * n > counts[c].total()}


def dictionary_fields():
    return _load(fitted_to_fields())


def dictionary_words():
    return _load(words_in_two_dictionaries())


@kept(".json")
def fitted_to_fields(path):
    """Models of GCIDE's senses in ten fields. The gold is 50 other senses of each field."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    random, senses = np.random.default_rng(0), defaultdict(list)
    for field, text in re.findall(
        r"\((\w+)\.?\)((?:.+\n|\n(?= ))+?) *\[1913", _dictionary("gcide")
    ):
        if field in FIELDS and 100 < len(text := _plain(text)) < 1000:
            senses[FIELDS[field]].append(text)
    senses = {field: random.permutation(texts).tolist() for field, texts in sorted(senses.items())}
    texts, fields = zip(*((x, f) for f, some in senses.items() for x in some[50:550]), strict=True)
    tfidf = TfidfVectorizer(stop_words="english", min_df=3, token_pattern="[a-z]{3,}")
    vectors, words = tfidf.fit_transform(texts), tfidf.get_feature_names_out()

    def model(clusters, weights, is_random=False):
        labels = {str(n): words[np.argsort(-row)[:10]].tolist() for n, row in enumerate(weights)}
        return vars(Model(labels, majorities(zip(clusters, fields, strict=True)), is_random))

    models = []
    for size in (10, 20, 50):
        nmf, kmeans = NMF(size, random_state=0), KMeans(size, random_state=0)
        models.append(model(nmf.fit_transform(vectors).argmax(axis=1), nmf.components_))
        models.append(model(kmeans.fit_predict(vectors), kmeans.cluster_centers_))
        clusters = random.integers(0, size, len(texts))
        models.append(model(clusters, (vectors.T @ np.eye(size)[clusters]).T, is_random=True))
    gold = {field: some[:50] for field, some in senses.items()}
    path.write_text(json.dumps({"gold": gold, "models": models}))


@kept(".json")
def words_in_two_dictionaries(path):
    """500 words: keywords of the entry in Webster's of 1913, against the entry in WordNet.

    The word itself is struck from both.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    webster = defaultdict(str)
    for word, text in re.findall(r"(?m)^([A-Z][a-z]+) \\.*\n((?: .*\n|\n)+)", _dictionary("gcide")):
        if "WordNet" not in text:
            webster[word.lower()] += " " + _plain(text)
    wordnet = dict(re.findall(r"(?m)^([a-z]+)\n((?: .*\n)+)", _dictionary("wn")))
    long = sorted(w for w, text in wordnet.items() if len(text) > 400 and len(webster[w]) > 600)
    chosen = np.random.default_rng(0).choice(long, 500, replace=False).tolist()

    def without(word, text):
        return re.sub(rf"(?i)\b{word[:-1]}\w*", "", text)

    tfidf = TfidfVectorizer(stop_words="english", token_pattern="[a-z]{3,}")
    vectors = tfidf.fit_transform(without(word, webster[word]) for word in chosen).toarray()
    words = tfidf.get_feature_names_out()
    labels = {str(n): words[np.argsort(-row)[:10]].tolist() for n, row in enumerate(vectors)}
    gold = {word: without(word, " ".join(wordnet[word].split())) for word in chosen}
    truth = {str(n): word for n, word in enumerate(chosen)}
    path.write_text(json.dumps({"gold": gold, "models": [vars(Model(labels, truth))]}))


def _dictionary(name):
    with gzip.open(f"/usr/share/dictd/{name}.dict.dz", "rt", errors="ignore") as stream:
        return stream.read()


def _plain(text):
    """Without etymologies, sources and pronunciations."""
    return " ".join(re.sub(r"\[[^\]]*\]|--[A-Z].*|\\[^\\]*\\|[{}]", " ", text).split())


def _load(path):
    found = json.loads(path.read_bytes())
    return Corpus(found["gold"], [Model(**model) for model in found["models"]])
