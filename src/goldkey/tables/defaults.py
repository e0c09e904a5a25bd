"""Defaults that the Python functions and the command share."""

ENCODING = "utf-8"
OTHERS = "*"
"""Among settings by file, the key for the files that are not named."""
