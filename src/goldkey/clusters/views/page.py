"""The HTML report of a cluster evaluation: which model to keep, and what to do with it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from goldkey.clusters.findings import (
    ClusterFit,
    Clustering,
    ClusterProfile,
    LabelSetFit,
    ScoredDocument,
    Verdict,
)
from goldkey.clusters.views import tables
from goldkey.clusters.views.sentences import FAULTS, alike_pairs, explanation, mixed_clusters
from goldkey.clusters.views.text import coverage_table, gold_sentences, weakness, whole_verdict
from goldkey.display.page import (
    Limit,
    Page,
    PageTable,
    Share,
    Tone,
    cut_note,
    render,
    shown,
    sparse_row,
)
from goldkey.display.styles import count_ticks, stroke
from goldkey.display.table import Cell, DisplayTable, Number, disputes_table
from goldkey.labels.views.page import mapping_page_table
from goldkey.labels.views.page_words import Words
from goldkey.labels.views.text import diagnosis_lines

if TYPE_CHECKING:
    from goldkey.clusters.gold import GoldMatch
    from goldkey.clusters.result import ClusterResult

_MOST_CLUSTERS, _MOST_MAP_ROWS, _MOST_TABLE_CLASSES = 5000, 20_000, 40

VERDICT_KINDS: dict[Verdict, tuple[Tone, str]] = {
    "fits": ("good", "the best-scoring documents are often its members"),
    "broad": ("fair", "many outsiders score as high as its members"),
    "narrow": ("fair", "the labels find only a part of its members"),
    "partial": ("fair", "the labels find some of its members, and outsiders too"),
    "misplaced": ("bad", "another cluster's documents score higher"),
    "no_fit": ("bad", "few of the best-scoring documents are its members"),
    "too_small": ("neutral", "too few documents to judge"),
    "no_labels": ("neutral", "this set gives it none"),
}
_TONES: dict[str, Tone] = {tables.VERDICTS[kind]: tone for kind, (tone, _) in VERDICT_KINDS.items()}
_TONES |= {"rename": "bad", "split": "bad", "reword": "fair", "look at merging": "neutral"}
_PAIRS_TO_LOOK_AT, _DOCUMENT_LETTERS, _LEAST_LETTERS = 3, 3000, 200


def clusters_page(result: "ClusterResult") -> str:
    return render("goldkey.clusters.views", result, partial(_page, result))


def _page(result: "ClusterResult", limit: Limit) -> Page:
    """A reader chooses among views: each is a clustering, with one of its label sets if any."""
    runs, board = result.ranking(), result.leaderboard()
    pairs = [(run, one) for run in runs for one in result.label_sets_of(run) or (None,)]
    names = [_view_name(result, run, one) for run, one in pairs]
    quoted = Quoted(result, limit)
    matches = {match.clustering: match for match in result.gold_matches}
    views: list[dict[str, Any]] = [
        cluster_view(run, one, quoted, limit(_MOST_CLUSTERS // (len(pairs) if place else 1)))
        | {"name": shown(name), "classes": _classes(run, limit(_MOST_MAP_ROWS // len(pairs)))}
        | {"gold": _gold(matches[run.name]) if matches else None}
        | stroke(place)
        for place, (name, (run, one)) in enumerate(zip(names, pairs, strict=True))
    ]
    overview = {}
    if len(runs) > 1 or result.classes:
        keys = [[x.name for x, _ in pairs].index(run.name) for run in runs]
        overview["models"] = PageTable("Clusterings", tables.ranking_table(runs), keys)
    if len(board) > 1 and not board[0].is_held_out:
        keys = [place for place, (_, one) in enumerate(pairs) if one]
        overview["leaderboard"] = PageTable("Label sets", tables.leaderboard_table(result), keys)
    disputed = result.marks and result.marks.agreement and result.marks.agreement.disputed
    others = {
        "tests": result.comparisons and ("Paired tests", tables.comparison_table(result)),
        "coverage": result.gold_matches[1:] and ("Topics covered", coverage_table(result)),
        "marks": result.marks and ("The names, by the marks", result.marks.table()),
        "disputed": disputed and ("Disputed marks", disputes_table(disputed)),
    }
    parts = {key: PageTable(*named) for key, named in others.items() if named}
    has_words = bool(quoted.places or board or matches)
    return Page(
        title="Clusters and their labels" if has_words else "Clusters against known classes",
        verdict=whole_verdict(result, gold_sentences(result)[:2]),
        quotes="your documents" if has_words else None,
        tables=parts,
        data={"overview": overview, "views": views, **_methods(runs), **quoted.data()},
        context={
            "overview": {key: set(table.table.header) for key, table in overview.items()},
            "columns": {heading for view in views for heading in view["table"].table.header},
            "has_runs": len(runs) > 1,
            "parts": parts,
            "diagnoses": [diagnosis_lines(matches[run.name], True) for run, _ in pairs if matches],
            "has_texts": bool(quoted.places),
            "has_classes": result.classes is not None,
            "shares": [_shares(*pair) for pair in pairs],
        },
    )


def _view_name(result: "ClusterResult", run: Clustering, one: LabelSetFit | None) -> str:
    """Several clusterings have one label set each."""
    return run.name if one is None or len(result.clusterings) > 1 else one.name


def _shares(run: Clustering, one: LabelSetFit | None) -> list[Share]:
    """As in the verdict, labels that goldkey made count only if there is nothing else to judge."""
    if one is None or (one.is_held_out and run.clusters[0].mixed is not None):
        return []
    counts = Counter(cluster.verdict for cluster in one.clusters)
    return [
        Share(tables.VERDICTS[kind].replace("fits", "fit"), counts[kind], tone, meaning)
        for kind, (tone, meaning) in VERDICT_KINDS.items()
        if counts[kind]
    ]


def _gold(match: "GoldMatch") -> PageTable:
    table = mapping_page_table("Topics of the gold", match, match.pairs, {})
    return table._replace(keys=list(map(shown, match.status)))


def _methods(runs: list[Clustering]) -> dict[str, Any]:
    """A line for each method: its quality against its number of clusters."""
    methods = tables.runs_by_method(runs) if len(runs) > 1 and runs[0].quality is not None else {}
    lines = [
        {"name": shown(method), "points": [(len(x.clusters), x.quality) for x in some], **stroke(n)}
        for n, (method, some) in enumerate(methods.items())
    ]
    return {"methods": lines, "countTicks": count_ticks([len(x.clusters) or 1 for x in runs])}


def _classes(run: Clustering, most: int) -> dict[str, Any] | None:
    """The largest clusters, and the classes that hold most of their documents."""
    if not run.class_names:
        return None
    titles = {cluster.cluster: cluster.title for cluster in run.clusters}
    sizes = {cluster: sum(row.values()) for cluster, row in run.table.items()}
    largest = set(sorted(sizes, key=lambda cluster: -sizes[cluster])[:most])
    table = {cluster: row for cluster, row in run.table.items() if cluster in largest}
    totals = Counter[str]()
    for row in table.values():
        totals.update(row)
    names = [name for name, _ in totals.most_common(most)]
    column_of = {name: column for column, name in enumerate(names)}
    main = {cluster: max(row, key=row.__getitem__) for cluster, row in table.items()}
    purity = {cluster: table[cluster][main[cluster]] / sizes[cluster] for cluster in table}
    counted = names if len(names) <= _MOST_TABLE_CLASSES else []

    def map_row(cluster: str) -> dict[str, Any]:
        cells = sorted((column_of[x], n) for x, n in table[cluster].items() if x in column_of)
        columns, counts = np.reshape(cells, (-1, 2)).T.copy()
        return {
            "name": shown(titles[cluster]),
            "size": sizes[cluster],
            "column": column_of.get(main[cluster]),
            "cells": sparse_row(columns, counts),
        }

    def table_row(cluster: str) -> list[Cell]:
        counts = (table[cluster].get(name, 0) for name in counted)
        share = Number(f"{purity[cluster]:.0%}")
        return [titles[cluster], sizes[cluster], main[cluster], share, *counts]

    header = ["Cluster", "Documents", "Largest class", "Its share", *counted]
    rows = list(map(table_row, sorted(table, key=purity.__getitem__)))
    cut_rows = cut_note(len(table), len(sizes), "clusters", ": the largest")
    cut = " ".join(filter(None, [cut_rows, cut_note(len(names), len(run.class_names), "classes")]))
    return {
        "rows": list(map(map_row, table)),
        "columns": list(map(shown, names)),
        "table": PageTable("Clusters by class", DisplayTable(header, rows), cut=cut),
    }


class Quoted:
    """The documents that the page quotes. Each is held once, however many views show it."""

    def __init__(self, result: "ClusterResult", limit: Limit) -> None:
        self.words = Words(result.word_matcher)
        self.places: dict[int, int] = {}
        self._documents: list[tuple[str, str]] = []
        self._letters = limit(_DOCUMENT_LETTERS, _LEAST_LETTERS)

    def entries(self, documents: Sequence[ScoredDocument]) -> list[tuple[int, str]]:
        """Each document's place on the page, and its cluster."""
        for document in documents:
            if self.places.setdefault(document.row, len(self.places)) == len(self._documents):
                text = shown(document._excerpt, self._letters)
                name = shown(document.id or f"Document {document.row + 1:,}")
                self._documents.append((name, self.words.split(text)))
        return [(self.places[document.row], shown(document.cluster)) for document in documents]

    def data(self) -> dict[str, Any]:
        return {"documents": self._documents, "tones": _TONES, **self.words.data()}


