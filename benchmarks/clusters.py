"""Label fit against people's judgements; then `clusters` and `describe` as whole processes.

`python -m benchmarks.clusters 0.02` runs the speed rows on inputs of that share of their size.
"""

import json
import sys
import tempfile
from collections import Counter
from itertools import pairwise

import numpy as np
import polars as pl
from scipy.stats import kendalltau

from benchmarks import inputs
from benchmarks.harness import (
    GOLDKEY,
    SCRATCH,
    SHARED,
    duration,
    faster,
    heading,
    process,
    processes,
    python,
    row,
)
from goldkey import describe_clusters, evaluate_clusters

BBC = SHARED / "topic-models/bbc"

READ_TEXTS = """
import json, re, sys
words = re.compile(r"[^\\W_]+").findall
texts = [words(json.loads(line)["text"].lower()) for line in open(sys.argv[1])]
topics = list(json.load(open(sys.argv[2])).values())
"""
GENSIM = f"""{READ_TEXTS}
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
model = CoherenceModel(topics=topics, texts=texts, dictionary=Dictionary(texts), coherence="c_npmi")
print(model.get_coherence())
"""
TOMOTOPY = f"""{READ_TEXTS}
import tomotopy
corpus = tomotopy.utils.Corpus()
for text in filter(None, texts): corpus.add_doc(words=text)
targets = {{word for topic in topics for word in topic}}
coherence = tomotopy.coherence.Coherence(corpus, coherence="c_npmi", targets=targets)
print(sum(coherence.get_score(words=topic) for topic in topics) / len(topics))
"""
SCIKIT_CLASSES = """
import sys, pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
frame = pd.read_csv(sys.argv[1])
known, found = pd.factorize(frame["class"])[0], frame["cluster"].to_numpy()
table = metrics.cluster.contingency_matrix(found, known)
print(table.max(0).sum(), table.max(1).sum(), table[linear_sum_assignment(table, True)].sum())
print(metrics.normalized_mutual_info_score(known, found), metrics.adjusted_rand_score(known, found))
print(metrics.adjusted_mutual_info_score(known, found))
"""
SCIKIT_FIT = """
import json, sys, pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score, roc_auc_score
frame, labels = pd.read_json(sys.argv[1], lines=True), json.load(open(sys.argv[2]))
tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english")
documents = tfidf.fit_transform(frame["text"])
scores = tfidf.transform(map(", ".join, labels.values())) @ documents.T
clusters = frame["cluster"].to_numpy()
for cluster, row in zip(labels, scores):
    truth, row = clusters == int(cluster), row.toarray()[0]
    print(roc_auc_score(truth, row), average_precision_score(truth, row))
"""
EMBED_ALL = """
import sys, time, pandas as pd
from sentence_transformers import SentenceTransformer
model, texts = SentenceTransformer("all-MiniLM-L6-v2"), pd.read_csv(sys.argv[1])["text"]
start = time.perf_counter()
model.encode(texts.astype(str).tolist())
print(time.perf_counter() - start)
"""
CLASS_TFIDF = """
import sys, numpy as np, pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
texts = pd.read_json(sys.argv[1], lines=True).groupby("cluster")["text"].agg(" ".join)
counter = CountVectorizer(stop_words="english", ngram_range=(1, 2))
counts, words = counter.fit_transform(texts), counter.get_feature_names_out()
scores = normalize(counts, "l1").multiply(np.log1p(counts.sum(1).mean() / counts.sum(0))).tocsr()
for row in scores: print(words[row.indices[np.argsort(-row.data)[:10]]])
"""


def good_names_win():
    folder = BBC / "models/nmf_k20_s0"
    texts = pl.read_csv(BBC / "corpus.csv").select("doc", "text")
    documents = pl.read_csv(folder / "documents.csv").join(texts, on="doc")
    sets = {kind: folder / f"names-{kind}.json" for kind in ("good", "vague", "misplaced")}
    good, *others = evaluate_clusters(documents, labels=sets, only="fit").label_sets
    for other, target in zip(others, (19, 20), strict=True):
        wins = sum(a.auc > b.auc for a, b in zip(good.clusters, other.clusters, strict=True))
        case = f"BBC, `hybrid`: clusters of 20 where the good name beats the {other.name} one"
        row(case, f"mean AUC {good.auc:.3f}; {other.auc:.3f}", wins, at_least=target, unit="")
    for one, right in zip([good, *others], ("fits", "no_fit", "misplaced"), strict=True):
        verdicts = Counter(cluster.verdict for cluster in one.clusters)
        found = ", ".join(f"{count} `{verdict}`" for verdict, count in verdicts.most_common())
        row(f"The {one.name} names whose verdict is `{right}`", found, verdicts[right], unit="")


def agreement_with_people():
    """Each rater's name scores the topic's seven documents, against the other raters' mean."""
    topics = json.loads((SHARED / "proxann/bills.json").read_text())
    documents = {number: topic["documents"] for number, topic in enumerate(topics)}
    fits = [np.array([x["fit"] for x in topic["judgements"]], float) for topic in topics]

    def mean_tau(scores_of):
        taus = [
            kendalltau(scores_of(number, rater), np.delete(fit, rater, 0).mean(0)).statistic
            for number, fit in enumerate(fits)
            for rater in range(len(fit))
        ]
        return np.nan_to_num(taus).mean()  # Scores that are all equal order nothing.

    people = mean_tau(lambda number, rater: fits[number][rater])
    row("ProxAnn bills, Kendall's τ: a person's own ratings", "", people, unit="")
    for scorer, target in (("tfidf", None), ("semantic", 0.4), ("hybrid", 0.4)):
        scores = []
        for rater in range(max(map(len, fits))):
            names = {
                n: x["name"] for n, t in enumerate(topics) for x in t["judgements"][rater:][:1]
            }
            result = evaluate_clusters(documents, labels=names, scorer=scorer, only="fit")
            scores.append(result.document_table()["score"].to_numpy().reshape(len(topics), -1))
        tau = mean_tau(lambda number, rater, scores=scores: scores[rater][number])
        row(f"The same, by their name with `{scorer}`", f"{tau:.3f}", tau, at_least=target, unit="")


