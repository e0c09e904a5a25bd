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


def main():
    heading("Scale")
    for shape in ("lines", "one-line"):
        small, large = processes(*(counting(inputs.repeated(n, shape), "out.tsv") for n in (1, 10)))
        times = f"{duration(large.seconds)}; {duration(small.seconds)}"
        row(f"400 MB over 40 MB, {shape}: time", times, large.seconds / small.seconds, at_most=11)
        memory = f"{large.megabytes:.0f} MB; {small.megabytes:.0f} MB"
        row(
            f"400 MB over 40 MB, {shape}: memory",
            memory,
            large.megabytes / small.megabytes,
            at_most=1.5,
        )
    for name, corpus in {
        "gcide 25 times": inputs.repeated(25),
        "Zipf words": inputs.zipf_corpus(10**6),
    }.items():
        local, cluster = processes(
            counting(corpus, "local.tsv"),
            counting(corpus, "cluster.tsv", "--scheduler", "local"),
            runs=1,
        )
        assert filecmp.cmp(SCRATCH / "local.tsv", SCRATCH / "cluster.tsv", shallow=False)
        times = f"{duration(cluster.seconds)}; {duration(local.seconds)}"
        row(f"Cluster over local, 1 GB, {name}", times, cluster.seconds / local.seconds, at_most=2)
    beyond_the_workers_memory()
