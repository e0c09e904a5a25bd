"""A cluster evaluation as one HTML page."""

from goldkey.clusters.figures import ClusterEvaluation
from goldkey.clusters.views import tables
from goldkey.clusters.views.sentences import explanation, verdict
from goldkey.display.page import render

_MOST_CELLS = 20_000


def clusters_page(result: ClusterEvaluation) -> str:
    board = result.leaderboard()
    sections = {}
    if board[1:]:
        sections["Leaderboard"] = tables.leaderboard_cells(board)
    if result.comparisons:
        sections["Paired tests"] = tables.test_cells(result)
    sections |= {f"The labels of {one.name}": tables.cluster_cells(one.clusters) for one in board}
    if result.clusterings:
        sections["Against the known classes"] = tables.class_cells(result.clusterings)
    for figures in result.clusterings:
        if len(figures.table) * len(figures.class_names) <= _MOST_CELLS:
            sections[f"{figures.name} by class"] = tables.cluster_by_class_cells(figures)
    return render(
        "clusters.html",
        None,
        title="Clusters and their labels",
        verdict=verdict(result),
        sections=sections,
        judged=[one for one in board if one.auc is not None],
        explanation=explanation,
        inputs=list(map(str, result.inputs)),
        notes=result.notes,
        signature=result.signature,
    )
