"""A cluster evaluation as the command prints it: the verdict first, then its grounds."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from goldkey.clusters.findings import ClusterFit, Clustering, LabelSetFit, ScoredDocument
from goldkey.clusters.views import tables
from goldkey.clusters.views.gold import gold_blocks, gold_sentences
from goldkey.clusters.views.sentences import FAULTS, explanation, verdict
from goldkey.display.text import input_lines, shortened
from goldkey.errors import option, quoted
from goldkey.printable import printable

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

_ROWS, _RUNS, _EXPLAINED, _PAIRS = 30, 10, 3, 5
_TABLE_CLUSTERS, _TABLE_CLASSES = 60, 20
_WIDTH, _CELL_WIDTH = 100, 26


def clusters_text(result: "ClusterResult", everything: bool = False) -> str:
    runs, marks = result.ranking(), result.marks
    opening = [*(marks.sentences() if marks else ()), *gold_sentences(result, everything)]
    blocks = [
        "\n".join(map(printable, [*opening, *verdict(result)])),
        input_lines(result.inputs),
        *gold_blocks(result, everything),
        marks.table(None if everything else _ROWS).text(_CELL_WIDTH) if marks else "",
        *_overview(result, everything),
        *(
            x
            for run in (runs if everything else runs[:1])
            for x in _details(result, run, everything)
        ),
        printable(result.signature),
    ]
    return "\n\n".join(filter(None, blocks))


def _overview(result: "ClusterResult", everything: bool) -> Iterator[str]:
    """The tables that compare clusterings, and those that compare label sets."""
    runs, sets = result.ranking(), result.label_sets
    if runs[1:] or result.classes:
        shown = runs if everything or runs[0].quality is None else runs[:_RUNS]
        yield tables.ranking_table(shown).text() + _more(shown, runs, "best")
    if runs[0].quality is not None and len(tables.runs_by_method(runs)) < len(runs):
        yield tables.method_table(runs).text(widest=1000)
    if sets[1:] and (everything or not sets[0].is_held_out):
        yield tables.leaderboard_table(result).text(_CELL_WIDTH)
    if result.comparisons:
        yield tables.comparison_table(result).text(_CELL_WIDTH)


def _details(result: "ClusterResult", run: Clustering, everything: bool) -> Iterator[str]:
    """One clustering's clusters, and what needs attention in them."""
    sets = [one for one in result.leaderboard() if one.clustering == run.name]
    if result.clusterings[1:]:
        yield printable(f"The clusters of {quoted(run.name)}")
    if result.comparisons and not everything:
        places = _shown(run, sets[0], everything)
        yield tables.side_by_side_table(sets, places).text(_CELL_WIDTH) + _more(
            places, run.clusters
        )
        yield _faults(sets[0], everything, f" of {quoted(sets[0].name)}")
    elif sets or run.clusters[0].mixed is not None:
        listed: Sequence[LabelSetFit | None] = sets if everything else sets[:1]
        for one in listed or [None]:
            places = _shown(run, one, everything)
            title = (
                printable(f"The labels of {quoted(one.name)}") + "\n" if one and sets[1:] else ""
            )
            table = tables.cluster_table(run, one, places).text(_CELL_WIDTH)
            yield title + table + _more(places, run.clusters)
            yield _faults(one, everything) if one else ""
    yield _mixed(run, everything)
    if run.closest[1:]:
        yield tables.closest_table(run, len(run.closest) if everything else _PAIRS).text()
    if run.class_names:
        yield _by_class(run, everything)


def _shown(run: Clustering, labels: LabelSetFit | None, everything: bool) -> Sequence[int]:
    """Every cluster in order; or if they are too many, the weakest."""
    places = range(len(run.clusters))
    if everything or len(places) <= _ROWS:
        return places
    if labels:
        return sorted(places, key=lambda place: weakness(labels.clusters[place]))[:_ROWS]
    return sorted(places, key=lambda place: -(run.clusters[place].mixed or 0))[:_ROWS]


def weakness(cluster: ClusterFit) -> tuple[int, float]:
    verdicts = [*FAULTS, "fits", None, "too_small", "no_labels"]
    figure = cluster.npmi if cluster.auc is None else cluster.auc
    return verdicts.index(cluster.verdict), 1 if figure is None else figure


def _more(shown: Sequence[object], every: Sequence[object], which: str = "weakest") -> str:
    if len(shown) == len(every):
        return ""
    return f"\nThese are the {which} {len(shown)} of {len(every):,}; {_show_all()} lists all."


def _show_all() -> str:
    return "--all" if option("all", True) == "--all" else "text(everything=True)"


def _first_cases(cases: list[list[str]], everything: bool) -> str:
    lines = [line for case in (cases if everything else cases[:_EXPLAINED]) for line in case]
    if not everything and len(cases) > _EXPLAINED:
        lines.append(f"{_show_all()} explains {len(cases) - _EXPLAINED:,} more.")
    return "\n".join(map(printable, lines))


def _faults(one: LabelSetFit, everything: bool, whose: str = "") -> str:
    cases = [
        [
            f"Cluster {c.cluster}{whose}, {quoted(', '.join(c.labels), 50)}",
            f"  {explanation(c, one)}",
            *(_document("worst member", x) for x in c.worst_members[:1]),
            *(_document(f"best outsider, of {x.cluster}", x) for x in c.best_outsiders[:1]),
        ]
        for c in sorted(one.clusters, key=weakness)
        if c.verdict in FAULTS
    ]
    return _first_cases(cases, everything)


def _mixed(run: Clustering, everything: bool) -> str:
    cases = []
    for cluster in sorted((c for c in run.clusters if c.is_mixed), key=lambda c: -(c.mixed or 0)):
        cases.append([f"Cluster {cluster.cluster}, {quoted(cluster.name, 50)}, looks mixed"])
        for half in cluster.halves:
            words = f"  {half.share:.0%}: {', '.join(half.words)}"
            cases[-1] += [words, _document("  typical", half.typical[0])]
    return _first_cases(cases, everything)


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
