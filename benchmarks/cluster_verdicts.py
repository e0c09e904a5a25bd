"""How often the verdicts of `clusters` are true, on documents whose categories are known.

The constants were chosen on the four tables of short texts. The BBC articles chose nothing.
`python -m benchmarks.cluster_verdicts choice names` runs only those parts.
"""

import json
import sys
from functools import cache, partial
from itertools import product

import numpy as np
import polars as pl
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_mutual_info_score, roc_auc_score

from benchmarks.harness import SHARED, heading, row
from goldkey import describe_clusters, evaluate_clusters

SHORT_TEXTS = ("banking77", "stackoverflow", "agnews", "googlenews")
VAGUE = ["Miscellaneous", "General questions", "Various topics", "Common issues", "Other matters"]


@cache
def table(name):
    """`text`, `category`, and a column for each run."""
    if name != "bbc":
        return pl.read_csv(SHARED / f"clusterings/{name}.csv")
    frame = pl.read_csv(SHARED / "topic-models/bbc/corpus.csv")
    for model in sorted((SHARED / "topic-models/bbc/models").iterdir()):
        topics = pl.read_csv(model / "documents.csv").select(
            "doc", pl.col("topic").alias(model.name)
        )
        frame = frame.join(topics, on="doc", maintain_order="left")
    return frame.select("text", "category", pl.exclude("doc", "text", "category"))


@cache
def judged(name):
    frame = table(name)
    return evaluate_clusters(frame, cluster_column=frame.columns[2:], only="quality").clusterings


def share(case, outcomes, **target):
    row(
        case, f"{sum(outcomes):,} of {len(outcomes):,}", 100 * np.mean(outcomes), unit="%", **target
    )


def choice():
    for title, names in (("Short texts", SHORT_TEXTS), ("BBC", ["bbc"])):
        figures, leads, under_random = [], [], []
        for name in names:
            frame, runs = table(name), judged(name)
            real = [run for run in runs if not run.name.startswith("random")]
            quality = np.array([run.quality for run in real])
            ami = np.array(
                [adjusted_mutual_info_score(frame["category"], frame[x.name]) for x in real]
            )
            methods = np.array([x.name.split("_")[0] if name == "bbc" else x.method for x in real])
            picks = [
                ami[own][quality[own].argmax()] / ami[own].max()
                for own in (methods == method for method in set(methods))
            ]
            pick = ami[quality.argmax()] / ami.max()
            figures.append(
                [spearmanr(quality, ami)[0], pick, np.mean(picks), ami.mean() / ami.max()]
            )
            leads += list(
                np.subtract.outer(ami, ami)[np.subtract.outer(quality, quality) >= 0.1] > 0
            )
            under_random += list(
                quality <= max(x.quality for x in runs if x.name.startswith("random"))
            )
        correlation, pick, within, blind = np.mean(figures, axis=0)
        row(
            f"{title}: rank correlation of quality with AMI",
            "",
            correlation,
            at_least=0.72,
            unit="",
        )
        row("The pick's share of the best AMI", f"blind {blind:.2f}", pick, at_least=0.92, unit="")
        row("The same, within one method", "", within, at_least=0.93, unit="")
        share("Leads that are not too close to call, and are right", leads)
        share("Real runs under a random one", under_random, at_most=0)


def uneven():
    """Category r keeps 1/r of its documents. The runs are as they were, cut to those."""
    picks, true_first = [], []
    for name in SHORT_TEXTS:
        rank = pl.col("category").rank("dense")
        frame = table(name).filter(
            pl.int_range(pl.len()).over("category") * rank < pl.len().over("category")
        )
        runs = [x for x in frame.columns[2:] if not x.startswith("random")]
        judged = evaluate_clusters(frame, cluster_column=["category", *runs], only="quality")
        true, *quality = (run.quality for run in judged.clusterings)
        ami = [adjusted_mutual_info_score(frame["category"], frame[x]) for x in runs]
        picks.append(ami[np.argmax(quality)] / max(ami))
        true_first.append(true > max(quality))
    row(
        "Topics of uneven sizes: the pick's share of the best AMI",
        f"worst {min(picks):.2f}",
        np.mean(picks),
        unit="",
    )
    share("The categories themselves outrank every run", true_first)


