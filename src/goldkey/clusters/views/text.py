"""A cluster evaluation as the command prints it: the verdict first, then its grounds."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from goldkey.clusters.findings import (
    ClusterFit,
    Clustering,
    ClusterProfile,
    LabelSetFit,
    ScoredDocument,
)
from goldkey.clusters.views import tables
from goldkey.clusters.views.sentences import (
    FAULTS,
    alike_pairs,
    explanation,
    mixed_clusters,
    verdict,
)
from goldkey.display.table import DisplayTable
from goldkey.display.text import input_lines, printable, shortened
from goldkey.errors import quoted, shows_flags
from goldkey.labels.views.text import coverage_columns, diagnosis_lines, headline, mapping_text

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

_ROWS, _RUNS, _EXPLAINED, _PAIRS = 30, 10, 3, 5
_TABLE_CLUSTERS, _TABLE_CLASSES = 60, 20
_WIDTH, _CELL_WIDTH = 100, 26


def clusters_text(result: "ClusterResult", everything: bool = False) -> str:
    runs, marks = result.ranking(), result.marks
    blocks = [
        "\n".join(map(printable, whole_verdict(result, gold_sentences(result, everything)))),
        input_lines(result.inputs),
        *gold_blocks(result, everything),
        marks.table(None if everything else _ROWS).text(_CELL_WIDTH) if marks else "",
        *_overview(result, everything),
    ]
    for run in runs if everything else runs[:1]:
        blocks += _details(result, run, everything)
    return "\n\n".join(filter(None, [*blocks, printable(result.signature)]))


def whole_verdict(result: "ClusterResult", on_gold: list[str]) -> list[str]:
    """The choice of a model comes first if there is one, and else what marks or a gold say."""
    outside = [*(result.marks.sentences() if result.marks else ()), *on_gold]
    return [*verdict(result), *outside] if result.clusterings[1:] else [*outside, *verdict(result)]


def _overview(result: "ClusterResult", everything: bool) -> Iterator[str]:
    """The tables that compare clusterings, and those that compare label sets."""
    runs, sets = result.ranking(), result.label_sets
    if len(runs) > 1 or result.classes or everything:
        shown = runs if everything or runs[0].quality is None else runs[:_RUNS]
        yield tables.ranking_table(shown).text() + _more(shown, runs, "best")
    if runs[0].quality is not None and len(tables.runs_by_method(runs)) < len(runs):
        yield tables.method_table(runs).text(widest=1000)
    if len(sets) > 1 and (everything or not sets[0].is_held_out):
        yield tables.leaderboard_table(result).text(_CELL_WIDTH)
    if result.comparisons:
        yield tables.comparison_table(result).text(_CELL_WIDTH)


def _details(result: "ClusterResult", run: Clustering, everything: bool) -> Iterator[str]:
    """One clustering's clusters, and what needs attention in them."""
    sets = result.label_sets_of(run)
    listed: list[LabelSetFit | None] = [*(sets if everything else sets[:1])]
    if len(result.clusterings) > 1:
        yield printable(f"The clusters of {quoted(run.name)}")
    for one in listed or [None] * (run.clusters[0].mixed is not None):
        places = range(len(run.clusters)) if everything else _first_places(run, one)
        table = tables.cluster_table(run, one, places)
        if result.comparisons and not everything:
            table = tables.side_by_side_table(sets, places)
        elif one and len(sets) > 1:
            yield printable(f"The labels of {quoted(one.name)}")
        yield table.text(_CELL_WIDTH) + _more(places, run.clusters, "weakest")
        if one and (everything or not one.is_held_out):
            whose = f" of {quoted(one.name)}" if len(sets) > 1 else ""
            faulty = (c for c in sorted(one.clusters, key=weakness) if c.verdict in FAULTS)
            yield _first_cases([_fault(cluster, one, whose) for cluster in faulty], everything)
    yield _first_cases(list(map(_halves, mixed_clusters(run))), everything)
    alike = len(alike_pairs(run)[:_PAIRS])
    if len(run.closest) > 1 and (most := len(run.closest) if everything else alike):
        yield tables.closest_table(run, most).text()
    if run.class_names:
        yield _by_class(run, everything)


