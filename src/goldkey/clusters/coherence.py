"""Topic coherence by the definitions of Röder, Both and Hinneburg (2015).

No sliding window is ever listed. The windows that hold a label are a few ranges of window numbers,
and those that hold two labels are where their ranges overlap.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Floats, Ints, ranges, sort_together, starts_run, unit
from goldkey.clusters.findings import LabelSetFit
from goldkey.clusters.texts import JudgedTexts
from goldkey.corpus.blocks import TokenReader
from goldkey.corpus.opening import Corpus, open_corpus
from goldkey.corpus.readers.text import TextFile, Texts
from goldkey.corpus.vocabulary import BORDER, BREAK
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, counted, listed, option
from goldkey.progress import Progress
from goldkey.threads import ordered_map

Term = tuple[int, ...]
"""A label's token ids."""

_PLACE_BITS = 32

NPMI_WINDOW, C_V_WINDOW = 10, 110
_EPSILON = 1e-12
_MOST_LABELS = 200
_FEW_WORDS = 20_000


Coherence = tuple[float | None, float | None, tuple[str, ...]]
"""NPMI, C_V, and the labels that never occur."""


class Occurrences(NamedTuple):
    """Where terms start in a block of whole documents, by term and then by place."""

    terms: Ints
    places: Ints
    documents: Ints
    lengths: Ints
    """Of each document, in tokens."""


