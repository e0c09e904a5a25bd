"""The marginal columns of a table of n-gram counts."""

from itertools import combinations

Positions = tuple[int, ...]


def marginal_positions(size: int) -> list[Positions]:
    """Each position, then each pair and triple of them: NSP's order."""
    return [some for count in range(1, size) for some in combinations(range(size), count)]


def marginal_names(size: int) -> list[str]:
    """`f1` counts the n-grams that share the first word, `f13` the first and third."""
    return ["f" + "".join(str(p + 1) for p in some) for some in marginal_positions(size)]
