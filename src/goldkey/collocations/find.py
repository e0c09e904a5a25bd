"""Counting candidates for collocations and terms, and ranking them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from goldkey.arguments import several
from goldkey.collocations import defaults
from goldkey.collocations.candidates import SPACED, Candidates, counting_job, is_hidden
from goldkey.collocations.contexts import find_contexts
from goldkey.collocations.counting import Counted, Job, count_locally
from goldkey.collocations.measures import MEASURES, Measure
from goldkey.collocations.options import (
    CollocationOptions,
    CorpusInput,
    CorpusOptions,
    Lengths,
    Scheduler,
)
from goldkey.collocations.readers.counts import Counts
from goldkey.collocations.readers.frequencies import FrequencyList
from goldkey.collocations.reference import ReferenceWords, read_reference
from goldkey.collocations.result import CollocationResult
from goldkey.collocations.scoring import AnyMeasure, has_marginals, measures_for, ranked
from goldkey.collocations.selection import Selection, parse_lengths
from goldkey.collocations.term_measures import (
    NODE_LOGDICE,
    TermMeasure,
    Terms,
    WordCounts,
    WordFacts,
)
from goldkey.corpus.language import choose_language
from goldkey.corpus.opening import Corpus
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.corpus.words import TokenRules
from goldkey.display.outputs import protects_inputs
from goldkey.errors import InputError, counted, flag, option, quoted, require_range
from goldkey.progress import Progress, silent
from goldkey.signature import digest, signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import is_path
from goldkey.tables.inputs import InputSummary
from goldkey.tables.kinds import is_frame
from goldkey.tables.options import Encoding, HasHeader

_ONLY_FOR_TEXT = "window pattern relation node token lemma split_words cross_punctuation scheduler"


@protects_inputs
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
    language: str | None = None,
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
    encoding: Encoding = ENCODING,
    header: HasHeader = None,
    scheduler: "Scheduler | None" = None,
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
            A `pattern` of one tag picks the collocates.
        reference: A general corpus, or words with their counts, to score keyness against.
        min_count: Hide rarer candidates. None is 3, but hides none with a reference or of a
            table of counts.
        stoplist: A file, the words themselves, or False for none. None is the language's list,
            but no list for a pattern, a relation or a table of counts.
        top: Keep only the best so many.
        language: A code such as "fr", for the stop list, elision and case. None tells it
            from the texts.
        lemma: Count lemmas in place of word forms. The column `form` has the commonest form.
        keep_case: Do not fold case.
        token: A regular expression that says what a token is.
        split_words: Cut words at hyphens, apostrophes and decimal points.
        cross_punctuation: Let candidates cross punctuation.
        spacy: The spaCy model that gives plain text its lemmas, tags and dependencies.
        format: The format of the files, if it is not to be told from their structure.
        text_column: The column of texts, if its name is not obvious.
        reference_format: The same as `format`, for the reference.
        reference_column: The same as `text_column`, for the reference.
        encoding: The encoding of the input files, or each one's by its path.
        header: Whether a table has a header, if that is not to be told from its structure.
        scheduler: Count on Dask: a client, a scheduler's address or "local".
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        A table of candidates with their counts and scores, best first by the first measure.

    Example:
        >>> found = find_collocations(["green tea, green tea", "hot tea"], min_count=2)
        >>> found.table.select("ngram", "count").rows()
        [('green tea', 2)]
    """
    options = CollocationOptions(**{k: value for k, value in locals().items() if k != "corpus"})
    require_range("min_count", min_count, 0)
    require_range("top", top, 1)
    opened = options.open_input(corpus)
    if not isinstance(opened, Corpus):
        return _rank_counts(opened, options)
    result = _rank_corpus(opened, options)
    if _is_used_up(corpus, opened.summaries):
        return result
    same = {one.name: getattr(options, one.name) for one in fields(CorpusOptions)}
    return replace(result, _search=partial(find_contexts, corpus, **same))


