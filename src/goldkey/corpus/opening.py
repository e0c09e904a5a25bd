"""Opening a corpus: telling paths from texts, and the parts in which it will be read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from goldkey.arguments import is_frame, is_path
from goldkey.corpus.blocks import Tallies
from goldkey.corpus.language import Language, choose_language
from goldkey.corpus.part import Part, TextPart, first_line
from goldkey.corpus.readers import conllu, tagged, vertical
from goldkey.corpus.readers.spacy import Docs, SpacyText, annotations_of, is_doc
from goldkey.corpus.readers.table import is_table, read_table_file, text_column
from goldkey.corpus.readers.text import TextFile, Texts, plain_text, require_prose
from goldkey.corpus.spacing import spaced
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, flag, option
from goldkey.tables.files import names_file, visible_files
from goldkey.tables.input_file import InputFile, ReadOptions
from goldkey.tables.inputs import Format, InputSummary, choose_format, record_text
from goldkey.tables.load import table_of_data
from goldkey.tables.table import Table

FORMATS: tuple[Format[InputFile, Callable[[InputFile, str | None], Part]], ...] = (
    Format("conllu", conllu.is_conllu, conllu.read_conllu),
    Format("vertical", vertical.is_vertical, vertical.read_vertical),
    Format("table", is_table, read_table_file),
    Format("tagged", tagged.is_tagged, tagged.read_tagged),
    Format("text", lambda file: True, lambda file, column: TextFile(file)),
)

IN_MEMORY = "the corpus"
_USUAL = ReadOptions()
_FILES_SAMPLED = 20
_ANNOTATIONS = {"lemma": "lemmas", "tag": "parts of speech", "relation": "dependencies"}

_SAMPLE = 100
_MOST_NAMED = 10
_FILE_NAME = re.compile(r"(?i)[^\n]{1,300}\.(txt|[ct]sv|jsonl?|parquet|conllu|ve?rt|gz|zst)")
_FROM_ROOT_OR_HERE = re.compile(r"(?:\.{0,2}/|[A-Z]:\\)\w\S*")


@dataclass
class Corpus:
    """The parts to read, and for each `Part.source` a summary that lacks what reading counts."""

    parts: list[Part] = field(default_factory=list)
    summaries: list[InputSummary] = field(default_factory=list)
    sample: Sequence[str] = ()
    """Some of its texts, from which the language is told."""

    def with_language(self, given: str | None) -> tuple["Corpus", Language]:
        """The language that is named, or else that of its texts; and summaries that say so."""
        language = choose_language(given, self.sample)
        summaries = [replace(summary, language=language.code) for summary in self.summaries]
        return replace(self, summaries=summaries), language

    @property
    def notes(self) -> list[str]:
        return [note for part in self.parts for note in part.notes]

    @property
    def is_plain(self) -> bool:
        return all(isinstance(part, TextPart) for part in self.parts)

    @property
    def has_spacing(self) -> bool:
        """Whether it has tokens of its own, and says which of them are joined."""
        return any("spacing" in part.annotations for part in self.parts)

    def words_of(self, phrase: str, rules: TokenRules) -> list[str]:
        """Cut as its text is. Where it has tokens of its own, they are as the user spaces them."""
        if self.is_plain:
            return rules.words(phrase)
        return spaced(rules.fold(phrase), rules.language).split()

    def word_notes(self, rules: TokenRules) -> list[str]:
        """What to tell a user whose language puts no spaces between words."""
        if rules.language.code not in ("ja", "zh") or rules.pattern or not self.is_plain:
            return []
        remedy = f"use {option('spacy')}, or segment the text and give a {flag('token')} pattern"
        return [f"each Han or kana character counts as a word; for whole words, {remedy}"]

    def size(self) -> int | None:
        """Its bytes, if they are known without reading it."""
        sizes = [part.size() for part in self.parts]
        return None if None in sizes else sum(filter(None, sizes))

    def inputs(self, counts: Tallies) -> tuple[InputSummary, ...]:
        """What was read, given a `TokenReader`'s counts, or the sum of several readers'."""
        unit = "tokens" if any(noun == "tokens" for _, noun in counts) else "words"
        inputs = []
        for source, summary in enumerate(self.summaries):
            found = {noun: n for noun in ("documents", "sentences") if (n := counts[source, noun])}
            found[unit] = counts[source, unit]
            inputs.append(replace(summary, counts={**summary.counts, **found}))
        return tuple(inputs)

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
        parts: list[Part] = []
        for part in self.parts:
            if not isinstance(part, TextPart):
                name = self.summaries[part.source].name
                raise InputError(f"{name} is annotated already; drop {option('spacy')}")
            parts.append(SpacyText.of(part, model))
        summaries = [replace(s, format=f"{s.format} tagged by {model}") for s in self.summaries]
        return replace(self, parts=parts, summaries=summaries)


def open_corpus(source: Any, column: str | None = None, reading: ReadOptions = _USUAL) -> Corpus:
    """Paths, texts, spaCy `Doc`s or a table's `column`. Only the opening of each file is read."""
    if isinstance(found := sort_source(source), Paths):
        return corpus_of_files(named_files(found, reading, is_main=False), None, column)
    return corpus_of_data(found, None, column)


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
    kind, roles = "text", {}
    if isinstance(data, Table):
        kind, roles = "table", {"text": text_column(data, column)}
        data = data.text(roles["text"])
    first, documents = peeked(data)
    part: Part = Texts(documents)
    if docs := list(filter(is_doc, first)):
        annotations = frozenset().union(*map(annotations_of, filter(len, docs)))
        kind, part = "spaCy Docs", Docs(documents, annotations=annotations)
    sample = list(map(plain_text, first))
    summary = InputSummary(IN_MEMORY, kind, roles, first=record_text(*first_line(sample)))
    return Corpus([part], [summary], sample)


