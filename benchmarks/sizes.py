"""Every feature at three sizes, from Python and from the command."""

import os
import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.harness import GOLDKEY, SCRATCH, duration, process, python
from tests import local_wiki
from tests.support import free_port, is_listening, wait_until

FUNCTIONS = {
    "labels": "evaluate_labels",
    "roc": "evaluate_ranking",
    "collocations": "find_collocations",
    "describe": "describe_clusters",
    "overlap": "text_overlap",
}
WRITERS = ("plot", "report", "export", "output")
# The second call is timed, as in a notebook: the first pays for the imports.
CALL = """
import sys, time, goldkey
from pathlib import Path
function, options, writers, small, real = eval(sys.argv[1])
for files in (small, real):
    start = time.perf_counter()
    result = getattr(goldkey, function)(*map(Path, files), **options)
    for writer, path in writers.items(): getattr(result, writer.replace("output", "export"))(path)
print(time.perf_counter() - start)
"""


def label_files(count):
    return inputs.labels(count), inputs.gold(count)


def ranked_files(count):
    return inputs.ranked(count), inputs.gold_list(count)


CLUSTERS, ROWS, KILOBYTES = (10, 500, 5000), (1000, 10**6, 10**7), (100, 40_000, 400_000)
FEATURES = [
    ("labels", {}, "clusters", CLUSTERS, label_files),
    ("labels", {"scorer": "lesk-classic"}, "clusters", CLUSTERS, label_files),
    ("labels", {"scorer": "tfidf"}, "clusters", CLUSTERS, label_files),
    ("labels", {"scorer": "hybrid"}, "clusters", (5, 20, 200), label_files),
    ("labels", {"shuffles": 100}, "clusters", (10, 50, 500), label_files),
    ("labels", {"explain": True}, "clusters", CLUSTERS, label_files),
    (
        "labels",
        {"source": "wordnet"},
        "clusters",
        CLUSTERS,
        lambda n: (inputs.labels(n), inputs.wordnet_names(n)),
    ),
    ("labels", {"plot": "a.png"}, "clusters", CLUSTERS, label_files),
    ("labels", {"report": "a.html"}, "clusters", CLUSTERS, label_files),
    ("labels", {"export": "a.csv"}, "clusters", CLUSTERS, label_files),
    ("roc", {}, "rows", ROWS, ranked_files),
    (
        "roc",
        {"score": ["score", "other1", "other2"]},
        "rows",
        ROWS,
        lambda n: (inputs.ranked(n, 3), inputs.gold_list(n)),
    ),
    ("roc", {"plot": "a.png"}, "rows", ROWS, ranked_files),
    ("roc", {"report": "a.html"}, "rows", ROWS, ranked_files),
    ("collocations", {"output": "a.tsv"}, "kB", KILOBYTES, lambda n: [inputs.zipf_corpus(n)]),
    (
        "collocations",
        {"ngram": 3, "output": "a.tsv"},
        "kB",
        KILOBYTES,
        lambda n: [inputs.zipf_corpus(n)],
    ),
    (
        "collocations",
        {"window": 5, "output": "a.tsv"},
        "kB",
        KILOBYTES,
        lambda n: [inputs.zipf_corpus(n)],
    ),
    (
        "collocations",
        {"measure": "all", "output": "a.tsv"},
        "counted pairs",
        (1000, 10**5, 10**6),
        lambda n: [inputs.counts(n)],
    ),
    ("describe", {}, "kB", (100, 10_000, 100_000), lambda n: [inputs.documents(n)]),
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
    return " / ".join(f"{duration(seconds)}, {size:,.0f} MB" for seconds, size in (call, whole))


def feature(command, options, unit, sizes, files, **unshown):
    cells = [cell(command, options | unshown, files(sizes[0]), files(size)) for size in sizes]
    name, scale = " ".join([command, *flags(options)]), "; ".join(f"{size:,}" for size in sizes)
    print(f"| `{name}` | {scale} {unit} | {' | '.join(cells)} |", flush=True)


def wikipedia():
    """Fetching from a local MediaWiki, and then from the cache."""
    if not local_wiki.is_installed():
        raise SystemExit(local_wiki.INSTALL)
    texts, port = inputs.topic_texts(CLUSTERS[-1]), free_port()
    with tempfile.TemporaryDirectory() as folder, local_wiki.serving(texts, Path(folder), port):
        wait_until(lambda: is_listening(port))
        os.environ["GOLDKEY_CACHE_DIR"] = folder
        for options in ({"refresh": True}, {}):
            feature(
                "labels",
                {"source": "wikipedia", **options},
                "clusters",
                CLUSTERS,
                lambda n: (inputs.labels(n), inputs.topic_names(n)),
                wiki_url=f"http://127.0.0.1:{port}/api.php",
            )


def main():
    print(
        "\n### Every feature: Python / command\n\n| Feature | Sizes | Small | Usual | Ten times |"
    )
    print("|---|---|---|---|---|")
    for row in FEATURES:
        feature(*row)
    wikipedia()
