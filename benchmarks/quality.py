"""How often the scorers and `describe` are right."""

import numpy as np
import polars as pl

from benchmarks.harness import SHARED, heading, row
from goldkey import describe_clusters, evaluate_labels

WIKIPEDIA = SHARED / "wikipedia"


def mapped_right(case, labels, scorer, target):
    lines = (WIKIPEDIA / "w500.truth").read_text("utf-8").splitlines()
    truth = dict(line.removeprefix("Cluster").split(":::") for line in lines)
    mapping = evaluate_labels(labels, WIKIPEDIA / "w500.gold", scorer=scorer).mapping
    right = sum(mapping[cluster] == topic for cluster, topic in truth.items())
    row(
        f"{case}, `{scorer}`",
        f"{right} of {len(truth)}",
        100 * right / len(truth),
        at_least=target,
        unit="%",
    )


def best_name(scorer):
    ratings = pl.read_csv(SHARED / "netl/ratings.tsv", separator="\t", quote_char=None)
    chosen = []
    for topic in ratings.partition_by("topic_id"):
        rating = dict(topic["label", "mean"].rows())
        result = evaluate_labels(
            [topic["terms"][0].split()], list(rating), source="names", scorer=scorer
        )
        chosen.append(rating[result.topics[result.matrix.argmax()]])
    row(
        f"Rating of the name put first, `{scorer}`",
        f"{len(chosen)} topics",
        np.mean(chosen),
        at_least=2,
        unit="",
    )


def main():
    heading("Quality")
    for scorer, target in {"lesk": None, "tfidf": 85, "semantic": None, "hybrid": 93}.items():
        mapped_right("`w500.label`", WIKIPEDIA / "w500.label", scorer, target)
    described = describe_clusters(WIKIPEDIA / "w500.documents.jsonl")
    for scorer, target in {"lesk": 98, "tfidf": 99.5}.items():
        mapped_right("Labels from `describe`", described, scorer, target)
    for scorer in ("semantic", "hybrid"):
        best_name(scorer)
