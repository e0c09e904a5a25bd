"""The word frequencies of a reference corpus, for keyness."""

from collections.abc import Callable

import polars as pl

from goldkey.collocations.counting import WORD_COUNTS, Counted, Job
from goldkey.collocations.options import CollocationOptions
from goldkey.collocations.readers.frequencies import FrequencyList
from goldkey.collocations.readers.inputs import open_input
from goldkey.corpus.language import identify
from goldkey.corpus.opening import Corpus
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, flag, option
from goldkey.tables.inputs import InputSummary


def read_reference(
    options: CollocationOptions, rules: TokenRules, count: Callable[[Corpus, Job], Counted]
) -> tuple[pl.DataFrame, tuple[InputSummary, ...]]:
    """Columns `word` and `count`; and what was read."""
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
        return opened.word_counts(rules), (opened.summary,)
    if not isinstance(opened, Corpus):
        raise InputError(
            f"{opened.summary.name} holds counts of n-grams; "
            f"give {flag('reference')} a corpus, or a list of words with their counts"
        )
    # Against another language, every word would look like a term.
    if options.language is None and (told := identify(opened.sample)) and told != rules.language:
        raise InputError(
            f"the reference seems to be in {told.code}, and the corpus in {rules.language.code}; "
            f"give one in the same language, or name the {option('language')} of both"
        )
    if rules.lemma and opened.is_plain:
        opened = opened.annotated(options.spacy)
    opened.require(rules)
    found = count(opened, Job({"words": WORD_COUNTS}, rules))
    words = pl.DataFrame({"word": found.words, "count": found.by_word("words")})
    return words, opened.inputs(found.seen.counts)
