"""Tokens, stop lists and phrase overlap."""
