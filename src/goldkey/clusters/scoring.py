"""The sampled documents' vectors, made once for every step, and the scorer of labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from goldkey.arrays import Array, unit
from goldkey.clusters import defaults
from goldkey.clusters.label_sets import LabelSet
from goldkey.clusters.options import ClusterOptions, RunLog
from goldkey.clusters.partition import LEFT_OUT
from goldkey.clusters.sample import Sample
from goldkey.corpus.language import Language
from goldkey.errors import GoldkeyError, InputError, option
from goldkey.labels.scorers.base import Embed, Scorer
from goldkey.labels.scorers.registry import make_scorer
from goldkey.labels.scorers.semantic import Hybrid, Semantic
from goldkey.labels.scorers.tfidf import TfIdf
from goldkey.tables.files import is_path

# What is left of two unrelated texts has a cosine around 0, and seldom below minus this. Scores
# are cut off at 0, so without it half of the documents would tie.
_OFFSET = 0.25
EMBEDDING_SCORERS = ("semantic", "hybrid")


@dataclass(frozen=True, eq=False)
class Embedding:
    """A model, and its unit vector for each sampled document."""

    model: Embed
    vectors: Array


def given_vectors(sample: Sample, options: ClusterOptions) -> Array | None:
    """The sample's rows of the user's own embeddings."""
    if (given := options.embeddings) is None:
        return None
    try:
        every = np.asarray(np.load(given, mmap_mode="r") if is_path(given) else given)
    except (OSError, ValueError, EOFError) as error:
        raise InputError(
            f"give {option('embeddings')} an array of numbers, or a file that numpy.save wrote"
        ) from error
    if every.ndim != 2 or len(every) != sample.total or every.dtype.kind not in "fiu":
        raise InputError(
            f"{option('embeddings')} has the shape {every.shape}; "
            f"give a row of numbers for each of the {sample.total:,} documents, outliers included"
        )
    vectors = every[sample.rows].astype(np.float32)
    if not np.isfinite(vectors).all():
        raise InputError(f"{option('embeddings')} holds NaN or infinity; embed those again")
    return unit(vectors)


def wanted_scorer(sets: list[LabelSet], options: ClusterOptions) -> str | Scorer:
    """A good name may share no word with its documents, so names are scored by meaning."""
    if options.scorer is not None:
        return options.scorer
    by_meaning = options.model is not None or any(one.has_names for one in sets)
    return defaults.BY_MEANING if by_meaning and options.wants("fit") else defaults.BY_WORDS


def embedding_or_reason(
    sample: Sample, given: Array | None, language: Language, options: ClusterOptions, log: RunLog
) -> tuple[Embedding | None, str | None]:
    """Only a model that the user has asked for must run. The default one needs an extra."""
    is_asked_for = options.model is not None or options.scorer in EMBEDDING_SCORERS
    if options.scorer is not None and not is_asked_for and not sample.partitions[1:]:
        return None, "the chosen scorer uses no embedding model"
    try:
        return _embed(sample, given, language, options, log), None
    except GoldkeyError as error:
        if is_asked_for:
            raise
        return None, str(error)


def prepared_scorer(
    wanted: str | Scorer,
    embedding: Embedding | None,
    sample: Sample,
    language: Language,
    options: ClusterOptions,
    log: RunLog,
) -> Scorer:
    if embedding and wanted == "semantic":
        scorer: Scorer = _semantic(embedding, sample)
    else:
        by_words = defaults.BY_WORDS if wanted in EMBEDDING_SCORERS else wanted
        chosen = make_scorer(
            by_words, stoplist=options.stoplist, language=language, encoding=options.encoding
        )
        log.notes += chosen.notes
        log.settings.update(chosen.signature)
        scorer = chosen.scorer
        if embedding and wanted == "hybrid":
            scorer = Hybrid(_semantic(embedding, sample), cast(TfIdf, scorer))
    log.settings["scorer"] = scorer.name
    return scorer


def _embed(
    sample: Sample, given: Array | None, language: Language, options: ClusterOptions, log: RunLog
) -> Embedding:
    """The given vectors serve if the user has named their model."""
    from goldkey.sources.embeddings import Embedder

    model = Embedder(options.model, options.progress, language)
    if given is None or options.model is None:
        given = np.asarray(model.documents(sample.texts.to_list()), np.float32)
    log.notes += model.notes
    log.settings["model"] = model.name
    return Embedding(model, given)


def _semantic(embedding: Embedding, sample: Sample) -> Semantic:
    return Semantic(_WithoutSharedDirection(embedding, sample), _OFFSET)


class _WithoutSharedDirection:
    """The documents of one collection share a subject and a style, and names often repeat it
    ("bills on health care"). That direction tells no cluster from another, so it is taken out.
    """

    def __init__(self, embedding: Embedding, sample: Sample) -> None:
        self._embedding = embedding
        # Each cluster counts alike, or a large one would lose its own subject.
        weights = [(p.numbers != LEFT_OUT) / p.sizes()[p.numbers] for p in sample.partitions]
        self._shared = unit(np.sum(weights, axis=0, dtype=np.float32) @ embedding.vectors)

    def documents(self, texts: Sequence[str]) -> Array:
        return self._remainder(self._embedding.vectors)

    def queries(self, texts: Sequence[str]) -> Array:
        if not texts:
            return np.empty((0, len(self._shared)))
        vectors = np.asarray(self._embedding.model.queries(texts), np.float32)
        if vectors.shape[1] != len(self._shared):
            raise InputError(
                f"{option('embeddings')} has {len(self._shared)} dimensions and the model's "
                f"vectors {vectors.shape[1]}; give that model's own vectors, before any reduction"
            )
        return self._remainder(vectors)

    def _remainder(self, vectors: Array) -> Array:
        return unit(vectors - np.outer(vectors @ self._shared, self._shared))
