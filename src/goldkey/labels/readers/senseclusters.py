"""SenseClusters' label files and clustered contexts."""

import html
import re
from collections.abc import Iterator, Mapping

from goldkey.errors import InputError, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.tables.files import numbered_lines

_KINDS = ("descriptive", "discriminating")
_KIND = r"\((descriptive|discriminating)\)"
_HEADING = re.compile(rf"(?i)cluster(?:(.{{1,500}}?){_KIND}|\s*+(-?\d+))\s*+:")
_KIND_OR_GOLD = re.compile(rf"(?im)^[^\S\n]*+(?:cluster.{{1,500}}?{_KIND}\s*+:|\w[^:\n]*+:::)")
_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # Between digits it is part of a word: 1,000.
_CLUSTER_TAG = r"""<cluster\s+id=["']?([^"'<>]*)["']?\s*>"""
_CONTEXT_PART = re.compile(rf"(?s){_CLUSTER_TAG}|<context>(.*?)(</?context>|\Z)|</context>")


def is_label_file(source: LabelInput) -> bool:
    """Or a gold file given in its place, which the reader then names."""
    return bool(_KIND_OR_GOLD.search(source.opening))


def read_label_file(source: LabelInput) -> Clusters:
    lists: dict[tuple[str, str], str] = {}  # By cluster and kind, which may be empty.
    key, previous = None, 0
    for number, line in numbered_lines(source.text):
        if ":::" in line and not key:
            raise source.error(f"{quoted(line)} is a gold line; give the labels first", number)
        if heading := _HEADING.match(line):
            if (key := (cluster_id(heading[1] or heading[3]), (heading[2] or "").lower())) in lists:
                raise source.error(f"cluster {key[0]} has these labels already; keep one", number)
            lists[key] = line[heading.end() :]
        elif re.match(r"(?i)cluster\s*-?\d+\s*[(（]", line):
            raise source.error(f"start {quoted(line)} as in 'Cluster 0 (Descriptive):'", number)
        elif not key:
            source.note(f"read {quoted(line)} as a title", number)
        else:
            if number > previous + 1:
                source.note(f"read {quoted(line)} as more of the labels above it", number)
            lists[key] += f" {line}"
        previous = number
    if (kinds := {kind for _, kind in lists}) - {""} == {"descriptive"}:
        source.note("there are no Discriminating lines, so the weight changes nothing")
    # A spreadsheet saves its own separator in place of the commas.
    separator = _COMMA if "," in source.text else re.compile("[;|\t]")

    def labels(cluster: str, *wanted: str) -> tuple[str, ...]:
        parts = (x for kind in wanted for x in separator.split(lists.get((cluster, kind), "")))
        return tuple(filter(None, (" ".join(part.split()) for part in parts)))

    unique = {c: None if kinds == {""} else labels(c, "discriminating") for c in dict(list(lists))}
    return {c: ClusterLabels(labels(c, "descriptive", ""), found) for c, found in unique.items()}


def format_labels(clusters: Mapping[str, ClusterLabels]) -> str:
    return "".join(
        f"Cluster {cluster} ({kind.title()}): {', '.join(getattr(labels, kind) or ())}\n\n"
        for cluster, labels in clusters.items()
        for kind in _KINDS
    )


def is_contexts(text: str) -> bool:
    return text[:2000].lstrip().startswith("<") and "<cluster" in text[:2000]


def parse_contexts(text: str, name: str) -> Iterator[tuple[str, str]]:
    """Each context's cluster and text. The file has no root and bare `&`s, so it is not XML."""
    cluster = None
    for part in _CONTEXT_PART.finditer(text):
        if part[1] is not None:
            cluster = cluster_id(part[1])
        elif cluster is None or part[3] != "</context>":
            line = text.count("\n", 0, part.start()) + 1
            raise InputError(f"{name}, line {line}: put each <context>…</context> in a <cluster>")
        else:
            yield cluster, html.unescape(" ".join(part[2].split()))
