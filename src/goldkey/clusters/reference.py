"""The texts that coherence is counted on, as token ids."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from goldkey.arrays import Array
from goldkey.clusters.windows import Term
from goldkey.corpus.blocks import TokenReader
from goldkey.corpus.language import Language
from goldkey.corpus.opening import Corpus
from goldkey.corpus.readers.text import TextFile, Texts
from goldkey.corpus.token_ids import BORDER, BREAK
from goldkey.corpus.words import TokenRules
from goldkey.progress import Progress
from goldkey.tables.inputs import InputSummary


class Reference:
    """Labels and texts are split alike, so `covid` and `covid-19` both match "Covid-19"."""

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
