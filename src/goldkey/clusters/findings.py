"""What a cluster evaluation finds, as plain frozen records."""

from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal[
    "fits", "broad", "narrow", "partial", "misplaced", "no_fit", "too_small", "no_labels"
]


@dataclass(frozen=True)
class ScoredDocument:
    """A document worth reading, to see why a cluster or its label is judged as it is.

    Attributes:
        row: Its place in the input, from 0.
        cluster: The cluster that it is in.
        score: Its score by the labels in question, or its cosine with the cluster's mean.
        snippet: The opening of its text.
        id: Its id, if the table has a column of them.
    """

    row: int
    cluster: str
    score: float
    snippet: str
    id: str | None = None
    _excerpt: str = field(default="", repr=False)
    """More of its text, for the page. JSON leaves out a field whose name starts so."""


@dataclass(frozen=True)
class ClusterFit:
    """How well one cluster's labels fit it. What was not or cannot be computed is None.

    Attributes:
        cluster: The cluster's id.
        size: Its number of documents.
        labels: Its keywords, or its name.
        verdict: "fits", "broad", "narrow", "partial" (neither clearly), "misplaced" (they fit
            `rival` better), "no_fit", "too_small" (too few documents to judge) or "no_labels".
        auc: The chance that the labels score a member above an outsider; 0.5 is chance.
        auc_ci: The 95% interval of `auc`.
        average_precision: The mean precision at each member's rank; chance is about the
            cluster's share of the documents.
        r_precision: The share of members among the `size` documents that score highest.
        rival: The other cluster whose documents score highest by these labels.
        rival_auc: `auc` against the rival's documents alone. Under 0.5, they score higher.
        npmi: How much the labels occur together, from -1 to 1; 0 is chance.
        c_v: Their C_V coherence, from 0 to 1.
        absent: The labels that never occur in the texts that coherence was counted on.
        roc: Corners of the ROC curve, each a false and a true positive rate.
        worst_members: The members that score lowest, lowest first.
        best_outsiders: The other clusters' documents that score highest, highest first.
    """

    cluster: str
    size: int
    labels: tuple[str, ...]
    verdict: Verdict | None = None
    auc: float | None = None
    auc_ci: tuple[float, float] | None = None
    average_precision: float | None = None
    r_precision: float | None = None
    rival: str | None = None
    rival_auc: float | None = None
    npmi: float | None = None
    c_v: float | None = None
    absent: tuple[str, ...] = ()
    roc: tuple[tuple[float, float], ...] = ()
    worst_members: tuple[ScoredDocument, ...] = ()
    best_outsiders: tuple[ScoredDocument, ...] = ()


@dataclass(frozen=True)
class LabelSetFit:
    """One set of labels. Each mean counts the clusters that have the figure, all alike.

    Attributes:
        name: The set's file or key, or "describe" if goldkey made it.
        clustering: The column of clusters that it labels.
        is_from_documents: Whether the labels are known to be made from these very documents.
            That flatters their fit, unless it is held out.
        is_held_out: Whether each document was scored by labels that were made without it.
        auc: The mean AUC.
        average_precision: The mean average precision.
        npmi: The mean NPMI. A cluster needs two labels to have one.
        c_v: The mean C_V.
        diversity: The distinct labels' share of all labels; 1 if no two clusters share one.
        absent: How many labels never occur in the texts that coherence was counted on.
        shared_names: Each name, or whole list of keywords, that several clusters have, with those.
        clusters: Each cluster's figures, in the order of the ids.
    """

    name: str
    clustering: str
    is_from_documents: bool
    is_held_out: bool
    auc: float | None = None
    average_precision: float | None = None
    npmi: float | None = None
    c_v: float | None = None
    diversity: float | None = None
    absent: int = 0
    shared_names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    clusters: tuple[ClusterFit, ...] = ()

    @property
    def lists(self) -> list[tuple[str, ...]]:
        """Each cluster's labels."""
        return [cluster.labels for cluster in self.clusters]

    @property
    def has_keywords(self) -> bool:
        """Whether half of the labelled clusters, or more, have several labels."""
        counts = [len(labels) for labels in self.lists if labels]
        return 2 * counts.count(1) <= len(counts)

    @property
    def has_names(self) -> bool:
        """Whether it gives the clusters names, which may share no word with their documents."""
        return not (self.is_from_documents or self.has_keywords)


