"""The two token ids that are no words."""

BREAK = 0
"""What no n-gram crosses: punctuation, or the end of a line or sentence."""

BORDER = 1
"""The end of a document, which no n-gram crosses either. Every word's id is greater."""
