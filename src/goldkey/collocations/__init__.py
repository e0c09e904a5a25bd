"""N-gram counts, contingency tables and association measures."""
