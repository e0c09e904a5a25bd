"""Clusters whose true topics are known, against golds that hold all, some or none of them.

A cluster's true topic is the category of most of its documents. A random cluster has none.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import labelled_clusters
from benchmarks.harness import SHARED

TABLES = ("banking77", "stackoverflow", "agnews", "googlenews")
CORPORA = (*TABLES, "bbc", "ng20", "w500", "dictionary")
_GOLD_DOCUMENTS, _MOST_DOCUMENTS = 4, 30
# No run of the default embedding model is among these, as it would flatter `hybrid`.
_COARSE_RUNS = ("kmeans-e5-16", "nmf-32", "kmeans-lsa-8", "lda-16", "kmeans-e5-4", "random-16")
_FINE_RUNS = ("kmeans-e5-64", "kmeans-lsa-128", "nmf-32", "lda-64", "kmeans-e5-8", "random-32")
_MODEL_RUNS = (
    *("bertopic_stop10_s0", "bertopic_stop10_s1", "nmf_k20_s0", "nmf_k20_s0 names"),
    *("nmf_k50_s0", "tomotopy_k20_s0", "tomotopy_k20_s1", "random_k20_s0"),
)


@dataclass
class Clustering:
    name: str
    labels: dict[str, list[str]]
    members: dict[str, list[int]]
    """Each cluster's documents, by their places in the corpus."""
    truth: dict[str, str] = field(default_factory=dict)
    pure: set[str] = field(default_factory=set)
    """The clusters of which half or more is their true topic."""
    parts: dict[str, set[str]] = field(default_factory=dict)
    """The categories that make up a fifth or more of each cluster."""
    is_relabelled: bool = False
    """Whether its labels are names or three keywords, in place of the usual ten."""

    @property
    def is_random(self):
        return self.name.startswith("random")

    def relabelled(self, name, labels):
        return replace(self, name=f"{self.name} {name}", labels=labels, is_relabelled=True)


@dataclass
class TrialCorpus:
    texts: list[str] | None
    clusterings: list[Clustering]
    golds: dict[str, dict[str, str | list[str]]]
    """By their kind: names, keywords, texts or documents."""


def unrelated_to(name):
    return "stackoverflow" if name == "banking77" else "banking77"


def golds(name):
    """Each gold of a corpus as (case, kind, gold)."""
    random = np.random.default_rng(1)
    unrelated = corpus(unrelated_to(name)).golds
    for kind, full in corpus(name).golds.items():
        topics = random.permutation(list(full)).tolist()
        yield "full", kind, full
        yield "half", kind, {topic: full[topic] for topic in topics[::2]}
        yield "three", kind, {topic: full[topic] for topic in topics[-3:]}
        if kind in unrelated:
            yield "unrelated", kind, unrelated[kind]


@cache
def corpus(name):
    if name == "dictionary":
        words = labelled_clusters.dictionary_words()
        labels, truth = words.models[0].labels, words.models[0].truth
        return TrialCorpus(
            None, [Clustering("all", labels, {}, truth, set(truth))], {"texts": words.gold}
        )
    return _table(name) if name in TABLES else _w500() if name == "w500" else _topic_models(name)


def comparable_runs(name):
    """A few runs over the same documents. The topic models bring second seeds."""
    wanted = (*_COARSE_RUNS, *_FINE_RUNS, *_MODEL_RUNS)
    return [one for one in corpus(name).clusterings if one.name in wanted]


def overlaps(new, old):
    """For each new cluster, the old one that it carries on, if any.

    They share half of the smaller one's documents; of several such, it is the one that shares most.
    """
    if new.is_random or old.is_random:
        return {}
    holder, found = {row: cluster for cluster, rows in old.members.items() for row in rows}, {}
    for cluster, rows in new.members.items():
        for other, shared in Counter(holder[row] for row in rows if row in holder).most_common():
            if 2 * shared >= min(len(rows), len(old.members[other])):
                found.setdefault(cluster, other)
    return found


