"""A cluster with several rows: a row for each label, for each time or class, or for each run."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from goldkey.errors import InputError, listed, quoted
from goldkey.labels.readers.cells import Labels
from goldkey.labels.readers.grid import Column
from goldkey.labels.readers.source import LabelInput

_SLICE = re.compile(r"\b(?:time\w*|date|year|month|week|day|period|slice|bin|class)\b")
_RUN = re.compile(
    r"\b(?:run|model|method|algorithm|seed|k|(?:n|num|number of) (?:topic|cluster)s)\b"
)
_RANK = re.compile(r"\b(?:rank|position)\b")
_WEIGHT = re.compile(
    r"\b(?:weight|score|beta|phi|prob\w*|importance|relevance|c? ?tf ?idf|freq\w*|count)\b|^value$"
)


def merge_lists(
    source: LabelInput, ids: Sequence[str], lists: Sequence[Labels], used: Sequence[Column | None]
) -> dict[str, Labels]:
    """Rows that each hold a list. `used` holds the columns that already have a role."""
    rows: dict[str, list[Labels]] = defaultdict(list)
    for cluster, labels in zip(ids, lists, strict=True):
        rows[cluster].append(labels)
    if all(len(set(found)) == 1 for found in rows.values()):  # As with a row for each document.
        return {cluster: found[0] for cluster, found in rows.items()}
    apart = _columns_that_tell_apart(ids, _others(source, used))
    slices = [column for column in apart if _SLICE.search(column.key)]
    if not slices or any(_RUN.search(column.key) for column in apart):
        cluster = next(cluster for cluster, found in rows.items() if len(set(found)) > 1)
        raise _several_runs(source, cluster, apart)
    source.notes.append(
        f"{source.name}: joined each cluster's labels over every {quoted(slices[0].name)}, "
        "the most prominent first"
    )
    return {cluster: _most_prominent_first(found) for cluster, found in rows.items()}


def merge_single_labels(
    source: LabelInput, ids: Sequence[str], lists: Sequence[Labels], used: Sequence[Column | None]
) -> dict[str, Labels]:
    """Rows that each hold one label, which a column of ranks or weights may order."""
    others = _others(source, used)
    for column in others:
        if _RANK.search(column.key) or _WEIGHT.search(column.key):
            source.require_grid().refuse_stray_text(column)
    ranks = [c for c in others if c.is_numeric and _RANK.search(c.key)]
    weights = [c for c in others if c.is_numeric and _WEIGHT.search(c.key)]
    if not source.require_grid().has_header:  # As in MALLET's word weights.
        weights = [c for c in others if c.is_numeric and not c.holds_ids]
    _refuse_runs(source, ids, lists, [c for c in others if c not in (*ranks, *weights)])
    order: Sequence[int] = range(len(ids))
    if by := next(iter(ranks + weights), None):
        source.columns["order"] = by.name
        keys = [(1 if ranks else -1) * (number or 0.0) for number in by.numbers]
        order = sorted(order, key=keys.__getitem__)
    found: dict[str, dict[str, None]] = {cluster: {} for cluster in ids}
    for row in order:
        for label in lists[row]:
            found[ids[row]][label] = None
    first, *rest = found.values()
    # With every word under every topic, this is a topic-word matrix in long form.
    is_matrix = by and rest and all(labels.keys() == first.keys() for labels in rest)
    return {
        c: tuple(labels)[: source.model_words if is_matrix else None] for c, labels in found.items()
    }


def _others(source: LabelInput, used: Sequence[Column | None]) -> list[Column]:
    return [column for column in source.require_grid().columns if column not in used]


def _columns_that_tell_apart(keys: Sequence[object], columns: Sequence[Column]) -> list[Column]:
    """Those with which no key stands twice, the one of fewest values first."""
    apart = [c for c in columns if len(set(zip(keys, map(str, c.cells), strict=True))) == len(keys)]
    return sorted(apart, key=lambda column: (not _RUN.search(column.key), column.distinct))


def _refuse_runs(
    source: LabelInput, ids: Sequence[str], lists: Sequence[Labels], columns: Sequence[Column]
) -> None:
    if not columns:
        return
    keys = list(zip(ids, lists, strict=True))
    label_repeats = len(set(ids)) < len(set(keys)) < len(keys)
    apart = _columns_that_tell_apart(keys, columns) if label_repeats else []
    for column in columns:
        is_run = _RUN.search(column.key) or (column in apart and not _SLICE.search(column.key))
        if is_run and 2 * column.distinct <= len(ids):
            pairs = set(zip(ids, map(str, column.cells), strict=True))
            cluster, runs = Counter(cluster for cluster, _ in sorted(pairs)).most_common(1)[0]
            if runs > 1:
                raise _several_runs(source, cluster, [column])


def _several_runs(source: LabelInput, cluster: str, apart: Sequence[Column]) -> InputError:
    remedy = "keep one, and give each run a file of its own"
    if apart:
        values = listed(dict.fromkeys(map(str, apart[0].cells)), 4)
        remedy = (
            f"column {quoted(apart[0].name)} tells them apart, so keep the rows of one of {values}"
        )
    return InputError(f"{source.name}: cluster {cluster} has several sets of labels; {remedy}")


def _most_prominent_first(lists: Sequence[Labels]) -> Labels:
    """By the sum of a label's reciprocal ranks, so that the order of the rows does not matter."""
    prominence: dict[str, int] = defaultdict(int)
    for labels in lists:
        for rank, label in enumerate(labels, 1):
            prominence[label] += 10**12 // rank  # Whole numbers add up the same in any order.
    return tuple(sorted(prominence, key=lambda label: (-prominence[label], label)))