def _rank_corpus(corpus: Corpus, options: CollocationOptions) -> CollocationResult:
    corpus, language = corpus.with_language(options.language)
    rules, notes = options.rules(language), corpus.notes
    selection = Selection.of(options, options.ngram, rules)
    corpus.require(rules, selection.pattern is not None, bool(selection.relations))
    has_reference, lengths = options.reference is not None, selection.lengths
    measures = measures_for(several(options.measure), lengths, has_reference)
    if selection.surrounds_node:
        measures = [NODE_LOGDICE if m is MEASURES["logdice"] else m for m in measures]
    if (min_count := options.min_count) is None:
        min_count = defaults.KEYNESS_MIN_COUNT if has_reference else defaults.MIN_COUNT
    # A stop list would undo a pattern or a relation: `give up` ends in a stop word.
    stop = _stoplist(options, rules, notes, by_default=not options.pattern and not options.relation)
    reference = _reference(options, rules)

    needs_marginals = len(lengths) == 1 or any(isinstance(m, Measure) for m in measures)
    has_spacing = any("spacing" in part.annotations for part in corpus.parts)
    job = counting_job(
        selection,
        rules,
        min_count,
        marginals=needs_marginals and has_marginals(lengths),
        word_counts=has_reference or NODE_LOGDICE in measures,
        forms=rules.lemma or (has_spacing and selection.is_adjacent),
    )
    found = _count(corpus, job, options)
    notes += selection.check_names(found.seen.tags, found.seen.relations)

    frequent = Candidates.of(found, selection, rules)
    candidates = frequent if stop == StopList() else frequent.without(stop)
    notes += _hidden_notes(len(frequent) - len(candidates))
    if not len(candidates):
        notes += _why_none(found, selection, min_count, len(frequent))
    if not several(options.measure) and lengths[0] > 2 and measures[0].name == "ll":
        notes.append(
            "ll favours any phrase that holds a frequent pair; "
            f"with {option('measure', 'split')} the whole phrase must earn its place"
        )
    terms = None
    if any(isinstance(measure, TermMeasure) for measure in measures):
        terms = replace(candidates.terms(), facts=_facts(reference, found.words, stop, rules))
    table = ranked(candidates.spelled(), measures, terms)
    settings = {
        **selection.settings(),
        "min_count": min_count,
        "stop": stop.name,
        "language": language.code,
    }
    inputs = corpus.inputs(found.seen.counts)
    return _result(table, measures, lengths[-1], notes, inputs, settings, reference, options)


def _rank_counts(opened: Counts | FrequencyList, options: CollocationOptions) -> CollocationResult:
    """Counts that were made elsewhere. None is hidden unless the user asks."""
    lengths = None if options.ngram is None else parse_lengths(options.ngram)
    counts = (
        opened if isinstance(opened, Counts) else opened.counts(lengths[0] if lengths else None)
    )
    unfit = [name for name in _ONLY_FOR_TEXT.split() if getattr(options, name)]
    if unfit := unfit + ["ngram"] * (lengths not in (None, (counts.size,))):
        raise InputError(
            f"{counts.summary.name} holds counts of {counts.size}-grams, not text; "
            f"drop {' and '.join(map(flag, unfit))}"
        )
    frame, notes = counts.frame, list(counts.notes)
    rules = options.rules(choose_language(options.language))
    measures = measures_for(several(options.measure), [counts.size], options.reference is not None)
    stop, reference = _stoplist(options, rules, notes, by_default=False), _reference(options, rules)
    if options.min_count:
        frame = frame.filter(pl.col("count") >= options.min_count)
    if stop != StopList():
        words = frame["ngram"].str.split(" ").list
        columns = (words.get(at, null_on_oob=True) for at in [*range(counts.size - 1), -1])
        hidden = is_hidden([stop.matches(column, rules) for column in columns], stop)
        notes += _hidden_notes(int(hidden.sum()))
        frame = frame.filter(~hidden)
    terms = None
    if needing := [m.name for m in measures if isinstance(m, TermMeasure)]:
        if counts.size > 1:
            raise InputError(
                f"{counts.summary.name} holds counts of n-grams; "
                f"{needing[0]} needs the corpus itself, or a list of single words"
            )
        count, rows = frame["count"].to_numpy(), np.arange(len(frame))
        own = WordCounts(count, int(counts.frame["count"].sum()))
        facts = _facts(reference, rules.folded(frame["ngram"]), stop, rules)
        terms = Terms(rows[:, None], np.ones_like(rows), count, True, own, facts)
    table = ranked({counts.size: frame}, measures, terms)
    settings = {"ngram": counts.size, "min_count": options.min_count or 0, "stop": stop.name}
    return _result(
        table, measures, counts.size, notes, [counts.summary], settings, reference, options
    )


