from goldkey.rankings.readers import read
from goldkey.rankings.readers.source import ListOptions


def read_judged(ranked, gold=None, **options):
    """The joined lists, without the cost of their figures."""
    return read.read_judged(ranked, gold, ListOptions(**options))
