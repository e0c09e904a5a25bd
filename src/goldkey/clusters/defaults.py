"""Defaults that the Python functions and the commands share."""

METHOD = "contrast"
TOP = 10
MEASURE = "ll"
NGRAM = 2
MIN_COUNT = 1

SAMPLE = 20_000
"""The documents that are judged. On two cores, short ones are embedded in about a minute."""

BY_WORDS = "tfidf"
"""The scorer for keywords."""
BY_MEANING = "hybrid"
"""The scorer for names, or when a model is given."""
