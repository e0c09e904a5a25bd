"""A label evaluation in sentences and tables: as the terminal shows it, and for the page too."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from goldkey.display.table import Cell, DisplayTable, Number, decimals
from goldkey.display.text import input_lines, number, p_value, printable, shortened
from goldkey.errors import counted
from goldkey.labels.explain import Evidence
from goldkey.labels.probability import CLEAR
from goldkey.labels.verdict import STATUSES, Pair, TopicMapping

if TYPE_CHECKING:
    from goldkey.labels.result import LabelResult

_WHOLE_MATRIX_ROWS, _WHOLE_MATRIX_COLUMNS, _CORNER = 30, 10, 8
_ALL_PAIRS_UP_TO, _PAIRS_AT_EACH_END = 40, 10
_LINE_WIDTH = 100

_LIST_WIDTH, _GROUPS_WIDTH = 60, 140

MAPPING_TITLES = {
    "many-to-one": "Best many-to-one mapping",
    "automate": "Best one-to-one mapping",
    "direct": "Your mapping",
}
STATUS_MEANINGS = {
    "clear": f"its topic is right with a probability of {CLEAR} or more",
    "doubtful": "there is evidence for its topic, but too little, or as much for another",
    "unmatched": "it has no topic, or one that is very unlikely",
}


def labels_text(result: LabelResult, everything: bool = False) -> str:
    """`everything` lists every pair and every case of the diagnosis, however many."""
    verdict = headline(result) + contradiction_lines(result, everything)
    verdict += diagnosis_lines(result, everything)
    sections = [
        "\n".join(map(printable, verdict)),
        input_lines(result.inputs),
        _sources(result, everything),
        *_matrices(result),
        mapping_text(result, MAPPING_TITLES[result.mapping_name], everything),
        "\n".join(map(_evidence, result.explanations)),
        "\n".join(map(printable, figure_lines(result))),
        printable(result.signature),
    ]
    return "\n\n".join(filter(None, sections))


def _sources(result: LabelResult, everything: bool) -> str:
    if not result.sources or (len(result.sources) > _ALL_PAIRS_UP_TO and not everything):
        return ""
    rows = [(topic, origin_text(origin)) for topic, origin in result.sources.items()]
    return DisplayTable(["Topic", "Text from"], rows).text(widest=70)


def _matrices(result: LabelResult) -> list[str]:
    rows, columns = result.diagonal_order()
    if len(rows) > _WHOLE_MATRIX_ROWS or len(columns) > _WHOLE_MATRIX_COLUMNS:
        title = (
            f"A corner of the {len(rows):,} × {len(columns):,} matrix, with the mapping on its "
            "diagonal (--export or --report has it all)"
        )
        return [_matrix(result, title, rows[:_CORNER], columns[:_CORNER], marked=True)]
    return [
        _matrix(result, "Scores", sorted(rows), sorted(columns), marked=False),
        _matrix(result, "With the mapping on the diagonal", rows, columns, marked=True),
    ]


def _matrix(
    result: LabelResult, title: str, rows: Sequence[int], columns: Sequence[int], marked: bool
) -> str:
    largest = result.matrix.max()

    def cell(row: int, column: int) -> Number:
        text = score_text(result.matrix[row, column], largest)
        is_mapped = marked and result.pairs[row].topic == result.topics[column]
        return Number(f"[{text}]" if is_mapped else f"{text} " if marked else text)

    width = (_LINE_WIDTH - 10) // len(columns) - 2
    header = ["Cluster", *(shortened(result.topics[column], width) for column in columns)]
    body: list[list[str | Number]] = [
        [result.clusters[row], *(cell(row, column) for column in columns)] for row in rows
    ]
    return f"{title}\n{DisplayTable(header, body).text()}"


def mapping_columns(result: TopicMapping, pairs: Sequence[Pair]) -> dict[str, Sequence[Cell]]:
    """For a table with a row for each of `pairs`."""
    largest = max(max(pair.score or 0, -(pair.margin or 0)) for pair in result.pairs)

    def score(value: float | None) -> Number | None:
        return None if value is None else Number(score_text(value, largest))

    return {
        "Cluster": [pair.cluster for pair in pairs],
        "Topic": [pair.topic or "(unmatched)" for pair in pairs],
        "Score": [score(pair.score) for pair in pairs],
        "Rank": [pair.rank for pair in pairs],
        "Margin": [score(pair.margin) for pair in pairs],
        "Runner-up": [pair.runner_up for pair in pairs],
        "Status": [result.status[pair.cluster] for pair in pairs],
        "Probability": [decimals(result.probability[pair.cluster], 2) for pair in pairs],
    }


def mapping_text(result: TopicMapping, title: str, everything: bool) -> str:
    pairs, ends = list(result.pairs), _PAIRS_AT_EACH_END
    if not everything and len(pairs) > _ALL_PAIRS_UP_TO:
        pairs = [pair for pair in pairs if pair.topic is not None]
        pairs.sort(key=lambda pair: (-(result.probability[pair.cluster] or 0), -(pair.margin or 0)))
        if len(pairs) > 2 * ends:
            title += f": the {ends} surest and the {ends} least sure"
            del pairs[ends:-ends]
        title += " (--all lists every cluster)"
    table = DisplayTable.of_columns(mapping_columns(result, pairs))
    return f"{title}\n{table.text(widest=32)}" if pairs else ""


def _evidence(evidence: Evidence) -> str:
    role = "mapped" if evidence.mapped else "nearest rival"
    score = score_text(evidence.score)
    lines = [f"Cluster {evidence.cluster} and {evidence.topic} ({role}): {score}"]
    for kind in ("descriptive", "discriminating"):
        if phrases := getattr(evidence, kind):
            parts = (f"{text} ({score_text(n, evidence.score)})" for text, n in phrases)
            lines.append(f"  {kind}: {', '.join(parts)}")
    return "\n".join(map(printable, lines))


def headline(result: TopicMapping) -> list[str]:
    """How many clusters match, and how many topics they cover."""
    clear, doubtful, unmatched = result.status_counts.values()
    covered, firmly = len(result.covered_topics()), len(result.covered_topics(clearly=True))
    return [
        f"{clear:,} of {counted(len(result.status), 'cluster')} "
        f"{'matches' if clear == 1 else 'match'} a topic clearly, "
        f"{doubtful:,} doubtfully and {unmatched:,} not at all.",
        f"{covered:,} of {counted(len(result.topics), 'topic')} "
        f"{'is' if covered == 1 else 'are'} covered"
        + (f", {firmly:,} by a clear match." if firmly < covered else "."),
    ]


def diagnosis_lines(result: TopicMapping, everything: bool = False) -> list[str]:
    """The clusters and topics that need a look. `everything` shortens no list."""
    found, changes, junk = result.diagnosis, result.changes, set(result.diagnosis.junk)
    misfits = [c for c, status in result.status.items() if status == "unmatched" and c not in junk]
    lists: dict[str, Sequence[str] | Mapping[str, Sequence[str]]] = {
        "Doubtful clusters": [c for c, status in result.status.items() if status == "doubtful"],
        "Unmatched, as the mapping gives them no topic that fits": misfits,
    }
    if changes:
        survived = {topic: [cluster] for topic, cluster in changes.survived.items()}
        perhaps = {t: x for t, x in survived.items() if result.status[x[0]] != "clear"}
        merges = {" + ".join(topics): [cluster] for cluster, topics in changes.merged.items()}
        lists |= {
            "Topics that survived": {t: x for t, x in survived.items() if t not in perhaps},
            "Topics that may have survived, in a doubtful cluster": perhaps,
            "Topics that split": changes.split,
            "Merges of topics into a cluster": merges,
            "Topics that vanished from the labels": changes.vanished,
            "Clusters that are new": changes.new,
        }
    else:
        blank = {pair.cluster for pair in result.pairs if not (pair.score or pair.runner_up)}
        weak = [cluster for cluster in found.junk if cluster not in blank]
        none = [cluster for cluster in found.junk if cluster in blank]
        lists |= {
            "Unmatched, with no evidence in the reference texts": none,
            "Unmatched, with too little evidence for any topic": weak,
            "Topics that no cluster probably covers": found.missing,
            "Clusters that may fuse topics": found.fused,
            "Topics that several clusters fit clearly": found.split,
        }
    lists["Clusters given a topic other than their highest"] = {
        cluster: [f"{result.mapping[cluster]} ({why})"] for cluster, why in result.moved.items()
    }
    return [
        f"{title} ({len(cases):,}): {_cases(cases, everything)}"
        for title, cases in lists.items()
        if cases
    ]


def contradiction_lines(result: LabelResult, everything: bool = False) -> list[str]:
    cases = [
        f"{cluster} fits {topic} better than {result.mapping[cluster]}"
        for cluster, topic in result.contradicted.items()
    ]
    opening = f"The scores contradict your mapping of {counted(len(cases), 'cluster')}"
    return [f"{opening}: {some(cases, everything, '; ')}"] if cases else []


def figure_lines(result: LabelResult) -> list[str]:
    first = sum(bool(pair.score) and pair.rank == 1 for pair in result.pairs)
    lines = [
        f"Mean margin: {score_text(result.mean_margin)} "
        "(a topic's lead over the runner-up; compare sets of labels by this)",
        f"Accuracy: {result.accuracy:.2%} "
        f"(evenly spread cells would give {result.even_spread:.2%})",
        "  This is the mapped cells' share of all score, not the share of right clusters.",
        f"Mapped to their own best topic: {first:,} of {counted(len(result.pairs), 'cluster')} "
        f"(mean reciprocal rank {result.mean_reciprocal_rank:.3f})",
    ]
    if result.cell_auc is not None:
        caveat = " (optimistic: the mapping chose those cells)" if result.is_automatic else ""
        lines.append(f"AUC of mapped against unmapped cells: {result.cell_auc:.3f}{caveat}")
    if chance := result.chance:
        verdict = "better than chance" if chance.p < 0.05 else "not shown to be better than chance"
        lines.append(
            f"Shuffled labels give an accuracy of {chance.expected_accuracy:.2%} "
            f"({counted(chance.shuffles, 'shuffle')}): these are {verdict}, p = {p_value(chance.p)}"
        )
    return lines


def origin_text(origin: dict[str, object]) -> str:
    if "page" in origin:
        return f"{origin['page']}, revision {origin['revision']}"
    return f"{origin['synset']}: {origin['gloss']}"


def score_text(value: float, largest: float = 0) -> str:
    """Three places, or more if even the largest score of its table is small. Only 0 shows as 0."""
    if not value:
        return number(value)
    largest = largest or abs(value)
    text = number(value) if largest >= 0.1 else f"{value:.{2 - math.floor(math.log10(largest))}f}"
    return text if float(text) else f"{value:.1g}"


def some(
    names: Sequence[str], everything: bool, separator: str = ", ", width: int = _LIST_WIDTH
) -> str:
    """As many as fit in `width` characters, or at least one, and a count of the rest."""
    ends = accumulate(len(name) + len(separator) for name in names)
    shown = len(names) if everything else max(sum(end <= width for end in ends), 1)
    if len(names) - shown < 2:
        return separator.join(names)
    return f"{separator.join(names[:shown])}{separator}and {len(names) - shown:,} more"


def _cases(cases: Sequence[str] | Mapping[str, Sequence[str]], everything: bool) -> str:
    if not isinstance(cases, Mapping):
        return some(cases, everything)
    width = _LIST_WIDTH // 4
    groups = [f"{name} → {some(group, everything, width=width)}" for name, group in cases.items()]
    return some(groups, everything, "; ", _GROUPS_WIDTH)


def coverage_columns(mappings: Sequence[TopicMapping]) -> dict[str, Sequence[Cell]]:
    """For a table that compares several mappings to one gold."""
    covered = (f"{len(x.covered_topics()):,} of {len(x.topics):,}" for x in mappings)
    return {
        **{status.title(): [x.status_counts[status] for x in mappings] for status in STATUSES},
        "Topics covered": list(map(Number, covered)),
        "Clearly": [len(x.covered_topics(clearly=True)) for x in mappings],
    }
