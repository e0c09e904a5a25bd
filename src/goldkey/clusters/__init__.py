"""Clustered documents: making labels for them, and judging labels against them."""
