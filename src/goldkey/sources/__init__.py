"""Gold standards from outside: Wikipedia and WordNet."""
