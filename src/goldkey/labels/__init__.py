"""Scoring, mapping, diagnosing and making cluster labels."""