class TermFinder:
    """Finds every term in a block of token ids. The terms are in sorted order."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._lengths = np.array(list(map(len, terms)))
        self._words, self._starts = np.concatenate(terms), self._lengths.cumsum() - self._lengths
        # By word, how many terms open with it. The last entry is 0, for all later words.
        self._opened = np.append(np.bincount(self._words[self._starts]), 0).astype(np.int32)
        self._first_opened = self._opened.cumsum() - self._opened

    def find(self, ids: Array) -> Occurrences:
        """`ids` holds words and BORDERs, and ends in a BORDER."""
        opened = self._opened.take(ids, mode="clip")
        places = (opened > 0).nonzero()[0]
        terms = ranges(self._first_opened[ids[places]], opened[places])
        places, matched, found = places.repeat(opened[places]), 1, [np.empty(0, np.int64)]
        while len(places):
            is_whole = self._lengths[terms] == matched
            found.append((terms << _PLACE_BITS | places)[is_whole])
            terms, places = terms[~is_whole], places[~is_whole]
            goes_on = self._words[self._starts[terms] + matched] == ids[places + matched]
            terms, places, matched = terms[goes_on], places[goes_on], matched + 1
        terms, places = np.divmod(np.sort(np.concatenate(found)), 1 << _PLACE_BITS)
        ends = (ids == BORDER).nonzero()[0]
        lengths = np.diff(ends, prepend=-1) - 1
        documents = np.arange(len(ends)).repeat(lengths + 1)[places]
        return Occurrences(terms, places - (ends - lengths)[documents], documents, lengths)


class WindowCounts:
    """For windows of one width. A shorter document is one window, and an empty one is none."""

    def __init__(self, width: int, terms: Sequence[Term], topics: Sequence[Sequence[int]]) -> None:
        """Each topic is a list of distinct places in `terms`."""
        self.windows = 0
        self._width = width
        self._term_lengths = np.array(list(map(len, terms)))
        # A slot is one term's place in one topic. Each topic has a square of counts.
        self._sizes = sizes = np.array(list(map(len, topics)))
        self._term_of = np.concatenate(topics).astype(np.int64)
        self._squares = (sizes**2).cumsum() - sizes**2
        self._topic_of = np.arange(len(topics)).repeat(sizes)
        self._column_of = ranges(np.zeros_like(sizes), sizes)
        self._row_of = self._squares.repeat(sizes) + self._column_of * sizes.repeat(sizes)
        self._counts = np.zeros((sizes**2).sum(), np.int64)

    def add(self, found: Occurrences) -> None:
        windows = np.maximum(found.lengths - self._width + 1, found.lengths > 0)
        self.windows += (in_block := int(windows.sum()))
        terms, starts, ends = self._ranges(found, windows)
        firsts = terms.searchsorted(np.arange(len(self._term_lengths) + 1))
        per_slot = np.diff(firsts)[self._term_of]
        taken = ranges(firsts[self._term_of], per_slot)
        # Each topic numbers the windows apart, so only ranges of one topic can overlap.
        shift = (self._topic_of * in_block).repeat(per_slot)
        starts, order = starts[taken] + shift, np.arange(len(taken))
        sort_together(starts, order)
        slots, ends = np.arange(len(per_slot)).repeat(per_slot)[order], (ends[taken] + shift)[order]
        rows, columns = self._row_of[slots], self._column_of[slots]
        starts = np.append(starts, np.iinfo(np.int64).max)
        # Each range meets itself, and then the later ones for as long as they start inside it.
        later, own_ends = np.arange(len(slots)), ends
        while len(later):
            overlaps = np.minimum(own_ends, ends.take(later)) - starts.take(later)
            np.add.at(self._counts, rows + columns.take(later), overlaps)
            goes_on = (starts[1:].take(later) < own_ends).nonzero()[0]
            later, own_ends, rows = later.take(goes_on) + 1, own_ends[goes_on], rows[goes_on]

    def _ranges(self, found: Occurrences, windows: Ints) -> tuple[Ints, Ints, Ints]:
        """Term, start and end of each range of windows that hold it. No two ranges touch."""
        before = (windows.cumsum() - windows)[found.documents]
        last_word = found.places + self._term_lengths[found.terms] - 1
        starts = before + np.maximum(last_word - self._width + 1, 0)
        ends = before + np.minimum(found.places + 1, windows[found.documents])
        fits = starts < ends  # A term may be longer than the window.
        terms, starts, ends = found.terms[fits], starts[fits], ends[fits]
        opens = starts_run(terms)
        opens[1:] |= starts[1:] > ends[:-1]
        return terms[opens], starts[opens], ends[np.roll(opens, -1)]

    def of_topic(self, topic: int) -> Ints:
        """The windows that hold each two of its terms; on the diagonal, each term."""
        start, size = self._squares[topic], self._sizes[topic]
        counts = self._counts[start : start + size**2].reshape(size, size)
        both_ways: Ints = counts + counts.T - np.diag(counts.diagonal())
        return both_ways


def with_coherence(sets: list[LabelSetFit], texts: JudgedTexts) -> list[LabelSetFit]:
    """The sets of keywords with their coherence, counted on all the texts or on the reference."""
    options, log, source = texts.options, texts.log, texts.options.reference
    where, is_held_out = "reference", source is None and sets[0].is_held_out
    if not (lists := {one.name: one.lists for one in sets if one.has_keywords}):
        if source is not None:
            log.notes.append("the reference was not read: coherence needs keywords, not names")
        return sets
    if source is None:
        where, source = "documents", texts.documents.texts
    if is_held_out:  # Words that were picked from some documents always meet in those.
        lists = {one.name: texts.by_half[one.clustering][0] for one in sets if one.name in lists}
        source = source.clone().scatter(texts.sample.rows[texts.sample.halves], "")
    every = [labels for some in lists.values() for labels in some]
    if (most := max(map(len, every))) > _MOST_LABELS:
        raise InputError(
            f"a cluster has {most:,} labels, and coherence takes at most {_MOST_LABELS}; "
            f"keep the first with {option('top', 10)}"
        )
    corpus = open_corpus(source, options.reference_column, options)
    # Labels and texts are split alike, so `covid` and `covid-19` both match "Covid-19".
    rules = TokenRules(split_words=True, cross_punctuation=True, language=texts.language)
    if by_line := len(corpus.parts) == 1 and isinstance(corpus.parts[0], TextFile):
        log.notes.append("took each line of the reference as a document")
    topics = _topics(every, reader := TokenReader(rules))
    found = iter(coherences(topics, _blocks(corpus, reader, by_line, options.progress)))

    def counted_set(one: LabelSetFit) -> LabelSetFit:
        clusters = tuple(
            replace(cluster, npmi=npmi, c_v=c_v, absent=() if is_held_out else absent)
            for cluster, (npmi, c_v, absent) in zip(one.clusters, found, strict=False)
        )
        if absent := [label for cluster in clusters for label in cluster.absent]:
            nowhere = f"nowhere in the {where}: {listed(dict.fromkeys(absent), 8)}"
            log.notes.append(
                f"{one.name}: coherence found {counted(len(absent), 'label')} {nowhere}"
            )
        return replace(one, clusters=clusters)

    inputs = corpus.inputs(reader.counts)
    log.inputs += inputs if where == "reference" else ()
    log.notes += corpus.notes
    words = sum(summary.counts["words"] for summary in inputs)
    if words < _FEW_WORDS and not (is_held_out and options.wants("fit")):
        log.notes.append(
            f"coherence was counted on only {counted(words, 'word')}, where even good labels "
            f"seldom meet and so score low; give a larger {option('reference')}"
        )
    log.settings.update(windows=f"{NPMI_WINDOW},{C_V_WINDOW}", counted_on=where)
    return [counted_set(one) if one.name in lists else one for one in sets]


def _topics(label_lists: Sequence[Sequence[str]], reader: TokenReader) -> list[dict[Term, str]]:
    """Each list's labels by their token ids. Of those spelled alike, the first stands."""
    labels = [label for some in label_lists for label in some]
    ids = np.concatenate([block.words for block in reader.blocks([Texts(labels or [""])])])
    reader.counts.clear()
    pieces = np.split(ids, (ids == BORDER).nonzero()[0])
    term_of = {x: tuple(own[own > BORDER].tolist()) for x, own in zip(labels, pieces, strict=False)}
    topics: list[dict[Term, str]] = [{} for _ in label_lists]
    for topic, some in zip(topics, label_lists, strict=True):
        for label in filter(term_of.get, some):
            topic.setdefault(term_of[label], label)
    return topics