def outliers():
    """Each run calls the documents outliers that fit its own keywords least."""
    gains, apart = ({"quality": [], "ami_all": []} for _ in range(2))
    runs = ["kmeans-e5-16", "kmeans-minilm-64", "nmf-32", "lda-16"]
    for name in SHORT_TEXTS:
        frame = table(name)
        for run in runs:
            fit = evaluate_clusters(frame["text"], frame[run], only="fit", scorer="semantic")
            place = fit.document_table()["score"].rank("ordinal") / len(frame)
            fewer = {
                f"without {x}": pl.when(place > x).then(run).otherwise(-1) for x in (0.05, 0.2, 0.4)
            }
            both = partial(evaluate_clusters, frame.with_columns(**fewer), class_column="category")
            whole, *others = both(
                cluster_column=[run, *fewer], only=["quality", "classes"]
            ).clusterings
            for key, some in gains.items():
                some += [getattr(other, key) > getattr(whole, key) for other in others]
            for other in fewer:
                columns = [other, *(x for x in runs if x != run)]
                own = both(cluster_column=columns, only=["quality", "classes"]).clusterings[0]
                for key, some in apart.items():
                    some.append(getattr(own, key) > getattr(whole, key))
    for key in gains:
        share(f"Runs whose `{key}` rises by leaving out their worst 5, 20 or 40%", gains[key])
        share("The same, judged beside three other models and not the whole run", apart[key])


def advice():
    """A cluster is mixed if no category has 60% of it. Those of under ten documents are skipped."""
    for title, names in (("Short texts", SHORT_TEXTS), ("BBC", ["bbc"])):
        _advice(title, [(table(name), run) for name in names for run in judged(name)])
        by_words = [
            (
                frame,
                evaluate_clusters(
                    frame, cluster_column=run, scorer="tfidf", only=["quality", "fit"]
                ).clusterings[0],
            )
            for frame in map(table, names)
            for run in frame.columns[2::5]
        ]
        _advice(f"{title}, by words alone", by_words)


def _advice(title, runs):
    areas, truth, called, pairs = [], [], [], []
    for frame, run in runs:
        if run.name.startswith("random"):
            continue
        counts = (
            frame.group_by(pl.col(run.name).cast(str), "category").len().sort("len", "category")
        )
        largest = {cluster: (category, count) for cluster, category, count in counts.rows()}
        clusters = [c for c in run.clusters if c.size >= 10]
        purity = {c.cluster: largest[c.cluster][1] / c.size for c in clusters}
        is_mixed = [value < 0.6 for value in purity.values()]
        if len(set(is_mixed)) == 2:
            areas.append(roc_auc_score(is_mixed, [c.mixed for c in clusters]))
        truth, called = truth + is_mixed, called + [c.is_mixed for c in clusters]
        topics = {cluster: largest[cluster][0] for cluster in purity if purity[cluster] >= 0.5}
        if len(set(topics.values())) < len(topics):
            first = next(x for x in run.closest if x.a in purity and x.b in purity)
            pairs.append(topics.get(first.a, "a") == topics.get(first.b, "b"))
    truth, called = np.array(truth), np.array(called)
    row(f"{title}: AUC of `mixed`", f"{len(areas)} runs", np.mean(areas), unit="")
    share("Clusters called mixed that are", truth[called])
    share("Mixed clusters that are called so", called[truth])
    share("Where a category is split, the closest pair is of one category", pairs)


def verdicts(frame, column, labels, **options):
    result = evaluate_clusters(frame["text"], frame[column], labels=labels, only="fit", **options)
    return [cluster.verdict for cluster in result.label_sets[0].clusters]


def names():
    """The categories as clusters. A sibling is the category that a cluster's own name fits next."""
    for scorer in ("hybrid", "tfidf"):
        found = {"good": [], "sibling": [], "unrelated": [], "vague": []}
        for name in SHORT_TEXTS[:3]:
            frame, other = (
                table(name),
                table("stackoverflow" if name == "banking77" else "banking77"),
            )
            own = {category: [category] for category in sorted(set(frame["category"]))}
            keywords = describe_clusters(frame["text"], frame["category"])
            (near,) = evaluate_clusters(
                frame["text"], frame["category"], labels=keywords, only="fit"
            ).label_sets
            sets = {
                "good": list(own),
                "sibling": [c.rival for c in sorted(near.clusters, key=lambda c: c.cluster)],
                "unrelated": sorted(set(other["category"])) * len(own),
                "vague": VAGUE * len(own),
            }
            for kind, chosen in sets.items():
                labels = {cluster: [x] for cluster, x in zip(own, chosen, strict=False)}
                found[kind] += verdicts(frame, "category", labels, scorer=scorer)
        for kind, some in found.items():
            share(f"`{scorer}`: {kind} names that fit", [x == "fits" for x in some])
        share(
            "Unrelated names that fit not at all, or another cluster",
            np.isin(found["unrelated"], ["no_fit", "misplaced"]),
        )
    for kind in ("good", "vague", "misplaced"):
        labels = SHARED / f"topic-models/bbc/models/nmf_k20_s0/names-{kind}.json"
        share(
            f"BBC: {kind} names that fit",
            [x == "fits" for x in verdicts(table("bbc"), "nmf_k20_s0", labels)],
        )


