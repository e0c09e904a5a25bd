"""Counting plain text, and scoring a table of counts."""

import association_measures.measures
import numpy as np
import pandas as pd
import polars as pl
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
from goldkey import find_collocations

# Both peers stream words much like goldkey's, with breaks at lines and punctuation.
CLAUSES = r"""
import re, sys
word, clause_end = re.compile(r"\w+(?:[-']\w+)*"), re.compile(r'[.,;:?!()\[\]{}"]')
def clauses():
    for line in open(sys.argv[1], encoding="utf-8"):
        for clause in clause_end.split(line.lower()):
            if words := word.findall(clause): yield words
"""
NLTK = """
from nltk import collocations
from nltk.metrics import association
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


def ours(corpus, *options):
    command = [*GOLDKEY, "collocations", corpus, "--stoplist", "none", *options]
    return processes([*command, "-o", SCRATCH / "out.tsv"])[0]


def bigrams(name):
    corpus = inputs.dictionary(name)
    cost, nltk = ours(corpus), process(python(CLAUSES + NLTK, corpus, "Bigram", 2))
    faster(f"Bigrams, {name}", cost.seconds, "NLTK", nltk.seconds, 12)
    return cost, nltk


def counting():
    (cost, nltk), *_ = map(bigrams, inputs.DICTIONARIES)
    corpus = inputs.dictionary("gcide")
    gensim = process(python(CLAUSES + GENSIM, corpus))
    faster("Bigrams, gcide", cost.seconds, "gensim", gensim.seconds, 6)
    memory = f"{cost.megabytes:.0f} MB; NLTK {nltk.megabytes:.0f} MB"
    row("Bigrams, gcide: memory", memory, cost.megabytes / nltk.megabytes, at_most=1)
    for case, option, kind, window in [
        ("Trigrams", "--ngram", "Trigram", 3),
        ("Pairs in a window of 5", "--window", "Bigram", 5),
    ]:
        theirs = process(python(CLAUSES + NLTK, corpus, kind, window))
        faster(f"{case}, gcide", ours(corpus, option, window).seconds, "NLTK", theirs.seconds, 5)


def scoring(size=10**6):
    """goldkey also checks the counts and sorts the table, which the peer leaves to its user."""
    frame = pd.read_csv(inputs.counts(size), sep="\t")
    indexed, names = frame.set_index("ngram"), list(SHARED_MEASURES.values())
    seconds, theirs = calls(
        lambda: find_collocations(frame, measure=list(SHARED_MEASURES)),
        lambda: association_measures.measures.score(indexed, names, digits=None),
        runs=3,
    )
    faster(f"{size:,} counted pairs, 5 measures", seconds, "association-measures", theirs, 10)


def fisher():
    krenn = pl.read_csv(SHARED / "krenn/pp-verb.tsv", separator="\t")
    counts = krenn["f", "f1", "f2", "N"]
    f, f1, f2, n = counts.to_numpy().T
    seconds, theirs = calls(
        lambda: find_collocations(counts, measure="fisher"), lambda: hypergeom.sf(f - 1, n, f1, f2)
    )
    faster(f"Fisher's test, {len(f):,} pairs", seconds, "SciPy's `hypergeom.sf`", theirs, 2)
    scored = find_collocations(krenn["f", "f1", "f2", "N", "am.Fisher.pv"], measure="fisher").table
    with np.errstate(divide="ignore"):
        scipy_errors = -np.log10(hypergeom.sf(f - 1, n, f1, f2)) - krenn["am.Fisher.pv"].to_numpy()
    errors = (scored["fisher"] - scored["am.Fisher.pv"]).to_numpy()
    wrong, scipy_wrong = (np.count_nonzero(~(abs(e) < 1e-3)) for e in (errors, scipy_errors))
    measured = f"{wrong} pairs; SciPy {scipy_wrong}, whose p-values underflow"
    case = "The same: −log₁₀ p off the UCS toolkit's by over 0.001"
    row(case, measured, 100 * wrong / len(f), at_most=0, unit="%")


def main():
    heading("Collocations")
    counting()
    scoring()
    fisher()