def cluster_view(
    run: Clustering, labels: LabelSetFit | None, quoted: Quoted, most: int
) -> dict[str, Any]:
    """If not all clusters fit on the page, those that need a look come first."""
    cases = list(_cases(run, labels))
    place_of = {cluster.cluster: place for place, cluster in enumerate(run.clusters)}
    by_need = dict.fromkeys([*(ids[0] for _, ids, _ in cases), *place_of])
    places = sorted(place_of[cluster] for cluster in list(by_need)[:most])
    kept = {run.clusters[place].cluster: run.clusters[place] for place in places}
    cut = cut_note(len(kept), len(run.clusters), "clusters", ": first those that need a look")
    cases = [case for case in cases if case[1][0] in kept]
    titles = _titles(run, labels)
    to_do = [[action, titles[ids[0]], why] for action, ids, why in cases]
    table = tables.cluster_table(run, labels, places)
    badges = [table.header.index("Verdict")] if "Verdict" in table.header else []
    of_clusters = partial(PageTable, brief=[1], tones=_TONES, cut=cut)
    return {
        "clustering": shown(run.name),
        "clusters": [
            {"name": shown(titles[run.clusters[place].cluster])}
            | _cluster(run.clusters[place], quoted)
            | (_fit(labels.clusters[place], labels, quoted) if labels else {})
            for place in places
        ],
        "cases": of_clusters(
            "What to do",
            DisplayTable(["To do", "Cluster", "Why"], to_do),
            keys=[list(map(shown, ids)) for _, ids, _ in cases],
            filter=0,
            badges=[0],
            part_of="clusters",
        ),
        "table": of_clusters(
            "Every cluster",
            table,
            keys=list(map(shown, kept)),
            filter=next(iter(badges), None),
            badges=badges,
        ),
        "closest": PageTable(
            "Closest pairs",
            tables.closest_table(run, len(run.closest)),
            keys=[(shown(pair.a), shown(pair.b)) for pair in run.closest],
            brief=[0, 1],
            rows_on_paper=10,
        ),
    }