def _first_places(run: Clustering, labels: LabelSetFit | None) -> Sequence[int]:
    """Every cluster in order; or if they are too many, the weakest."""
    if len(places := range(len(run.clusters))) <= _ROWS:
        return places
    if labels and not (labels.is_held_out and run.clusters[0].mixed is not None):
        return sorted(places, key=lambda place: weakness(labels.clusters[place]))[:_ROWS]
    return sorted(places, key=lambda place: -(run.clusters[place].mixed or 0))[:_ROWS]


def weakness(cluster: ClusterFit) -> tuple[int, float]:
    verdicts = [*FAULTS, "fits", None, "too_small", "no_labels"]
    figure = cluster.npmi if cluster.auc is None else cluster.auc
    return verdicts.index(cluster.verdict), 1 if figure is None else figure


def _more(shown: Sequence[object], every: Sequence[object], which: str) -> str:
    note = f"\nThese are the {which} {len(shown)} of {len(every):,}; {_show_all()} lists all."
    return note if len(shown) < len(every) else ""


def _show_all() -> str:
    return "--all" if shows_flags() else "text(everything=True)"


def _first_cases(cases: list[Iterator[str]], everything: bool) -> str:
    lines = [line for case in (cases if everything else cases[:_EXPLAINED]) for line in case]
    if not everything and len(cases) > _EXPLAINED:
        lines.append(f"{_show_all()} explains {len(cases) - _EXPLAINED:,} more.")
    return "\n".join(map(printable, lines))


def _fault(cluster: ClusterFit, one: LabelSetFit, whose: str) -> Iterator[str]:
    yield f"Cluster {cluster.cluster}{whose}, {quoted(', '.join(cluster.labels), 50)}"
    yield f"  {explanation(cluster, one)}"
    yield _document("worst member", cluster.worst_members[0])
    yield from (_document(f"best outsider, of {x.cluster}", x) for x in cluster.best_outsiders[:1])


def _halves(cluster: ClusterProfile) -> Iterator[str]:
    yield f"Cluster {cluster.cluster}, {quoted(cluster.name, 50)}, looks mixed"
    for half in cluster.halves:
        yield f"  {half.share:.0%}: {', '.join(half.words)}"
        yield _document("  typical", half.typical[0])


def _document(role: str, document: ScoredDocument) -> str:
    which = document.id or f"document {document.row + 1:,}"
    return shortened(f"  {role} ({which}): {document.snippet}", _WIDTH)


def _by_class(run: Clustering, everything: bool) -> str:
    height, width = len(run.table), len(run.class_names)
    if height * width > 10**6:
        return f"The table of {height:,} clusters by {width:,} classes is in the JSON."
    if not everything and (height > _TABLE_CLUSTERS or width > _TABLE_CLASSES):
        return f"{_show_all()} prints the table of {height:,} clusters by {width:,} classes."
    title = "Documents by cluster and class; [ ] marks the best one-to-one mapping"
    return f"{title}\n{tables.cluster_by_class_table(run).text(_CELL_WIDTH)}"


def gold_sentences(result: "ClusterResult", everything: bool = False) -> list[str]:
    if (match := result.gold) is None:
        return []
    first, *rest = *headline(match), *diagnosis_lines(match, everything)
    return [f"In {quoted(match.clustering)}: {first}" if result.gold_matches[1:] else first, *rest]


def coverage_table(result: "ClusterResult") -> DisplayTable:
    """A row for each clustering."""
    names = {"Clustering": [match.clustering for match in result.gold_matches]}
    return DisplayTable.of_columns({**names, **coverage_columns(result.gold_matches)})


def gold_blocks(result: "ClusterResult", everything: bool) -> Iterator[str]:
    if len(result.gold_matches) > 1:
        yield coverage_table(result).text()
    if result.gold:
        yield mapping_text(result.gold, "Topics of the gold, by the documents", everything)
