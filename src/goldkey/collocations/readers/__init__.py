"""Reading a corpus, or counts made elsewhere."""
