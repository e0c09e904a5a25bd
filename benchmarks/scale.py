"""Streaming, and the Dask cluster."""

import filecmp
import time

from distributed import Client, LocalCluster

from benchmarks import inputs
from benchmarks.harness import GOLDKEY, SCRATCH, duration, heading, processes, row
from goldkey import find_collocations

WORKER_MEGABYTES, ROW_BYTES = 700, 24


def counting(corpus, output, *options):
    return [*GOLDKEY, "collocations", corpus, "-o", SCRATCH / output, *options]


def beyond_the_workers_memory():
    corpus = inputs.all_distinct(70)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, memory_limit=f"{WORKER_MEGABYTES}MB", **local
        ) as cluster,
        Client(cluster) as client,
    ):
        start = time.perf_counter()
        table = find_collocations(corpus, scheduler=client).table
        seconds = time.perf_counter() - start
    every = find_collocations(corpus).table
    assert table.equals(every)
    megabytes = table["N"][0] * ROW_BYTES / 1e6
    measured = f"{megabytes:,.0f} MB of counts on 2 × {WORKER_MEGABYTES} MB, in {duration(seconds)}"
    row(
        "70M bigrams, nearly all distinct", measured, megabytes / (2 * WORKER_MEGABYTES), at_least=1
    )


def ten_times(case, corpora, *options, bounded_memory=False):
    # The quicker of two: a virtual machine charges the first run for memory it has never touched.
    runs = [processes(*(counting(c, "out.tsv", *options) for c in corpora), runs=1) for _ in "12"]
    small, large = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*runs, strict=True))
    times = f"{duration(large.seconds)}; {duration(small.seconds)}"
    row(f"400 MB over 40 MB, {case}: time", times, large.seconds / small.seconds, at_most=11)
    if bounded_memory:
        memory = f"{large.megabytes:.0f} MB; {small.megabytes:.0f} MB"
        ratio = large.megabytes / small.megabytes
        row(f"400 MB over 40 MB, {case}: memory", memory, ratio, at_most=1.5)


def cluster_over_local(corpus):
    local, cluster = processes(
        counting(corpus, "local.tsv"),
        counting(corpus, "cluster.tsv", "--scheduler", "local"),
        runs=1,
    )
    assert filecmp.cmp(SCRATCH / "local.tsv", SCRATCH / "cluster.tsv", shallow=False)
    times = f"{duration(cluster.seconds)}; {duration(local.seconds)}"
    row("Cluster over local, 1 GB", times, cluster.seconds / local.seconds, at_most=2)


def main():
    heading("Scale")
    one_line = [inputs.repeated(times, "one-line") for times in (1, 10)]
    ten_times("the same text as one line", one_line, bounded_memory=True)
    ever_new = [inputs.zipf_corpus(kilobytes) for kilobytes in (40_000, 400_000)]
    ten_times("trigrams of Zipf words", ever_new, "--ngram", 3)
    ten_times("a window of 5 on Zipf words", ever_new, "--window", 5)
    cluster_over_local(inputs.repeated(25))
    beyond_the_workers_memory()
