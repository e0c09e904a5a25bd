"""Inputs, made once from a fixed seed and kept in .data."""

import gzip
import json
from functools import cache, wraps
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import SCRATCH

DICTIONARIES = {"gcide": "dict-gcide", "freedict-deu-eng": "dict-freedict-deu-eng", "wn": "dict-wn"}


def kept(extension):
    """The function writes to the path it is given; callers get that path."""

    def decorate(write):
        @wraps(write)
        def made(*arguments):
            path = SCRATCH / ("-".join(map(str, [write.__name__, *arguments])) + extension)
            if not path.exists():
                write(partial := path.with_suffix(".partial"), *arguments)
                partial.rename(path)
            return path

        return made

    return decorate


def _dictionary_text(name, length):
    source = Path(f"/usr/share/dictd/{name}.dict.dz")
    if not source.exists():
        raise SystemExit(f"run: apt-get install {DICTIONARIES[name]}")
    with gzip.open(source) as stream:
        return stream.read(length).decode(errors="ignore")


@kept(".txt")
def dictionary(path, name):
    path.write_text(_dictionary_text(name, 40_000_000), "utf-8")


@kept(".jsonl")
def dictionary_entries(path):
    """100 MB of real text: neighbouring entries of two dictionaries make 500 clusters."""
    text = "".join(_dictionary_text(name, 60_000_000) for name in list(DICTIONARIES)[:2])
    texts = [text[start : start + 1000] for start in range(0, len(text), 1000)]
    pl.DataFrame(
        {"cluster": np.arange(len(texts)) * 500 // len(texts), "text": texts}
    ).write_ndjson(path)


@kept(".txt")
def repeated(path, times, line_end="lines"):
    """gcide several times over: the same vocabulary at any size."""
    text = dictionary("gcide").read_bytes()
    with path.open("wb") as stream:
        stream.writelines([text if line_end == "lines" else text.replace(b"\n", b" ")] * times)


@cache
def _vocabulary():
    letters = np.random.default_rng(0).integers(97, 123, (200_000, 10), dtype=np.uint8)
    lengths = np.log2(np.arange(len(letters)) + 9) // 2 + 1
    return pl.Series(
        [row[: int(n)].tobytes().decode() for row, n in zip(letters, lengths, strict=True)]
    )


def zipf_lines(random, count, length, topics=None):
    """Made-up words with Zipf's frequencies. With `topics`, a fifth are each line's topic's own."""
    words = _vocabulary()
    ids = (len(words) ** random.random((count, length))).astype(np.int64) - 1
    if topics is not None:
        own = (topics[:, None] * 37 + 1000 + ids % 30) % len(words)
        ids = np.where(random.random(ids.shape) < 0.2, own, ids)
    return words.gather(ids.ravel()).reshape((count, length)).arr.join(" ")


@kept(".txt")
def zipf_corpus(path, kilobytes, seed=1):
    random = np.random.default_rng(seed)
    with path.open("w") as stream:
        while (left := kilobytes * 1000 - stream.tell()) > 0:
            stream.write("\n".join(zipf_lines(random, min(left // 100 + 1, 100_000), 18)) + "\n")


@kept(".txt")
def all_distinct(path, millions):
    """Evenly drawn words, so that hardly a bigram repeats."""
    random, words = np.random.default_rng(2), _vocabulary()
    with path.open("w") as stream:
        for _ in range(millions):
            stream.write(
                words.gather(random.integers(0, len(words), 10**6)).str.join(" ").item() + "\n"
            )


@kept(".jsonl")
def documents(path, kilobytes):
    random, count = np.random.default_rng(3), kilobytes * 1000 // 530
    clusters = random.integers(0, min(count // 5, 500), count)
    pl.DataFrame(
        {"cluster": clusters, "text": zipf_lines(random, count, 90, clusters)}
    ).write_ndjson(path)


def topic_texts(topics):
    texts = zipf_lines(np.random.default_rng(4), topics, 200, np.arange(topics))
    return {f"Topic {n}": text for n, text in enumerate(texts)}


@kept(".gold")
def gold(path, topics):
    path.write_text("".join(f"{name}::: {text}\n" for name, text in topic_texts(topics).items()))


@kept(".txt")
def topic_names(path, topics):
    path.write_text("\n".join(topic_texts(topics)))


@kept(".label")
def labels(path, clusters):
    pairs = zipf_lines(np.random.default_rng(5), clusters * 10, 2, np.arange(clusters).repeat(10))
    path.write_text(
        "".join(f"Cluster {n}: {', '.join(pairs[10 * n : 10 * n + 10])}\n" for n in range(clusters))
    )


def scored(size, share=0.05, seed=6):
    random = np.random.default_rng(seed)
    truth = random.random(size) < share
    return truth, random.normal(size=size) + truth


def _items(size):
    numbers, words = (
        np.random.default_rng(7).permutation(size),
        _vocabulary().unique(maintain_order=True),
    )
    return words.gather(numbers % 5000) + " " + words.gather(numbers // 5000 + 5000)


@kept(".tsv")
def ranked(path, size, columns=1):
    truth, scores = scored(size)
    more = {f"other{n}": scored(size, seed=n)[1] + truth for n in range(1, columns)}
    pl.DataFrame({"item": _items(size), "score": scores, **more}).write_csv(path, separator="\t")


@kept(".txt")
def gold_list(path, size):
    path.write_text("\n".join(_items(size).filter(scored(size)[0])))


def signatures(size):
    random = np.random.default_rng(8)
    f = random.zipf(2, size).clip(max=10**5)
    f1, f2 = f + (10 ** random.uniform(0, 6, (2, size))).astype(np.int64)
    return {"f": f, "f1": f1, "f2": f2, "N": np.full(size, 10**8)}


@kept(".tsv")
def counts(path, size):
    pl.DataFrame({"ngram": _items(size), **signatures(size)}).write_csv(path, separator="\t")


@kept(".txt")
def wordnet_names(path, count):
    lines = Path("/usr/share/wordnet/data.noun").read_text().split("\n")[29::16][:count]
    keys = (f"{f[4]}%1:{f[1]}:{int(f[5], 16):02}::" for f in map(str.split, lines))
    path.write_text("\n".join(json.dumps(key) for key in keys))
