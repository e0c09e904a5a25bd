"""Reading documents with their clusters."""
