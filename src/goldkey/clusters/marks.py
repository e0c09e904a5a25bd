"""Names judged by people: the share of each cluster's members that its name was marked to fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from goldkey.clusters.findings import ClusterFit, LabelSetFit, Verdict
from goldkey.clusters.options import RunLog
from goldkey.clusters.sample import DocumentSample
from goldkey.display.table import Cell, DisplayTable, Number
from goldkey.errors import InputError, counted, listed, option
from goldkey.sheets.agreement import Agreement, majority
from goldkey.sheets.code import checksum
from goldkey.sheets.sheet import ITEM, MARK, MarkSheet, marked_codes
from goldkey.stats.intervals import Interval, share_interval
from goldkey.stats.sweep import Sweep
from goldkey.tables.names import MARKS

_LABELS_SHOWN, _BORDER = 10, "\t"


@dataclass(frozen=True)
class ClusterMarks:
    """The marks of one cluster's name.

    Attributes:
        members: How many of its members were marked.
        share: The share of those that the name fits; `share_ci` is its 95% interval.
        outsiders: How many of the nearest other documents were marked.
        outsiders_fitting: How many of those the name fits too, as a broad name does.
        verdict: goldkey's own verdict on the name, which does not use the marks.
    """

    cluster: str
    name: str
    members: int
    share: float
    share_ci: Interval
    outsiders: int
    outsiders_fitting: int
    verdict: Verdict | None


@dataclass(frozen=True)
class NameMarks:
    """What the marks in a sheet say of one set of names.

    Attributes:
        label_set: The set that was marked.
        marks: How many marks there are, of members and of outsiders.
        share: The estimated share of all those clusters' members that their name fits.
        share_ci: Its 95% interval.
        score_auc: The chance that goldkey scores a pair marked Y above one marked N; 0.5 is chance.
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
        yield (
            f"By {counted(self.marks, 'mark')}, the names fit an estimated {self.share:.0%} of "
            f"their clusters' members (95% interval {_percents(self.share_ci)})."
        )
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
            "Without marks": [one.verdict for one in shown],
        }
        note = f"These are the weakest {most}." if len(shown) < len(self.clusters) else ""
        return DisplayTable.of_columns(columns, note)


def _percents(interval: Interval) -> str:
    return f"{100 * interval[0]:.0f}–{interval[1]:.0%}"


def name_of(cluster: ClusterFit) -> str:
    return ", ".join(cluster.labels[:_LABELS_SHOWN])


def name_pairs(labels: LabelSetFit, sample: DocumentSample, scores: pl.DataFrame) -> pl.DataFrame:
    """Each document with its own cluster's name, and with that of its rival.

    A pair's `key` has the cluster, the name's checksum, whether the document is a member, and the
    text's checksum and repeat. So it holds in any order of the rows, and for these names only.
    """
    partition = next(one for one in sample.partitions if one.name == labels.clustering)
    own = pl.Series([None, *partition.ids], dtype=pl.String).gather(partition.numbers + 1)
    texts = pl.DataFrame({"text": sample.texts, "text_sum": map(checksum, sample.texts)})
    members = texts.with_columns(cluster=own, score=scores["score"], is_member=True)
    others = texts.with_columns(
        cluster=scores["rival"], score=scores["rival_score"], is_member=False
    )
    named = [(x.cluster, name_of(x), checksum(name_of(x))) for x in labels.clusters if x.labels]
    names = pl.DataFrame(named, ["cluster", "name", "name_sum"], orient="row")
    pairs = pl.concat([members.filter(partition.is_drawn), others]).join(names, "cluster")
    parts = "cluster", "name_sum", "is_member", "text_sum"
    key = pl.concat_str(*parts, pl.int_range(pl.len()).over(parts), separator=_BORDER)
    return pairs.with_columns(key=key)


