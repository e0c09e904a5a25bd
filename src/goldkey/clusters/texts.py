"""What several steps need of the documents' texts: a sample, its words and vectors, a scorer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np

from goldkey.arguments import is_path
from goldkey.arrays import Array, Bools, unit
from goldkey.clusters import defaults
from goldkey.clusters.findings import LabelSetFit
from goldkey.clusters.options import ClusterOptions, RunLog
from goldkey.clusters.partition import LEFT_OUT, DocumentSample, Partition
from goldkey.clusters.readers.documents import Documents
from goldkey.clusters.terms import TermOptions, TokenisedTexts, by_contrast
from goldkey.corpus.language import choose_language
from goldkey.corpus.stoplist import load_stoplist
from goldkey.corpus.words import TokenRules
from goldkey.errors import GoldkeyError, InputError, option, require_with
from goldkey.labels.options import LabelOptions
from goldkey.labels.scorers.base import Embed, Scorer
from goldkey.labels.scorers.registry import make_scorer
from goldkey.labels.scorers.semantic import Hybrid, Semantic

_EMBEDDING_SCORERS = ("semantic", "hybrid")
_MOST_CELLS = 10**10
_MORE_BY_MEANING, _MORE_BY_WORDS = 15_000, 400_000
"""Further documents for label fit. Embedding these keeps a run within twice the time of 20,000."""
_OFFSET = 0.25
"""Unrelated texts seldom have a cosine below minus this. Without it, half would tie at 0."""


class JudgedTexts:
    """Each thing is made once, when a step first needs it.

    Attributes:
        sampled: The size of the smallest sample that was drawn, if that is not every document.
        why_words_only: Why no embedding model is used, if a step has asked for one.
    """

    def __init__(
        self,
        documents: Documents,
        partitions: list[Partition],
        options: ClusterOptions,
        log: RunLog,
    ) -> None:
        self.documents, self.partitions = documents, partitions
        self.options, self.log = options, log
        self.language = choose_language(options.language, cast(Sequence[str], documents.texts))
        self.stoplist = load_stoplist(options.stoplist, options.encoding, self.language)
        self.sampled: int | None = None
        self.why_words_only: str | None = None
        self._given = _given_vectors(options, len(documents.texts))
        self._embedded: dict[DocumentSample, Array] = {}
        log.inputs[0] = replace(log.inputs[0], language=self.language.code)
        log.settings["language"] = self.language.code
        log.settings["embeddings"] = None if self._given is None else "given"

    @cached_property
    def sample(self) -> DocumentSample:
        """For all but the fit of the user's own labels."""
        return self._draw(more=0)

    @cached_property
    def tokenised(self) -> TokenisedTexts:
        """The sample's words."""
        self.log.notes += self.language.stoplist_notes() if self.options.stoplist is None else []
        self.log.settings["stop"] = self.stoplist.name
        rules = TokenRules(language=self.language)
        return TokenisedTexts.read([self.sample.texts], rules, self.stoplist, self.options.progress)

    def keywords(self, own: Partition, is_used: Bools, top: int | None) -> list[tuple[str, ...]]:
        """Each cluster's labels, as `describe_clusters` makes them of these sampled documents."""
        is_used = is_used & (own.numbers != LEFT_OUT)
        text, options = self.tokenised.only(is_used), TermOptions(top or defaults.TOP)
        found = by_contrast(text, own.numbers[is_used], options) if is_used.any() else {}
        return [tuple(found.get(number, ())) for number in range(len(own.ids))]

    @cached_property
    def by_half(self) -> dict[str, list[list[tuple[str, ...]]]]:
        """For each clustering, the keywords of `DocumentSample.halves` and those of the rest."""
        halves = self.sample.halves, ~self.sample.halves
        return {
            one.name: [self.keywords(one, half, self.options.top) for half in halves]
            for one in self.sample.partitions
        }

    @cached_property
    def model(self) -> Embed | None:
        """Only a model that the user has asked for must run. The default one needs an extra."""
        from goldkey.sources.embeddings import Embedder

        options = self.options
        is_asked_for = options.model is not None or options.scorer in _EMBEDDING_SCORERS
        if options.scorer is not None and not is_asked_for and len(self.partitions) < 2:
            self.why_words_only = "the chosen scorer uses no embedding model"
            return None
        try:
            model = Embedder(options.model, options.progress, self.language)
        except GoldkeyError as error:
            if is_asked_for:
                raise
            self.why_words_only = str(error)
            return None
        self.log.notes += model.notes
        self.log.settings["model"] = model.name
        return model

    def embedded(self, sample: DocumentSample) -> Array | None:
        """A sample's vectors by the model. It remembers the texts that it has seen."""
        if self.model is None:
            return None
        if self._given is not None and self.options.model is not None:
            if (given := self._given.shape[1]) != (own := self.model.queries(["a"]).shape[1]):
                raise InputError(
                    f"{option('embeddings')} has {given} dimensions and the model's vectors {own}; "
                    "give that model's own vectors, before any reduction"
                )
            return _checked(self._given[sample.rows])
        if sample not in self._embedded:
            self._embedded[sample] = self.model.documents(sample.texts.to_list()).astype(np.float32)
        return self._embedded[sample]

    def vectors_for_quality(self) -> Array | None:
        """The user's own serve here, even without their model."""
        if self._given is None:
            return self.embedded(self.sample)
        return _checked(self._given[self.sample.rows])

    def scorer_and_sample(self, sets: list[LabelSetFit]) -> tuple[Scorer, DocumentSample]:
        """A good name may share no word with its documents, so names are scored by meaning."""
        options = self.options
        prefers_meaning = options.model is not None or any(one.has_names for one in sets)
        wanted = options.scorer or (defaults.BY_MEANING if prefers_meaning else defaults.BY_WORDS)
        by_meaning = wanted in _EMBEDDING_SCORERS
        uses_model = by_meaning or options.wants("quality", "gold")
        require_with("model", options.model is not None, option("scorer", "hybrid"), uses_model)
        model = self.model if by_meaning else None
        more = _MORE_BY_MEANING if model else _MORE_BY_WORDS
        takes_more = not (options.sample or options.save_documents or sets[0].is_held_out)
        sample = self._draw(more) if takes_more else self.sample
        name = defaults.BY_WORDS if by_meaning else wanted
        settings = LabelOptions(scorer=name, stoplist=options.stoplist, encoding=options.encoding)
        chosen = make_scorer(settings, self.language)
        scorer = chosen.scorer
        if model and (vectors := self.embedded(sample)) is not None:
            semantic = Semantic(_WithoutSharedDirection(model, vectors, sample), _OFFSET)
            scorer = semantic if wanted == "semantic" else Hybrid(semantic, chosen.words)
        if scorer.name != "semantic":
            self.log.notes += chosen.notes
            self.log.settings.update(chosen.signature)
        self.log.settings["scorer"] = scorer.name
        return scorer, sample

    def _draw(self, more: int) -> DocumentSample:
        options, total = self.options, len(self.documents.texts)
        size = options.sample or ("all" if options.save_documents else defaults.SAMPLE)
        size = total if isinstance(size, str) else int(size)
        sample = DocumentSample.draw(self.documents, self.partitions, size, more)
        count, most = len(sample.rows), max(len(one.ids) for one in self.partitions)
        if options.wants("fit", "quality") and count * most > _MOST_CELLS:
            raise InputError(
                f"{count:,} documents × {most:,} clusters is over the limit of {_MOST_CELLS:,} for "
                f"label fit and quality; give a smaller {option('sample')}, or use {option('only')}"
            )
        if count < (self.sampled or total):
            self.sampled, self.log.settings["sample"] = count, size
        return sample


