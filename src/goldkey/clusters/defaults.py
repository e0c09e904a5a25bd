"""Defaults that the Python functions and the commands share."""

METHOD = "contrast"
TOP = 10
MEASURE = "ll"
NGRAM = 2
MIN_COUNT = 1

SCORER = "tfidf"
SCORER_WITH_MODEL = "hybrid"
