"""Small results for the tests of reports and plots."""

from functools import cache

import numpy as np
from support import EXAMPLES

from goldkey import compare_labels, evaluate_clusters, evaluate_labels, evaluate_ranking

HOSTILE = "_$x^{$ </script><img src=x onerror=\"document.title='run'\">{{7*7}}😀"


@cache
def example(scorer="tfidf"):
    return evaluate_labels(EXAMPLES / "clusters.label", EXAMPLES / "topics.gold", scorer=scorer)


@cache
def many_clusters(count=500, words_in_text=40):
    """Cluster n has words of topic Tn, but every fifth has none that any text has."""
    random = np.random.default_rng(0)
    words = np.array([f"{n:x}q" for n in random.integers(0, 2**30, 9000)])
    texts = [random.choice(words, words_in_text) for _ in range(count)]
    gold = {f"T{n}": " ".join(text) for n, text in enumerate(texts)}
    labels = [list(text[:10]) if n % 5 else ["zzz"] for n, text in enumerate(texts)]
    return evaluate_labels(labels, gold)


@cache
def comparison():
    gold = {"Coffee": "bean roast cup", "Tea": "leaf pot cup", "Wine": "grape cork"}
    sets = {
        "vague": [["cup"], ["leaf"], ["nice"]],
        "sharp": [["bean", "roast"], ["leaf", "pot"], ["grape", "cork"]],
    }
    return compare_labels(sets, gold, shuffles=20)


def two_rankings(first="a", item="i1"):
    columns = {"item": [item, "i2", "i3", "i4"], "truth": [1, 0, 1, 0]}
    scores = {first: [9, 7, 5, 1], "b": [1, 2, 3, 4]}
    return evaluate_ranking(columns | scores, score=list(scores), higher_is_better=True)


@cache
def many_rankings(count=16, size=600, **options):
    """The later a measure, the better. Each item also has a `band` and a `doc`."""
    random = np.random.default_rng(0)
    truth = random.random(size) < 0.2
    scores = {f"measure{n:02}": random.normal(size=size) + truth * n / 8 for n in range(count)}
    columns = {
        "item": [f"item {n}x" for n in range(size)],
        "truth": truth,
        "band": ["rare", "common"] * (size // 2),
        "doc": [f"doc{n // 30}" for n in range(size)],
    }
    options = {"group": "none", **options}
    return evaluate_ranking(columns | scores, score=list(scores), resamples=100, **options)


@cache
def clusters():
    swapped = {0: ["telescope", "moon"], 1: ["dough", "loaf"], 2: ["soil"], 3: ["bike"]}
    return evaluate_clusters(
        EXAMPLES / "posts.csv",
        labels={"keywords": EXAMPLES / "keywords.csv", "swapped": swapped},
        cluster_column="topic",
        class_column="forum",
        scorer="tfidf",
    )
