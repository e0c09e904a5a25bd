"""SenseClusters' label files and clustered contexts."""

import html
import re
from collections.abc import Mapping

from goldkey.errors import InputError, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.tables.files import numbered_lines

_KINDS = ("descriptive", "discriminating")
_HEADING = re.compile(
    r"cluster ?(?:(?P<number>-?\d+) ?(?:\((?P<any_kind>[^()]{0,40})\) ?)?"
    r"|(?P<name>.{1,500}?)\((?P<kind>descriptive|discriminating)\) ?):",
    re.IGNORECASE,
)
_KIND_OR_GOLD = re.compile(
    r"(?im)^[^\S\n]*+(?:cluster.{1,500}?\((?:descriptive|discriminating)\)\s*+:|\w[^:\n]*+:::)"
)
_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # Between digits it is part of a word: 1,000.
_CONTEXT_PART = re.compile(r"""<cluster\s+id=["']?([^"'<>]*)["']?\s*>|<context>|</context>""")


def is_label_file(source: LabelInput) -> bool:
    """Or a gold file given in its place, which the reader then names."""
    return bool(_KIND_OR_GOLD.search(source.opening))


def _heading(line: str) -> re.Match[str] | None:
    return _HEADING.match(" ".join(line.split()))


def read_label_file(source: LabelInput) -> Clusters:
    name, notes = source.name, source.notes
    lists: dict[str, dict[str | None, list[str]]] = {}
    current: list[str] | None = None
    previous = 0
    for number, line in numbered_lines(source.text):
        where = f"{name}, line {number}"
        if ":::" in line and current is None:
            raise InputError(f"{where}: {quoted(line)} is a gold line; give the labels first")
        if heading := _heading(line):
            rest = heading.string[heading.end() :]
            cluster = cluster_id(heading["number"] or heading["name"])
            kind = (heading["kind"] or heading["any_kind"] or "").lower() or None
            if kind not in (*_KINDS, None):
                raise InputError(f"{where}: write Descriptive or Discriminating for {quoted(kind)}")
            if kind in lists.setdefault(cluster, {}):
                raise InputError(f"{where}: cluster {cluster} has these labels already; keep one")
            current = lists[cluster][kind] = [rest]
        elif current is None:
            source.note_title(number, line)
        elif re.match(r"cluster\s*-?\d+\s*\(", line, re.IGNORECASE):
            raise InputError(f"{where}: start {quoted(line)} as in 'Cluster 0 (Descriptive):'")
        else:
            if number > previous + 1:
                notes.append(f"{where}: read {quoted(line)} as more of the labels above it")
            current.append(line)
        previous = number

    kinds = {kind for cluster in lists.values() for kind in cluster}
    if "descriptive" in kinds and "discriminating" not in kinds:
        notes.append(f"{name} has no Discriminating lines, so the weight changes nothing")

    def labels(cluster: str, *wanted: str | None) -> tuple[str, ...]:
        joined = ", ".join(" ".join(lists[cluster].get(kind, ())) for kind in wanted)
        return tuple(filter(None, map(str.strip, _COMMA.split(joined))))

    return {
        cluster: ClusterLabels(
            labels(cluster, "descriptive", None),
            None if kinds == {None} else labels(cluster, "discriminating"),
        )
        for cluster in lists
    }


def format_labels(clusters: Mapping[str, ClusterLabels]) -> str:
    return "".join(
        f"Cluster {cluster} ({kind.title()}): {', '.join(getattr(labels, kind) or ())}\n\n"
        for cluster, labels in clusters.items()
        for kind in _KINDS
    )


def is_contexts(text: str) -> bool:
    return text[:2000].lstrip().startswith("<") and "<cluster" in text[:2000]


def parse_contexts(text: str, name: str) -> tuple[list[str], list[str]]:
    """Each context's cluster and text. The file has no root and bare `&`s, so it is not XML."""
    clusters, contexts = [], []
    cluster = start = None

    def refuse(at: int) -> InputError:
        line = text.count("\n", 0, at) + 1
        return InputError(f"{name}, line {line}: put each <context>…</context> inside a <cluster>")

    for tag in _CONTEXT_PART.finditer(text):
        if (tag[0] == "</context>") != (start is not None):
            raise refuse(tag.start())
        if tag[1] is not None:
            cluster = cluster_id(tag[1])
        elif cluster is None:
            raise refuse(tag.start())
        elif start is None:
            start = tag.end()
        else:
            clusters.append(cluster)
            contexts.append(html.unescape(" ".join(text[start : tag.start()].split())))
            start = None
    if start is not None:
        raise refuse(start)
    return clusters, contexts