def _titles(run: Clustering, labels: LabelSetFit | None) -> dict[str, str]:
    """A cluster goes by its first labels in the set on show."""
    titles = {cluster.cluster: cluster.title for cluster in run.clusters}
    labelled = (fit for fit in labels.clusters if fit.labels) if labels else ()
    return titles | {fit.cluster: f"{fit.cluster}: {', '.join(fit.labels[:3])}" for fit in labelled}


def _cases(run: Clustering, labels: LabelSetFit | None) -> Iterator[tuple[str, list[str], str]]:
    """What to do, with which cluster (and which other beside it), and why; the worst first."""
    titles = _titles(run, labels)
    # Labels that goldkey made are not the user's to mend.
    fits = sorted(labels.clusters, key=weakness) if labels and not labels.is_held_out else []
    faults = [(c, explanation(c, labels)) for c in fits if labels and c.verdict in FAULTS]
    yield from (("rename", [c.cluster], why) for c, why in faults if _is_grave(c))
    for cluster in mixed_clusters(run):
        halves = (f"{half.share:.0%} on {', '.join(half.words[:4])}" for half in cluster.halves)
        yield "split", [cluster.cluster], "; ".join(["it looks mixed", *halves])
    for sharing in labels.shared_names.values() if labels else ():
        yield "rename", [*sharing[:2]], f"its name is also that of cluster {', '.join(sharing[1:])}"
    yield from (("reword", [c.cluster], why) for c, why in faults if not _is_grave(c))
    for pair in alike_pairs(run)[: min(_PAIRS_TO_LOOK_AT, len(run.clusters) // 3)]:
        why = f"with {titles[pair.b]}; one of the closest pairs"
        yield "look at merging", [pair.a, pair.b], why


def _is_grave(fit: ClusterFit) -> bool:
    return fit.verdict in ("misplaced", "no_fit")


def _cluster(profile: ClusterProfile, quoted: Quoted) -> dict[str, Any]:
    return {
        "id": shown(profile.cluster),
        "labels": [quoted.words.split(shown(profile.name))],
        "size": profile.size,
        "stability": profile.stability,
        "typical": quoted.entries(profile.typical),
        "worst": quoted.entries(profile.atypical),
        "halves": [
            {
                "share": f"{half.share:.0%}",
                "words": [quoted.words.split(shown(word)) for word in half.words],
                "typical": quoted.entries(half.typical),
            }
            for half in profile.halves
        ],
    }


def _fit(fit: ClusterFit, labels: LabelSetFit, quoted: Quoted) -> dict[str, Any]:
    """With labels, a cluster's worst documents are those that the labels fit worst."""
    content = {
        "labels": [quoted.words.split(shown(label)) for label in fit.labels],
        "absent": shown(", ".join(fit.absent)),
    }
    if fit.verdict is None:
        return content
    return content | {
        "verdict": tables.VERDICTS[fit.verdict],
        "reason": shown(explanation(fit, labels)),
        "auc": tables.rounded(fit.auc),
        "rival": fit.rival and shown(fit.rival),
        "roc": np.reshape(fit.roc, (-1, 2)).T.round(3).tolist(),
        "unfitting": quoted.entries(fit.worst_members),
        "outsiders": quoted.entries(fit.best_outsiders),
    }