def _given_vectors(options: ClusterOptions, documents: int) -> Array | None:
    """A file stays on the disk, but for the rows that are sampled."""
    if (given := options.embeddings) is None:
        return None
    try:
        every = np.asarray(np.load(given, mmap_mode="r") if is_path(given) else given)
    except (OSError, ValueError, EOFError) as error:
        advice = "an array of numbers, or a file that numpy.save wrote"
        raise InputError(f"give {option('embeddings')} {advice}") from error
    if every.ndim != 2 or len(every) != documents or every.dtype.kind not in "fiu":
        raise InputError(
            f"{option('embeddings')} has the shape {every.shape}; "
            f"give a row of numbers for each of the {documents:,} documents, outliers included"
        )
    return every


def _checked(given: Array) -> Array:
    if not np.isfinite(given).all():
        raise InputError(f"{option('embeddings')} holds NaN or infinity; embed those again")
    return unit(given.astype(np.float32))


class _WithoutSharedDirection:
    """The documents of one collection share a subject and a style, and names often repeat it
    ("bills on health care"). That direction tells no cluster from another, so it is taken out.
    """

    def __init__(self, model: Embed, vectors: Array, sample: DocumentSample) -> None:
        self._model, self._vectors = model, vectors
        # Each cluster counts alike, or a large one would lose its own subject.
        weights = [(p.numbers != LEFT_OUT) / p.sizes()[p.numbers] for p in sample.partitions]
        self._shared = unit(np.sum(weights, axis=0, dtype=np.float32) @ vectors)

    def documents(self, texts: Sequence[str]) -> Array:
        return self._remainder(self._vectors)

    def queries(self, texts: Sequence[str]) -> Array:
        return self._remainder(self._model.queries(texts) if texts else self._vectors[:0])

    def _remainder(self, vectors: Array) -> Array:
        vectors = vectors.astype(np.float32, copy=False)
        return unit(vectors - np.outer(vectors @ self._shared, self._shared))
