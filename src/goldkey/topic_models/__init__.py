"""Fitted topic models: their keywords, and the topic of each of their documents."""
