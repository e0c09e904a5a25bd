"""How often label evaluation is right, beside a plain scikit-learn script.

A dagger marks data that had a say in the design of a scorer or in the fit of the probability.
"""

from collections import Counter

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

from benchmarks import labelled_clusters
from benchmarks.harness import SHARED, heading, row
from goldkey import compare_labels, describe_clusters, evaluate_labels

PEER = "scikit-learn"


def script_cells(label_lists, texts):
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    gold = tfidf.fit_transform(text if isinstance(text, str) else " ".join(text) for text in texts)
    return (tfidf.transform(map(" ".join, label_lists)) @ gold.T).toarray()


def script(corpus):
    """Its counts and mean margins. It maps one-to-one where that is the truth, else to the best.

    Its nearest thing to a clear pair is one whose topic is the only best of its row.
    """
    counts, margins, topics = Counter(), [], list(corpus.gold)
    for model in corpus.models:
        cells = script_cells(model.labels.values(), corpus.gold.values())
        columns = cells.argmax(axis=1)
        if sorted(model.truth.values()) == sorted(topics) and len(cells) == len(topics):
            columns = linear_sum_assignment(cells, maximize=True)[1]
        second, first = np.sort(cells)[:, -2:].T
        mapping = dict(zip(model.labels, (topics[column] for column in columns), strict=True))
        leads = cells[range(len(cells)), columns] > second
        counts += tally(model, mapping, dict(zip(model.labels, leads.tolist(), strict=True)))
        margins.append(np.mean(first - second))
    return counts, margins


def goldkey(corpus, scorer):
    results = compare_labels([m.labels for m in corpus.models], corpus.gold, scorer=scorer).results
    counts = Counter()
    for model, result in zip(corpus.models, results, strict=True):
        counts += tally(model, result.mapping, {c: s == "clear" for c, s in result.status.items()})
    return counts, [result.mean_margin for result in results]


def tally(model, mapping, is_clear):
    if model.is_random:
        return Counter(random=len(is_clear), random_clear=sum(is_clear.values()))
    right = [cluster for cluster, topic in model.truth.items() if mapping[cluster] == topic]
    return Counter(
        known=len(model.truth),
        right=len(right),
        clear=sum(map(is_clear.get, model.truth)),
        clear_right=sum(map(is_clear.get, right)),
    )


def share(case, ours, theirs, part, whole, **target):
    measured = f"{ours[part]} of {ours[whole]}; {PEER} {theirs[part] / theirs[whole]:.1%}"
    row(case, measured, 100 * ours[part] / ours[whole], unit="%", **target)


def judge(name, corpus, mapped=None, hybrid=None, clear=None):
    """The keywords are targets in percent. Returns the counts of `hybrid` and of the script."""
    (theirs, their_margins), (ours, margins) = script(corpus), goldkey(corpus, "tfidf")
    by_hybrid, _ = goldkey(corpus, "hybrid")
    share(f"{name}: mapped rightly", ours, theirs, "right", "known", at_least=mapped)
    share(f"{name}: with `hybrid`", by_hybrid, theirs, "right", "known", at_least=hybrid)
    share(
        f"{name}: clear pairs that are right", ours, theirs, "clear_right", "clear", at_least=clear
    )
    share(f"{name}: right pairs that are clear", ours, theirs, "clear_right", "right", at_least=50)
    if ours["random"]:
        case = f"{name}: random clusters that are clear"
        share(case, ours, theirs, "random_clear", "random", at_most=2)
        is_random = np.array([model.is_random for model in corpus.models])
        below, theirs_below = (
            (found[~is_random] < found[is_random].max()).sum()
            for found in map(np.array, (margins, their_margins))
        )
        measured = f"{below} of {(~is_random).sum()}; {PEER} {theirs_below}"
        row(
            f"{name}: real models below a random one's mean margin",
            measured,
            below,
            at_most=0,
            unit="",
        )
    return by_hybrid, theirs


