"""Tokens, stop lists, and corpora as blocks of token ids."""
