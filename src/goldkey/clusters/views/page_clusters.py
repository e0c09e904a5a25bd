"""One clustering on the page: what to do with it, and each cluster's documents."""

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
from goldkey.clusters.views.sentences import FAULTS, explanation, mixed_clusters
from goldkey.clusters.views.text import weakness
from goldkey.display.page import Limit, PageTable, Tone, cut_note, shown
from goldkey.display.table import DisplayTable
from goldkey.labels.views.page_words import Words

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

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


class Quoted:
    """The documents that the page quotes. Each is held once, however many views show it."""

    def __init__(self, result: "ClusterResult", limit: Limit) -> None:
        self.words = Words(result.word_matcher)
        self.places: dict[int, int] = {}
        self._documents: list[tuple[str, str]] = []
        self._excerpts, self._letters = result.excerpts, limit(_DOCUMENT_LETTERS, _LEAST_LETTERS)

    def entries(self, documents: Sequence[ScoredDocument]) -> list[tuple[int, str]]:
        """Each document's place on the page, and its cluster."""
        for document in documents:
            if self.places.setdefault(document.row, len(self.places)) == len(self._documents):
                text = shown(" ".join(self._excerpts[document.row].split()), self._letters)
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
    for pair in run.closest[: min(_PAIRS_TO_LOOK_AT, len(run.clusters) // 3)]:
        yield (
            "look at merging",
            [pair.a, pair.b],
            f"with {titles[pair.b]}; one of the closest pairs",
        )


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
