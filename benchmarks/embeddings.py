"""The embedding scorers beside sentence-transformers, and what the vector cache saves."""

import os
import tempfile

import polars as pl

from benchmarks import inputs
from benchmarks.harness import (
    GOLDKEY,
    SCRATCH,
    SHARED,
    duration,
    faster,
    heading,
    process,
    python,
    row,
)

# The same labels, lists and texts. It cuts each text at 256 tokens, so it embeds less than we do.
PEER = """
import re, sys
from sentence_transformers import SentenceTransformer
labels, gold = (open(path, encoding="utf-8").read() for path in sys.argv[1:])
lists = re.findall(r"(?m)^Cluster \\d+(?: \\(Descriptive\\))?: (.*)", labels)
texts = re.split(r"(?m)^.*?:::", gold)[1:]
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
queries = sorted({*lists, *(label for labels in lists for label in labels.split(", "))})
print((model.encode(queries) @ model.encode(texts).T).shape)
"""


def first_and_second(first, second):
    """The seconds of two commands that share a new cache."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["GOLDKEY_CACHE_DIR"] = cache
        seconds = process([*GOLDKEY, *first]).seconds, process([*GOLDKEY, *second]).seconds
        del os.environ["GOLDKEY_CACHE_DIR"]
    return seconds


def rerun(case, first, second):
    row(case, f"{duration(second)}; first run {duration(first)}", second / first, at_most=0.1)


def new_names():
    """The usual rerun: 2,000 news articles in 20 clusters, judged with other names."""
    folder = SHARED / "topic-models/bbc"
    model = folder / "models/nmf_k20_s0"
    documents = pl.read_csv(model / "documents.csv").select("doc", "topic")
    documents = documents.join(pl.read_csv(folder / "corpus.csv").select("doc", "text"), on="doc")
    documents.write_csv(path := SCRATCH / "bbc.csv")
    commands = (
        ["clusters", path, "--labels", model / f"names-{kind}.json", "--scorer", "hybrid"]
        for kind in ("vague", "good")
    )
    rerun("`clusters`, BBC articles: 20 new names", *first_and_second(*commands))


def main():
    heading("Embeddings")
    w500 = SHARED / "wikipedia/w500.label", SHARED / "wikipedia/w500.gold"
    small = inputs.labels(10), inputs.gold(10)
    process(python(PEER, *small))  # Both models are downloaded before anything is timed.
    process([*GOLDKEY, "labels", *small, "--scorer", "semantic"])
    for name, files in {"10 clusters": small, "`w500`": w500}.items():
        peer = process(python(PEER, *files)).seconds
        for scorer in ("semantic", "hybrid"):
            command = ["labels", *files, "--scorer", scorer]
            first, again = first_and_second(command, command)
            faster(f"`{scorer}`, {name}", first, "sentence-transformers", peer, at_least=2)
    rerun("`hybrid`, `w500`: the same again", first, again)

    with tempfile.NamedTemporaryFile(suffix=".label") as made:
        process([*GOLDKEY, "describe", SHARED / "wikipedia/w500.documents.jsonl", "-o", made.name])
        commands = (["labels", f, w500[1], "--scorer", "hybrid"] for f in (w500[0], made.name))
        rerun("`hybrid`, `w500`: 5,000 new labels", *first_and_second(*commands))
        documents = ["clusters", SHARED / "wikipedia/w500.documents.jsonl", "--scorer", "hybrid"]
        commands = ([*documents, "--labels", labels] for labels in (w500[0], made.name))
        rerun("`clusters`, `w500` documents: 5,000 new labels", *first_and_second(*commands))
    new_names()
