"""Ways to score a list of labels against a text."""
