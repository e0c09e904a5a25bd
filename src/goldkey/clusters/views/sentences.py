"""The verdicts of a cluster evaluation, in words."""

from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse
from typing import TYPE_CHECKING

from goldkey.clusters.findings import (
    ClosePair,
    ClusterFit,
    Clustering,
    ClusterProfile,
    LabelSetFit,
    LabelSetTest,
    Verdict,
)
from goldkey.clusters.label_sets import paired_tests
from goldkey.clusters.views.tables import HELD_OUT, VERDICTS, rounded
from goldkey.display.text import p_value
from goldkey.errors import counted, listed, option, quoted
from goldkey.stats.intervals import LEVEL

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

_FEWEST_TO_TEST = 6  # With fewer pairs, the sign-flip test cannot reach 5%.
_LEAD_BY_LUCK = 2.7
"""Over √n, two standard errors of a gap in AMI at its noisiest, which is with two classes."""
_WORD_SCORERS = ("tfidf", "lesk", "lesk-classic")
# The worst first. Each follows a number of clusters.
FAULTS: dict[Verdict, str] = {
    "misplaced": "they fit another cluster better",
    "no_fit": "they show no clear fit",
    "broad": "they are too broad",
    "narrow": "they are too narrow",
    "partial": "they fit only in part",
}
_UNJUDGED: dict[Verdict, str] = {
    "too_small": "there are too few documents to judge",
    "no_labels": "there are none",
}


def verdict(result: "ClusterResult") -> list[str]:
    """What a reader in a hurry should know. Of several clusterings, it describes the best."""
    best, *others = result.ranking()
    sets = result.label_sets_of(best)
    # Labels that goldkey made are not the user's to mend, so they matter only if nothing else does.
    mixed = list(_mixed(best))
    shows_labels = bool(sets) and not (sets[0].is_held_out and (mixed or best.quality is not None))
    detail = [*(_labels(result, sets) if shows_labels else ()), *mixed]
    if others and detail:
        detail[0] = f"In {quoted(best.name)}: {detail[0]}"
    lines = [*_choice(best, others, is_main_point=not shows_labels), *detail]
    if result.why_words_only:
        lines.append(f"Judged by words alone, which is less sure: {result.why_words_only}.")
    if result.sampled:
        sample = f"a seeded sample of {result.sampled:,} documents"
        lines.append(f"Judged on {sample}; {option('sample', 'all')} takes every one.")
    return lines


def _choice(best: Clustering, others: list[Clustering], is_main_point: bool) -> Iterator[str]:
    """How good the best run is. Known classes overrule quality."""
    name, figure = quoted(best.name), f"{rounded(best.quality)} (random clusters get about 0)"
    if best.class_names:
        subject = f"{name} agrees best" if others else "Agreement"
        classes = f"{len(best.class_names):,} known class{'es' if best.class_names[1:] else ''}"
        yield f"{subject} with the {classes}: AMI {rounded(best.ami)} (chance is 0, perfect 1)."
        least = (best.ami_all or 0) - _LEAD_BY_LUCK * best.documents**-0.5
        if close := [run.name for run in others if (run.ami_all or 0) > least]:
            yield f"Its lead over {listed(close, 3)} could be chance."
        if best.outliers:
            share = best.outliers / (best.outliers + best.documents)
            yield f"That leaves out {counted(best.outliers, 'outlier')} ({share:.0%})."
    elif best.quality is None:
        if others:
            needs = "that needs known classes, or quality, which needs embeddings"
            yield f"goldkey cannot choose among the {len(others) + 1} clusterings: {needs}."
    elif best.quality < _quality_by_luck(best):
        subject = f"Even the best run, {name}, is" if others else "These clusters are"
        yield f"{subject} no better than random: quality {rounded(best.quality)}."
    elif close := [run.name for run in others if run.is_too_close]:
        lead = f"{name} has the highest quality, {figure}"
        yield f"Too close to call: {lead}, but {listed(close, 3)} may be as good."
    elif others:
        yield f"{name} has the best quality of {len(others) + 1} clusterings: {figure}."
    elif is_main_point:
        yield f"Quality {figure}; compare it only with other clusterings of these documents."


def _quality_by_luck(run: Clustering) -> float:
    """1 / √n of the placed documents, scaled as the quality is by their share of the pairs."""
    placed = run.documents / (run.documents + run.outliers)
    return float(placed**2 * run.documents**-0.5)


def _mixed(run: Clustering) -> Iterator[str]:
    if mixed := [cluster.title for cluster in mixed_clusters(run)]:
        share = f"{len(mixed):,} of {counted(len(run.clusters), 'cluster')}"
        yield f"{share} {'look' if len(mixed) > 1 else 'looks'} mixed: {listed(mixed, 3)}."


def mixed_clusters(run: Clustering) -> list[ClusterProfile]:
    """The most mixed first."""
    return sorted((c for c in run.clusters if c.is_mixed), key=lambda c: -(c.mixed or 0))


def alike_pairs(run: Clustering) -> list[ClosePair]:
    """Under 0, two clusters are less alike than two documents are on average."""
    return [pair for pair in run.closest if pair.closeness > 0]