def _blocks(
    corpus: Corpus, reader: TokenReader, by_line: bool, progress: Progress
) -> Iterator[Array]:
    """Words, and a BORDER after each document. Only a line's end is a BREAK here."""
    size, before = corpus.size(), reader.bytes_read
    for block in reader.blocks(corpus.parts):
        progress("counting windows", reader.bytes_read - before, size)
        yield block.words.clip(min=BORDER) if by_line else block.words[block.words != BREAK]
    yield np.array([BORDER], np.int32)


def coherences(topics: Sequence[Mapping[Term, str]], blocks: Iterable[Array]) -> list[Coherence]:
    """Each topic's coherence, from one pass over a corpus.

    Args:
        topics: For each topic, its labels by their token ids.
        blocks: The corpus's token ids: words, and a BORDER after each document.
    """
    terms = sorted({term for topic in topics for term in topic})
    if not terms:
        return [(None, None, ())] * len(topics)
    place = {term: number for number, term in enumerate(terms)}
    numbered = [[place[term] for term in topic] for topic in topics]
    narrow, wide = (WindowCounts(width, terms, numbered) for width in (NPMI_WINDOW, C_V_WINDOW))
    finder, occurs = TermFinder(terms), np.zeros(len(terms), bool)

    def count(found: Occurrences) -> None:
        occurs[found.terms] = True
        narrow.add(found)
        wide.add(found)

    # One thread counts a block while this one reads the next.
    list(ordered_map(count, map(finder.find, _whole_documents(blocks)), threads=1))

    def coherence(number: int, topic: Mapping[Term, str]) -> Coherence:
        is_present = occurs[numbered[number]]
        absent = tuple(compress(topic.values(), ~is_present))
        if len(topic) < 2:
            return None, None, absent
        # The least possible value, so that no word gains by being absent.
        npmi = np.where(np.outer(is_present, is_present), _npmi(narrow, number), -1)
        return float(npmi[np.triu_indices(len(topic), 1)].mean()), _c_v(_npmi(wide, number)), absent

    return [coherence(number, topic) for number, topic in enumerate(topics)]


def _c_v(vectors: Floats) -> float:
    """Words that avoid each other have alike vectors too, but negative ones. They get 0."""
    cosines = unit(vectors) @ unit(vectors.sum(axis=0))
    return max(float(cosines.mean()), 0.0) if vectors.sum() > 0 else 0.0


def _npmi(counted: WindowCounts, topic: int) -> Floats:
    """A pair with a word that never occurs gets 0, and one that is in every window gets 1."""
    counts, windows = counted.of_topic(topic), max(counted.windows, 1)
    joint = counts / windows + _EPSILON
    by_chance = np.outer(counts.diagonal() / windows, counts.diagonal() / windows)
    pmi = np.log(joint / np.where(by_chance > 0, by_chance, joint))
    return np.where(counts == windows, 1.0, pmi / -np.log(joint))


def _whole_documents(blocks: Iterable[Array]) -> Iterator[Array]:
    waiting: list[Array] = []
    for ids in blocks:
        if len(borders := (ids == BORDER).nonzero()[0]):
            yield np.concatenate([*waiting, ids[: borders[-1] + 1]])
            waiting, ids = [], ids[borders[-1] + 1 :]
        waiting.append(ids)