def _clustering(name, clusters, categories, labels):
    members = defaultdict(list)
    for row, cluster in enumerate(map(str, clusters)):
        if cluster != "-1" and cluster in labels:
            members[cluster].append(row)
    made = Clustering(name, {cluster: labels[cluster] for cluster in members}, dict(members))
    for cluster, rows in () if made.is_random else members.items():
        counts = Counter(categories[row] for row in rows)
        made.parts[cluster] = {category for category, n in counts.items() if 5 * n >= len(rows)}
        made.truth[cluster], count = counts.most_common(1)[0]
        if 2 * count >= len(rows):
            made.pure.add(cluster)
    return made


def _with_three_keywords(clustering):
    return clustering.relabelled("top 3", {c: x[:3] for c, x in clustering.labels.items()})


def _table(name):
    """A category's first few documents make its text, and are left out of the clusters."""
    table = pl.read_csv(SHARED / f"clusterings/{name}.csv")
    is_gold = pl.int_range(pl.len()).over("category") < _GOLD_DOCUMENTS
    rest = table.filter(~is_gold)
    texts, categories = rest["text"].to_list(), rest["category"].to_list()
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2)
    weights, words = tfidf.fit_transform(texts), tfidf.get_feature_names_out()

    def keywords(groups):
        groups, usual = np.asarray(groups), weights.mean(axis=0)
        lifts = {g: np.ravel(weights[groups == g].mean(axis=0) - usual) for g in np.unique(groups)}
        return {str(group): words[(-lift).argsort()[:10]].tolist() for group, lift in lifts.items()}

    documents = dict(table.group_by("category", maintain_order=True).agg("text").rows())
    kinds = {
        "texts": {c: " ".join(some[:_GOLD_DOCUMENTS]) for c, some in documents.items()},
        "documents": {c: some[:_MOST_DOCUMENTS] for c, some in documents.items()},
        "keywords": keywords(categories),
    }
    if name != "googlenews":  # Its categories are numbered stories.
        kinds["names"] = {category: category for category in documents}
    runs = _COARSE_RUNS if len(documents) <= 20 else _FINE_RUNS
    clusterings = [_clustering(run, rest[run], categories, keywords(rest[run])) for run in runs]
    clusterings.append(_with_three_keywords(clusterings[0]))
    if name == "banking77":
        named = pl.read_csv(SHARED / "clusterings/banking77-names.csv")["category", "good"]
        names = {category: [good] for category, good in named.rows()}
        clusterings.append(_clustering("names", categories, categories, names))
        clusterings[-1].is_relabelled = True
    return TrialCorpus(texts, clusterings, kinds)


def _topic_models(name):
    folder, clusterings = SHARED / "topic-models" / name, []
    for model in sorted((folder / "models").iterdir()):
        table = pl.read_csv(model / "documents.csv")
        keywords = json.loads((model / "keywords.json").read_bytes())
        made = _clustering(model.name, table["topic"], table["category"].to_list(), keywords)
        clusterings.append(made)
        if (path := model / "names-good.json").exists():
            names = json.loads(path.read_bytes())
            clusterings.append(made.relabelled("names", {c: [names[c]] for c in made.labels}))
    clusterings.append(_with_three_keywords(clusterings[0]))
    texts = pl.read_csv(folder / "corpus.csv")["text"].to_list() if name == "bbc" else None
    descriptions = json.loads((folder / "gold_descriptions.json").read_bytes())
    return TrialCorpus(texts, clusterings, {"texts": descriptions})


def _w500():
    """Only the first 60 articles bring their paragraphs, which take long to embed."""
    w500 = labelled_clusters.w500()
    labels, truth = w500.models[0].labels, w500.models[0].truth
    table = pl.read_ndjson(SHARED / "wikipedia/w500.documents.jsonl").filter(pl.col("cluster") < 60)
    categories = [truth[str(cluster)] for cluster in table["cluster"]]
    clusterings = [
        Clustering("all", labels, {}, truth, set(truth)),
        _clustering("first 60", table["cluster"], categories, labels),
    ]
    kinds = {"texts": w500.gold, "names": {name: name for name in w500.gold}}
    kinds["their own texts"] = {name: w500.gold[name] for name in dict.fromkeys(categories)}
    return TrialCorpus(table["text"].to_list(), clusterings, kinds)
