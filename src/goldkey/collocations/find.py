"""Counting candidates for collocations and terms, and ranking them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from goldkey.arguments import ENCODING, Encoding, HasHeader, is_frame, is_path, several
from goldkey.collocations import defaults
from goldkey.collocations.candidates import (
    SPACED,
    frequent_candidates,
    is_hidden,
    spelled,
    table_requests,
    without_stopped,
)
from goldkey.collocations.contexts import contexts_in
from goldkey.collocations.counting import WORD_COUNTS, Counted, Job, count_locally
from goldkey.collocations.measures import MEASURES, Measure, has_marginals, measures_for, ranked
from goldkey.collocations.options import (
    CollocationOptions,
    CorpusInput,
    CorpusOptions,
    Lengths,
    Scheduler,
)
from goldkey.collocations.readers.counts import Counts
from goldkey.collocations.readers.inputs import open_input
from goldkey.collocations.result import CollocationResult
from goldkey.collocations.selection import Selection, parse_lengths
from goldkey.collocations.term_measures import NODE_LOGDICE, TermMeasure, Terms, rates
from goldkey.corpus.language import choose_language, identify
from goldkey.corpus.opening import Corpus
from goldkey.corpus.stoplist import StopList, StopListSource, load_stoplist
from goldkey.corpus.words import TokenRules
from goldkey.display.outputs import protects_inputs
from goldkey.errors import InputError, counted, flag, listed, option, quoted, require_range
from goldkey.progress import Progress, silent
from goldkey.signature import digest, signature
from goldkey.tables.inputs import InputSummary

Frames = dict[int, pl.DataFrame]
"""The candidates of each length."""
Inputs = tuple[InputSummary, ...]

_ONLY_FOR_TEXT = "window pattern relation node token lemma split_words cross_punctuation scheduler"

_TELLING_WORDS = 200  # Of a frequency list. 50 to 1,000 told English from French alike.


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
    options = CollocationOptions.of(locals())
    require_range("min_count", min_count, 0)
    require_range("top", top, 1)
    opened = open_input(corpus, options)
    if not isinstance(opened, Corpus):
        return _rank_counts(opened, options)
    result = _rank_corpus(opened, options)
    if _is_used_up(corpus, opened.summaries):
        return result
    reading = CorpusOptions.of(vars(options))  # Unlike a measure or a client, these pickle.
    return replace(result, _search=partial(contexts_in, corpus, reading))


class _Ranker:
    """What ranking takes, whether the counts are made here or elsewhere.

    It is set up before the corpus is counted, so that a faulty option is refused at once.
    """

    def __init__(
        self, options: CollocationOptions, rules: TokenRules, lengths: Sequence[int], stops: bool
    ) -> None:
        self.options, self.rules, self.notes = options, rules, list[str]()
        self.measures = measures_for(
            several(options.measure), lengths, options.reference is not None
        )
        stoplist = False if options.stoplist is None and not stops else options.stoplist
        self.stop = load_stoplist(stoplist, options.encoding, rules.language)
        if stoplist is None:
            self.notes += rules.language.stoplist_notes()
        self.reference, self.reference_inputs = None, Inputs()
        if options.reference is not None:
            self.reference, self.reference_inputs = _read_reference(options, rules)
            if not self.reference["count"].sum():
                raise InputError(f"the reference holds no words; give {flag('reference')} another")

    def note_hidden(self, number: int) -> None:
        if number:
            shown = f"{option('stoplist', 'none')} shows {'it' if number == 1 else 'them'}"
            self.notes.append(f"the stop list hid {counted(number, 'candidate')}; {shown}")

    def with_term_scores(self, frames: Frames, vocabulary: pl.DataFrame) -> Frames:
        """A column for each term measure. These need the words' ids, which spelling drops."""
        if (reference := self.reference) is not None:
            theirs = vocabulary[["word"]].join(reference, "word", "left", maintain_order="left")
            vocabulary = vocabulary.with_columns(
                reference_rate=rates(theirs["count"].fill_null(0), reference["count"]),
                is_stop_word=self.stop.matches(vocabulary["word"], self.rules),
            )
        terms = Terms(frames, vocabulary, self.rules.language.has_head_first)
        measures = (measure for measure in self.measures if isinstance(measure, TermMeasure))
        scores = pl.DataFrame({m.name: m.score(terms) + 0.0 for m in measures})  # No negative zero.
        return {n: frame.hstack(scores.filter(terms.length == n)) for n, frame in frames.items()}

    def result(self, frames: Frames, inputs: Inputs, **settings: object) -> CollocationResult:
        options = self.options
        signed = signature(
            "collocations",
            **settings,
            words="lemmas" if options.lemma else "split" if options.split_words else None,
            case="kept" if options.keep_case else None,
            token=digest([options.token]) if options.token else None,
            punctuation="crossed" if options.cross_punctuation else None,
            spacy=options.spacy,
            reference_words=None if self.reference is None else self.reference["count"].sum(),
        )
        table = ranked(frames, self.measures)[: options.top]
        spaced = table.drop_in_place(SPACED) if SPACED in table.columns else table["ngram"]
        names, inputs = tuple(m.name for m in self.measures), (*inputs, *self.reference_inputs)
        result = CollocationResult(table, names, max(frames), spaced)
        return replace(result, inputs=inputs, notes=tuple(self.notes), signature=signed)


