"""Sentence embeddings from a hub name, a folder, or an object with `encode`."""

from goldkey.sources.embeddings.embedder import Embedder

__all__ = ["Embedder"]
