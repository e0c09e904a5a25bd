"""The steps from an opened input to its ranked table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from goldkey.collocations.candidates import Candidates, counting_job, is_hidden
from goldkey.collocations.counting import Counted, Job, count_locally
from goldkey.collocations.measures import Measure
from goldkey.collocations.readers.counts import Counts
from goldkey.collocations.reference import Reference
from goldkey.collocations.scoring import has_marginals, ranked
from goldkey.collocations.selection import Selection
from goldkey.collocations.term_measures import Comparison, TermMeasure, Terms, WordCounts
from goldkey.corpus.opening import Corpus
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, counted, option, quoted
from goldkey.progress import Progress
from goldkey.tables.inputs import InputSummary


@dataclass
class Run:
    """The settings of one call, and the notes and inputs that it gathers."""

    rules: TokenRules
    stop: StopList
    min_count: int
    measures: Sequence[Measure | TermMeasure]
    scheduler: Any
    progress: Progress
    reference: Reference | None = None
    notes: list[str] = field(default_factory=list)
    inputs: tuple[InputSummary, ...] = ()

    def count(self, corpus: Corpus, job: Job) -> Counted:
        if self.scheduler is None:
            return count_locally(corpus, job, self.progress)
        from goldkey.collocations.distributed.cluster import count_on_cluster

        return count_on_cluster(corpus, job, self.scheduler, self.progress)

    def rank_corpus(self, corpus: Corpus, selection: Selection) -> pl.DataFrame:
        has_associations = any(isinstance(measure, Measure) for measure in self.measures)
        is_one_length = len(selection.lengths) == 1
        marginals = has_marginals(selection.lengths) and (is_one_length or has_associations)
        job = counting_job(selection, self.rules, self.min_count, marginals, bool(self.reference))
        found = self.count(corpus, job)
        self.inputs = corpus.inputs(found.seen.counts)
        self.notes += corpus.notes
        self.notes += selection.check_names(found.seen.tags, found.seen.relations)
        candidates = frequent = Candidates.of(found, selection)
        if self.stop != StopList():
            candidates = frequent.without(self.stop, self.rules)
            self._note_hidden(len(frequent) - len(candidates))
        if not len(frequent):
            self.notes.append(self._why_none(found, selection))
        elif not len(candidates) and self.min_count > 1:
            self.notes.append(
                f"no other occurs {self.min_count} times or more; try {option('min_count', 1)}"
            )
        terms = None
        if any(isinstance(measure, TermMeasure) for measure in self.measures):
            terms = candidates.terms(
                self.reference and self._compared(found.words, candidates.word_counts())
            )
        return ranked(candidates.spelled(), self.measures, terms)

    def rank_counts(self, counts: Counts) -> pl.DataFrame:
        self.inputs = (counts.summary,)
        self.notes += counts.notes
        frame = counts.frame
        if self.min_count:
            frame = frame.filter(pl.col("count") >= self.min_count)
        if self.stop != StopList():
            words = frame["ngram"].str.split(" ").list
            columns = (words.get(at, null_on_oob=True) for at in [*range(counts.size - 1), -1])
            stopped = [self.stop.matches(column.fill_null(""), self.rules) for column in columns]
            hidden = is_hidden(stopped, self.stop)
            self._note_hidden(int(hidden.sum()))
            frame = frame.filter(~hidden)
        terms = None
        if needing := [m.name for m in self.measures if isinstance(m, TermMeasure)]:
            if counts.size > 1:
                raise InputError(
                    f"{counts.summary.name} holds counts of n-grams; "
                    f"{needing[0]} needs the corpus itself, or a list of single words"
                )
            count, rows = frame["count"].to_numpy(), np.arange(len(frame))
            own = WordCounts(count, int(counts.frame["count"].sum()))
            comparison = self.reference and self._compared(self.rules.folded(frame["ngram"]), own)
            terms = Terms(rows[:, None], np.ones_like(rows), count, True, comparison)
        return ranked({counts.size: frame}, self.measures, terms)

    def _compared(self, words: pl.Series, counts: WordCounts) -> Comparison:
        assert self.reference
        is_stop_word = self.stop.matches(words, self.rules)
        return Comparison(counts, self.reference.counts_of(words), words, is_stop_word)

    def _note_hidden(self, number: int) -> None:
        if number:
            self.notes.append(
                f"the stop list hid {counted(number, 'candidate')}; "
                f"{option('stoplist', 'none')} shows {'it' if number == 1 else 'them'}"
            )

    def _why_none(self, found: Counted, selection: Selection) -> str:
        total = sum(found.totals[str(length)] for length in selection.lengths)
        if not total or self.min_count <= 1:
            with_node = "" if selection.node is None else f" with the word {quoted(selection.node)}"
            return f"the corpus holds no such candidate{with_node}"
        return f"no candidate occurs {self.min_count} times or more; try {option('min_count', 1)}"
