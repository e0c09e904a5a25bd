"""The tables to count for a selection, and the candidates that are made from them.

Candidates come as frames by length, which hold `w1`, `w2`… as places in the counted words,
`count`, the marginals and `N`.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.collocations.counting import Counted, TableRequest, word_names
from goldkey.collocations.selection import Selection
from goldkey.corpus.spacing import phrases, unmarked
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.words import TokenRules

SPACED = "spaced words"
"""A column for where `ngram` may not have a space after each word, as NSP's files need."""


def table_requests(
    selection: Selection, min_count: int, marginals: bool, forms: bool
) -> dict[str, TableRequest]:
    """Those for the candidates themselves are named by their length."""
    requests = {}
    for length in selection.lengths:
        requests[str(length)] = TableRequest(selection, length, min_count, marginals)
        if forms:
            requests[f"forms {length}"] = TableRequest(selection, length, of="forms")
    if selection.has_free_order:
        # This order matters only where it makes up over half of a candidate's count.
        requests["backward"] = TableRequest(selection, 2, min_count // 2 + 1, of="backward")
    if selection.surrounds_node:  # A collocate's marginal, and N, are from every word's neighbours.
        everywhere = replace(selection, node=None)
        requests["neighbours"] = TableRequest(everywhere, 2, min_count, of="second word")
    return requests


def frequent_candidates(found: Counted, selection: Selection, length: int) -> pl.DataFrame:
    frame, total = found.tables[str(length)], found.seen.totals[str(length)]
    if selection.surrounds_node:
        total = found.seen.totals["neighbours"]
        frame = frame.with_columns(f2=found.by_word("neighbours")[frame["w2"]])
    elif selection.node is not None:
        node = (found.words == selection.node).arg_true().cast(pl.Int32).implode()
        frame = frame.filter(pl.any_horizontal(pl.col(word_names(length)).is_in(node)))
    return frame.with_columns(N=pl.lit(total, pl.Int64))


def is_hidden(are_stopped: Sequence[Array] | Array, stoplist: StopList) -> Bools:
    """A candidate is hidden if it begins or ends with a stop word, or by NSP's `@stop.mode`."""
    judged = are_stopped if stoplist.mode else [are_stopped[0], are_stopped[-1]]
    hidden: Bools = (np.logical_and if stoplist.mode == "and" else np.logical_or).reduce(judged)
    return hidden


def without_stopped(
    frame: pl.DataFrame, words: pl.Series, stop: StopList, rules: TokenRules, node: str | None
) -> pl.DataFrame:
    """Only the words in use are tested, since a pattern is slow. The node is no stop word."""
    ids, is_stopped = frame.select(r"^w\d$").to_numpy().T, np.zeros(len(words), bool)
    is_stopped[ids] = True
    used = words.filter(is_stopped)
    is_stopped[is_stopped.copy()] = stop.matches(used, rules) & used.ne_missing(node).to_numpy()
    return frame.filter(~is_hidden(is_stopped[ids], stop))


def spelled(
    frame: pl.DataFrame, length: int, found: Counted, selection: Selection, rules: TokenRules
) -> pl.DataFrame:
    """With `ngram`, and the other columns of text, in place of the ids."""
    names, columns = word_names(length), {}
    words, keys = [found.words.gather(frame[n]) for n in names], frame[names].with_row_index("row")
    if selection.has_free_order:
        backward = keys.join(found.tables["backward"], names, "left", maintain_order="left")
        keys = keys.with_columns(is_turned=2 * backward["count"].fill_null(0) > frame["count"])
        roles = ("head", "dependent") if selection.relations else (None, "collocate")
        columns = {role: word for role, word in zip(roles, words, strict=True) if role}
    words = _in_text_order(words, keys)
    table = frame.select(ngram=phrases(words, rules.language), **columns).hstack(frame.drop(names))
    if (forms := found.tables.get(f"forms {length}")) is not None:
        form_names = word_names(2 * length)[length:]
        # All of a candidate's occurrences are spelled as its words, but for those that differ.
        plain = keys.with_columns(frame["count"], **dict(zip(form_names, names, strict=True)))
        forms = keys.join(forms, names)[plain.columns]
        others = np.bincount(forms["row"], forms["count"], len(plain)).astype(np.int64)
        forms = pl.concat([forms, plain.with_columns(count=frame["count"] - others)])
        written = [found.words.gather(forms[name]) for name in form_names]
        if not selection.is_adjacent or rules.cross_punctuation:
            written = _in_text_order(list(map(unmarked, written)), forms)
        form = _commonest(forms.with_columns(form=unmarked(phrases(written, rules.language))))
        table = table.with_columns(form.alias("form" if rules.lemma else "ngram"))
    if forms is not None or rules.language.elided:
        table = table.with_columns(pl.concat_str(words, separator=" ").alias(SPACED))
    return table


def _commonest(forms: pl.DataFrame) -> pl.Series:
    """The `form` for each `row`. In a tie, the first in the order of the alphabet."""
    sums = forms.group_by("row", "form").agg(pl.sum("count")).sort("row", -pl.col("count"), "form")
    return sums.filter(pl.col("row").is_first_distinct())["form"]


def _in_text_order(words: list[pl.Series], rows: pl.DataFrame) -> list[pl.Series]:
    """A pair of free order is written as it most often stands."""
    if "is_turned" not in rows.columns:
        return words
    return [b.zip_with(rows["is_turned"], a) for a, b in zip(words, words[::-1], strict=True)]
