"""A cluster evaluation as the command prints it: the verdict first, then its grounds."""

from collections.abc import Iterator, Sequence

from goldkey.clusters.figures import ClusterEvaluation, ClusterFit, LabelSetFit, ScoredDocument
from goldkey.clusters.views import tables
from goldkey.clusters.views.sentences import FAULTS, explanation, verdict
from goldkey.display.text import input_lines, shortened, text_table
from goldkey.errors import option, quoted
from goldkey.printable import printable

_ROWS, _EXPLAINED = 30, 3
_TABLE_CLUSTERS, _TABLE_CLASSES = 60, 20
_WIDTH = 100


def clusters_text(result: ClusterEvaluation, everything: bool = False) -> str:
    blocks = [
        "\n".join(map(printable, verdict(result))),
        input_lines(result.inputs),
        *_label_blocks(result, everything),
        *_class_blocks(result, everything),
        printable(result.signature),
    ]
    return "\n\n".join(filter(None, blocks))


def _table(cells: tables.Cells) -> str:
    return text_table(*cells, widest=26)


def _label_blocks(result: ClusterEvaluation, everything: bool) -> Iterator[str]:
    board = result.leaderboard()
    if board[1:]:
        yield _table(tables.leaderboard_cells(board))
    if result.comparisons:
        yield _table(tables.test_cells(result))
    if result.comparisons and not everything:
        places = _shown(board[0].clusters, everything)
        yield _table(tables.side_by_side_cells(board, places)) + _more(places, board[0].clusters)
        yield _faults(board[0], everything, f" of {quoted(board[0].name)}")
        return
    for one in board if everything else board[:1]:
        places = _shown(one.clusters, everything)
        title = f"The labels of {printable(quoted(one.name))}\n" if board[1:] else ""
        cells = tables.cluster_cells([one.clusters[place] for place in places])
        yield title + _table(cells) + _more(places, one.clusters)
        yield _faults(one, everything)


def _shown(clusters: Sequence[ClusterFit], everything: bool) -> Sequence[int]:
    """Every cluster in order; or if they are too many, the weakest."""
    places = range(len(clusters))
    if everything or len(clusters) <= _ROWS:
        return places
    return sorted(places, key=lambda place: weakness(clusters[place]))[:_ROWS]


def weakness(cluster: ClusterFit) -> tuple[int, float]:
    verdicts = [*FAULTS, "fits", None, "too_small", "no_labels"]
    figure = cluster.npmi if cluster.auc is None else cluster.auc
    return verdicts.index(cluster.verdict), 1 if figure is None else figure


def _more(shown: Sequence[int], clusters: Sequence[ClusterFit]) -> str:
    if len(shown) == len(clusters):
        return ""
    return f"\nThese are the weakest {len(shown)} of {len(clusters):,}; {_show_all()} lists all."


def _show_all() -> str:
    return "--all" if option("all", True) == "--all" else "text(everything=True)"


def _faults(one: LabelSetFit, everything: bool, whose: str = "") -> str:
    faulty = sorted((c for c in one.clusters if c.verdict in FAULTS), key=weakness)
    lines = []
    for cluster in faulty if everything else faulty[:_EXPLAINED]:
        labels = quoted(", ".join(cluster.labels), 50)
        lines.append(printable(f"Cluster {cluster.cluster}{whose}, {labels}"))
        lines.append(printable(f"  {explanation(cluster, one)}"))
        lines += [_document("worst member", x) for x in cluster.worst_members[:1]]
        lines += [
            _document(f"best outsider, of {x.cluster}", x) for x in cluster.best_outsiders[:1]
        ]
    if not everything and len(faulty) > _EXPLAINED:
        lines.append(f"{_show_all()} explains {len(faulty) - _EXPLAINED:,} more.")
    return "\n".join(lines)


def _document(role: str, document: ScoredDocument) -> str:
    return shortened(f"  {role} (document {document.row + 1:,}): {document.snippet}", _WIDTH)


def _class_blocks(result: ClusterEvaluation, everything: bool) -> Iterator[str]:
    if not result.clusterings:
        return
    yield _table(tables.class_cells(result.clusterings))
    best = max(result.clusterings, key=lambda figures: figures.ami)
    for figures in result.clusterings if everything else [best]:
        whose = f" of {printable(quoted(figures.name))}" if result.clusterings[1:] else ""
        height, width = len(figures.table), len(figures.class_names)
        if height * width > 10**6:
            yield f"The table{whose} has {height:,} clusters by {width:,} classes: see the JSON."
        elif everything or (height <= _TABLE_CLUSTERS and width <= _TABLE_CLASSES):
            title = f"Documents by cluster{whose} and class; [ ] marks the best one-to-one mapping"
            yield f"{title}\n{_table(tables.cluster_by_class_cells(figures))}"
        else:
            yield f"{_show_all()} prints the {height:,} × {width:,} table{whose}."