def narrow_names():
    """Each cluster joins a category and the one nearest to it, under the first one's name."""
    found = []
    for name in SHORT_TEXTS[:3]:
        frame, joined = table(name), {}
        (near,) = evaluate_clusters(frame["text"], frame["category"], only="fit").label_sets
        for one in near.clusters:
            if not {one.cluster, one.rival} & joined.keys():
                joined |= dict.fromkeys([one.cluster, one.rival], one.cluster)
        frame = frame.with_columns(pl.col("category").replace(joined))
        own = {category: [category] for category in frame["category"].unique()}
        (fit,) = evaluate_clusters(
            frame["text"], frame["category"], labels=own, only="fit"
        ).label_sets
        found += [c.verdict == "fits" for c in fit.clusters if c.cluster in joined]
    share("Names of one half of a cluster that fit", found)


def german():
    labels = json.loads((SHARED / "clusterings/german-names.json").read_bytes())
    found = verdicts(table("german"), "topic", labels)
    share("German: good names that fit", [x == "fits" for x in found], at_least=80)


def random_clusters():
    random = np.random.default_rng(0)
    short = pl.concat([table(name)["text"] for name in SHORT_TEXTS])
    for count in (60, 300, 2000, 10_000):
        found = []
        for texts in [short, table("bbc")["text"]][: 1 + (count <= 2000)]:
            for size in (3, 5, 10, 50)[2 * (count > 300) :] * (5 if count == 60 else 1):
                frame = texts.sample(count, seed=int(random.integers(999))).to_frame()
                dealt = random.permutation(count) % max(count // size, 2)
                found += verdicts(frame.with_columns(dealt=dealt), "dealt", None)
        share(
            f"Random clusters of {count:,} documents that fit",
            [x == "fits" for x in found],
            at_most=5,
        )


def sampling():
    """100,000 documents, drawn with repeats, under their categories' names or first keyword."""
    for name, column in (
        ("stackoverflow", "category"),
        ("banking77", "category"),
        ("googlenews", "kmeans-lsa-128"),
    ):
        frame = table(name).sample(100_000, with_replacement=True, seed=0)
        labels = {category: [category] for category in frame["category"].unique()}
        if column != "category":
            made = describe_clusters(frame["text"], frame[column], top=1).labels
            labels = {cluster: list(some.descriptive) for cluster, some in made.items()}
        part, whole = (
            evaluate_clusters(frame["text"], frame[column], labels=labels, only="fit", sample=size)
            .label_sets[0]
            .clusters
            for size in (None, "all")
        )
        pairs = list(zip(part, whole, strict=True))
        error = max(abs(a.auc - b.auc) for a, b in pairs)
        row(
            f"The sample's largest error in AUC, {len(pairs)} clusters",
            f"{error:.3f}",
            error,
            at_most=0.02,
            unit="",
        )
        share(
            "Its intervals that hold the full AUC",
            [a.auc_ci[0] <= b.auc <= a.auc_ci[1] for a, b in pairs],
        )


def class_leads(rounds=200):
    """Two runs each get the same share of the documents right, and the rest at random."""
    random = np.random.default_rng(0)

    def is_sure(documents, kinds, right):
        classes = random.integers(kinds, size=documents)
        runs = {
            name: np.where(random.random(documents) < right, classes, random.permutation(classes))
            for name in "ab"
        }
        frame = pl.DataFrame({"class": classes, **runs})
        result = evaluate_clusters(frame, cluster_column=["a", "b"], class_column="class")
        return "could be chance" not in result.text()

    for documents, kinds in product((40, 300, 3000), (2, 4, 20)):
        rates = [
            np.mean([is_sure(documents, kinds, right) for _ in range(rounds)])
            for right in (0, 0.5, 0.8, 0.9)
        ]
        case, worst = f"False leads in AMI, {documents} documents in {kinds} classes", max(rates)
        row(case, "the worst share right", 100 * worst, at_most=5, unit="%")


def main(parts=()):
    heading("The verdicts of `clusters`")
    on_runs, on_labels = (choice, uneven, outliers, advice), (names, narrow_names, german)
    for part in (*on_runs, *on_labels, random_clusters, class_leads, sampling):
        if part.__name__ in parts or not parts:
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
