"""Defaults that the Python functions and the command share."""

AT = (10, 100, 1000)
AT_IN_GROUPS = (5, *AT)
MAX_FPR = 0.1
RESAMPLES = 1000
SEED = 0