def _rank_corpus(corpus: Corpus, options: CollocationOptions) -> CollocationResult:
    corpus, language = corpus.with_language(options.language)
    selection = Selection.of(options, options.ngram, rules := options.rules(language))
    lengths, node = selection.lengths, selection.node
    corpus.require(rules, bool(selection.pattern), bool(selection.relations))
    if node is not None and corpus.is_plain and len(words := rules.words(node)) > 1:
        raise InputError(f"{flag('node')} takes one word, and this is cut into {listed(words)}")
    # A stop list would undo a pattern or a relation: `give up` ends in a stop word.
    ranker = _Ranker(options, rules, lengths, stops=not options.pattern and not options.relation)
    measures, notes, stop = ranker.measures, ranker.notes, ranker.stop
    notes[:0] = corpus.notes + corpus.word_notes(rules)
    if selection.surrounds_node:
        measures[:] = [NODE_LOGDICE if m is MEASURES["logdice"] else m for m in measures]
    if (min_count := options.min_count) is None:
        min_count = defaults.MIN_COUNT if options.reference is None else defaults.KEYNESS_MIN_COUNT

    needs_marginals = len(lengths) == 1 or any(isinstance(m, Measure) for m in measures)
    forms = rules.lemma or (corpus.has_spacing and selection.is_adjacent)
    requests = table_requests(
        selection, min_count, needs_marginals and has_marginals(lengths), forms
    )
    if options.reference is not None or NODE_LOGDICE in measures:
        requests["words"] = WORD_COUNTS
    found = _count(corpus, Job(requests, rules), options)
    notes += selection.check_names(found.seen.tags, found.seen.relations)

    frames = {length: frequent_candidates(found, selection, length) for length in lengths}
    frequent = sum(map(len, frames.values()))
    if stop != StopList():
        frames = {n: without_stopped(f, found.words, stop, rules, node) for n, f in frames.items()}
    ranker.note_hidden(hidden := frequent - sum(map(len, frames.values())))
    if hidden == frequent:
        notes += _why_none(found, selection, min_count, hidden)
    if not several(options.measure) and lengths[0] > 2 and measures[0].name == "ll":
        notes.append(
            "ll favours any phrase that holds a frequent pair; "
            f"with {option('measure', 'split')} the whole phrase must earn its place"
        )
    if any(isinstance(measure, TermMeasure) for measure in measures):
        word_counts = found.by_word("words") if "words" in requests else None
        vocabulary = pl.DataFrame({"word": found.words, "count": word_counts})
        frames = ranker.with_term_scores(frames, vocabulary)
    frames = {n: spelled(frame, n, found, selection, rules) for n, frame in frames.items()}
    settings = {"min_count": min_count, "stop": stop.name, "language": language.code}
    inputs = corpus.inputs(found.seen.counts)
    return ranker.result(frames, inputs, **selection.settings(), **settings)


