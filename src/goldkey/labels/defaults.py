"""Defaults that the Python functions and the command share."""

SOURCE = "user"
SCORER = "lesk"
MODEL = "Xenova/all-MiniLM-L6-v2"
LANGUAGE = "en"
SHUFFLES = 0
SEED = 0