def _labels(result: "ClusterResult", sets: list[LabelSetFit]) -> Iterator[str]:
    """Of the label sets of one clustering, best first."""
    best = sets[0]
    if best.auc is None:
        subject = f"{quoted(best.name)} is the most coherent" if len(sets) > 1 else "Coherence"
        yield _coherence(subject, best)
        if not all(_is_significant(x) for x in paired_tests(sets, "npmi") if x.better == best.name):
            yield "Its lead could be chance, by a sign-flip test over the clusters."
    elif len(sets) > 1:
        tests = [test for test in result.comparisons if test.better == best.name]
        # It is best only if it beats them all, and a set with a lower mean may be the closer rival.
        test = next(filterfalse(_is_significant, tests), tests[0])
        yield from _comparison(test, best, next(one for one in sets if one.name == test.worse))
    else:
        counts, reasons = Counter(c.verdict for c in best.clusters), {**FAULTS, **_UNJUDGED}
        faults = "".join(f"; in {counts[x]:,} {words}" for x, words in reasons.items() if counts[x])
        clusters = counted(len(best.clusters), "cluster")
        yield f"The labels fit {counts['fits']:,} of {clusters}{faults}."
        means = f"{rounded(best.auc)} (chance is 0.5), mean average precision"
        yield f"Mean AUC {means} {rounded(best.average_precision)}, scored by {result.scorer}."
        if best.npmi is not None and not best.is_held_out:
            yield _coherence("Coherence", best)
    for name, sharing in list(best.shared_names.items())[:1]:
        more = "; other names are shared too" if len(best.shared_names) > 1 else ""
        yield f"The clusters {listed(sharing, 4)} share the name {quoted(name)}{more}."
    if best.is_held_out:
        yield HELD_OUT
    elif result.scorer:
        yield from _what_fit_shows(result.scorer, sets)


def _what_fit_shows(scorer: str, sets: list[LabelSetFit]) -> Iterator[str]:
    has_names = any(one.has_names for one in sets)
    if has_names and scorer in _WORD_SCORERS:
        caveat = f"{scorer} sees only shared words, so it rejects many good names"
        yield f"{caveat}; {option('scorer', 'hybrid')} judges their meaning."
    elif has_names:
        yield "A name that is too specific, or only related, often fits too; see `goldkey sample`."
    if own := [one.name for one in sets if one.is_from_documents]:
        whose = f"The labels of {listed(own)}" if len(sets) > 1 else "The labels"
        yield f"{whose} were made from these documents, which flatters their fit."
    elif not all(one.has_names for one in sets):
        yield "If the keywords were made from these documents, they may fit even random clusters."


def _coherence(subject: str, one: LabelSetFit) -> str:
    if one.npmi is None:
        return "There is no coherence: it needs two or more keywords for a cluster."
    figures = f"NPMI {rounded(one.npmi)} (chance is 0), C_V {rounded(one.c_v)}"
    return f"{subject}: {figures}. Diversity {rounded(one.diversity)}."


def _is_significant(test: LabelSetTest) -> bool:
    return test.p_holm is not None and test.p_holm < LEVEL


def _comparison(test: LabelSetTest, best: LabelSetFit, second: LabelSetFit) -> Iterator[str]:
    better, worse = quoted(best.name), quoted(second.name)
    if _is_significant(test):
        yield f"{better} fits best, clearly ahead of {worse}:"
    elif test.wins > test.losses and test.clusters < _FEWEST_TO_TEST:
        yield f"{better} is ahead of {worse}, but {test.clusters} clusters are too few to be sure:"
    else:
        yield f"{better} and {worse} cannot be told apart on these clusters:"
    means = f"mean AUC {rounded(best.auc)} against {rounded(second.auc)}"
    wins = f"better in {test.wins:,} of {counted(test.clusters, 'cluster')}"
    yield f"{means}, {wins} and worse in {test.losses:,} (p {p_value(test.p_holm)})."


def explanation(cluster: ClusterFit, one: LabelSetFit) -> str:
    """Why a cluster has its verdict, as a phrase that follows its labels."""
    if cluster.verdict is None or cluster.verdict in _UNJUDGED:
        return "too few documents to judge" if cluster.verdict == "too_small" else "not judged"
    rival = next((c for c in one.clusters if c.cluster == cluster.rival), None)
    named = f"cluster {rival.cluster} ({quoted(', '.join(rival.labels), 30)})" if rival else ""
    members = (cluster.r_precision or 0) * cluster.size  # Ties and samples make it a fraction.
    top = f"about {members:,.0f} of the {cluster.size:,} best-scoring documents are members"
    if cluster.verdict == "misplaced":
        return f"fits {named} better"
    if cluster.verdict == "narrow":
        return f"too narrow, as it misses many: {top}"
    if cluster.verdict == "broad":
        return f"too broad, as it fits {named or 'others'} too: {top}"
    if not cluster.best_outsiders and cluster.auc == 0.5:
        return "no fit: it matches no document"
    return f"{VERDICTS[cluster.verdict]}: {top}" + (
        f"; most confused with {named}" if rival else ""
    )
