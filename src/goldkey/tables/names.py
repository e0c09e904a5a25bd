"""How names are compared, and the column names and marks that several readers know."""

import unicodedata

TEXT_COLUMNS = ("text", "document", "content", "body", "description", "definition", "reference")
ITEM_COLUMNS = (
    ("item", "items", "ngram", "n gram", "candidate"),
    ("phrase", "term", "bigram", "trigram", "collocation", "keyphrase", "keyword", "expression"),
)
# Spreadsheets save TRUE and FALSE in the user's language.
MARKS = {
    **dict.fromkeys(["y", "yes", "true", "1", "1.0", "wahr", "vrai", "verdadero"], True),
    **dict.fromkeys(["n", "no", "false", "0", "0.0", "falsch", "faux", "falso"], False),
}


def fold_name(name: str) -> str:
    """The form in which names of topics are compared."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def column_key(name: str) -> str:
    return fold_name(name.replace("_", " ").replace("-", " "))
