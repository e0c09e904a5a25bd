"""Where ranked items occur in their corpus. Nothing is read until a report asks."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

Line = tuple[str, str, str]
"""The text before an occurrence, the occurrence, and the text after it."""
FindLines = Callable[[Sequence[str]], Mapping[str, Sequence[Line]]]

_LINES, _WIDER_WINDOW = 3, 5


def line_finder(corpus: Any, ranked: Any, encoding: str) -> FindLines | None:
    """In the corpus given, or else in that of a result of `find_collocations`."""
    if corpus is not None:
        from goldkey.corpus.opening import open_corpus

        return partial(_lines_in_corpus, open_corpus(corpus, encoding=encoding).parts)
    lists = ranked.values() if isinstance(ranked, Mapping) else ranked
    first = next(iter(lists), None) if isinstance(ranked, Mapping | list | tuple) else ranked
    return partial(_lines_of_collocations, first) if hasattr(first, "measures") else None


def _lines_in_corpus(parts: Any, items: Sequence[str]) -> Mapping[str, Sequence[Line]]:
    """A list may have been counted in a window, so words that never adjoin may stand apart."""
    from goldkey.corpus.concordance import concordance
    from goldkey.corpus.words import TokenRules

    found = concordance(parts, items, TokenRules(), _LINES)
    if absent := [item for item, lines in found.items() if not lines]:
        found |= concordance(parts, absent, TokenRules(), _LINES, _WIDER_WINDOW, any_order=True)
    return found


def _lines_of_collocations(result: Any, items: Sequence[str]) -> Mapping[str, Sequence[Line]]:
    found: dict[str, list[Line]] = {}
    contexts = result.contexts(items, lines=_LINES)
    for item, left, match, right in contexts.table.rows() if contexts else ():
        found.setdefault(item, []).append((left, match, right))
    return found
