"""Defaults and choices that the Python functions and the command share."""

SOURCE = "user"
SOURCES = (SOURCE, "wikipedia", "wordnet", "names", "labels")
SCORER = "tfidf"
SCORERS = (SCORER, "semantic", "hybrid", "lesk", "lesk-classic")
MAPPINGS = MANY_TO_ONE, ONE_TO_ONE, DIRECT = "many-to-one", "automate", "direct"
LANGUAGE = "en"
SHUFFLES = 0
SEED = 0
