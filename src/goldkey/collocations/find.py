"""Counting candidates for collocations and terms, and ranking them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from goldkey.arguments import several
from goldkey.collocations import defaults
from goldkey.collocations.contexts import CorpusInput, find_contexts
from goldkey.collocations.measures import Measure
from goldkey.collocations.readers.counts import Counts
from goldkey.collocations.readers.frequencies import FrequencyList
from goldkey.collocations.readers.inputs import open_input
from goldkey.collocations.reference import count_reference, open_reference
from goldkey.collocations.result import CollocationResult
from goldkey.collocations.run import Run
from goldkey.collocations.scoring import measures_for
from goldkey.collocations.selection import Lengths, Selection
from goldkey.corpus.opening import Corpus
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, flag, option, require_range
from goldkey.progress import Progress, silent
from goldkey.signature import digest, signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import is_path
from goldkey.tables.inputs import InputSummary
from goldkey.tables.kinds import is_frame


def find_collocations(
    corpus: CorpusInput,
    *,
    measure: str | Measure | Iterable[str | Measure] | None = None,
    ngram: Lengths | None = None,
    window: int | None = None,
    pattern: str | None = None,
    relation: str | None = None,
    node: str | None = None,
    reference: CorpusInput | None = None,
    min_count: int | None = None,
    stoplist: StopListSource = None,
    top: int | None = None,
    lemma: bool = False,
    keep_case: bool = False,
    token: str | None = None,
    split_words: bool = False,
    cross_punctuation: bool = False,
    spacy: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
    reference_format: str | None = None,
    reference_column: str | None = None,
    encoding: str = ENCODING,
    scheduler: Any = None,
    progress: Progress = silent,
) -> CollocationResult:
    """Count n-grams, patterns or dependency pairs, or take counts made elsewhere, and rank them.

    Args:
        corpus: A path or several, texts or spaCy `Doc`s, or a data frame of texts or of counts.
        measure: A name such as "ll", "pmi" or "all", your own `Measure`, or several of these.
            None is "ll"; "cvalue" for mixed lengths; "keyness" if there is a reference.
        ngram: The words in a candidate, from 1 to 6, or a range such as "1-4" or `(1, 4)`.
            None is 2, or what the pattern or the counts hold.
        window: Let a candidate's words spread over this many tokens.
        pattern: Count only these parts of speech, as in "ADJ NOUN" or "(ADJ|NOUN)* NOUN".
        relation: Count the pairs in this dependency relation, such as "obj" or "compound:prt".
        node: List this word's collocates, within four words on each side unless `window` is given.
        reference: A general corpus, or words with their counts, to score keyness against.
        min_count: Hide rarer candidates. None is 3, but hides none with a reference or of a
            table of counts.
        stoplist: A file, the words themselves, or False for none. None is the built-in list,
            but no list for a pattern, a relation or a table of counts.
        top: Keep only the best so many.
        lemma: Count lemmas in place of word forms.
        keep_case: Do not fold case.
        token: A regular expression that says what a token is.
        split_words: Cut words at hyphens, apostrophes and decimal points.
        cross_punctuation: Let candidates cross punctuation.
        spacy: The spaCy model that gives plain text its lemmas, tags and dependencies.
        format: The format of the files, if it is not to be told from their structure.
        text_column: The column of texts, if its name is not obvious.
        reference_format: The same as `format`, for the reference.
        reference_column: The same as `text_column`, for the reference.
        encoding: The encoding of the input files.
        scheduler: Count on Dask: a client, a scheduler's address or "local".
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        A table of candidates with their counts and scores, best first by the first measure.

    Example:
        >>> found = find_collocations(["green tea, green tea", "hot tea"], min_count=2)
        >>> found.table.select("ngram", "count").rows()
        [('green tea', 2)]
    """
    require_range("min_count", min_count, 0)
    require_range("top", top, 1)
    rules = TokenRules(keep_case, token, cross_punctuation, lemma, split_words)
    rules.check()
    selection = Selection.of(ngram, window, pattern, relation, node, rules)
    opened = open_input(
        corpus, format=format, text_column=text_column, encoding=encoding, spacy=spacy
    )
    is_text = isinstance(opened, Corpus)
    if isinstance(opened, Corpus):
        opened.require(rules, pattern is not None, relation is not None)
        lengths = selection.lengths
    else:
        for_text = {"window": window, "pattern": pattern, "relation": relation, "node": node}
        for_text |= {"token": token, "lemma": lemma, "split_words": split_words}
        for_text |= {"cross_punctuation": cross_punctuation, "scheduler": scheduler}
        opened = _counts_of(opened, None if ngram is None else selection.lengths, for_text)
        lengths = (opened.size,)
    usual_min_count = 0
    if is_text:
        usual_min_count = defaults.MIN_COUNT if reference is None else defaults.KEYNESS_MIN_COUNT
    # A stop list would undo a pattern or a relation: `give up` ends in a stop word.
    is_unlisted = stoplist is None and (not is_text or pattern or relation)
    run = Run(
        rules,
        stop=StopList() if is_unlisted else load_stoplist(stoplist, encoding),
        min_count=usual_min_count if min_count is None else min_count,
        measures=measures_for(several(measure), lengths, reference is not None),
        scheduler=scheduler,
        progress=progress,
    )
    if reference is not None:
        general = open_reference(
            reference, reference_format, reference_column, encoding, spacy, rules
        )
        run.reference = count_reference(general, rules, run.count)
    table = (
        run.rank_corpus(opened, selection)
        if isinstance(opened, Corpus)
        else run.rank_counts(opened)
    )
    if is_text and not several(measure) and lengths[0] > 2 and run.measures[0].name == "ll":
        run.notes.append(
            "ll favours any phrase that holds a frequent pair; "
            f"with {option('measure', 'split')} the whole phrase must earn its place"
        )
    signed = signature(
        "collocations",
        **(selection.settings() if is_text else {"ngram": lengths[0]}),
        min_count=run.min_count,
        stop=run.stop.name,
        words="lemmas" if lemma else "split" if split_words else None,
        case="kept" if keep_case else None,
        token=digest([token]) if token else None,
        punctuation="crossed" if cross_punctuation else None,
        spacy=spacy,
        reference_words=run.reference and run.reference.total,
    )
    names = tuple(measure.name for measure in run.measures)
    inputs = (*run.inputs, *(run.reference.inputs if run.reference else ()))
    search = None
    if is_text and not _is_used_up(corpus, run.inputs):
        search = partial(
            find_contexts,
            corpus,
            window=window,
            pattern=pattern,
            relation=relation,
            node=node,
            lemma=lemma,
            keep_case=keep_case,
            token=token,
            split_words=split_words,
            cross_punctuation=cross_punctuation,
            spacy=spacy,
            format=format,
            text_column=text_column,
            encoding=encoding,
        )
    return CollocationResult(
        table[:top], names, lengths[-1], tuple(run.notes), signed, inputs, search
    )


def _is_used_up(corpus: CorpusInput, inputs: Iterable[InputSummary]) -> bool:
    """Whether reading it again would find nothing. Of other iterables that cannot be known."""
    if any(summary.name == "-" or Path(summary.name).is_fifo() for summary in inputs):
        return True
    return not (is_path(corpus) or is_frame(corpus) or isinstance(corpus, Sequence | Mapping))


def _counts_of(
    opened: Counts | FrequencyList, lengths: Sequence[int] | None, for_text: Mapping[str, object]
) -> Counts:
    size = lengths[0] if lengths else None
    counts = opened.counts(size) if isinstance(opened, FrequencyList) else opened
    unfit = [name for name, value in for_text.items() if value]
    if unfit := unfit + ["ngram"] * (lengths not in (None, (counts.size,))):
        raise InputError(
            f"{counts.summary.name} holds counts of {counts.size}-grams, not text; "
            f"drop {' and '.join(map(flag, unfit))}"
        )
    return counts
