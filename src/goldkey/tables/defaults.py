"""Defaults that the Python functions and the command share."""

ENCODING = "utf-8"
