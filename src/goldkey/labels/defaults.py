"""Defaults and choices that the Python functions and the command share."""

SOURCE = "user"
SOURCES = (SOURCE, "wikipedia", "wordnet", "names", "labels")
SCORER = "tfidf"
LESK_SCORERS = ("lesk", "lesk-classic")
SCORERS = (SCORER, "semantic", "hybrid", *LESK_SCORERS)
MAPPINGS = MANY_TO_ONE, ONE_TO_ONE, DIRECT = "many-to-one", "automate", "direct"
SHUFFLES = 0
SEED = 0
