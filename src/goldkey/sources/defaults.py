"""The embedding model that is used unless the user names another."""

MODEL = "Xenova/all-MiniLM-L6-v2"
