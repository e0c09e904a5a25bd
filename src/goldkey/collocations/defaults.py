"""Defaults that the Python functions and the command share."""

MEASURE = "ll"
NGRAM = 2
MIN_COUNT = 3
