"""Making labels: documents are tokenised once, and each cluster's best terms are counted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import TypeVar

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Floats, Ints, portions, ranges
from goldkey.clusters import defaults
from goldkey.collocations.measures import MEASURES, Measure, association
from goldkey.collocations.tally import Tally
from goldkey.corpus.blocks import TokenReader
from goldkey.corpus.readers.text import Texts
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.vocabulary import BORDER, BREAK
from goldkey.corpus.words import TokenRules
from goldkey.progress import Progress
from goldkey.tables.names import marginal_positions
from goldkey.threads import ordered_map

_TOKENS_PER_SHARE = 2**19
_MOST_SHARES = 128  # Each is found by a pass over all the tokens.
_STRETCH = 2**18  # Short enough to stay in the processor's cache.
_NUMBER_OR_LETTER = r"^[\d.,:/%+#-]+$|^[a-z]$"

T = TypeVar("T")

_FRACTIONS = 1024  # Tallies add whole numbers.
_SCORE = pl.col("score")
_SPARE = 4  # Candidates for each label, since phrases absorb their words.

Scored = dict[int, dict[str, float]]
"""For each cluster's number, its labels with their scores, best first."""


@dataclass(frozen=True, eq=False)
class TokenisedTexts:
    """Four bytes for each word; no text is kept.

    Attributes:
        ids: Each token's place in `words`, with a BORDER after each document.
        words: The vocabulary.
        is_stopped: For each of `words`, whether it is a stop word.
    """

    ids: Array
    words: pl.Series
    is_stopped: Bools
    progress: Progress

    @classmethod
    def read(
        cls,
        parts: Iterable[pl.Series],
        rules: TokenRules,
        stoplist: StopList,
        progress: Progress,
        content_only: bool = True,
    ) -> "TokenisedTexts":
        """With `content_only`, stop words, numbers and letters are breaks, which no term spans."""
        reader, tokens = TokenReader(rules), bytearray()
        for texts in parts:
            for block in reader.blocks([Texts(texts)]):
                tokens += block.words.data
        ids, words = np.frombuffer(tokens, np.int32), reader.words()
        is_stopped = stoplist.matches(words, rules)
        if content_only:
            is_hidden = is_stopped | words.str.contains(_NUMBER_OR_LETTER).to_numpy()
            shown = np.where(is_hidden, BREAK, np.arange(len(words), dtype=np.int32))
            shown[BORDER] = BORDER
            for _, stretch in _stretches(ids):
                stretch[:] = shown.take(stretch)
        return cls(ids, words, is_stopped, progress)

    @cached_property
    def ends(self) -> Ints:
        """The place of each document's BORDER."""
        return np.flatnonzero(self.ids == BORDER)

    @property
    def lengths(self) -> Ints:
        """Each document's tokens, with its BORDER."""
        return np.diff(self.ends, prepend=-1)

    def only(self, is_kept: Bools) -> "TokenisedTexts":
        """Some of the documents."""
        return replace(self, ids=self.ids[is_kept.repeat(self.lengths)])

    def by_first_word(self, count: Callable[[Ints], T]) -> list[T]:
        """Call `count` with the places of some words, until it has had every word's."""
        sizes = np.zeros(len(self.words), np.int64)
        for _, ids in _stretches(self.ids):
            np.add.at(sizes, ids, 1)
        sizes[: BORDER + 1] = 0

        def places(low: int, high: int) -> Ints:
            return np.concatenate(
                [
                    start + ((ids >= low) & (ids < high)).nonzero()[0]
                    for start, ids in _stretches(self.ids)
                ]
            )

        return self._in_shares(sizes, lambda low, high: count(places(max(low, BORDER + 1), high)))

    def by_cluster(self, cluster_of: Array, count: Callable[[Ints], T]) -> list[T]:
        """Call `count` with the places of some clusters' tokens, until it has had every one's."""
        lengths = self.lengths

        def places(low: int, high: int) -> Ints:
            chosen = (cluster_of >= low) & (cluster_of < high)
            return ranges((self.ends + 1 - lengths)[chosen], lengths[chosen])

        sizes = np.bincount(cluster_of, lengths)
        return self._in_shares(sizes, lambda low, high: count(places(low, high)))

    def ngrams(self, starts: Ints, sizes: Sequence[int]) -> Iterator[list[Array]]:
        """For each size, the n-grams at these ascending places: their document, then the words."""
        per_document = np.diff(starts.searchsorted(self.ends, "right"), prepend=0)
        columns = [np.arange(len(self.ends), dtype=np.int32).repeat(per_document)]
        for size in range(1, max(sizes) + 1):
            words = self.ids.take(starts + (size - 1))
            whole = (words > BORDER).nonzero()[0]
            starts, columns = starts[whole], [column[whole] for column in [*columns, words]]
            if size in sizes:
                yield columns

    def _in_shares(self, sizes: Array, work: Callable[[int, int], T]) -> list[T]:
        """`work(low, high)` for ranges of `sizes` that add up to about one share each."""
        step = max(_TOKENS_PER_SHARE, int(sizes.sum()) // _MOST_SHARES)
        shares, results = portions(sizes.cumsum(), step), []
        for result in ordered_map(lambda share: work(*share), shares):
            results.append(result)
            self.progress("counting terms", len(results), len(shares))
        return results


def _stretches(ids: Array) -> Iterator[tuple[int, Array]]:
    return ((at, ids[at : at + _STRETCH]) for at in range(0, len(ids), _STRETCH))


@dataclass(frozen=True)
class TermOptions:
    top: int
    ngram: int = defaults.NGRAM
    measure: Measure = MEASURES[defaults.MEASURE]
    min_count: int = defaults.MIN_COUNT

    def association(
        self, text: TokenisedTexts, size: int, count: Array, marginals: list[Array], total: Array
    ) -> Floats:
        """`clr` corrects for the number of candidates, which is at most that of the tokens."""
        scores = association([self.measure], size, count, marginals, total, len(text.ids))
        return scores[self.measure.name]


def by_contrast(text: TokenisedTexts, cluster_of: Array, options: TermOptions) -> Scored:
    """A term's association with a cluster is that of a pair: the cluster, then the term.

    Shares of the terms are counted twice, for the clusters' sizes and then for the scores, since
    all the counts together would take several times the room of the text.
    """
    clusters, most = int(cluster_of.max(initial=0)) + 1, _SPARE * options.top

    def counted(starts: Ints) -> Iterable[Tally]:
        for documents, *words in text.ngrams(starts, range(1, options.ngram + 1)):
            yield _damped_tally(documents, words, cluster_of)

    def cluster_sizes(starts: Ints) -> Array:
        each = (np.bincount(t.columns[0], t.counts, clusters) for t in counted(starts))
        return sum(each, np.zeros(clusters))

    def candidates(tally: Tally) -> pl.DataFrame:
        size, total = len(tally.columns) - 1, sizes.sum()
        rows = np.flatnonzero(tally.counts >= options.min_count)
        count, in_cluster = tally.counts[rows], sizes[tally.columns[0][rows]]
        in_all = tally.marginal(range(1, size + 1), rows)
        scores = options.association(text, 2, count, [in_cluster, in_all], total)
        if np.count_nonzero(sizes) == 1:  # With nothing to stand apart from, the most frequent.
            scores = count.astype(np.float64)
        is_typical = count * total >= in_all * in_cluster
        # By the word, or a phrase would count the evidence of its words over again.
        return _candidates(text, tally, rows[is_typical], scores[is_typical] / size, most)

    sizes = sum(text.by_first_word(cluster_sizes), np.zeros(clusters))
    shares = text.by_first_word(lambda starts: _best(list(map(candidates, counted(starts))), most))
    found = _scored(shares, most)
    return {cluster: _without_repeats(labels, options.top) for cluster, labels in found.items()}


def _damped_tally(documents: Array, words: list[Array], cluster_of: Array) -> Tally:
    """A document that repeats a term is weaker evidence than as many documents that use it."""
    (documents, *words), counts = Tally.of([documents, *words])
    damped = (_FRACTIONS * (1 + np.log(counts, dtype=np.float32)) + 0.5).astype(np.int64)
    columns, sums = Tally.of([cluster_of[documents], *words], damped)
    return Tally(columns, (sums + _FRACTIONS // 2) // _FRACTIONS)


def by_association(text: TokenisedTexts, cluster_of: Array, options: TermOptions) -> Scored:
    """SenseClusters' way: each cluster is a corpus of its own."""
    size = options.ngram

    def candidates(starts: Ints) -> pl.DataFrame:
        ((documents, *words),) = text.ngrams(starts, [size])
        tally = Tally.of([cluster_of[documents], *words])
        is_hidden = np.logical_or.reduce([text.is_stopped[words] for words in tally.columns[1:]])
        rows = np.flatnonzero((tally.counts >= options.min_count) & ~is_hidden)
        total, *marginals = (
            tally.marginal([0, *(position + 1 for position in some)], rows)
            for some in [(), *marginal_positions(size)]
        )
        scores = options.association(text, size, tally.counts[rows], marginals, total)
        return _candidates(text, tally, rows, scores, options.top)

    return _scored(text.by_cluster(cluster_of, candidates), options.top)


def _candidates(
    text: TokenisedTexts, tally: Tally, rows: Ints, scores: Floats, top: int
) -> pl.DataFrame:
    """Each cluster's best terms among these rows of the tally. Only those are spelled out."""
    clusters, *words = tally.columns
    frame = pl.DataFrame({"cluster": clusters[rows], "score": scores, "row": rows})
    frame = frame.filter(_SCORE.top_k(top).min().over("cluster") <= _SCORE)
    spelled = [text.words.gather(column[frame["row"].to_numpy()]) for column in words]
    return _best([frame.with_columns(label=pl.concat_str(spelled, separator=" "))], top)


def _best(frames: list[pl.DataFrame], top: int) -> pl.DataFrame:
    """Equal scores go by spelling."""
    in_order = pl.concat(frames).sort("score", "label", descending=[True, False])
    return in_order.group_by("cluster").head(top)


def _scored(frames: list[pl.DataFrame], top: int) -> Scored:
    lists = _best(frames, top).group_by("cluster").agg("label", "score").rows()
    return {cluster: dict(zip(labels, scores, strict=True)) for cluster, labels, scores in lists}


def _without_repeats(candidates: dict[str, float], top: int) -> dict[str, float]:
    """A phrase takes the place, and the score, of the words and shorter phrases inside it."""
    chosen: dict[str, float] = {}
    covered: set[str] = set()
    for label, score in candidates.items():
        if label in covered:
            continue
        words = label.split(" ")
        parts = [" ".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)]
        absorbed = [chosen.pop(part) for part in parts if part in chosen]
        if len(chosen) == top:
            break
        chosen[label] = max([score, *absorbed])
        covered.update(parts)
    return dict(sorted(chosen.items(), key=lambda pair: -pair[1]))