@dataclass(frozen=True)
class LabelSetTest:
    """Two label sets' AUCs, compared cluster by cluster.

    Attributes:
        better: The set with the higher mean AUC.
        worse: The other set.
        difference: The difference of their means.
        wins: The clusters in which `better` has the higher AUC.
        losses: Those in which it has the lower.
        clusters: The clusters compared.
        p: The two-sided p of a paired sign-flip test over the clusters.
        p_holm: `p` after Holm's correction for all the pairs tested.
    """

    better: str
    worse: str
    difference: float
    wins: int
    losses: int
    clusters: int
    p: float | None
    p_holm: float | None


@dataclass(frozen=True)
class ClassFigures:
    """How well one clustering agrees with the known classes. For each figure, 1 is best.

    Without known classes, the figures are None.

    Attributes:
        name: The column of clusters.
        documents: The documents that the figures count.
        outliers: The documents of cluster -1 that were left out.
        purity: The share of documents in their cluster's largest class. More clusters raise it.
        inverse_purity: The share in their class's largest cluster. Fewer clusters raise it.
        nmi: Mutual information over the mean of the two entropies. More clusters tend to raise it.
        ami: `nmi` adjusted so that chance gives 0.
        ami_all: `ami`, less what the most similar run with fewer outliers gains by leaving out
            these, times the share of the documents that it counts. Runs are ranked by it.
        ari: The adjusted Rand index: agreement on pairs of documents, where chance gives 0.
        bcubed_f: The harmonic mean of B-cubed precision and recall.
        accuracy: The share of documents that are right under `mapping`.
        mapping: The best one-to-one mapping, from cluster to class. Other clusters are absent.
        class_names: Every class, in order.
        table: For each cluster, its documents by class. Empty cells are absent.
    """

    name: str
    documents: int
    outliers: int
    purity: float | None = None
    inverse_purity: float | None = None
    nmi: float | None = None
    ami: float | None = None
    ami_all: float | None = None
    ari: float | None = None
    bcubed_f: float | None = None
    accuracy: float | None = None
    mapping: dict[str, str] = field(default_factory=dict)
    class_names: tuple[str, ...] = ()
    table: dict[str, dict[str, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class ClusterHalf:
    """One of the two parts into which a mixed cluster divides best.

    Attributes:
        share: Its share of the cluster's documents.
        words: The words that set it apart from the other half.
        typical: The documents nearest to its mean.
    """

    share: float
    words: tuple[str, ...]
    typical: tuple[ScoredDocument, ...]


@dataclass(frozen=True)
class ClusterProfile:
    """One cluster by its documents alone, whatever its labels. What was not computed is None.

    Attributes:
        cluster: The cluster's id.
        name: What to call it: its name or first keywords, or else its own words. It is empty
            if there are no texts.
        size: Its number of documents.
        mixed: From 0 to about 1; higher if its documents are unlike each other, fall into two
            groups, or have their neighbours in other clusters.
        is_mixed: Whether it probably holds several subjects.
        stability: With several runs, the mean of its best Jaccard overlap in the run's `peers`.
        halves: If it is mixed, its two parts, the larger first.
        typical: The members nearest to its mean, nearest first.
        atypical: The members furthest from its mean, furthest first.
    """

    cluster: str
    size: int
    name: str = ""
    stability: float | None = None
    mixed: float | None = None
    is_mixed: bool | None = None
    halves: tuple[ClusterHalf, ...] = ()
    typical: tuple[ScoredDocument, ...] = ()
    atypical: tuple[ScoredDocument, ...] = ()

    @property
    def title(self) -> str:
        """Its id and its name."""
        return self.cluster if self.name in ("", self.cluster) else f"{self.cluster}: {self.name}"


@dataclass(frozen=True)
class ClosePair:
    """Two clusters that are candidates to merge. Only the order of the pairs has a meaning.

    Attributes:
        a: One cluster's id.
        b: The other's.
        closeness: Higher if the two are more alike.
    """

    a: str
    b: str
    closeness: float


@dataclass(frozen=True, kw_only=True)
class Clustering(ClassFigures):
    """One cluster column, or run: its quality and clusters, beside its `ClassFigures`.

    Attributes:
        method: The column's name without a final number, which the runs of one method share.
        quality: Ranks the runs of one collection; higher is better. None without embeddings.
        is_too_close: Whether `quality` is too close to the best run's to choose between them.
        peers: The other runs that have half to twice as many clusters, and agree with it beyond
            chance. Stability is measured against these; if there are none, against all.
        clusters: Each cluster, in the order of the ids.
        closest: Up to 50 pairs of clusters, closest first.
    """

    method: str
    quality: float | None = None
    is_too_close: bool = False
    peers: tuple[str, ...] = ()
    clusters: tuple[ClusterProfile, ...]
    closest: tuple[ClosePair, ...] = ()
