"""Defaults that the Python functions and the command share."""

NGRAM = 2
MIN_COUNT = 3
KEYNESS_MIN_COUNT = 1
"""Many terms occur once, and keyness does not favour them as PMI would."""
NODE_WINDOW = 5
"""Four words on each side."""
LONGEST_MATCH = 4
"""For a pattern with `*` or `+`."""
CONTEXT_LINES = 5
