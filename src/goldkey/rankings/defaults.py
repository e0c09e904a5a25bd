"""Defaults that the Python functions and the command share."""

AT = (10, 100, 1000)
MISSING = "ignore"
MAX_FPR = 0.1
