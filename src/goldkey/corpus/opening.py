"""Opening a corpus: what each input is, and the parts in which it will be read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from goldkey.corpus.blocks import Tallies
from goldkey.corpus.part import Part, TextPart
from goldkey.corpus.readers import conllu, tagged, vertical
from goldkey.corpus.readers.spacy import Docs, SpacyText, annotations_of, is_doc
from goldkey.corpus.readers.table import is_table, read_table_file, text_column
from goldkey.corpus.readers.text import Texts, read_text_file
from goldkey.corpus.sources import are_paths, is_one_path, named_files, peeked
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, option
from goldkey.tables.defaults import ENCODING
from goldkey.tables.formats import Formats
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary
from goldkey.tables.kinds import is_frame
from goldkey.tables.load import table_of_data
from goldkey.tables.table import Table

FORMATS: Formats[Callable[[InputFile, str | None], Part]] = Formats("corpus")
FORMATS.register("conllu", conllu.is_conllu)(conllu.read_conllu)
FORMATS.register("vertical", vertical.is_vertical)(vertical.read_vertical)
FORMATS.register("table", is_table)(read_table_file)
FORMATS.register("tagged", tagged.is_tagged)(tagged.read_tagged)
FORMATS.register("text", lambda file: True)(read_text_file)

IN_MEMORY = "the corpus"
_ANNOTATIONS = {"lemma": "lemmas", "tag": "parts of speech", "relation": "dependencies"}


@dataclass
class Corpus:
    """The parts to read, and for each `Part.source` a summary that lacks what reading counts."""

    parts: list[Part] = field(default_factory=list)
    summaries: list[InputSummary] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return [note for part in self.parts for note in part.notes]

    def size(self) -> int | None:
        """Its bytes, if they are known without reading it."""
        sizes = [part.size() for part in self.parts]
        return None if None in sizes else sum(filter(None, sizes))

    def inputs(self, counts: Tallies) -> tuple[InputSummary, ...]:
        """What was read, given a `TokenReader`'s counts, or the sum of several readers'."""
        nouns = ("documents", "sentences")
        unit = "tokens" if any(noun == "tokens" for _, noun in counts) else "words"
        return tuple(
            replace(
                summary,
                counts={
                    **summary.counts,
                    **{noun: counts[source, noun] for noun in nouns if counts[source, noun]},
                    unit: counts[source, unit],
                },
            )
            for source, summary in enumerate(self.summaries)
        )

    def require(self, rules: TokenRules, tags: bool = False, relations: bool = False) -> None:
        """Refuse, before the work starts, to read what the corpus does not hold."""
        wanted = {"lemma": rules.lemma, "tag": tags, "relation": relations}
        for part in self.parts:
            summary, is_plain = self.summaries[part.source], isinstance(part, TextPart)
            subject = f"{summary.name}, read as {summary.format},"
            if rules.pattern and not is_plain:
                raise InputError(f"{subject} has tokens of its own; drop {option('token')}")
            for name in filter(wanted.get, _ANNOTATIONS):
                if name not in part.annotations:
                    tagger = f"add {option('spacy', 'en_core_web_sm')}, or " if is_plain else ""
                    raise InputError(
                        f"{subject} has no {_ANNOTATIONS[name]}; {tagger}give a corpus with them"
                    )

    def shares(self, length: int) -> list[list[Part]]:
        """Work for other processes, of about `length` bytes: large files cut, small ones joined."""
        shares: list[list[Part]] = [[]]
        room = length
        for part in (piece for whole in self.parts for piece in whole.split(length)):
            size = length if (known := part.size()) is None else known
            if size > room and shares[-1]:
                shares.append([])
                room = length
            shares[-1].append(part)
            room = room - size if part.rest() is None else -1  # Only the last has a lookahead.
        return shares

    def annotated(self, model: str | None) -> "Corpus":
        """With its plain text annotated by this spaCy model, if one is named."""
        if model is None:
            return self
        for part in self.parts:
            if not isinstance(part, TextPart):
                name = self.summaries[part.source].name
                raise InputError(f"{name} is annotated already; drop {option('spacy')}")
        parts: list[Part] = [
            SpacyText(part, model, source=part.source, notes=part.notes)
            for part in self.parts
            if isinstance(part, TextPart)
        ]
        summaries = [replace(s, format=f"{s.format} tagged by {model}") for s in self.summaries]
        return replace(self, parts=parts, summaries=summaries)


def open_corpus(
    source: Any,
    *,
    format: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
    spacy: str | None = None,
) -> Corpus:
    """Find out what a corpus is. Only the opening of each file is read.

    Args:
        source: A path or several, a table, texts, or spaCy `Doc`s.
        format: The format of every file, if it is not to be told from each one's structure.
        text_column: The column of texts in a table.
        encoding: The encoding of the files.
        spacy: The spaCy model that annotates plain text.
    """
    found = sort_source(source)
    if isinstance(found, Paths):
        corpus = corpus_of_files(named_files(found, encoding), format, text_column)
    else:
        corpus = corpus_of_data(found, format, text_column)
    return corpus.annotated(spacy)


class Paths(list[Any]):
    """Paths, as opposed to a list of texts."""


def sort_source(source: Any) -> Paths | Table | Iterable[Any]:
    """Paths, a table, or documents."""
    if is_one_path(source):
        return Paths([source])
    if isinstance(source, str) or is_doc(source):
        return [source]
    if is_frame(source) or isinstance(source, Mapping):
        return table_of_data(source, IN_MEMORY)
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError("the corpus must be paths, texts, spaCy Docs or a table")
    first, items = peeked(source)
    if first and isinstance(first[0], Mapping):
        return table_of_data(list(items), IN_MEMORY)
    return Paths(items) if are_paths(first) else items


def corpus_of_data(data: Table | Iterable[Any], format: str | None, column: str | None) -> Corpus:
    if format not in (None, "table" if isinstance(data, Table) else "text"):
        raise InputError(f"{option('format', format)} is for files; give a path")
    if isinstance(data, Table):
        column = text_column(data, column)
        summary = InputSummary(IN_MEMORY, "table", {"text": column})
        return Corpus([Texts(data.text(column))], [summary])
    first, documents = peeked(data)
    if docs := list(filter(is_doc, first)):
        filled = frozenset().union(*map(annotations_of, filter(len, docs)))
        return Corpus([Docs(documents, filled)], [InputSummary(IN_MEMORY, "spaCy Docs")])
    return Corpus([Texts(documents)], [InputSummary(IN_MEMORY, "text")])


def corpus_of_files(
    files: Iterable[tuple[str, InputFile]], format: str | None, column: str | None
) -> Corpus:
    """Files under one name that are read alike share a summary."""
    parts = []
    groups: dict[tuple[str, str, tuple[tuple[str, str], ...]], tuple[int, list[str]]] = {}
    for name, file in files:
        chosen, read = FORMATS.choose(file, format or ("table" if column else None))
        part = read(file, column)
        if chosen == "table":
            chosen = file.table_format or chosen
        file.release()  # A folder may hold a million files.
        key = name, chosen, tuple(part.roles.items())
        source, paths = groups.setdefault(key, (len(groups), []))
        paths.append(file.path)
        if part.size() != 0:  # An empty file among treebanks must not be refused for lacking tags.
            parts.append(replace(part, source=source))
    summaries = [
        InputSummary(name, chosen, dict(roles), {"files": len(paths)})
        if len(paths) > 1
        else InputSummary(paths[0], chosen, dict(roles))
        for (name, chosen, roles), (_, paths) in groups.items()
    ]
    return Corpus(parts, summaries)
