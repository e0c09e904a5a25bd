"""Where ranked items occur in their corpus. Nothing is read until a report asks."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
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
    """A list may be of lemmas, or counted in a window. Each is tried for what is not yet found."""
    from goldkey.corpus.concordance import concordance
    from goldkey.corpus.words import TokenRules

    spellings = [TokenRules()]
    if all("lemma" in part.annotations for part in parts):
        spellings.append(TokenRules(lemma=True))
    found: dict[str, Sequence[Line]] = {}
    for window, rules in product((None, _WIDER_WINDOW), spellings):
        if absent := [item for item in items if not found.get(item)]:
            found |= concordance(parts, absent, rules, _LINES, window, any_order=bool(window))
    return found


def _lines_of_collocations(result: Any, items: Sequence[str]) -> Mapping[str, Sequence[Line]]:
    found: dict[str, list[Line]] = {}
    contexts = result.contexts(items, lines=_LINES)
    for item, left, match, right in contexts.table.rows() if contexts else ():
        found.setdefault(item, []).append((left, match, right))
    return found
