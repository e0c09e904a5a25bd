"""What chance gives: the scores of shuffled labels, and of labels about something else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, cycle, islice, pairwise

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.mapping import accuracy
from goldkey.labels.matrix import MatrixScorer
from goldkey.progress import Progress

CONFIDENCE = 0.95
RANDOM_CLUSTERS = 400
# Clusters of thousands of labels vary little, so that fewer random ones will do.
_FEWEST_RANDOM_CLUSTERS, _MOST_RANDOM_LABELS = 20, 20_000

# Narrow subjects, so that a gold is unlikely to hold more than one of them.
_UNRELATED_SUBJECTS = """
knitting yarn needles stitch purl cardigan wool pattern sleeve crochet
plumber faucet drain leak pipe washer sink plunger valve gasket
origami fold paper crane crease flap square pleat corner diagram
beekeeping hive honeycomb swarm drone smoker wax nectar apiary frame
umbrella raincoat puddle drizzle wellingtons hood damp splash gutter soaked
stamp envelope postmark album philately perforation postage tweezers hinge airmail
juggling clubs unicycle clown tightrope circus acrobat trapeze tent ringmaster
laundry detergent ironing rinse stain hamper clothesline starch peg tumble
pottery kiln glaze clay wheel vase earthenware slip firing ceramic
barber haircut razor shampoo comb fringe sideburns clippers salon perm
candle wick tallow lantern flicker snuffer matchstick taper holder soot
locksmith padlock keyhole latch bolt hinge doorknob tumbler chain safe
wallpaper paste roller plaster skirting ladder primer brush ceiling stencil
aquarium goldfish gravel filter guppy tank algae snail pump flakes
crossword clue anagram grid across riddle pencil solver cryptic puzzle
perfume scent cologne musk bottle spray fragrance lavender vial sandalwood
luggage suitcase trolley zipper strap handle tag backpack trunk porter
cobbler shoelace heel sole polish leather boot insole buckle sandal
pillow mattress duvet blanket bedsheet snore quilt pyjamas nap alarm
kite string breeze tail spool ribbon gust spar glide tether
"""

# A label, and whether it is descriptive and whether discriminating.
_Label = tuple[str, bool, bool]


@dataclass(frozen=True)
class Chance:
    """What the same labels score when they are shuffled among the clusters.

    Attributes:
        shuffles: How often they were shuffled.
        expected_accuracy: The mean accuracy of the shuffles.
        p: The share of shuffles that are as accurate as the real labels, counting those as one.
    """

    shuffles: int
    expected_accuracy: float
    p: float


def shuffle_test(
    scorer: MatrixScorer,
    mapping_of: Callable[[Floats], Ints],
    clusters: Sequence[ClusterLabels],
    observed: float,
    shuffles: int,
    seed: int,
    progress: Progress,
) -> Chance:
    """Each cluster keeps its number of labels, and each label its kinds."""
    all_labels, sizes = _pooled(clusters)
    borders = list(pairwise(accumulate(sizes, initial=0)))
    random = np.random.default_rng(seed)
    accuracies = np.empty(shuffles)
    for round_ in range(shuffles):
        shuffled = [all_labels[place] for place in random.permutation(len(all_labels))]
        matrix = scorer.matrix([_cluster_of(shuffled[low:high]) for low, high in borders])
        accuracies[round_] = accuracy(matrix, mapping_of(matrix))
        progress("shuffling", round_ + 1, shuffles)
    as_good = int((accuracies >= observed - 1e-12).sum())
    return Chance(shuffles, float(accuracies.mean()), (as_good + 1) / (shuffles + 1))


def random_clusters(clusters: Sequence[ClusterLabels]) -> list[ClusterLabels]:
    """Clusters of the same sizes, with labels drawn from all of these. Always the same ones."""
    all_labels, sizes = _pooled(clusters)
    sizes = sorted(filter(None, sizes))
    affordable = _MOST_RANDOM_LABELS * len(sizes) // len(all_labels)
    count = min(max(affordable, _FEWEST_RANDOM_CLUSTERS), RANDOM_CLUSTERS)
    random = np.random.default_rng(0)

    def shuffled_for_ever() -> Iterator[_Label]:
        while True:
            yield from map(all_labels.__getitem__, random.permutation(len(all_labels)).tolist())

    drawn, made = shuffled_for_ever(), []
    for size in islice(cycle(random.permutation(sizes).tolist()), count):
        # Where clusters share labels, a repeat must not leave the random cluster smaller.
        labels: dict[str, _Label] = {}
        while len(labels) < size:
            label = next(drawn)
            labels[label[0]] = label
        made.append(_cluster_of(list(labels.values())))
    return made


def unrelated_score(scorer: MatrixScorer, size: int) -> float:
    """The score that `size` labels on an unrelated subject stay under, 19 times in 20."""
    lists = [tuple(line.split()[:size]) for line in _UNRELATED_SUBJECTS.strip().split("\n")]
    matrix = scorer.matrix([ClusterLabels(labels, labels) for labels in lists])
    return float(np.quantile(matrix, CONFIDENCE))


def _pooled(clusters: Sequence[ClusterLabels]) -> tuple[list[_Label], list[int]]:
    """All clusters' labels, sorted, and how many each cluster has."""
    labels_by_cluster = []
    for cluster in clusters:
        descriptive, discriminating = set(cluster.descriptive), set(cluster.discriminating or ())
        labels_by_cluster.append(
            [(x, x in descriptive, x in discriminating) for x in descriptive | discriminating]
        )
    return sorted(chain.from_iterable(labels_by_cluster)), list(map(len, labels_by_cluster))


def _cluster_of(labels: Sequence[_Label]) -> ClusterLabels:
    return ClusterLabels(
        tuple(label for label, descriptive, _ in labels if descriptive),
        tuple(label for label, _, discriminating in labels if discriminating),
    )
