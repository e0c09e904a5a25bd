"""Names judged by people: the share of each cluster's members that its name was marked to fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from goldkey.clusters.findings import ClusterFit, LabelSetFit
from goldkey.clusters.options import RunLog
from goldkey.clusters.partition import DocumentSample
from goldkey.display.table import Cell, DisplayTable, Number
from goldkey.errors import InputError, counted, listed, option
from goldkey.sheets.agreement import Agreement, majority
from goldkey.sheets.code import checksum
from goldkey.sheets.sheet import ITEM, MARK, NAME, MarkSheet, marked_codes
from goldkey.stats.intervals import Interval, share_interval
from goldkey.stats.sweep import Sweep
from goldkey.tables.files import distinct_names
from goldkey.tables.names import MARKS

_LABELS_SHOWN = 10


@dataclass(frozen=True)
class ClusterMarks:
    """The marks of one cluster's name.

    Attributes:
        members: How many of its members were marked.
        share: The share of those that the name fits; `share_ci` is its 95% interval.
        outsiders: How many of the nearest other documents were marked.
        outsiders_fitting: How many of those the name fits too, as a broad name does.
    """

    cluster: str
    name: str
    members: int
    share: float
    share_ci: Interval
    outsiders: int
    outsiders_fitting: int


@dataclass(frozen=True)
class NameMarks:
    """What the marks in a sheet say of one set of names.

    Attributes:
        label_set: The set that was marked.
        marks: How many marks there are, of members and of outsiders.
        share: The estimated share of all those clusters' members that their name fits.
        share_ci: Its 95% interval.
        score_auc: The chance that goldkey scores a member marked Y above one marked N. Outsiders
            are left out, since they were chosen for their high scores.
        clusters: Each cluster that has a marked member.
        agreement: With several sheets, that of their annotators.
    """

    label_set: str
    marks: int
    share: float
    share_ci: Interval
    score_auc: float | None
    clusters: tuple[ClusterMarks, ...]
    agreement: Agreement | None

    def sentences(self) -> Iterator[str]:
        fit = f"By {counted(self.marks, 'mark')}, the names fit an estimated {self.share:.0%}"
        yield f"{fit} of their clusters' members (95% interval {_percents(self.share_ci)})."
        if wrong := [one.cluster for one in self.clusters if one.share_ci[1] < 0.5]:
            yield f"The name fits significantly under half of the members in {listed(wrong, 8)}."
        if self.score_auc is not None:
            yield f"goldkey's own scores tell Y from N with an AUC of {self.score_auc:.2f}."
        yield from self.agreement.sentences() if self.agreement else ()

    def table(self, most: int | None = None) -> DisplayTable:
        """The names that fit least come first."""
        shown = sorted(self.clusters, key=lambda one: (one.share, -one.members))[:most]
        columns: dict[str, Sequence[Cell]] = {
            "Cluster": [one.cluster for one in shown],
            "Name": [one.name for one in shown],
            "Members marked": [one.members for one in shown],
            "Fit": [Number(f"{one.share:.0%}") for one in shown],
            "95% interval": [Number(_percents(one.share_ci)) for one in shown],
            "Outsiders": [Number(f"{one.outsiders_fitting} of {one.outsiders}") for one in shown],
        }
        note = f"These are the weakest {most}." if len(shown) < len(self.clusters) else ""
        return DisplayTable.of_columns(columns, note)


def _percents(interval: Interval) -> str:
    return f"{100 * interval[0]:.0f}–{interval[1]:.0%}"


def _name(cluster: ClusterFit) -> str:
    return ", ".join(cluster.labels[:_LABELS_SHOWN])


def _names(labels: LabelSetFit) -> pl.DataFrame:
    """A name's key changes with its cluster and with its wording."""
    rows = [(x.cluster, _name(x), checksum(f"{x.cluster} {_name(x)}")) for x in labels.clusters]
    return pl.DataFrame(rows, ["cluster", "name", "name_key"], orient="row").remove(name="")


