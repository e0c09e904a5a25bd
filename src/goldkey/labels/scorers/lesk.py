"""The `lesk` and `lesk-classic` scorers: phrase overlap for a whole matrix at once."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from goldkey.arrays import Array, Ints, distinct, look_up, portions, ranges, runs
from goldkey.corpus.tokens import classic_spans, classic_tokens
from goldkey.labels.scorers.base import Points, Score, WordScorer
from goldkey.labels.scorers.documents import GAP, MOST_TERMS, PackedTexts, TermIds, Words, by_rows
from goldkey.labels.scorers.shared_runs import shared_runs

_MATCHES_PER_BATCH = 20_000


class Lesk(WordScorer):
    name = "lesk"
    default_weight = 10.0

    def _packed(self, vocabulary: TermIds, texts: Sequence[str]) -> PackedTexts:
        return vocabulary.pack_texts(texts)

    def against(self, texts: Sequence[str]) -> Score:
        vocabulary = TermIds(self.term_of)
        index = _PhraseIndex(self._packed(vocabulary, texts))
        return lambda lists: index.raw_lesk(vocabulary.pack(map(self.label_words, lists)))

    def points(
        self, documents: Sequence[Sequence[str]], cells: Sequence[tuple[Sequence[str], int]]
    ) -> list[list[Points]]:
        """All the cells are searched as one pair of sequences, each with its own alphabet."""
        if not cells:
            return []
        vocabulary = TermIds(self.term_of)
        of_labels = cache(lambda labels: vocabulary.pack([self.label_words(labels)]).terms)
        of_text = cache(lambda topic: self._packed(vocabulary, documents[topic][:1]).terms)
        firsts = [of_labels(tuple(labels)) for labels, _ in cells]
        seconds = list(map(_only, (of_text(topic) for _, topic in cells), firsts))
        found: list[list[Points]] = [[] for _ in cells]
        first, words = _with_own_alphabets(firsts), list(vocabulary.terms)
        starts, lengths = shared_runs(first, _with_own_alphabets(seconds))
        for start, length in zip(starts.tolist(), lengths.tolist(), strict=True):
            run = first[start : start + length].tolist()
            phrase = " ".join(words[key % MOST_TERMS] for key in run)
            found[run[0] // MOST_TERMS].append(Points("phrase", phrase, phrase, length**2))
        return found


class ClassicLesk(Lesk):
    """With the Perl tool's tokens and stop rule."""

    name = "lesk-classic"

    def term_of(self, token: str) -> str | None:
        return None if self.stoplist.drops_classic(token) else token

    def _packed(self, vocabulary: TermIds, texts: Sequence[str]) -> PackedTexts:
        return vocabulary.pack(map(classic_tokens, texts))

    def spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        return classic_spans(text)

    def label_words(self, labels: Sequence[str]) -> Words:
        return classic_tokens(", ".join(labels))


def _only(terms: Ints, wanted: Ints) -> Ints:
    """The wanted terms, with one gap for each stretch of others. It ends in a gap, as they do."""
    is_wanted = np.isin(terms, wanted, kind="table") & (terms != GAP)
    follows_wanted = np.append(False, is_wanted[:-1])
    kept: Ints = np.where(is_wanted, terms, GAP)[is_wanted | follows_wanted]
    return kept


def _with_own_alphabets(sequences: Sequence[Ints]) -> Ints:
    terms = np.concatenate(sequences)
    numbers = np.arange(len(sequences)).repeat(list(map(len, sequences)))
    return np.where(terms == GAP, GAP, numbers * MOST_TERMS + terms)


class _PhraseIndex:
    """The reference texts, by word and by bigram."""

    def __init__(self, texts: PackedTexts) -> None:
        self.texts = texts
        owners, occurrences = self._occurrences(texts)
        self.features = distinct(occurrences)
        self.by_feature = self._by_document(owners, occurrences, texts.count).T.tocsr()
        starts, keys = texts.bigrams()
        order = keys.argsort()
        self.bigram_keys, self.bigram_starts = keys[order], starts[order]

    def raw_lesk(self, labels: PackedTexts) -> Array:
        """Each shared word scores 1, in one sparse product; a run of n adds n² − n to that."""
        words = self._by_document(*self._occurrences(labels), labels.count)
        shape = labels.count, self.texts.count
        matrix = by_rows(shape, lambda rows: (words[rows] @ self.by_feature).toarray())

        starts, keys = labels.bigrams()
        first, found = look_up(self.bigram_keys, keys)
        pairs = distinct(labels.owners[starts[found]] * len(self.texts.terms) + first[found])
        clusters, first = np.divmod(pairs, len(self.texts.terms))
        counts = self.bigram_keys.searchsorted(self.bigram_keys[first], "right") - first
        # Batches of whole clusters keep the arrays small enough for the processor's cache.
        for batch in portions(np.bincount(clusters, counts).cumsum(), _MATCHES_PER_BATCH):
            own = slice(*clusters.searchsorted(batch))
            places = self.bigram_starts[ranges(first[own], counts[own])]
            self._add_runs(matrix, labels, clusters[own].repeat(counts[own]), places)
        return matrix

    def _add_runs(self, matrix: Array, labels: PackedTexts, clusters: Ints, places: Ints) -> None:
        """Search all these cells as one pair of sequences, each cell with its own alphabet."""
        spots = clusters * len(self.texts.terms) + places
        spots = distinct(np.concatenate([spots, spots + 1]))
        clusters, places = np.divmod(spots, len(self.texts.terms))
        cells, sizes = runs(clusters * self.texts.count + self.texts.owners[places])
        # Most cells share a single pair of words, which is their one run.
        matrix.reshape(-1)[cells[sizes == 2]] += 2
        spots, places = np.compress((sizes > 2).repeat(sizes), [spots, places], axis=1)
        cells, sizes = cells[sizes > 2], sizes[sizes > 2]
        alphabets = np.arange(len(cells)) * MOST_TERMS
        second = alphabets.repeat(sizes) + self.texts.terms[places]
        second = np.insert(second, np.flatnonzero(np.diff(spots) > 1) + 1, GAP)

        rows = cells // self.texts.count
        starts = labels.owners.searchsorted(rows)
        sizes = labels.owners.searchsorted(rows, "right") - starts
        terms = labels.terms[ranges(starts, sizes)]
        first = np.where(terms == GAP, GAP, alphabets.repeat(sizes) + terms)

        starts, lengths = shared_runs(first, second, shortest=2)
        np.add.at(matrix.reshape(-1), cells.repeat(sizes)[starts], lengths * (lengths - 1.0))

    def _occurrences(self, documents: PackedTexts) -> tuple[Ints, Ints]:
        """A word's k-th occurrence is a feature, so a product takes the smaller of two counts."""
        words = documents.terms != GAP
        keys = np.sort(documents.owners[words] * np.int64(MOST_TERMS) + documents.terms[words])
        owners, terms = np.divmod(keys, MOST_TERMS)
        _, counts = runs(keys)
        return owners, ranges(np.zeros_like(counts), counts) * MOST_TERMS + terms

    def _by_document(self, owners: Ints, occurrences: Ints, count: int) -> csr_array:
        columns, found = look_up(self.features, occurrences)
        ones = np.ones(found.sum(), dtype=np.int32)
        return csr_array((ones, (owners[found], columns[found])), (count, len(self.features)))
