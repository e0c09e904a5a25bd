"""Defaults that the Python functions and the command share."""

METHOD = "contrast"
TOP = 10
MEASURE = "ll"
NGRAM = 2
MIN_COUNT = 1