def error_ratio(name, by_hybrid, theirs, at_most=None):
    ours, theirs = (counts["known"] - counts["right"] for counts in (by_hybrid, theirs))
    case = f"{name}: errors of `hybrid` over the script's"
    row(case, f"{ours}; {PEER} {theirs}", ours / theirs, at_most=at_most)


def topic_pairs():
    pairs = pl.read_csv(SHARED / "topic-pairs/news.tsv", separator="\t", quote_char=None)
    firsts, seconds = (sorted(set(pairs[side])) for side in "ab")
    cells = [firsts.index(a) for a in pairs["a"]], [seconds.index(b) for b in pairs["b"]]
    lists, others = [text.split() for text in firsts], [text.split() for text in seconds]
    ours, theirs = (
        roc_auc_score(pairs["agreement"] > 0.75, matrix[cells])
        for matrix in (
            evaluate_labels(lists, others, source="labels").matrix,
            script_cells(lists, seconds),
        )
    )
    measured = f"{len(pairs)} pairs; {PEER} {theirs:.1%}"
    row("AUC for pairs that people call one topic", measured, 100 * ours, at_least=92, unit="%")


def best_name():
    ratings = pl.read_csv(SHARED / "netl/ratings.tsv", separator="\t", quote_char=None)
    topics = [
        (t["terms"][0].split(), dict(t["label", "mean"].rows()))
        for t in ratings.partition_by("topic_id")
    ]
    theirs = np.mean(
        [[*rated.values()][script_cells([terms], rated).argmax()] for terms, rated in topics]
    )
    for scorer in ("semantic", "hybrid"):
        chosen = []
        for terms, rated in topics:
            result = evaluate_labels([terms], list(rated), source="names", scorer=scorer)
            chosen.append(rated[result.topics[result.matrix.argmax()]])
        case = f"Rating of the name put first †, `{scorer}`"
        row(
            case, f"{len(chosen)} topics; {PEER} {theirs:.2f}", np.mean(chosen), at_least=2, unit=""
        )


def other_scorers_and_labels(w500, theirs):
    (model,) = w500.models
    case, labels = "`w500` †: with `lesk`", SHARED / "wikipedia/w500.label"
    mapping = evaluate_labels(labels, w500.gold, scorer="lesk", mapping="automate").mapping
    share(case, tally(model, mapping, dict.fromkeys(mapping, 0)), theirs, "right", "known")
    made = describe_clusters(SHARED / "wikipedia/w500.documents.jsonl").labels
    labels = {cluster: found.descriptive for cluster, found in made.items()}
    corpus = labelled_clusters.Corpus(w500.gold, [labelled_clusters.Model(labels, model.truth)])
    ours, theirs = goldkey(corpus, "tfidf")[0], script(corpus)[0]
    share("`w500` †: labels from `describe`", ours, theirs, "right", "known", at_least=99.5)


def main():
    heading("Quality on data that chose nothing")
    judge("Dictionary fields", labelled_clusters.dictionary_fields(), 80, 90, 85)
    topic_pairs()
    heading("Quality on data that had a say in the design (†)")
    judge("BBC †", labelled_clusters.topic_models("bbc"), 80, 90, 95)
    judge("Newsgroups †", labelled_clusters.topic_models("ng20"), 80, 90, 85)
    name, words = "500 dictionary words †", labelled_clusters.dictionary_words()
    by_hybrid, theirs = judge(name, words)
    error_ratio(name, by_hybrid, theirs)
    by_meaning, _ = goldkey(words, "semantic")
    share(f"{name}: with `semantic`", by_meaning, theirs, "right", "known")
    w500 = labelled_clusters.w500()
    by_hybrid, theirs = judge("`w500` †", w500, 85, 93, 95)
    error_ratio("`w500` †", by_hybrid, theirs, at_most=0.333)
    other_scorers_and_labels(w500, theirs)
    best_name()