def _count(corpus: Corpus, job: Job, options: CollocationOptions) -> Counted:
    if options.scheduler is None:
        return count_locally(corpus, job, options.progress)
    from goldkey.collocations.distributed.cluster import count_on_cluster

    return count_on_cluster(corpus, job, options.scheduler, options.progress)


def _stoplist(
    options: CollocationOptions, rules: TokenRules, notes: list[str], by_default: bool
) -> StopList:
    if options.stoplist is None:
        if not by_default:
            return StopList()
        notes += rules.language.stoplist_notes()
    return load_stoplist(options.stoplist, options.encoding, rules.language)


def _reference(options: CollocationOptions, rules: TokenRules) -> ReferenceWords | None:
    if options.reference is None:
        return None
    return read_reference(options, rules, partial(_count, options=options))


def _facts(
    reference: ReferenceWords | None, words: pl.Series, stop: StopList, rules: TokenRules
) -> WordFacts | None:
    if reference is None:
        return None
    is_stop_word = stop.matches(words, rules)
    return WordFacts(reference.counts_of(words), words, is_stop_word, rules.language.has_head_first)


def _result(
    table: pl.DataFrame,
    measures: Sequence[AnyMeasure],
    longest: int,
    notes: Sequence[str],
    inputs: Sequence[InputSummary],
    settings: Mapping[str, object],
    reference: ReferenceWords | None,
    options: CollocationOptions,
) -> CollocationResult:
    signed = signature(
        "collocations",
        **settings,
        words="lemmas" if options.lemma else "split" if options.split_words else None,
        case="kept" if options.keep_case else None,
        token=digest([options.token]) if options.token else None,
        punctuation="crossed" if options.cross_punctuation else None,
        spacy=options.spacy,
        reference_words=reference and reference.total,
    )
    table, names = table[: options.top], tuple(measure.name for measure in measures)
    spaced = table.drop_in_place(SPACED) if SPACED in table.columns else table["ngram"]
    inputs = (*inputs, *(reference.inputs if reference else ()))
    return CollocationResult(table, names, longest, tuple(notes), signed, inputs, spaced)


def _hidden_notes(number: int) -> list[str]:
    shown = f"{option('stoplist', 'none')} shows {'it' if number == 1 else 'them'}"
    return [f"the stop list hid {counted(number, 'candidate')}; {shown}"] if number else []


def _why_none(found: Counted, selection: Selection, min_count: int, hidden: int) -> list[str]:
    if min_count > 1 and any(found.totals[str(length)] for length in selection.lengths):
        which = "other" if hidden else "candidate"
        return [f"no {which} occurs {min_count} times or more; try {option('min_count', 1)}"]
    with_node = "" if selection.node is None else f" with the word {quoted(selection.node)}"
    return [] if hidden else [f"the corpus holds no such candidate{with_node}"]


def _is_used_up(corpus: CorpusInput, inputs: Iterable[InputSummary]) -> bool:
    """Whether reading it again would find nothing. Of other iterables that cannot be known."""
    if any(summary.name == "-" or Path(summary.name).is_fifo() for summary in inputs):
        return True
    return not (is_path(corpus) or is_frame(corpus) or isinstance(corpus, Sequence | Mapping))
