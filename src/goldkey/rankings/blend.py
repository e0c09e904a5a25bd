"""A logistic regression on all the scores, judged by cross-validation (after Pecina, 2010)."""

from dataclasses import dataclass, replace

import numpy as np

from goldkey.arrays import Bools, Floats, Ints
from goldkey.errors import InputError, counted, option
from goldkey.progress import Progress
from goldkey.rankings.judged import Judged, Ranking

NAME = "blend"
_FOLDS, _LEAST_OF_A_CLASS = 10, 5
_BLOCK = 2**14


@dataclass(frozen=True, eq=False)
class Blend:
    """A combination of the rankings, fitted on all judged items.

    Attributes:
        weights: For each ranking, the gain in log-odds when the signed logarithm of its score
            improves by one standard deviation. Rankings that are alike share weight in arbitrary
            ways, so a weight does not say how good a ranking is alone.
        folds: The number of folds by which the blend was judged.
        unjudged_scores: The probability of each item that the gold does not judge.
        fitted_scores: That of each judged item. The blend is judged by held-out scores instead.
        added_p: For each ranking, the p of a likelihood-ratio test that the others add nothing.
    """

    weights: dict[str, float]
    folds: int
    unjudged_scores: Floats
    fitted_scores: Floats
    added_p: dict[str, float]


def fit_blend(judged: Judged, seed: int, progress: Progress) -> tuple[Blend, Judged]:
    """The blend, and `judged` with its ranking: each item by a model that never saw it."""
    from scipy.special import chdtrc

    _check(judged)
    size, truth, names = len(judged.truth), judged.truth, [r.name for r in judged.rankings]
    features = _features(judged)
    known, unjudged = features[:size], features[size:]
    folds = _folds(judged, known, np.random.default_rng(seed))
    count, every_row = int(folds.max()) + 1, np.ones(size, dtype=bool)

    weights, loss = _fit(known, truth, every_row, np.zeros(features.shape[1]))
    held_out = np.empty(size)
    for fold in range(count):
        progress("fitting the blend", fold, count)
        is_held_out = folds == fold
        # The problem is convex, so the start saves time and leaks nothing.
        held_out[is_held_out] = known[is_held_out] @ _fit(known, truth, ~is_held_out, weights)[0]

    def added_p(column: int) -> float:
        _, loss_alone = _fit(known[:, [0, column]], truth, every_row, weights[[0, column]])
        return float(chdtrc(len(names) - 1, 2 * max(loss_alone - loss, 0)))

    blend = Blend(
        weights=dict(zip(names, weights[1:].tolist(), strict=True)),
        folds=count,
        unjudged_scores=_probability(unjudged @ weights),
        fitted_scores=_probability(known @ weights),
        added_p={name: added_p(column) for column, name in enumerate(names, 1)},
    )
    ranking = Ranking(NAME, _probability(held_out), unjudged=blend.unjudged_scores)
    return blend, replace(judged, rankings=[*judged.rankings, ranking])


def _check(judged: Judged) -> None:
    blend = option("blend", True)
    if len(judged.rankings) < 2:
        raise InputError(f"{blend} combines two rankings or more; name them with {option('score')}")
    if any(ranking.name == NAME for ranking in judged.rankings):
        raise InputError(f"{blend} adds a ranking named {NAME!r}; rename the one that you have")
    positives = int(judged.truth.sum())
    negatives = len(judged.truth) - positives
    if min(positives, negatives) < _LEAST_OF_A_CLASS:
        raise InputError(
            f"{blend} needs at least {_LEAST_OF_A_CLASS} positives and as many negatives; "
            f"there are {counted(positives, 'positive')} and {counted(negatives, 'negative')}"
        )


def _features(judged: Judged) -> Floats:
    """Ones, then each ranking's signed logarithms, standardised on the judged rows."""
    size = len(judged.truth)
    features = np.ones((size + judged.unjudged, len(judged.rankings) + 1), order="F")
    for number, ranking in enumerate(judged.rankings):
        scores = _scores(ranking.whole)
        finite = scores[:size][np.isfinite(scores[:size])]
        low, high = (finite.min(), finite.max()) if len(finite) else (-1, 1)
        scores = np.nan_to_num(scores, neginf=low, posinf=high)
        logs = np.copysign(np.log1p(np.abs(scores)), scores)
        varies = np.ptp(logs[:size]) > 0
        features[:, number + 1] = (logs - logs[:size].mean()) / logs[:size].std() if varies else 0
    return features


def _scores(ranking: Ranking) -> Floats:
    """Minus infinity for an item that the list lacks, which so gets its lowest score."""
    if ranking.levels is None:
        return ranking.scores.astype(np.float64)
    return np.append(ranking.levels, -np.inf)[ranking.scores]


def _folds(judged: Judged, features: Floats, random: "np.random.Generator") -> Ints:
    """Whole groups if there are several; else items, with the positives spread evenly."""
    if judged.groups is not None and len(judged.groups.names) > 1:
        by_name = judged.groups.names.rank("ordinal").to_numpy() - 1
        folds: Ints = random.permutation(len(by_name))[by_name][judged.groups.ids] % _FOLDS
        return folds
    # Sorted before they are shuffled, so that the order of the rows changes nothing.
    keys = np.sum([column * random.normal() for column in features.T], axis=0)
    order = random.permutation(np.lexsort([judged.truth, keys]))
    order = order[judged.truth[order].argsort(kind="stable")]
    positives = int(judged.truth.sum())
    folds = np.empty(len(order), dtype=np.int64)
    folds[order] = np.arange(len(order)) % min(_FOLDS, positives, len(order) - positives)
    return folds


def _fit(features: Floats, truth: Bools, is_used: Bools, start: Floats) -> tuple[Floats, float]:
    """The weights and their loss, by Newton's method.

    A standard normal prior keeps the weights finite where scores are alike.
    """
    penalty = np.append(1e-6, np.ones(len(start) - 1))  # Next to none on the intercept.

    def derivatives(weights: Floats) -> tuple[float, Floats, Floats]:
        loss, slope, curvature = penalty @ weights**2 / 2, penalty * weights, np.diag(penalty)
        for first in range(0, len(truth), _BLOCK):
            rows = slice(first, first + _BLOCK)
            block, marks, used = features[rows], truth[rows], is_used[rows]
            chance = _probability(block @ weights)
            loss -= np.log(np.where(marks, chance, 1 - chance).clip(min=1e-300)) @ used
            slope += ((chance - marks) * used) @ block
            curvature += (block.T * (chance * (1 - chance) * used)) @ block
        return loss, slope, curvature

    weights, (loss, slope, curvature) = start, derivatives(start)
    step = np.linalg.solve(curvature, slope)
    while np.abs(step).max() > 1e-6:
        tried = derivatives(weights - step)
        if tried[0] < loss:
            weights, (loss, slope, curvature) = weights - step, tried
            step = np.linalg.solve(curvature, slope)
        else:
            step /= 2
    return weights - step, loss


def _probability(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(min=-700))))
