"""Topic coherence by the definitions of Röder, Both and Hinneburg (2015)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from goldkey.arrays import Array, Floats, unit
from goldkey.clusters.findings import LabelSetFit
from goldkey.clusters.texts import JudgedTexts
from goldkey.clusters.windows import Occurrences, Term, TermFinder, WindowCounts
from goldkey.corpus.blocks import TokenReader
from goldkey.corpus.opening import Corpus, open_corpus
from goldkey.corpus.readers.text import TextFile, Texts
from goldkey.corpus.token_ids import BORDER, BREAK
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, counted, listed, option
from goldkey.progress import Progress
from goldkey.threads import ordered_map

NPMI_WINDOW, C_V_WINDOW = 10, 110
_EPSILON = 1e-12
_MOST_LABELS = 200
_FEW_WORDS = 20_000


Coherence = tuple[float | None, float | None, tuple[str, ...]]
"""NPMI, C_V, and the labels that never occur."""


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
    corpus = open_corpus(source, text_column=options.reference_column, encoding=options.encoding)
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
    for _ in ordered_map(count, map(finder.find, _whole_documents(blocks)), threads=1):
        pass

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