@inputs.kept(".jsonl")
def passages(path, count, clusters):
    """Real text, about 1 kB a document. Neighbouring documents make a cluster."""
    text = pl.read_ndjson(inputs.dictionary_entries(), n_rows=count)["text"].str.join().item()
    cuts = np.arange(count + 1) * len(text) // count
    texts = [text[start:end] for start, end in pairwise(cuts.tolist())]
    pl.DataFrame({"text": texts, "cluster": np.arange(count) * clusters // count}).write_ndjson(
        path
    )


@inputs.kept(".json")
def top_words(path, count, clusters):
    """Ten plain words for each cluster, as a topic model gives."""
    made = describe_clusters(passages(count, clusters), ngram=1, top=40, split_words=True).labels
    plain = {c: [x for x in some.descriptive if x.isascii()][:10] for c, some in made.items()}
    path.write_text(json.dumps(plain))


@inputs.kept(".csv")
def classed(path, count):
    random = np.random.default_rng(9)
    clusters = (100 * random.random(count) ** 2).astype(int)
    classes = np.where(random.random(count) < 0.7, clusters % 20, random.integers(0, 20, count))
    frame = pl.DataFrame({"cluster": clusters, "class": classes})
    frame.with_columns(pl.format("class {}", "class").alias("class")).write_csv(path)


@inputs.kept(".csv")
def lines(path, count):
    """Real text, 100 letters a document, in 200 clusters."""
    text = pl.read_ndjson(inputs.dictionary_entries())["text"].str.join().item()
    starts = np.random.default_rng(0).permutation(10**6)[:count]
    texts = [text[start : start + 100] for start in (starts * len(text) // 10**6).tolist()]
    pl.DataFrame({"text": texts, "cluster": starts // 5000}).write_csv(path)


def bounded_cost(scale):
    """The default run, with names and quality. Each has a new cache of vectors."""
    made = describe_clusters(lines(20_000), top=1).labels
    names = SCRATCH / "lines-names.json"
    names.write_text(json.dumps({c: labels.descriptive[0] for c, labels in made.items()}))
    costs = []
    for count in (20_000, 200_000, 10**6):
        with tempfile.TemporaryDirectory() as cache:
            options = ["--labels", names, *["--sample", int(20_000 * scale)] * (scale < 1)]
            command = [*GOLDKEY, "clusters", lines(int(count * scale)), *options]
            costs.append(process(["env", f"GOLDKEY_CACHE_DIR={cache}", *command]))
    small, tenfold, million = costs
    times = f"{duration(tenfold.seconds)}; {duration(small.seconds)}"
    row(
        "Names and quality: 200,000 documents against 20,000",
        times,
        tenfold.seconds / small.seconds,
        at_most=2,
    )
    part = float(process(python(EMBED_ALL, lines(int(5000 * scale)))).output)
    peer = "sentence-transformers, timed on 5,000"
    faster("A million documents in 200 named clusters", million.seconds, peer, 200 * part, 100)
    row("Its memory", "", million.megabytes, at_most=2000, unit=" MB")


def speed(scale=1.0):
    heading("Clusters")
    count, command = int(100_000 * scale), [*GOLDKEY, "clusters"]

    for megabytes in (31, 100):
        size = count * megabytes // 100
        files = passages(size, 100), top_words(size, 100)
        judge = [*command, files[0], "--labels", files[1], "--only", "coherence"]
        ours, theirs = processes(judge, python(TOMOTOPY, *files))
        case = f"NPMI of 100 topics on {megabytes} MB (goldkey adds C_V)"
        faster(case, ours.seconds, "tomotopy", theirs.seconds, 3)
    faster(case, ours.seconds, "gensim", process(python(GENSIM, *files)).seconds, 15)

    table = classed(10 * count)
    ours, theirs = processes(
        [*command, table, "--class-column", "class"], python(SCIKIT_CLASSES, table)
    )
    faster("Class figures of a million documents", ours.seconds, "scikit-learn", theirs.seconds, 3)

    files = passages(count, 500), top_words(count, 500)
    judge = [*command, files[0], "--labels", files[1], "--only", "fit"]
    ours, theirs = process(judge), process(python(SCIKIT_FIT, *files))
    case = "Label fit by `tfidf`, all of 100,000 documents in 500 clusters"
    faster(case, ours.seconds, "scikit-learn on plain words", theirs.seconds, 5)
    peer = f"scikit-learn {theirs.megabytes:,.0f} MB"
    row("Its memory", peer, ours.megabytes, at_most=1000, unit=" MB")

    ours, theirs = process([*GOLDKEY, "describe", files[0]]), process(python(CLASS_TFIDF, files[0]))
    faster("`describe` on 100 MB", ours.seconds, "`CountVectorizer`", theirs.seconds, 3)
    varied = process([*GOLDKEY, "describe", inputs.documents(count)])
    for case, cost in (("Its memory", ours), ("The same, where few word pairs repeat", varied)):
        row(case, duration(cost.seconds), cost.megabytes, at_most=600, unit=" MB")
    bounded_cost(scale)


def main():
    heading("Label fit")
    good_names_win()
    agreement_with_people()
    speed()


if __name__ == "__main__":
    speed(float(sys.argv[1]))
