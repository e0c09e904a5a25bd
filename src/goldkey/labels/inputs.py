"""The two inputs, read and checked: sets of labels, and topics that each have a reference text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

from goldkey.arguments import FilePath, Frame, is_path
from goldkey.corpus.language import Language, choose_language
from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, completed, natural_order
from goldkey.labels.defaults import DIRECT, LESK_SCORERS, MANY_TO_ONE, ONE_TO_ONE
from goldkey.labels.options import LabelOptions
from goldkey.labels.readers.gold import Gold, format_gold, read_gold
from goldkey.labels.readers.labels import LabelSet, read_labels
from goldkey.signature import digest
from goldkey.sources.reference import ReferenceText
from goldkey.tables.files import suffix, write_text
from goldkey.tables.inputs import InputSummary

GoldInput = FilePath | Frame | Mapping[str, Any] | Iterable[str] | object

MOST_CELLS = 100_000_000
MOST_LABEL_TOKENS = 1000

_READING = ("format", "top", "cluster_column", "label_column", "labels_are", "header", "encoding")
_LAST_WORD = re.compile(r"\s\S*\Z")


LabelSets = Sequence[LabelSet]


@dataclass(frozen=True)
class Topics:
    """The gold, ready to be scored against.

    Attributes:
        documents: Each topic's text, or its several documents or keywords; in natural order.
        origins: The page and revision, or the synset, behind each text that was fetched.
        mapping_name: The kind of mapping that is wanted.
        given_mapping: From cluster to topic, as far as the user has said so.
        run: If the gold is another run, its labels.
    """

    documents: dict[str, tuple[str, ...]]
    origins: dict[str, dict[str, Any]]
    mapping_name: str
    given_mapping: dict[str, str]
    run: dict[str, ClusterLabels] | None
    language: Language
    summary: InputSummary
    notes: tuple[str, ...]

    @property
    def texts(self) -> dict[str, str]:
        return {name: "\n".join(documents) for name, documents in self.documents.items()}

    @property
    def has_several_texts(self) -> bool:
        return any(len(texts) > 1 for texts in self.documents.values())

    def digest(self, keeps_spelling: bool = False) -> str:
        """For the signature. Spacing, and how accents are stored, count only if asked for."""
        parts = [*self.documents, *(text for texts in self.documents.values() for text in texts)]
        if not keeps_spelling:
            parts = [" ".join(normalize("NFC", part).split()) for part in parts]
        direct = sorted(self.given_mapping.items()) if self.mapping_name == DIRECT else []
        return digest([*parts, *(part for pair in direct for part in pair)])

    def save(self, path: FilePath) -> None:
        if self.run or self.has_several_texts:
            raise InputError(
                "a gold file has one text for each topic, so it cannot stand in for "
                f"{self.summary.name}; keep that, and leave out {option('save_gold')}"
            )
        write_text(path, format_gold(self.texts, self.given_mapping))


def read_label_set(name: str, source: Any, options: LabelOptions) -> LabelSet:
    """In natural order, each cluster with both kinds of label."""
    read = read_labels(source, name, **{key: getattr(options, key) for key in _READING})
    where, clusters, notes = read.summary.name, dict(read.clusters), list(read.notes)
    if not options.outliers and clusters.pop(OUTLIERS, None) is not None:
        keeping = option("outliers", True)
        notes.append(f"{where}: left out cluster -1, the outliers; {keeping} keeps it")
    if not clusters:
        raise InputError(f"{where} holds no clusters; give at least one with its labels")
    for cluster, labels in clusters.items():
        for label in labels.all_labels:
            if len(label) > MOST_LABEL_TOKENS and len(tokens(label)) > MOST_LABEL_TOKENS:
                raise InputError(
                    f"{where}: cluster {cluster}'s label {quoted(label, 30)} is over the limit of "
                    f"{MOST_LABEL_TOKENS:,} tokens; split it, or choose a {option('label_column')}"
                )
    return LabelSet(name, completed(clusters), read.summary, tuple(notes))


def read_topics(source: Any, options: LabelOptions, label_sets: LabelSets = ()) -> Topics:
    """The gold is checked against `label_sets` before any text is fetched."""
    run = _read_run(source, options, label_sets) if options.compares_runs else None
    if run:
        gold = Gold(run.summary.name, notes=list(run.notes))
        for cluster, labels in run.clusters.items():
            gold.add_topic(cluster, ", ".join(labels.all_labels) or "–", gold.name)
    else:
        columns = {"topic_column": options.topic_column, "text_column": options.text_column}
        gold = read_gold(source, options, **columns)
    mapping_name = _choose_mapping(gold, options.mapping)
    for label_set in label_sets:
        check_size(len(label_set.clusters), len(gold.names))
        if mapping_name == DIRECT:
            _check_mapping(label_set, gold)

    names = sorted(gold.names.values(), key=natural_order)
    language = _language(gold, label_sets, options)
    notes, origins = list(gold.notes), {}
    if run or options.source == "user":
        _require_texts(gold)
        documents = {gold.names[topic]: texts for topic, texts in gold.documents.items()}
    else:
        if gold.documents:
            reason = f"since {option('source')} names another"
            notes.append(f"the texts in {gold.name} are not used, {reason}")
        fetched = _fetch(names, language, options)
        documents = {name: [fetched[name].text] for name in names}
        origins = {name: origin for name in names if (origin := fetched[name].origin)}
        notes += [note for name in names if (note := fetched[name].note)]
    texts = {name: tuple(_cut(x, options.length) for x in documents[name]) for name in names}
    if options.scorer in LESK_SCORERS or not isinstance(options.scorer, str):
        texts = {name: ("\n".join(texts[name]),) for name in names}  # These take one a topic.
    return Topics(
        documents=texts,
        origins=origins,
        mapping_name=mapping_name,
        given_mapping={cluster: gold.names[topic] for cluster, topic in gold.mapping.items()},
        run=run.clusters if run else None,
        language=language,
        summary=replace(run.summary if run else gold.summary, language=language.code),
        notes=tuple(notes),
    )


def _cut(text: str, length: int | None) -> str:
    """At most `length` characters and no part of a word, unless there is no space to cut at."""
    if length is None or len(text) <= length:
        return text
    last = _LAST_WORD.search(text[: length + 1])
    return text[: last.start() if last else length].rstrip()


def _read_run(source: Any, options: LabelOptions, label_sets: LabelSets) -> LabelSet:
    """The gold run is read as the labels are, unless its own columns are named."""
    is_alike = is_path(source) and any(suffix(x.summary.name) == suffix(source) for x in label_sets)
    own = replace(
        options,
        format=options.format if is_alike else None,
        cluster_column=options.topic_column or options.cluster_column,
        label_column=options.text_column or options.label_column,
    )
    return read_label_set("the gold", source, own)


def _language(gold: Gold, label_sets: LabelSets, options: LabelOptions) -> Language:
    """English only if neither side is in another language, as the English model knows no other."""
    texts = [text for texts in gold.documents.values() for text in texts]
    language = choose_language(options.language, texts or list(gold.names.values()))
    labels = [" ".join(x.descriptive) for one in label_sets for x in one.clusters.values()]
    return choose_language(options.language, labels) if language.is_english else language


def _fetch(names: list[str], language: Language, options: LabelOptions) -> dict[str, ReferenceText]:
    if options.source == "wikipedia":
        from goldkey.sources.mediawiki import MediaWiki, api_address
        from goldkey.sources.wikipedia import Wikipedia

        edition = options.language or language.code  # The user's may be "simple" or "zh-hant".
        wiki = MediaWiki(api_address(options.wiki_url, edition), options.contact)
        source = Wikipedia(wiki, options.length, options.refresh, options.progress, edition)
        return source.references(names)
    if options.source == "wordnet":
        from goldkey.sources.wordnet import open_wordnet
        from goldkey.sources.wordnet_topics import wordnet_references

        return wordnet_references(open_wordnet(options.wordnet, options.progress), names)
    return {name: ReferenceText(name, {}) for name in names}


def _choose_mapping(gold: Gold, mapping: str | Mapping[Any, str | None] | None) -> str:
    """The mapping's name. One that is given as a dict takes the place of the gold's own."""
    if mapping is None:
        return DIRECT if gold.mapping else MANY_TO_ONE
    if not isinstance(mapping, str):
        gold.mapping.clear()
        for cluster, topic in mapping.items():
            if topic is not None:
                gold.add_mapping(cluster, str(topic), "the mapping")
    elif mapping != DIRECT:
        return mapping
    if not gold.mapping:
        raise InputError(
            f"{gold.name} maps no cluster to a topic; add lines like 'Cluster0:::Topic', "
            f"or use {option('mapping', MANY_TO_ONE)} or {ONE_TO_ONE}"
        )
    return DIRECT


def check_size(clusters: int, topics: int) -> None:
    if clusters * topics > MOST_CELLS:
        raise InputError(
            f"{clusters:,} clusters × {topics:,} topics is over the limit "
            f"of {MOST_CELLS:,} cells; evaluate them in parts"
        )


def _check_mapping(label_set: LabelSet, gold: Gold) -> None:
    for cluster in gold.mapping:
        if cluster not in label_set.clusters and cluster != OUTLIERS:
            raise InputError(
                f"{gold.places['mapping', cluster]}: {label_set.name} has no cluster "
                f"{quoted(cluster)}; map one of {listed(label_set.clusters, 8)}"
            )


def _require_texts(gold: Gold) -> None:
    if not gold.documents:
        raise InputError(
            f"{gold.name} has topic names but no texts; add 'Topic::: text' lines, "
            f"or choose {option('source', 'wikipedia')}, wordnet or names"
        )
    texts = map("\n".join, gold.documents.values())
    short = [text for text in texts if 0 < len(text.split(None, 3)) <= 3]
    if len(short) == len(gold.names) and 1 < len(set(short)) < len(short) - 2:
        raise InputError(
            f"{gold.name} gives many topics the same short text, as if it ran from each keyword "
            "to its topic; turn it round, or name its columns"
        )
    for topic, name in gold.names.items():
        if not gold.documents.get(topic):
            from difflib import get_close_matches

            with_text = [gold.names[other] for other, some in gold.documents.items() if some]
            close = get_close_matches(name, with_text, n=3) or with_text
            raise InputError(
                f"{gold.places['topic', topic]}: the topic {quoted(name)} has no text; "
                f"give it one, or use one of {listed(close, 8) or 'the other sources'}"
            )
