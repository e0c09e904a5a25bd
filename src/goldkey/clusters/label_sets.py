"""Label sets beside the clusters that they label: given or made, summed up and compared."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean

import numpy as np

from goldkey.clusters.describe import Description
from goldkey.clusters.findings import ClusterFit, LabelSetFit, LabelSetTest
from goldkey.clusters.partition import Partition
from goldkey.clusters.readers.label_sets import LabelSource
from goldkey.clusters.texts import JudgedTexts
from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, counted, listed, option
from goldkey.labels.cluster_labels import OUTLIERS, natural_order
from goldkey.labels.readers.labels import read_labels
from goldkey.stats.paired import holm, sign_flip_p


def given_sets(sources: list[LabelSource], texts: JudgedTexts) -> Iterator[LabelSetFit]:
    """Every set labels the one clustering; or with several, each labels one, in order."""
    options, log = texts.options, texts.log
    partitions = texts.partitions if len(texts.partitions) > 1 else texts.partitions * len(sources)
    if sources and len(partitions) != len(sources):
        raise InputError(
            f"{counted(len(sources), 'label set')} for {len(partitions)} cluster columns; "
            f"give {option('labels')} a set for each column, in the same order"
        )
    for source, partition in zip(sources, partitions, strict=False):
        read = read_labels(
            source.labels,
            source.name,
            format=options.labels_format if source.is_input else None,
            top=options.top,
            label_column=source.column,
            labels_are=options.labels_are,
            encoding=options.encoding,
            header=options.header_by_file,
        )
        lists = {c: x.descriptive or x.discriminating or () for c, x in read.clusters.items()}
        log.notes += [*read.notes, *_notes_on_unpaired(source.name, lists, partition)]
        log.inputs.append(read.summary)
        is_own = source.is_from_documents or read.summary.format == "matrix"
        is_own = is_own or isinstance(source.labels, Description)
        distinct = [tuple(dict.fromkeys(lists.get(cluster, ()))) for cluster in partition.ids]
        clusters = tuple(map(ClusterFit, partition.ids, partition.sizes().tolist(), distinct))
        yield LabelSetFit(source.name, partition.name, is_own, is_held_out=False, clusters=clusters)


def _notes_on_unpaired(
    name: str, lists: dict[str, tuple[str, ...]], partition: Partition
) -> Iterator[str]:
    """Labels without documents, and documents without labels."""
    extra = sorted(set(lists) - {OUTLIERS, *partition.ids}, key=natural_order)
    if (bare := [cluster for cluster in partition.ids if not lists.get(cluster)]) == partition.ids:
        raise InputError(
            f"{name}: the labels are for the clusters {listed(lists, 4)}, but the documents are in "
            f"{listed(bare, 4)}; give both the same ids, or another {option('cluster_column')}"
        )
    if extra:
        some = f"{counted(len(extra), 'cluster')} that no document is in: {listed(extra, 8)}"
        yield f"{name}: left out the labels of {some}"
    if bare:
        yield f"{name} has no labels for {counted(len(bare), 'cluster')}: {listed(bare, 8)}"
    if (extra, bare) == (["0"], partition.ids[-1:]) or (len(extra), bare) == (1, ["0"]):
        yield f"{name} and the documents may number their clusters from 0 and from 1"


def made_sets(texts: JudgedTexts) -> Iterator[LabelSetFit]:
    """For each clustering, the labels that `describe_clusters` makes by default."""
    for partition in texts.sample.partitions:
        if not any(lists := texts.keywords(partition, partition.is_drawn, texts.options.top)):
            raise InputError(f"the texts hold no words for labels; check {option('text_column')}")
        name = f"describe {partition.name}" if len(texts.partitions) > 1 else "describe"
        clusters = tuple(map(ClusterFit, partition.ids, partition.full_sizes.tolist(), lists))
        yield LabelSetFit(name, partition.name, True, is_held_out=True, clusters=clusters)


def summed_up(one: LabelSetFit) -> LabelSetFit:
    """The set with its means, its diversity (Dieng, Ruiz and Blei, 2020) and its shared names."""
    holders, labels = defaultdict(list), list[tuple[str, ...]]()
    for cluster in one.clusters:
        # Without their order, case or punctuation.
        if spelled := frozenset(filter(None, (tuple(tokens(x)) for x in cluster.labels))):
            holders[spelled].append(cluster)
            labels += spelled
    shared = [some for some in holders.values() if len(some) > 1]

    def mean(figure: str) -> float | None:
        known = [value for c in one.clusters if (value := getattr(c, figure)) is not None]
        return fmean(known) if known else None

    return replace(
        one,
        auc=mean("auc"),
        average_precision=mean("average_precision"),
        npmi=mean("npmi"),
        c_v=mean("c_v"),
        diversity=len(set(labels)) / len(labels) if labels else None,
        absent=sum(len(cluster.absent) for cluster in one.clusters),
        shared_names={", ".join(x[0].labels): tuple(c.cluster for c in x) for x in shared},
    )


def paired_tests(sets: Sequence[LabelSetFit], figure: str = "auc") -> tuple[LabelSetTest, ...]:
    """The clusters are the sample: would one set also do better on other clusters like these?"""
    judged = [one for one in sets if getattr(one, figure) is not None]
    pairs = combinations(sorted(judged, key=lambda one: -getattr(one, figure)), 2)
    tests = [_test(a, b, figure) for a, b in pairs if a.clustering == b.clustering]
    adjusted = holm([test.p for test in tests])
    return tuple(replace(test, p_holm=p) for test, p in zip(tests, adjusted, strict=True))


def _test(better: LabelSetFit, worse: LabelSetFit, figure: str) -> LabelSetTest:
    first, second = ([getattr(c, figure) for c in one.clusters] for one in (better, worse))
    leads = np.array([a - b for a, b in zip(first, second, strict=True) if None not in (a, b)])
    wins, losses, p = int((leads > 0).sum()), int((leads < 0).sum()), sign_flip_p(leads)
    lead = float(leads.sum() / max(len(leads), 1))
    return LabelSetTest(better.name, worse.name, lead, wins, losses, len(leads), p, p_holm=None)
