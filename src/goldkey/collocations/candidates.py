"""The tables to count for a selection, and the candidates that are made from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Ints
from goldkey.collocations.counting import Counted, Job, Request, word_names
from goldkey.collocations.pickers import Backward, EachWord, NgramWindow
from goldkey.collocations.selection import Selection
from goldkey.collocations.term_measures import NO_WORD, Comparison, Terms, WordCounts
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.words import TokenRules

# The requests for candidates are named by their length. These are the others.
_WORDS, _BACKWARD, _NEIGHBOURS = "words", "backward", "neighbours"


def counting_job(
    selection: Selection, rules: TokenRules, min_count: int, marginals: bool, word_counts: bool
) -> Job:
    requests = {
        str(length): Request(selection.picker(length), min_count, marginals)
        for length in selection.lengths
    }
    if selection.has_free_order:
        # This order matters only where it makes up over half of a candidate's count.
        requests[_BACKWARD] = Request(Backward(selection.picker(2)), min_count // 2 + 1)
    if selection.surrounds_node:
        # The marginals are those of every word's neighbours, but only the node's pairs are kept.
        requests["2"] = Request(selection.picker(2), min_count)
        requests[_NEIGHBOURS] = Request(EachWord(NgramWindow(2, selection.window or 2)), min_count)
    if word_counts:
        requests[_WORDS] = Request(NgramWindow(1, 1))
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

    @classmethod
    def of(cls, counted: Counted, selection: Selection) -> "Candidates":
        frames = {}
        for length in selection.lengths:
            frame, total = counted.tables[str(length)], counted.totals[str(length)]
            if selection.node is not None:
                holders = word_names(1 if selection.surrounds_node else length)
                node = (counted.words == selection.node).arg_true().cast(pl.Int32).implode()
                frame = frame.filter(pl.any_horizontal(pl.col(holders).is_in(node)))
            if selection.surrounds_node:
                slots, total = _by_word(counted, _NEIGHBOURS), counted.totals[_NEIGHBOURS]
                frame = frame.with_columns(f1=slots[frame["w1"]], f2=slots[frame["w2"]])
            frames[length] = frame.with_columns(N=pl.lit(total, pl.Int64))
        return cls(frames, counted, selection)

    def __len__(self) -> int:
        return sum(map(len, self.frames.values()))

    def without(self, stoplist: StopList, rules: TokenRules) -> "Candidates":
        """Those that the stop list leaves. The node is no stop word."""
        words = self.counted.words
        is_stopped = np.zeros(len(words), bool)
        for length, frame in self.frames.items():
            is_stopped[frame[word_names(length)].to_numpy()] = True
        used = words.filter(is_stopped)
        is_stopped[is_stopped.copy()] = (
            stoplist.matches(used, rules) & used.ne_missing(self.selection.node).to_numpy()
        )
        frames = {
            length: frame.filter(
                ~is_hidden(
                    [is_stopped[frame[name].to_numpy()] for name in word_names(length)], stoplist
                )
            )
            for length, frame in self.frames.items()
        }
        return Candidates(frames, self.counted, self.selection)

    def spelled(self) -> dict[int, pl.DataFrame]:
        """By length, with `ngram` in place of the ids."""
        return {length: self._spelled(frame, length) for length, frame in self.frames.items()}

    def word_counts(self) -> WordCounts:
        """Those of the whole corpus, if the job asked for them."""
        return WordCounts(_by_word(self.counted, _WORDS), self.counted.totals[_WORDS])

    def terms(self, comparison: Comparison | None) -> Terms:
        """In the order of `spelled`."""
        lengths = np.repeat(list(self.frames), list(map(len, self.frames.values())))
        words = np.full((len(lengths), max(self.frames)), NO_WORD, np.int32)
        for length, frame in self.frames.items():
            words[lengths == length, :length] = frame[word_names(length)].to_numpy()
        counts = np.concatenate([frame["count"].to_numpy() for frame in self.frames.values()])
        return Terms(words, lengths, counts, 1 in self.frames, comparison)

    def _spelled(self, frame: pl.DataFrame, length: int) -> pl.DataFrame:
        words = [self.counted.words.gather(frame[name]) for name in word_names(length)]
        ngram = pl.concat_str(words, separator=" ")
        roles = {}
        if self.selection.has_free_order:
            backward = frame.join(
                self.counted.tables[_BACKWARD], on=["w1", "w2"], how="left", maintain_order="left"
            )["count_right"].fill_null(0)
            turned = pl.concat_str(words[::-1], separator=" ")
            ngram = pl.when(2 * backward > frame["count"]).then(turned).otherwise(ngram)
            is_relation = bool(self.selection.relations)
            roles = (
                {"head": words[0], "dependent": words[1]}
                if is_relation
                else {"collocate": words[1]}
            )
        return frame.select(
            ngram.alias("ngram"),
            *(column.alias(name) for name, column in roles.items()),
            pl.exclude(word_names(length)),
        )


def is_hidden(are_stopped: Sequence[Array], stoplist: StopList) -> Bools:
    """A candidate is hidden if it begins or ends with a stop word, or by NSP's `@stop.mode`."""
    judged = are_stopped if stoplist.mode else [are_stopped[0], are_stopped[-1]]
    hidden: Bools = (np.logical_and if stoplist.mode == "and" else np.logical_or).reduce(judged)
    return hidden


def _by_word(counted: Counted, request: str) -> Ints:
    """A table of single words, as a count for each id."""
    counts, table = np.zeros(len(counted.words), np.int64), counted.tables[request]
    counts[table["w1"].to_numpy()] = table["count"].to_numpy()
    return counts
