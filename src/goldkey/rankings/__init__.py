"""Judging ranked lists, and testing which is better."""