def judge_marks(
    sheets: Sequence[MarkSheet],
    sets: Sequence[LabelSetFit],
    sample: DocumentSample,
    scores: dict[str, pl.DataFrame],
    log: RunLog,
) -> NameMarks:
    """The marks count for the label set that has most of the names that were marked."""
    (marks, agreement), name = _merged(sheets, log), sheets[0].table.name

    def marks_of(labels: LabelSetFit) -> pl.DataFrame:
        names = [f"{one.cluster}{_BORDER}{checksum(name_of(one))}" for one in labels.clusters]
        return marks.filter(pl.concat_str("cluster", "name_sum", separator=_BORDER).is_in(names))

    labels = max(sets, key=lambda one: len(marks_of(one)))
    if labels.name not in scores or not marks_of(labels)["is_member"].any():
        raise InputError(f"{name} has no marks for these names; give {option('labels')} its own")
    pairs = name_pairs(labels, sample, scores[labels.name])
    kept = marks_of(labels).join(pairs["key", "score"], "key", "left")
    if len(sample.rows) == sample.total and kept.filter("is_member")["score"].has_nulls():
        raise InputError(f"{name} was drawn from other documents or clusters; draw a new sheet")
    marked = set(kept.filter("is_member")["cluster"])
    if bare := [one.cluster for one in labels.clusters if one.cluster not in marked]:
        log.notes.append(f"no member is marked for today's names of clusters {listed(bare, 8)}")

    fits = [one for one in labels.clusters if one.cluster in marked]
    clusters = tuple(_cluster_marks(one, kept.filter(cluster=one.cluster)) for one in fits)
    sizes = np.array([one.size for one in fits])
    share = float(np.average([one.share for one in clusters], weights=sizes))
    trials = sizes.sum() ** 2 / (sizes**2 @ [1 / one.members for one in clusters])  # Kish's.
    truth, score = (column.to_numpy() for column in kept.drop_nulls()["fits", "score"])
    auc = Sweep(truth, score).auc() if 0 < truth.sum() < len(truth) else None
    interval = share_interval(share, float(trials))
    return NameMarks(labels.name, len(kept), share, interval, auc, clusters, agreement)


def _merged(sheets: Sequence[MarkSheet], log: RunLog) -> tuple[pl.DataFrame, Agreement | None]:
    """A row for each pair that anyone marked: its key's parts, and whether most say it `fits`."""
    places = {code.key: place for place, code in enumerate(sorted(marked_codes(sheets, True)))}
    votes, shown = np.full((len(sheets), len(places)), -1), list(places)
    for own_votes, sheet in zip(votes, sheets, strict=True):
        table = sheet.table
        texts = table.cells(table.column(ITEM, "marks"))
        for row, (code, mark) in enumerate(zip(sheet.codes, sheet.marks, strict=True)):
            if mark.lower() in MARKS:
                own_votes[places[code.key]] = MARKS[mark.lower()]
                shown[places[code.key]] = f"{code.key.rsplit(_BORDER, 4)[0]}: {texts[row]}"
            elif mark:
                raise table.bad_cell(row, table.column(MARK, "marks"), "write Y or N")
        log.inputs.append(table.summary({"mark": MARK}, marks=len(sheet.marked)))
        log.notes += [*table.notes, *sheet.notes]
    cells = [(key, *key.rsplit(_BORDER, 4)[:3]) for key in places]
    marks = pl.DataFrame(cells, ["key", "cluster", "name_sum", "is_member"], orient="row")
    agreement = Agreement.of([x.table.name for x in sheets], votes, shown) if sheets[1:] else None
    return marks.with_columns(pl.col("is_member") == "true", fits=majority(votes)), agreement


def _cluster_marks(fit: ClusterFit, marks: pl.DataFrame) -> ClusterMarks:
    members, others = marks.filter("is_member")["fits"], marks.remove("is_member")["fits"]
    share = int(members.sum()) / len(members)
    interval = (share, share) if len(members) >= fit.size else share_interval(share, len(members))
    counts = len(members), share, interval, len(others), int(others.sum())
    return ClusterMarks(fit.cluster, name_of(fit), *counts, fit.verdict)
