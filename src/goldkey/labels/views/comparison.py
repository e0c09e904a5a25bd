"""Several sets of labels side by side: the verdict, the table, and where they differ."""

from __future__ import annotations

from typing import TYPE_CHECKING

from goldkey.display.table import DisplayTable, Number
from goldkey.display.text import input_lines, p_value, printable
from goldkey.errors import counted
from goldkey.labels.views.text import coverage_columns, labels_text, score_text

if TYPE_CHECKING:
    from goldkey.labels.result import Difference, LabelComparison, LabelResult

_CLUSTERS_SHOWN, _DIFFERENCES_SHOWN = 10, 3


def comparison_text(comparison: LabelComparison, everything: bool = False) -> str:
    """`everything` shortens no list, and adds each set's own evaluation."""
    by_name = {result.name: result for result in comparison.results}
    differences = [difference for difference in comparison.differences if difference.clusters]
    sections = [
        "\n".join(map(printable, verdict_lines(comparison))),
        input_lines(comparison.inputs),
        comparison_table(comparison).text(),
        *(
            _differing(d, by_name[d.first], by_name[d.second], everything)
            for d in (differences if everything else differences[:_DIFFERENCES_SHOWN])
        ),
        *(
            f"{printable(result.name)}\n\n{labels_text(result, everything)}"
            for result in comparison.results
            if everything or result.explanations
        ),
        printable(comparison.signature),
    ]
    return "\n\n".join(sections)


def verdict_lines(comparison: LabelComparison) -> list[str]:
    best, *others = comparison.best_first()
    tied = [best.name, *(other.name for other in others if other.mean_margin == best.mean_margin)]
    margin, subject = score_text(best.mean_margin), "It" if len(tied) == 1 else best.name
    # Clusters that crowd on one easy topic all have wide margins.
    covering_more = [
        other.name for other in others if len(other.diagnosis.missing) < len(best.diagnosis.missing)
    ]
    if len(tied) > 1:
        lines = [f"{' and '.join(tied)} fit the gold equally well, with a mean margin of {margin}."]
    elif others and not covering_more and all(d.is_significant for d in comparison.differences):
        lines = [f"{best.name} fits the gold best, with a mean margin of {margin}."]
    else:
        lines = [f"No set is shown to be best. {best.name} has the highest mean margin, {margin}."]
    if any(d.clusters for d in comparison.differences if d.second in tied):
        lines.append(
            "They give some clusters different topics. Only the documents can tell which is right: "
            "see `goldkey clusters`."
        )
    for other, difference in zip(others, comparison.differences, strict=True):
        rival = f"{other.name} ({score_text(other.mean_margin)})"
        test = f"paired test over {counted(len(best.clusters), 'cluster')}"
        if other.name in tied:
            continue
        if (p := difference.p_adjusted) is None:
            lines.append(f"{subject} leads {rival}, which has other clusters: no paired test.")
        elif difference.is_significant:
            lines.append(f"{subject} has wider margins than {rival}: {test}, p = {p_value(p)}.")
        else:
            lines.append(f"The lead over {rival} could be chance: {test}, p = {p_value(p)}.")
    if covering_more:
        lines.append(f"But more of the topics are covered by {' and '.join(covering_more)}.")
    if any(difference.p is not None for difference in comparison.differences):
        lines.append("The test pairs clusters by id. To choose a model, see `goldkey clusters`.")
    return lines


def comparison_table(comparison: LabelComparison) -> DisplayTable:
    rows = comparison.rows()
    largest = max(abs(row["mean_margin"]) for row in rows)
    worse = {d.second for d in comparison.differences if d.is_significant}
    margins = [
        Number(
            score_text(row["mean_margin"], largest),
            bold=row["mean_margin"] == rows[0]["mean_margin"],
            mark="†" if row["labels"] in worse else "",
        )
        for row in rows
    ]
    note = "† below the highest by a paired sign-flip test, p < 0.05 after Holm's correction"
    return DisplayTable.of_columns(
        {
            "Labels": [row["labels"] for row in rows],
            "Mean margin": margins,
            **coverage_columns(comparison.best_first()),
            "Accuracy": [Number(f"{row['accuracy']:.2%}") for row in rows],
            "p against shuffles": [Number(p_value(r["p"])) if "p" in r else None for r in rows],
        },
        note if worse else "",
    )


def _differing(difference: Difference, a: LabelResult, b: LabelResult, everything: bool) -> str:
    shown = difference.clusters if everything else difference.clusters[:_CLUSTERS_SHOWN]
    title = f"They differ in {counted(len(difference.clusters), 'cluster')}"
    if len(shown) < len(difference.clusters):
        title += f"; these {len(shown)} most (--all lists every one)"
    rows = [[c, a.mapping[c] or "–", a.status[c], b.mapping[c] or "–", b.status[c]] for c in shown]
    table = DisplayTable(["Cluster", a.name, "Status", b.name, "Status"], rows).text(30)
    return f"{title}\n{table}"
