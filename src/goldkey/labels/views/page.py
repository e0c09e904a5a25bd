"""The HTML report of a label evaluation."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from goldkey.corpus.stoplist import ENGLISH
from goldkey.display.page import render
from goldkey.labels.figures import ComparisonFigures, LabelFigures
from goldkey.labels.scorers.base import WordScorer
from goldkey.labels.scorers.named.lesk import Lesk
from goldkey.labels.views.comparison import comparison_cells
from goldkey.labels.views.wording import diagnosis_lines, figure_lines, headline, origin_text

# What keeps a page under 5 MB.
_MOST_CELLS, _MOST_CHARACTERS, _MOST_LABELS = 300_000, 2_000_000, 100_000

Term = Callable[[str], str | None]


def label_page(results: Sequence[LabelFigures], comparison: ComparisonFigures | None = None) -> str:
    first = results[0]
    scorer = first.word_matcher or Lesk(ENGLISH)
    term_of, terms = cache(scorer.term_of), dict[str, int]()

    @cache
    def term_ids(label: str) -> list[int]:
        found = filter(None, (term_of(token) for _, _, token in scorer.spans(label)))
        return [terms.setdefault(term, len(terms)) for term in found]

    sets = [_label_set(result, term_ids, len(results)) for result in results]
    room = _room_for_each([len(text) for text in first.texts.values()])
    topics = [
        {
            "name": name,
            "text": text[:room],
            "length": len(text),
            "origin": origin_text(first.sources[name]) if name in first.sources else None,
            "spans": _spans(scorer, text[:room], term_of, terms),
        }
        for name, text in first.texts.items()
    ]
    return render(
        "labels.html",
        {"topics": topics, "sets": sets},
        title="Cluster labels against the gold standard",
        results=[
            (
                result,
                headline(result) + figure_lines(result),
                diagnosis_lines(result),
                labels["kept"],
            )
            for result, labels in zip(results, sets, strict=True)
        ],
        comparison=comparison and comparison_cells(comparison),
        notes=(comparison or first).notes,
        signature=first.signature,
    )


def _label_set(
    result: LabelFigures, term_ids: Callable[[str], list[int]], sets: int
) -> dict[str, Any]:
    rows, columns = result.diagonal_order()
    kept = min(max(_MOST_CELLS // (sets * len(rows)), 2), len(columns))
    most_labels = max(_MOST_LABELS // (sets * len(rows)), 10)
    column_of: dict[str | None, int] = {topic: n for n, topic in enumerate(result.topics)}
    clusters = []
    for pair, labels, row in zip(result.pairs, result.labels.values(), result.matrix, strict=True):
        mapped, filled = column_of.get(pair.topic), np.flatnonzero(row)
        if len(filled) > kept:
            best = filled[np.argpartition(row[filled], -kept)[-kept:]]
            filled = np.union1d(best, best[:1] if mapped is None else [mapped])
        unique = set(labels.discriminating or ())
        every = list(dict.fromkeys([*labels.descriptive, *(labels.discriminating or ())]))
        clusters.append(
            {
                **vars(pair),
                "column": mapped,
                "labels": [(x[:200], term_ids(x[:200]), x in unique) for x in every[:most_labels]],
                "hidden": max(len(every) - most_labels, 0),
                "steps": np.diff(filled, prepend=0),
                "cells": row[filled].round(4),
            }
        )
    is_whole = kept == len(columns)
    return {
        "clusters": clusters,
        "rows": rows,
        "columns": columns,
        "kept": None if is_whole else kept,
    }


def _room_for_each(lengths: list[int]) -> int:
    """The longest that a text may be: short texts leave their room to long ones."""
    left = _MOST_CHARACTERS
    for waiting, length in zip(range(len(lengths), 0, -1), sorted(lengths), strict=True):
        if length * waiting > left:
            return left // waiting
        left -= length
    return _MOST_CHARACTERS


def _spans(scorer: WordScorer, text: str, term_of: Term, terms: dict[str, int]) -> list[int]:
    """Fours, for the words that some label has: the gap, the length, the term, and whether it
    follows the one before with only stop words between."""
    spans: list[int] = []
    position, follows = 0, False
    for start, end, token in scorer.spans(text):
        if (term := term_of(token)) in terms:
            spans += (start - position, end - start, terms[term], int(follows))
            position, follows = end, True
        elif term:
            follows = False
    return spans
