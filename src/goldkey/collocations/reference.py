"""The word frequencies of a reference corpus, for keyness."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from goldkey.collocations.counting import Counted, Job, TableRequest
from goldkey.collocations.options import CollocationOptions
from goldkey.collocations.pickers import NgramWindow
from goldkey.collocations.readers.frequencies import FrequencyList
from goldkey.collocations.readers.inputs import open_input
from goldkey.collocations.term_measures import WordCounts
from goldkey.corpus.opening import Corpus
from goldkey.corpus.part import TextPart
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, flag, option
from goldkey.tables.inputs import InputSummary

Count = Callable[[Corpus, Job], Counted]


class ReferenceWords(NamedTuple):
    frame: pl.DataFrame
    """Columns `word` and `count`."""
    inputs: tuple[InputSummary, ...]

    @property
    def total(self) -> int:
        return int(self.frame["count"].sum())

    def counts_of(self, words: pl.Series) -> WordCounts:
        found = words.to_frame("word").join(self.frame, "word", how="left", maintain_order="left")
        return WordCounts(found["count"].fill_null(0).to_numpy(), self.total)


def read_reference(options: CollocationOptions, rules: TokenRules, count: Count) -> ReferenceWords:
    try:
        opened = open_input(
            options.reference,
            format=options.reference_format,
            text_column=options.reference_column,
            reading=options,
            is_main=False,
        )
    except InputError as error:  # Its advice names the options of the corpus itself.
        message = str(error).replace(option("format"), option("reference_format"))
        raise InputError(message.replace(flag("text_column"), flag("reference_column"))) from error
    if isinstance(opened, FrequencyList):
        reference = ReferenceWords(opened.word_counts(rules), (opened.summary,))
    elif isinstance(opened, Corpus):
        if rules.lemma and all(isinstance(part, TextPart) for part in opened.parts):
            opened = opened.annotated(options.spacy)
        opened.require(rules)
        counted = count(opened, Job({"words": TableRequest(NgramWindow(1, 1))}, rules))
        table = counted.tables["words"]
        frame = pl.DataFrame({"word": counted.words.gather(table["w1"]), "count": table["count"]})
        reference = ReferenceWords(frame, opened.inputs(counted.seen.counts))
    else:
        raise InputError(
            f"{opened.summary.name} holds counts of n-grams; "
            f"give {flag('reference')} a corpus, or a list of words with their counts"
        )
    if not reference.total:
        raise InputError(f"the reference holds no words; give {flag('reference')} another")
    return reference
