"""Scoring cluster labels against reference texts, and mapping clusters to topics."""
