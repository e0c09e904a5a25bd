"""Defaults that the Python functions and the command share."""

SOURCE = "user"
SCORER = "tfidf"
SCORERS = ("tfidf", "semantic", "hybrid", "lesk", "lesk-classic")
AUTOMATIC_MAPPING = "many-to-one"
LANGUAGE = "en"
SHUFFLES = 0
SEED = 0
