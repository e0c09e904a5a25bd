"""Judging rankings against their gold."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from numpy.typing import ArrayLike

from goldkey.arguments import Frame, several
from goldkey.errors import InputError, option, require_known, require_range
from goldkey.progress import Progress, silent
from goldkey.rankings import defaults, delong
from goldkey.rankings.curve import Curve
from goldkey.rankings.evaluation import Comparison, RankingFigures
from goldkey.rankings.figures import FIGURES, Scored
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.readers.read import read_judged
from goldkey.rankings.result import RankingResult
from goldkey.signature import signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath


def evaluate_ranking(
    ranked: FilePath | Frame | Mapping[Any, Any] | Iterable[Any],
    gold: FilePath | Frame | Iterable[Any] | None = None,
    *,
    truth: str | ArrayLike | None = None,
    score: str | Iterable[str] | None = None,
    item: str | Iterable[str] | None = None,
    lower_is_better: bool = False,
    at: int | Iterable[int] | None = None,
    missing: str = defaults.MISSING,
    exact: bool = False,
    max_fpr: float = defaults.MAX_FPR,
    wordnet: FilePath | None = None,
    encoding: str = ENCODING,
    progress: Progress = silent,
) -> RankingResult:
    """Judge one ranking or several by their ROC curves, and test which is better.

    Args:
        ranked: A path, a data frame, items in order, a dict from item to score, or what
            `find_collocations` returns; or several of these, in a list or by name in a dict.
        gold: The right items, the path of their file, or "wordnet".
        truth: The column of marks, or the marks themselves, one for each row.
        score: The column of scores, or several to compare.
        item: The column of items, or several whose words are joined.
        lower_is_better: Low scores rank first, as p-values do.
        at: The lengths n for precision and recall at n. None is 10, 100 and 1,000.
        missing: "ignore" the gold items that the list lacks, or "count" them as never found.
        exact: Match items letter for letter, without folding case.
        max_fpr: The false-positive rate at which the partial AUC ends.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        encoding: The encoding of the input files.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each ranking's figures, and a paired test of each two.

    Example:
        >>> ranked = ["full moon", "hot oven", "compost heap", "the oven"]
        >>> evaluate_ranking(ranked, gold=["full moon", "compost heap"]).best.auc
        0.75
    """
    require_known("policy for missing items", missing, ("ignore", "count"))
    if not 0 < max_fpr <= 1:
        raise InputError(f"{option('max_fpr')} must be above 0 and at most 1, not {max_fpr}")
    lengths = sorted(set(map(int, several(at))))
    for length in lengths:
        require_range("at", length, 1)
    judged = read_judged(
        ranked,
        gold,
        truth=truth,
        score=score,
        item=item,
        lower_is_better=lower_is_better,
        exact=exact,
        encoding=encoding,
        wordnet=wordnet,
        progress=progress,
    )
    if judged.truth.all() or not judged.truth.any():
        raise InputError("the list has no negatives or no positives; a ROC curve needs both")

    never_found = judged.missing_gold if missing == "count" else 0
    curves = {r.name: Curve.of(judged.truth, r.scores, never_found) for r in judged.rankings}
    size = len(judged.truth)
    lengths = lengths or [n for n in defaults.AT if n <= size] or [size]
    figures = [_figures(r, curves[r.name], judged, lengths, max_fpr) for r in judged.rankings]
    signed = signature(
        "roc",
        direction="lower" if lower_is_better else "higher",
        missing=missing,
        match="exact" if exact else "folded",
        max_fpr=max_fpr,
        gold=judged.gold_digest,
    )
    notes = (*judged.notes, *_hints(figures, judged, never_found))
    comparisons = _comparisons(judged, curves)
    return RankingResult(tuple(figures), comparisons, missing, notes, signed, judged, curves)


def _figures(
    ranking: Ranking, curve: Curve, judged: Judged, lengths: Sequence[int], max_fpr: float
) -> RankingFigures:
    found, scored = int(curve.tp[-1]), Scored(ranking, curve, lengths, max_fpr)
    return RankingFigures(
        name=ranking.name,
        items=len(judged.truth),
        positives=found,
        missing_gold=judged.missing_gold,
        unjudged=judged.unjudged,
        unlisted=ranking.unlisted,
        max_fpr=max_fpr,
        baseline_precision=found / len(judged.truth) * (found / curve.positives),
        precision_at_range={t.n: (t.worst, t.best) for t in map(curve.precision_at, lengths)},
        figures={key: figure.compute(scored) for key, figure in FIGURES.items()},
    )


def _comparisons(judged: Judged, curves: Mapping[str, Curve]) -> tuple[Comparison, ...]:
    if len(curves) < 2:
        return ()
    placed = {
        r.name: delong.placements(curves[r.name], judged.truth, r.scores) for r in judged.rankings
    }
    pairs = list(combinations(curves, 2))
    tests = [delong.paired_test(placed[a], placed[b]) for a, b in pairs]
    adjusted = delong.holm([p for _, p in tests])
    return tuple(
        Comparison(a, b, curves[a].auc - curves[b].auc, z, p, p_adjusted)
        for (a, b), (z, p), p_adjusted in zip(pairs, tests, adjusted, strict=True)
    )


def _hints(figures: Sequence[RankingFigures], judged: Judged, never_found: int) -> Iterable[str]:
    for ranking, figure in zip(judged.rankings, figures, strict=True):
        over_the_list = figure.auc * (figure.positives + never_found) / figure.positives
        if over_the_list < 0.5 and not figure.unlisted:
            remedy = f"if its low scores are the good ones, add {option('lower_is_better', True)}"
            if ranking.is_reversed:
                remedy = "it is read with its first row, or its lowest value, as the best"
            yield f"{figure.name} ranks worse than chance; {remedy}"
