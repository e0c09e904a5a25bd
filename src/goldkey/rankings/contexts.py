"""Where ranked items occur in their corpus. Nothing is read until a report asks."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from goldkey.tables.input_file import ReadOptions

Line = tuple[str, ...]
"""The text before an occurrence, the occurrence, and the text after it."""
FindLines = Callable[[Sequence[str]], Mapping[str, Sequence[Line]]]

_LINES = 3


def line_finder(
    corpus: Any, ranked: Any, reading: ReadOptions, language: str | None = None
) -> FindLines | None:
    """In the corpus given, or else in that of a result of `find_collocations`."""
    if corpus is not None:
        from goldkey.collocations.contexts import example_lines
        from goldkey.corpus.opening import open_corpus

        opened = open_corpus(corpus, reading=reading)
        return partial(example_lines, opened, most=_LINES, language=language)
    lists = ranked.values() if isinstance(ranked, Mapping) else ranked
    first = next(iter(lists), None) if isinstance(ranked, Mapping | list | tuple) else ranked
    return partial(_lines_of_collocations, first) if hasattr(first, "measures") else None


def _lines_of_collocations(result: Any, items: Sequence[str]) -> Mapping[str, Sequence[Line]]:
    found: dict[str, list[Line]] = {}
    contexts = result.contexts(items, lines=_LINES)
    for item, left, match, right in contexts.table.rows() if contexts else ():
        found.setdefault(item, []).append((left, match, right))
    return found
