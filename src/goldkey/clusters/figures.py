"""What a cluster evaluation finds, as plain frozen figures that any view can take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from goldkey.tables.inputs import InputSummary

Verdict = Literal[
    "fits", "broad", "narrow", "partial", "misplaced", "no_fit", "too_small", "no_labels"
]


@dataclass(frozen=True)
class ScoredDocument:
    """A document worth reading, to see why a label scores as it does.

    Attributes:
        row: Its place in the input, from 0.
        cluster: The cluster that it is in.
        score: Its score by the labels in question.
        snippet: The opening of its text.
    """

    row: int
    cluster: str
    score: float
    snippet: str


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
        auc_ci: DeLong's 95% interval of `auc`.
        average_precision: The mean precision at each member's rank; chance is about the
            cluster's share of the documents.
        r_precision: The share of members among the `size` documents that score highest.
        rival: The other cluster whose documents score highest by these labels.
        rival_auc: `auc` against the rival's documents alone. Under 0.5, they score higher.
        npmi: How much the labels occur together, from -1 to 1; 0 is chance.
        c_v: Their C_V coherence, which is at most 1.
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


def are_names(clusters: Sequence[ClusterFit]) -> bool:
    """Whether most clusters have one label. Not all, as a name with a comma is read as two."""
    counts = [len(cluster.labels) for cluster in clusters if cluster.labels]
    return 2 * counts.count(1) > len(counts)


@dataclass(frozen=True)
class LabelSetFit:
    """One set of labels. Each mean counts the clusters that have the figure, all alike.

    Attributes:
        name: The set's file or key, or "describe" if goldkey made it.
        clustering: The column of clusters that it labels.
        is_from_documents: Whether the labels are known to be made from these very documents,
            which flatters their fit.
        auc: The mean AUC.
        average_precision: The mean average precision.
        npmi: The mean NPMI. A cluster needs two labels to have one.
        c_v: The mean C_V.
        diversity: The distinct labels' share of all labels; 1 if no two clusters share one.
        absent: How many labels never occur in the texts that coherence was counted on.
        clusters: Each cluster's figures, in the order of the ids.
    """

    name: str
    clustering: str
    is_from_documents: bool
    auc: float | None
    average_precision: float | None
    npmi: float | None
    c_v: float | None
    diversity: float | None
    absent: int
    clusters: tuple[ClusterFit, ...]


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
        p: The two-sided p of a paired t test over the clusters.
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

    Attributes:
        name: The column of clusters.
        documents: The documents that the figures count.
        outliers: The documents of cluster -1 that were left out.
        purity: The share of documents in their cluster's largest class. More clusters raise it.
        inverse_purity: The share in their class's largest cluster. Fewer clusters raise it.
        nmi: Mutual information over the mean of the two entropies. More clusters tend to raise it.
        ami: `nmi` adjusted so that chance gives 0.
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
    purity: float
    inverse_purity: float
    nmi: float
    ami: float
    ari: float
    bcubed_f: float
    accuracy: float
    mapping: dict[str, str]
    class_names: tuple[str, ...]
    table: dict[str, dict[str, int]]


@dataclass(frozen=True, eq=False)
class ClusterEvaluation:
    """Everything that `evaluate_clusters` finds.

    Attributes:
        label_sets: Each label set's figures, in the order given.
        comparisons: A paired test for each two sets that label the same clustering.
        clusterings: For each cluster column, its figures against the known classes.
        scorer: The name of the scorer, if label fit was judged.
        inputs: What was read.
        notes: What the reader should know, such as documents that were left out.
        signature: The settings. Figures are comparable when their signatures agree.
    """

    label_sets: tuple[LabelSetFit, ...]
    comparisons: tuple[LabelSetTest, ...]
    clusterings: tuple[ClassFigures, ...]
    scorer: str | None
    inputs: tuple[InputSummary, ...]
    notes: tuple[str, ...]
    signature: str

    @property
    def classes(self) -> ClassFigures | None:
        """The first cluster column's figures against the known classes, if those were given."""
        return self.clusterings[0] if self.clusterings else None

    def leaderboard(self) -> list[LabelSetFit]:
        """The label sets, best first: by mean AUC, or without that by NPMI."""
        return sorted(
            self.label_sets, key=lambda s: [-(-1 if x is None else x) for x in (s.auc, s.npmi)]
        )
