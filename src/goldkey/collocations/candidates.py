"""The tables to count for a selection, and the candidates that are made from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Ints
from goldkey.collocations.counting import Counted, Job, TableRequest, word_names
from goldkey.collocations.pickers import NgramWindow
from goldkey.collocations.selection import Selection
from goldkey.collocations.term_measures import NO_WORD, Terms, WordCounts
from goldkey.corpus.spacing import phrases, unmarked
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.words import TokenRules

SPACED = "spaced words"
"""A column for where `ngram` may not have a space after each word, as NSP's files need."""

# The requests for candidates are named by their length. These are the others.
_WORDS, _BACKWARD, _NEIGHBOURS, _FORMS = "words", "backward", "neighbours", "forms of {}"


def counting_job(
    selection: Selection,
    rules: TokenRules,
    min_count: int,
    *,
    marginals: bool,
    word_counts: bool,
    forms: bool,
) -> Job:
    requests = {}
    for length in selection.lengths:
        picker = selection.picker(length)
        requests[str(length)] = TableRequest(picker, min_count, marginals)
        if forms:
            requests[_FORMS.format(length)] = TableRequest(picker, forms_of=str(length))
    if selection.has_free_order:
        # This order matters only where it makes up over half of a candidate's count.
        requests[_BACKWARD] = TableRequest(picker, min_count // 2 + 1, only="backward")
    if selection.surrounds_node:  # A collocate's marginal, and N, are from every word's neighbours.
        everywhere = replace(selection, node=None).picker(2)
        requests[_NEIGHBOURS] = TableRequest(everywhere, min_count, only="second word")
    if word_counts:
        requests[_WORDS] = TableRequest(NgramWindow(1, 1))
    return Job(requests, rules, selection.pattern is not None, bool(selection.relations))


@dataclass(frozen=True)
class Candidates:
    """Candidates whose words are still ids.

    Attributes:
        frames: By length: `w1`, `w2`… as places in `counted.words`, `count`, the marginals, `N`.
    """

    frames: dict[int, pl.DataFrame]
    counted: Counted
    selection: Selection
    rules: TokenRules

    @classmethod
    def of(cls, counted: Counted, selection: Selection, rules: TokenRules) -> "Candidates":
        frames = {}
        for length in selection.lengths:
            frame, total = counted.tables[str(length)], counted.totals[str(length)]
            if selection.surrounds_node:
                total = counted.totals[_NEIGHBOURS]
                frame = frame.with_columns(f2=_by_word(counted, _NEIGHBOURS)[frame["w2"]])
            elif selection.node is not None:
                node = (counted.words == selection.node).arg_true().cast(pl.Int32).implode()
                frame = frame.filter(pl.any_horizontal(pl.col(word_names(length)).is_in(node)))
            frames[length] = frame.with_columns(N=pl.lit(total, pl.Int64))
        return cls(frames, counted, selection, rules)

    def __len__(self) -> int:
        return sum(map(len, self.frames.values()))

    def without(self, stoplist: StopList) -> "Candidates":
        """Those that the stop list leaves. The node is no stop word."""
        words = self.counted.words
        is_stopped = np.zeros(len(words), bool)
        for length, frame in self.frames.items():
            is_stopped[frame[word_names(length)].to_numpy()] = True
        used = words.filter(is_stopped)
        is_stopped[is_stopped.copy()] = (
            stoplist.matches(used, self.rules) & used.ne_missing(self.selection.node).to_numpy()
        )
        frames = {}
        for length, frame in self.frames.items():
            by_place = is_stopped[frame[word_names(length)].to_numpy().T]
            frames[length] = frame.filter(~is_hidden(by_place, stoplist))
        return replace(self, frames=frames)

    def spelled(self) -> dict[int, pl.DataFrame]:
        """By length, with `ngram` in place of the ids."""
        return {length: self._spelled(frame, length) for length, frame in self.frames.items()}

    def terms(self) -> Terms:
        """In the order of `spelled`."""
        lengths = np.repeat(list(self.frames), list(map(len, self.frames.values())))
        words = np.full((len(lengths), max(self.frames)), NO_WORD, np.int32)
        for length, frame in self.frames.items():
            words[lengths == length, :length] = frame[word_names(length)].to_numpy()
        counts = np.concatenate([frame["count"].to_numpy() for frame in self.frames.values()])
        total = self.counted.totals.get(_WORDS)
        by_word = None if total is None else WordCounts(_by_word(self.counted, _WORDS), total)
        return Terms(words, lengths, counts, 1 in self.frames, by_word)

    def _spelled(self, frame: pl.DataFrame, length: int) -> pl.DataFrame:
        names, tables = word_names(length), self.counted.tables
        words = [self.counted.words.gather(frame[name]) for name in names]
        keys, columns = frame[names].with_row_index("row"), {}
        if self.selection.has_free_order:
            backward = keys.join(tables[_BACKWARD], names, "left", maintain_order="left")["count"]
            keys = keys.with_columns(is_turned=2 * backward.fill_null(0) > frame["count"])
            roles = ("head", "dependent") if self.selection.relations else (None, "collocate")
            columns = {role: word for role, word in zip(roles, words, strict=True) if role}
        words = _in_text_order(words, keys)
        ngram = phrases(words, self.rules.language)
        spelled = frame.select(ngram=ngram, **columns).hstack(frame.drop(names))
        if (forms := tables.get(_FORMS.format(length))) is not None:
            form = self._commonest_forms(keys.join(forms, names), length)
            spelled = spelled.with_columns(form.alias("form" if self.rules.lemma else "ngram"))
        if forms is not None or self.rules.language.elided:
            spelled = spelled.with_columns(pl.concat_str(words, separator=" ").alias(SPACED))
        return spelled

    def _commonest_forms(self, forms: pl.DataFrame, length: int) -> pl.Series:
        """By `row`. In a tie, the first in the order of the alphabet."""
        words = [self.counted.words.gather(forms[name]) for name in word_names(2 * length)[length:]]
        if not self.selection.is_adjacent or self.rules.cross_punctuation:
            words = _in_text_order(list(map(unmarked, words)), forms)
        forms = forms.select("row", "count", form=unmarked(phrases(words, self.rules.language)))
        sums = forms.group_by("row", "form").sum().sort("row", -pl.col("count"), "form")
        return sums.filter(pl.col("row").is_first_distinct())["form"]


def _in_text_order(words: list[pl.Series], rows: pl.DataFrame) -> list[pl.Series]:
    """A pair of free order is written as it most often stands."""
    if "is_turned" not in rows.columns:
        return words
    return [b.zip_with(rows["is_turned"], a) for a, b in zip(words, words[::-1], strict=True)]


def is_hidden(are_stopped: Sequence[Array] | Array, stoplist: StopList) -> Bools:
    """A candidate is hidden if it begins or ends with a stop word, or by NSP's `@stop.mode`."""
    judged = are_stopped if stoplist.mode else [are_stopped[0], are_stopped[-1]]
    hidden: Bools = (np.logical_and if stoplist.mode == "and" else np.logical_or).reduce(judged)
    return hidden


def _by_word(counted: Counted, request: str) -> Ints:
    """A table of single words, as a count for each id."""
    counts, table = np.zeros(len(counted.words), np.int64), counted.tables[request]
    counts[table["w1"].to_numpy()] = table["count"].to_numpy()
    return counts
