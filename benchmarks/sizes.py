"""Every feature at three sizes, from Python and from the command."""

import os

import polars as pl

from benchmarks import inputs, linguistics
from benchmarks.harness import GOLDKEY, SCRATCH, SHARED, duration, process, python

FUNCTIONS = {
    "labels": "evaluate_labels",
    "clusters": "evaluate_clusters",
    "roc": "evaluate_ranking",
    "sample": "draw_sample",
    "collocations": "find_collocations",
    "describe": "describe_clusters",
    "overlap": "text_overlap",
}
MOST_GROWTH = 11
GOLD = SHARED / "topic-models/ng20/gold_descriptions.json"
WRITERS = ("plot", "report", "export", "output")
# The second call is timed, as in a notebook: the first pays for the imports.
CALL = """
import sys, time, goldkey
from pathlib import Path
function, options, writers, small, real = eval(sys.argv[1])
for files in (small, real):
    start = time.perf_counter()
    result = getattr(goldkey, function)(*map(Path, files), **options)
    save = "write" if function == "draw_sample" else "export"
    for writer, path in writers.items(): getattr(result, writer.replace("output", save))(path)
print(time.perf_counter() - start)
"""


def label_files(count):
    return inputs.labels(count), inputs.gold(count)


def ranked_files(count):
    return inputs.ranked(count), inputs.gold_list(count)


def ranked_list(count):
    return [inputs.ranked(count)]


def news(count):
    table = pl.read_csv(SHARED / "clusterings/agnews.csv", n_rows=count)
    table.select("text", cluster="nmf-8").write_csv(path := SCRATCH / f"news-{count}.csv")
    return [path]


def corpus(kilobytes):
    return [inputs.zipf_corpus(kilobytes)]


def treebank(megabytes):
    return [linguistics.treebank(megabytes)]


def documents(kilobytes):
    return [inputs.documents(kilobytes)]


CLUSTERS, ROWS, KILOBYTES = (10, 500, 5000), (1000, 10**5, 10**6), (100, 4000, 40_000)
DOCUMENTS, TREEBANKS = (100, 10_000, 100_000), (2, 20, 200)
TSV, THREE_SCORES = {"output": "a.tsv"}, {"score": ["score", "other1", "other2"]}
FEATURES = [
    ("labels", {}, "clusters", CLUSTERS, label_files),
    ("labels", {"scorer": "lesk", "mapping": "automate"}, "clusters", CLUSTERS, label_files),
    ("labels", {"scorer": "hybrid"}, "clusters", (5, 20, 200), label_files),
    ("labels", {"shuffles": 100}, "clusters", (10, 50, 500), label_files),
    ("labels", {"report": "a.html", "plot": "a.png"}, "clusters", CLUSTERS, label_files),
    ("clusters", {"only": "fit"}, "kB", DOCUMENTS, documents),
    ("clusters", {"gold": str(GOLD)}, "documents", (25, 250, 2500), news),
    ("sample", {"size": 200, "output": "sheet.csv"}, "rows", (1000, 10**6, 10**7), ranked_list),
    ("describe", {}, "kB", DOCUMENTS, documents),
    ("roc", {}, "rows", (1000, 10**6, 10**7), ranked_files),
    (
        "roc",
        {**THREE_SCORES, "by": "ap", "blend": True},
        "rows",
        ROWS,
        lambda n: (inputs.ranked(n, 3), inputs.gold_list(n)),
    ),
    ("roc", {"report": "a.html", "plot": "a.png"}, "rows", ROWS, ranked_files),
    ("collocations", TSV, "kB", KILOBYTES, corpus),
    ("collocations", {"ngram": "1-4", **TSV}, "kB", KILOBYTES, corpus),
    ("collocations", {"lemma": True, "relation": "obj", **TSV}, "MB", TREEBANKS, treebank),
    ("collocations", {"pattern": "ADJ* NOUN", **TSV}, "MB", TREEBANKS, treebank),
    ("collocations", {"node": "good", **TSV}, "MB", TREEBANKS, treebank),
    (
        "overlap",
        {},
        "kB",
        (2, 100, 1000),
        lambda n: [inputs.zipf_corpus(n, seed) for seed in (1, 2)],
    ),
]


def flags(options):
    for name, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            yield "--" + name.replace("_", "-")
            if value is not True:
                yield str(value)


def cell(command, options, smallest, files):
    writers = {name: str(SCRATCH / options[name]) for name in WRITERS if name in options}
    settings = {name: value for name, value in options.items() if name not in writers}
    paths = [list(map(str, some)) for some in (smallest, files)]
    code = python(CALL, repr((FUNCTIONS[command], settings, writers, *paths)))
    arguments = [files[0], "--gold", files[1]] if command == "roc" else files
    line = [*GOLDKEY, command, *arguments, *flags(settings | writers)]
    # The quicker of two: a virtual machine charges the first run for memory it has never touched.
    calls, wholes = zip(*((process(code), process(line)) for _ in range(2)), strict=True)
    call = min((float(cost.output), cost.megabytes) for cost in calls)
    whole = min((cost.seconds, cost.megabytes) for cost in wholes)
    return call, whole


def feature(command, options, unit, sizes, files):
    costs = [cell(command, options, files(sizes[0]), files(size)) for size in sizes]
    cells = [f"{duration(call[0])} / {duration(whole[0])}" for call, whole in costs]
    (usual_call, usual), (large_call, large) = costs[1:]
    growth = large_call[0] / usual_call[0], large[0] / usual[0]
    # Ten times the clusters is a hundred times the cells, so those rows have no target.
    missed = " **missed**" * (unit != "clusters" and max(growth) > MOST_GROWTH)
    shown = {name: value for name, value in options.items() if name not in ("output", "score")}
    shown |= {"gold": "GOLD"} if "gold" in shown else {}
    name, scale = " ".join([command, *flags(shown)]), "; ".join(f"{size:,}" for size in sizes)
    row = [f"`{name}`", f"{scale} {unit}", *cells, "{:.1f}× / {:.1f}×".format(*growth) + missed]
    print(f"| {' | '.join(row)} | {large[1]:,.0f} MB |", flush=True)


def main():
    os.environ["GOLDKEY_VECTOR_CACHE_MB"] = "0"
    print("\n### Every feature\n\n| Feature | Sizes | Small | Usual | Large | Growth | Memory |")
    print("|---|---|---|---|---|---|---|")
    for row in FEATURES:
        feature(*row)
    del os.environ["GOLDKEY_VECTOR_CACHE_MB"]