def name_pairs(labels: LabelSetFit, sample: DocumentSample, scores: pl.DataFrame) -> pl.DataFrame:
    """Each document with its own cluster's name, and with that of its rival.

    A pair's `key` has the name's key, whether the document is a member, and the text's checksum
    and repeat. So it holds in any order of the rows, and for these names only.
    """
    partition = next(one for one in sample.partitions if one.name == labels.clustering)
    own = pl.Series([None, *partition.ids], dtype=pl.String).gather(partition.numbers + 1)
    texts = pl.DataFrame({"text": sample.texts, "text_key": map(checksum, sample.texts)})
    members = texts.with_columns(cluster=own, score=scores["score"], is_member=True)
    others = texts.hstack(scores.select(cluster="rival", score="rival_score", is_member=False))
    pairs = pl.concat([members.filter(partition.is_drawn), others]).join(_names(labels), "cluster")
    parts = "name_key", "is_member", "text_key"
    repeat = pl.int_range(pl.len()).over(parts)
    return pairs.with_columns(key=pl.concat_str(*parts, repeat, separator=" "))


def judge_marks(
    sheets: Sequence[MarkSheet],
    sets: Sequence[LabelSetFit],
    sample: DocumentSample,
    scores: dict[str, pl.DataFrame],
    log: RunLog,
) -> NameMarks:
    """The marks count for the label set that has most of the names that were marked."""
    (marks, agreement), name = _merged(sheets, log), sheets[0].table.name
    labels = max(sets, key=lambda one: len(marks.join(_names(one), "name_key")))
    marks = marks.join(_names(labels), "name_key")
    if labels.name not in scores or not marks["is_member"].any():
        raise InputError(f"{name} has no marks for these names; give {option('labels')} its own")
    pairs = name_pairs(labels, sample, scores[labels.name])
    members = marks.filter("is_member").join(pairs["key", "score"], "key", "left")
    if len(sample.rows) == sample.total and members["score"].has_nulls():
        raise InputError(f"{name} was drawn from other documents or clusters; draw a new sheet")
    if bare := [x.cluster for x in labels.clusters if x.cluster not in members["cluster"]]:
        log.notes.append(f"no member is marked for today's names of clusters {listed(bare, 8)}")

    fits = [one for one in labels.clusters if one.cluster not in bare]
    clusters = tuple(_cluster_marks(one, marks.filter(cluster=one.cluster)) for one in fits)
    sizes = np.array([one.size for one in fits])
    share = float(np.average([one.share for one in clusters], weights=sizes))
    trials = sizes.sum() ** 2 / (sizes**2 @ [1 / one.members for one in clusters])  # Kish's.
    truth, score = (column.to_numpy() for column in members.drop_nulls()["fits", "score"])
    auc = Sweep(truth, score).auc() if 0 < truth.sum() < len(truth) else None
    interval = share_interval(share, float(trials))
    return NameMarks(labels.name, len(marks), share, interval, auc, clusters, agreement)


def _merged(sheets: Sequence[MarkSheet], log: RunLog) -> tuple[pl.DataFrame, Agreement | None]:
    """A row for each pair that anyone marked: its key's parts, and whether most say it `fits`."""
    keys = pl.Series([code.key for code in marked_codes(sheets, of_names=True)])
    shown, rows = dict[str, str](), []
    for table, codes, marked in sheets:
        says = marked.text(MARK).str.to_lowercase().replace_strict(MARKS, default=None)
        marked.refuse(says.is_null(), MARK, "write Y or N")
        rows.append(keys.replace_strict(marked.text(ITEM), says.cast(pl.Int8), default=-1))
        name, text = (table.text(table.column(column, "marks")) for column in (NAME, ITEM))
        shown |= dict(zip((code.key for code in codes), name + ": " + text, strict=True))
        log.inputs.append(table.summary({"mark": MARK}, marks=len(marked)))
        log.notes += marked.notes
    votes, parts = np.array(rows), keys.str.split(" ")
    names = distinct_names([sheet.table.name for sheet in sheets], "sheet")
    name_key, is_member = parts.list[0].cast(int), parts.list[1] == "true"
    marks = pl.select(key=keys, name_key=name_key, is_member=is_member, fits=majority(votes))
    return marks, Agreement.of(names, votes, keys.replace(shown)) if len(sheets) > 1 else None


def _cluster_marks(fit: ClusterFit, marks: pl.DataFrame) -> ClusterMarks:
    members, others = marks.filter("is_member")["fits"], marks.remove("is_member")["fits"]
    share = int(members.sum()) / len(members)
    interval = (share, share) if len(members) >= fit.size else share_interval(share, len(members))
    counts = len(members), share, interval, len(others), int(others.sum())
    return ClusterMarks(fit.cluster, _name(fit), *counts)
