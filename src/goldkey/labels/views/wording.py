"""A label evaluation in sentences, for the terminal and the page alike. None is escaped yet."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from goldkey.display.text import number, p_value
from goldkey.errors import counted
from goldkey.labels.probability import CLEAR
from goldkey.labels.verdict import TopicMapping

if TYPE_CHECKING:
    from goldkey.labels.result import LabelResult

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
            "Topics that vanished": changes.vanished,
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
        f"Mean margin: {margin_text(result.mean_margin)} "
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


def score_text(value: float | None, largest: float) -> str:
    """Three places, or more if even the largest score of its table is small. Only 0 shows as 0."""
    if not value:
        return number(value)
    text = number(value) if largest >= 0.1 else f"{value:.{2 - math.floor(math.log10(largest))}f}"
    return text if float(text) else f"{value:.1g}"


def margin_text(value: float) -> str:
    return score_text(value, abs(value))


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
