"""Counting and scoring."""

import association_measures.measures
import pandas as pd
from scipy.stats import hypergeom

from benchmarks import inputs
from benchmarks.harness import (
    GOLDKEY,
    SCRATCH,
    SHARED,
    calls,
    faster,
    heading,
    process,
    processes,
    python,
    row,
)
from goldkey.collocations import measures
from goldkey.collocations.measures import association

# Both peers stream goldkey's tokens, with the same breaks at lines and punctuation.
CLAUSES = """
import re, sys, unicodedata
word, clause_end = re.compile(r"[^\\W_]+"), re.compile("[.,;:?!]")
def clauses():
    for line in open(sys.argv[1], encoding="utf-8"):
        for clause in clause_end.split(unicodedata.normalize("NFKC", line).casefold()):
            if words := word.findall(clause): yield words
"""
NLTK = """
from nltk import collocations
from nltk.metrics import MEASURES, association
kind, window = sys.argv[2], int(sys.argv[3])
words = (word for clause in clauses() for word in clause + [None] * (window - 1))
finder = getattr(collocations, kind + "CollocationFinder").from_words(words, window)
finder.apply_freq_filter(3)
measures = getattr(association, kind + "AssocMeasures")
# Its log-likelihood fails on negative cells with windows and trigrams; PMI is cheaper.
print(len(finder.score_ngrams(measures.likelihood_ratio if window == 2 else measures.pmi)))
"""
GENSIM = """
from gensim.models.phrases import Phrases
scores = Phrases(clauses(), min_count=3, threshold=-1, scoring="npmi").export_phrases()
print(len(sorted(scores, key=scores.get)))
"""
SHARED_MEASURES = {
    "ll": "log_likelihood",
    "tscore": "t_score",
    "zscore": "z_score",
    "dice": "dice",
    "pmi": "mutual_information",
}


def counting(name):
    corpus = inputs.dictionary(name)

    def ours(*options):
        command = [*GOLDKEY, "collocations", corpus, "--stoplist", "none", *options]
        return processes([*command, "-o", SCRATCH / "out.tsv"])[0]

    bigrams, nltk = ours(), process(python(CLAUSES + NLTK, corpus, "Bigram", 2))
    faster(f"{name}: bigrams", bigrams.seconds, "NLTK", nltk.seconds, 8)
    faster(
        f"{name}: bigrams",
        bigrams.seconds,
        "gensim",
        process(python(CLAUSES + GENSIM, corpus)).seconds,
        6,
    )
    memory = f"{bigrams.megabytes:.0f} MB; NLTK {nltk.megabytes:.0f} MB"
    row(f"{name}: memory", memory, bigrams.megabytes / nltk.megabytes, at_most=1)
    for case, option, kind, window in [
        ("trigrams", "--ngram", "Trigram", 3),
        ("window 5", "--window", "Bigram", 5),
    ]:
        theirs = process(python(CLAUSES + NLTK, corpus, kind, window))
        faster(f"{name}: {case}", ours(option, window).seconds, "NLTK", theirs.seconds, 5)


def scoring():
    frame = pd.DataFrame(inputs.signatures(10**6))
    f, f1, f2, n = frame.to_numpy().T
    ours, theirs = calls(
        lambda: association([measures.MEASURES[m] for m in SHARED_MEASURES], 2, f, [f1, f2], n),
        lambda: association_measures.measures.score(
            frame, list(SHARED_MEASURES.values()), digits=None
        ),
    )
    faster("1M signatures, 5 measures", ours, "association-measures", theirs, 2)
    f, f1, f2, n = (
        pd.read_csv(SHARED / "krenn/pp-verb.tsv", sep="\t")[["f", "f1", "f2", "N"]].to_numpy().T
    )
    ours, theirs = calls(
        lambda: association([measures.MEASURES["fisher"]], 2, f, [f1, f2], n),
        lambda: hypergeom.logsf(f - 1, n, f1, f2),
        runs=1,
    )
    faster("`fisher` on Krenn", ours, "SciPy", theirs, 10)


def main():
    heading("Collocations")
    for name in inputs.DICTIONARIES:
        counting(name)
    scoring()
