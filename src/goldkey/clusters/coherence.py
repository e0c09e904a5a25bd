"""Topic coherence by the definitions of Röder, Both and Hinneburg (2015)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, unit
from goldkey.clusters.findings import are_names
from goldkey.clusters.label_sets import LabelSet
from goldkey.clusters.options import ClusterOptions, RunLog
from goldkey.clusters.sample import Sample
from goldkey.clusters.windows import Occurrences, Term, TermFinder, WindowCounts
from goldkey.corpus.blocks import TokenReader
from goldkey.corpus.language import Language
from goldkey.corpus.opening import Corpus, open_corpus
from goldkey.corpus.readers.text import TextFile, Texts
from goldkey.corpus.token_ids import BORDER, BREAK
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, counted, listed, option
from goldkey.progress import Progress
from goldkey.tables.inputs import InputSummary
from goldkey.threads import ordered_map

NPMI_WINDOW, C_V_WINDOW = 10, 110
_EPSILON = 1e-12
_MOST_LABELS = 200
_FEW_WORDS = 20_000


class Coherence(NamedTuple):
    npmi: float | None
    c_v: float | None
    absent: tuple[str, ...]


def with_coherence(
    sets: Sequence[LabelSet],
    texts: pl.Series,
    sample: Sample,
    language: Language,
    options: ClusterOptions,
    log: RunLog,
) -> list[LabelSet]:
    """The sets of keywords with their coherence, counted on all the texts or on the reference."""
    lists = {one.name: one.lists for one in sets if not are_names(one.lists)}
    source, where = options.reference, "documents" if options.reference is None else "reference"
    if not lists:
        if source is not None:
            log.notes.append("the reference was not read: coherence needs keywords, not names")
        return list(sets)
    is_held_out = source is None and sets[0].by_half is not None
    if is_held_out:  # Words that were picked from some documents always meet in those.
        lists = {one.name: one.by_half[0] for one in sets if one.by_half and one.name in lists}
        texts = texts.clone().scatter(sample.rows[sample.halves], "")
    every = [labels for some in lists.values() for labels in some]
    if (most := max(map(len, every))) > _MOST_LABELS:
        raise InputError(
            f"a cluster has {most:,} labels, and coherence takes at most {_MOST_LABELS}; "
            f"keep the first with {option('top', 10)}"
        )
    corpus = open_corpus(
        texts if source is None else source,
        text_column=options.reference_column,
        encoding=options.encoding,
    )
    reference = _Reference(corpus, language)
    found = iter(coherences(reference.topics(every), reference.blocks(options.progress)))

    def counted_set(one: LabelSet) -> LabelSet:
        clusters = [
            replace(cluster, npmi=npmi, c_v=c_v, absent=() if is_held_out else absent)
            for cluster, (npmi, c_v, absent) in zip(one.clusters, found, strict=False)
        ]
        if absent := [label for cluster in clusters for label in cluster.absent]:
            log.notes.append(
                f"{one.name}: coherence found {counted(len(absent), 'label')} nowhere in the "
                f"{where}: {listed(dict.fromkeys(absent), 8)}"
            )
        return replace(one, clusters=clusters)

    log.notes += corpus.notes
    words = sum(summary.counts["words"] for summary in reference.inputs())
    if words < _FEW_WORDS and not (is_held_out and options.wants("fit")):
        log.notes.append(
            f"coherence was counted on only {counted(words, 'word')}, where even good labels "
            f"seldom meet and so score low; give a larger {option('reference')}"
        )
    if source is not None:
        log.inputs += reference.inputs()
    if reference.lines_are_documents:
        log.notes.append("took each line of the reference as a document")
    log.settings.update(windows=f"{NPMI_WINDOW},{C_V_WINDOW}", counted_on=where)
    return [counted_set(one) if one.name in lists else one for one in sets]


class _Reference:
    """The texts that coherence is counted on, as token ids.

    Labels and texts are split alike, so `covid` and `covid-19` both match "Covid-19".
    """

    def __init__(self, corpus: Corpus, language: Language) -> None:
        self._corpus = corpus
        rules = TokenRules(split_words=True, cross_punctuation=True, language=language)
        self._reader = TokenReader(rules)
        self.lines_are_documents = len(corpus.parts) == 1 and isinstance(corpus.parts[0], TextFile)

    def topics(self, label_lists: Sequence[Sequence[str]]) -> list[dict[Term, str]]:
        """Each list's labels by their token ids. Of those spelled alike, the first stands."""
        labels = Texts([label for some in label_lists for label in some] or [""])
        ids = np.concatenate([block.words for block in self._reader.blocks([labels])])
        ids = ids[ids != BREAK]
        self._reader.counts.clear()
        terms = (tuple(x[:-1].tolist()) for x in np.split(ids, (ids == BORDER).nonzero()[0] + 1))
        topics: list[dict[Term, str]] = [{} for _ in label_lists]
        for topic, some in zip(topics, label_lists, strict=True):
            for term, label in zip(islice(terms, len(some)), some, strict=True):
                if term:
                    topic.setdefault(term, label)
        return topics

    def blocks(self, progress: Progress) -> Iterator[Array]:
        """Words, and a BORDER after each document."""
        size, before = self._corpus.size(), self._reader.bytes_read
        for block in self._reader.blocks(self._corpus.parts):
            progress("counting windows", self._reader.bytes_read - before, size)
            ids = block.words
            yield ids.clip(min=BORDER) if self.lines_are_documents else ids[ids != BREAK]
        yield np.array([BORDER], np.int32)

    def inputs(self) -> tuple[InputSummary, ...]:
        return self._corpus.inputs(self._reader.counts)


def coherences(topics: Sequence[Mapping[Term, str]], blocks: Iterable[Array]) -> list[Coherence]:
    """Each topic's coherence, from one pass over a corpus.

    Args:
        topics: For each topic, its labels by their token ids.
        blocks: The corpus's token ids: words, and a BORDER after each document.
    """
    terms = sorted({term for topic in topics for term in topic})
    if not terms:
        return [Coherence(None, None, ())] * len(topics)
    place = {term: number for number, term in enumerate(terms)}
    numbered = [[place[term] for term in topic] for topic in topics]
    narrow, wide = (WindowCounts(width, terms, numbered) for width in (NPMI_WINDOW, C_V_WINDOW))
    finder, occurs = TermFinder(terms), np.zeros(len(terms), bool)

    def count(found: Occurrences) -> None:
        occurs[found.terms] = True
        narrow.add(found)
        wide.add(found)

    # One thread counts a block while this one reads the next.
    for _ in ordered_map(count, map(finder.find, _whole_documents(blocks)), threads=1):
        pass

    def coherence(number: int, topic: Mapping[Term, str]) -> Coherence:
        is_present = occurs[numbered[number]]
        absent = tuple(compress(topic.values(), ~is_present))
        if len(topic) < 2:
            return Coherence(None, None, absent)
        # The least possible value, so that no word gains by being absent.
        npmi = np.where(np.outer(is_present, is_present), _npmi(narrow, number), -1)
        return Coherence(
            float(npmi[np.triu_indices(len(topic), 1)].mean()), _c_v(_npmi(wide, number)), absent
        )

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