def corpus_of_files(
    files: Iterable[tuple[str, InputFile]], format: str | None, column: str | None
) -> Corpus:
    """Files under one name that are read alike share a summary."""
    parts, sample = [], list[str]()
    groups: dict[tuple[str, ...], tuple[int, InputSummary]] = {}
    for number, (name, file) in enumerate(files):
        chosen, _, read = choose_format(FORMATS, file, format or ("table" if column else None))
        if chosen in ("tagged", "text") and format != "text":
            require_prose(file)
        part = read(file, column)
        chosen = file.table_format or chosen if chosen == "table" else chosen
        if known := groups.get(key := (name, chosen, str(part.roles))):
            source, summary = known
            counts = {"files": summary.counts.get("files", 1) + 1}
            groups[key] = source, replace(summary, name=name, counts=counts)
        else:
            source, first = len(groups), record_text(*part.first_record())
            groups[key] = source, InputSummary(file.path, chosen, dict(part.roles), first=first)
        if number < _FILES_SAMPLED:
            sample += part.opening()
        file.release()  # A folder may hold a million files.
        if part.size() != 0:  # An empty file among treebanks must not be refused for lacking tags.
            parts.append(replace(part, source=source))
    return Corpus(parts, [summary for _, summary in groups.values()], sample)


def peeked(items: Iterable[Any]) -> tuple[list[Any], Iterable[Any]]:
    """The first items, and all of them: an iterator is not used up."""
    rest = iter(items)
    first = list(islice(rest, _SAMPLE))
    is_sequence = hasattr(items, "__len__") and hasattr(items, "__getitem__")
    return first, items if is_sequence else chain(first, rest)


def is_one_path(value: Any) -> bool:
    """A string alone is a text only if it has several words and is not spelled as a file."""
    return is_path(value) and (_seems_path(value) or len(str(value).split(maxsplit=1)) == 1)


def are_paths(first: Sequence[Any]) -> bool:
    """Whether a list is one of paths, even if some of them are missing."""
    if not first or not all(is_path(item) and item != "" for item in first):
        return False
    if any(isinstance(item, os.PathLike) for item in first):
        return True
    sure = sum(map(_seems_path, first))
    return 2 * sure >= len(first) or (sure > 0 and not any(" " in str(item) for item in first))


def _seems_path(value: Any) -> bool:
    if not isinstance(value, str) or value == "-" or names_file(value):
        return True
    if _FILE_NAME.fullmatch(value) or _FROM_ROOT_OR_HERE.fullmatch(value):
        return True
    folder = value.rpartition("/")[0]
    # Unlike `Path.exists`, this takes any text. A text of signs, such as ".", is no path.
    exists = os.path.exists
    return any(any(map(str.isalnum, path[:100])) and exists(path) for path in (value, folder))


def named_files(
    paths: Sequence[Any], reading: ReadOptions, is_main: bool
) -> Iterator[tuple[str, InputFile]]:
    """Each file with the name that it is reported under: its own, its folder's or its group's."""
    names = list(map(os.fspath, paths))
    group = f"{names[0]} and {len(names) - 1:,} more" if len(names) > _MOST_NAMED else None
    for name in names:
        files = visible_files(name) if Path(name).is_dir() else [name]
        if not files:
            raise InputError(f"{name} holds no files")
        yield from (
            (group or name, reading.open(os.fspath(file), is_main=is_main)) for file in files
        )
