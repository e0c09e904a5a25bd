"""Topic coherence by the definitions of Röder, Both and Hinneburg (2015)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Floats, Ints, unit
from goldkey.clusters.windows import Occurrences, Term, TermFinder, WindowCounts
from goldkey.corpus.token_ids import BORDER
from goldkey.corpus.tokens import tokens

NPMI_WINDOW, C_V_WINDOW = 10, 110
_EPSILON = 1e-12


class Coherence(NamedTuple):
    npmi: float | None
    c_v: float | None
    absent: tuple[str, ...]


def diversity(label_lists: Iterable[Sequence[str]]) -> float | None:
    """The share of distinct labels (Dieng, Ruiz and Blei, 2020)."""
    labels = [x for some in label_lists for x in {tuple(tokens(label)) for label in some} if x]
    return len(set(labels)) / len(labels) if labels else None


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

    with ThreadPoolExecutor(1) as pool:  # One block is counted while the next is read.
        counting = pool.submit(lambda: None)
        for ids in _whole_documents(blocks):
            found = finder.find(ids)
            counting.result()
            counting = pool.submit(count, found)
        counting.result()

    def coherence(number: int, topic: Mapping[Term, str]) -> Coherence:
        absent = tuple(label for term, label in topic.items() if not occurs[place[term]])
        if len(topic) - len(absent) < 2:
            return Coherence(None, None, absent)
        pairs = _npmi(narrow.of_topic(number), narrow.windows)[np.triu_indices(len(topic), 1)]
        vectors = _npmi(wide.of_topic(number), wide.windows)
        cosines = unit(vectors) @ unit(vectors.sum(axis=0))
        return Coherence(float(pairs.mean()), float(cosines.mean()), absent)

    return [coherence(number, topic) for number, topic in enumerate(topics)]


def _npmi(counts: Ints, windows: int) -> Floats:
    """A pair with a word that never occurs gets 0, and one that is in every window gets 1."""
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
