"""`evaluate_ranking`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np

from goldkey.api.options import several
from goldkey.api.ranking_result import Comparison, Cut, RankingFigures, RankingResult
from goldkey.errors import InputError, require_known, require_range
from goldkey.formats.files import FilePath, distinct_names, is_path, names_file
from goldkey.formats.kinds import is_frame
from goldkey.formats.ranked import ListReader
from goldkey.progress import Progress, silent
from goldkey.ranking import delong
from goldkey.ranking.curve import Corner, Curve
from goldkey.ranking.join import GoldItems, Judged, Ranking, judge
from goldkey.signature import signature

MOST_RANKINGS = 200

_DEFAULT_AT = (10, 100, 1000)


def evaluate_ranking(
    ranked: Any,
    gold: Any = None,
    *,
    truth: Any = None,
    score: str | Iterable[str] | None = None,
    item: str | Iterable[str] | None = None,
    lower_is_better: bool = False,
    at: int | Iterable[int] | None = None,
    missing: str = "ignore",
    exact: bool = False,
    max_fpr: float = 0.1,
    wordnet: FilePath | None = None,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> RankingResult:
    """Judge one ranking or several by their ROC curves, and test which is better.

    `ranked` is a path, a data frame, items in order, a dict from item to score, or what
    `find_collocations` returns; or several of these, in a list or by name in a dict. `gold` is a
    path, the positive items, or "wordnet". Without it, `truth` names a column of marks or holds
    the marks themselves. The options are those of `goldkey roc`.
    """
    require_known("--missing policy", missing, ("ignore", "count"))
    if not 0 < max_fpr <= 1:
        raise InputError(f"--max-fpr must be above 0 and at most 1, not {max_fpr}")
    lengths = sorted(set(map(int, several(at))))
    for length in lengths:
        require_range("--at", length, 1)
    if gold is not None and truth is not None and (not isinstance(truth, str) or _is_wordnet(gold)):
        raise InputError("the truth is given twice; keep --truth or --gold")
    if _holds_marks(gold):
        raise InputError("the gold holds marks, not the right items; pass them as truth=")

    reader = ListReader(truth, several(score), several(item), lower_is_better, encoding)
    lists = reader.ranked(_sources(ranked, gold is not None and not score), gold is not None)
    require_range("the number of rankings", sum(len(x.rankings) for x in lists), 1, MOST_RANKINGS)
    standard = None
    if _is_wordnet(gold):
        from goldkey.sources.wordnet_data import open_wordnet
        from goldkey.sources.wordnet_phrases import multiword_gold

        standard = multiword_gold(open_wordnet(wordnet, progress))
    elif gold is not None:
        standard = GoldItems.of(reader.gold(gold), exact)
    judged = judge(lists, standard, exact)

    never_found = judged.missing_gold if missing == "count" else 0
    curves = {r.name: Curve.of(judged.truth, r.scores, never_found) for r in judged.rankings}
    size = len(judged.truth)
    lengths = lengths or [n for n in _DEFAULT_AT if n <= size] or [size]
    figures = [_figures(r, curves[r.name], judged, lengths, max_fpr) for r in judged.rankings]
    signed = signature(
        "roc",
        direction="lower" if lower_is_better else "higher",
        missing=missing,
        match="exact" if exact else "folded",
        max_fpr=max_fpr,
        gold=judged.gold_digest,
    )
    notes = (*reader.notes, *judged.notes, *_hints(figures, judged, never_found))
    comparisons = _comparisons(judged, curves)
    return RankingResult(tuple(figures), comparisons, missing, notes, signed, judged, curves)


def _is_wordnet(gold: Any) -> bool:
    return isinstance(gold, str) and gold.lower() == "wordnet"


def _holds_marks(gold: Any) -> bool:
    if not isinstance(gold, list | tuple) and not hasattr(gold, "dtype"):
        return False
    return len(gold) > 2 and all(isinstance(x, Real | np.bool_) and x in (0, 1) for x in gold)


def _sources(ranked: Any, may_be_named_lists: bool) -> dict[str, Any]:
    """Each list by its name. Strings in a list are items, unless they are the names of files."""

    def is_whole(value: Any) -> bool:
        return names_file(value) or is_frame(value) or hasattr(value, "measures")

    def is_items(value: Any) -> bool:
        return isinstance(value, Mapping) or (
            isinstance(value, list | tuple) and all(isinstance(v, str | tuple) for v in value[:9])
        )

    if isinstance(ranked, Mapping) and ranked:
        is_named = may_be_named_lists and "item" not in ranked and "ngram" not in ranked
        if all(is_whole(v) or (is_named and is_items(v)) for v in ranked.values()):
            return {str(name): value for name, value in ranked.items()}
    sources: Sequence[Any] = [ranked]
    is_filled_list = isinstance(ranked, list | tuple) and ranked
    if is_filled_list and all(is_whole(v) or (isinstance(v, list) and is_items(v)) for v in ranked):
        sources = ranked
    if len(sources) == 1 and not is_path(sources[0]):
        return {"ranking": sources[0]}
    return dict(zip(distinct_names(sources, "ranking"), sources, strict=True))


def _figures(
    ranking: Ranking, curve: Curve, judged: Judged, lengths: Sequence[int], max_fpr: float
) -> RankingFigures:
    def cut(corner: Corner) -> Cut:
        size = corner.tp + corner.fp
        threshold = ranking.shown(curve.ordered[[-size]]).item()
        return Cut(threshold, size, corner.tp, corner.fp, corner.value)

    found, tops = int(curve.tp[-1]), [curve.precision_at(length) for length in lengths]
    raw, mcclish = curve.partial_auc(max_fpr)
    return RankingFigures(
        name=ranking.name,
        items=len(judged.truth),
        positives=found,
        missing_gold=judged.missing_gold,
        unjudged=judged.unjudged,
        unlisted=ranking.unlisted,
        auc=curve.auc,
        auc_ci=delong.auc_interval(curve),
        max_fpr=max_fpr,
        partial_auc_raw=raw,
        partial_auc_mcclish=mcclish,
        average_precision=curve.average_precision(),
        baseline_precision=found / len(judged.truth) * (found / curve.positives),
        precision_at={top.n: top.precision for top in tops},
        precision_at_range={top.n: (top.worst, top.best) for top in tops},
        recall_at={top.n: top.recall for top in tops},
        best_youden=cut(curve.best_by_youden()),
        best_f1=cut(curve.best_by_f1()),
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
            remedy = "if its low scores are the good ones, add --lower-is-better"
            if ranking.is_reversed:
                remedy = "it is read with its first row, or its lowest value, as the best"
            yield f"{figure.name} ranks worse than chance; {remedy}"