def _rank_counts(counts: Counts, options: CollocationOptions) -> CollocationResult:
    """Counts that were made elsewhere. None is hidden unless the user asks."""
    lengths = None if options.ngram is None else parse_lengths(options.ngram)
    if not counts.size:
        counts = counts.with_marginals(lengths[0] if lengths else None)
    frame, size, least = counts.frame, counts.size, options.min_count or 0
    subject = f"{counts.summary.name} holds counts of {size}-grams, not text"
    unfit = [name for name in _ONLY_FOR_TEXT.split() if getattr(options, name)]
    if unfit := unfit + ["ngram"] * (lengths not in (None, (size,))):
        raise InputError(f"{subject}; drop {' and '.join(map(flag, unfit))}")
    rules = options.rules(choose_language(options.language))
    ranker = _Ranker(options, rules, [size], stops=False)
    ranker.notes += counts.notes
    is_shown = frame["count"] >= least
    if (stop := ranker.stop) != StopList():
        words = frame["ngram"].str.split(" ").list
        columns = (words.get(at, null_on_oob=True) for at in [*range(size - 1), -1])
        hidden = is_shown & pl.Series(is_hidden([stop.matches(c, rules) for c in columns], stop))
        ranker.note_hidden(int(hidden.sum()))
        is_shown &= ~hidden
    shown = frame.filter(is_shown)
    if needing := [m.name for m in ranker.measures if isinstance(m, TermMeasure)]:
        if size > 1:
            raise InputError(f"{subject}; {needing[0]} needs the corpus itself, or single words")
        vocabulary = frame.select(word=rules.folded(frame["ngram"]), count="count")
        with_ids = shown.with_columns(w1=is_shown.arg_true())
        shown = ranker.with_term_scores({1: with_ids}, vocabulary)[1].drop("w1")
    settings = {"ngram": size, "min_count": least, "stop": stop.name}
    return ranker.result({size: shown}, (counts.summary,), **settings)


def _why_none(found: Counted, selection: Selection, min_count: int, hidden: int) -> list[str]:
    if min_count > 1 and any(found.seen.totals[str(length)] for length in selection.lengths):
        which = "other" if hidden else "candidate"
        return [f"no {which} occurs {min_count} times or more; try {option('min_count', 1)}"]
    with_node = "" if selection.node is None else f" with the word {quoted(selection.node)}"
    return [] if hidden else [f"the corpus holds no such candidate{with_node}"]


def _is_used_up(corpus: CorpusInput, inputs: Iterable[InputSummary]) -> bool:
    """Whether reading it again would find nothing. Of other iterables that cannot be known."""
    if any(summary.name == "-" or Path(summary.name).is_fifo() for summary in inputs):
        return True
    return not (is_path(corpus) or is_frame(corpus) or isinstance(corpus, Sequence | Mapping))


def _count(corpus: Corpus, job: Job, options: CollocationOptions) -> Counted:
    if options.scheduler is None:
        return count_locally(corpus, job, options.progress)
    from goldkey.collocations.distributed import count_on_cluster

    return count_on_cluster(corpus, job, options.scheduler, options.progress)


def _read_reference(options: CollocationOptions, rules: TokenRules) -> tuple[pl.DataFrame, Inputs]:
    """Columns `word` and `count`; and what was read."""
    format, column = options.reference_format, options.reference_column
    reading = replace(options, format=format, text_column=column, spacy=None)
    try:
        opened = open_input(options.reference, reading, is_main=False)
    except InputError as error:  # Its advice names the options of the corpus itself.
        message = str(error).replace(option("format"), option("reference_format"))
        raise InputError(message.replace(flag("text_column"), flag("reference_column"))) from error
    if isinstance(opened, Counts):
        words = opened.word_counts(rules)
        commonest = words.sort("count", "word", descending=True)["word"][:_TELLING_WORDS]
        _require_same_language([" ".join(commonest)], options, rules)
        return words, (opened.summary,)
    _require_same_language(opened.sample, options, rules)
    if rules.lemma and opened.is_plain:
        opened = opened.annotated(options.spacy)
    opened.require(rules)
    found = _count(opened, Job({"words": WORD_COUNTS}, rules), options)
    words = pl.DataFrame({"word": found.words, "count": found.by_word("words")})
    return words, opened.inputs(found.seen.counts)


def _require_same_language(
    reference: Sequence[str], options: CollocationOptions, rules: TokenRules
) -> None:
    """Against another language, every word would look like a term."""
    if options.language is None and (told := identify(reference)) and told != rules.language:
        raise InputError(
            f"the reference seems to be in {told.code}, and the corpus in {rules.language.code}; "
            f"give one in the same language, or name the {option('language')} of both"
        )
