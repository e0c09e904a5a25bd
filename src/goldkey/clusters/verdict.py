"""A label's fit in one word, from the way that it ranks the documents."""

import math

from goldkey.clusters.figures import Verdict
from goldkey.rankings.curve import Curve
from goldkey.rankings.delong import auc_interval

_FEWEST_DOCUMENTS = 3
_MOSTLY, _NEARLY_ALL = 0.5, 0.75
_LEAST_AUC = 2 / 3
"""A member should outscore an outsider at least twice as often as the reverse."""


def verdict_of(own: Curve, against_rival: Curve | None, rival: Curve | None) -> Verdict:
    """From the label's ROC curves.

    Args:
        own: Its own cluster against all other documents.
        against_rival: Its own cluster against the rival alone, if it has a rival.
        rival: The rival against all other documents, if it outscores the label's own cluster.
    """
    interval = auc_interval(own)
    if interval is None or own.positives < _FEWEST_DOCUMENTS:
        return "too_small"
    found = _found(own)
    if rival and against_rival and _found(rival) >= max(_MOSTLY, 2 * found):
        lead = auc_interval(against_rival)
        if lead and lead[1] < 0.5:
            return "misplaced"
    if interval[0] <= 0.5:
        return "no_fit"
    if against_rival and against_rival.auc < _LEAST_AUC and own.auc >= _LEAST_AUC:
        return "broad"
    if found >= _MOSTLY:
        return "fits"
    if _found(own, share=0.25) >= _NEARLY_ALL:
        return "narrow"
    return "broad" if own.auc >= _LEAST_AUC else "no_fit"


def _found(curve: Curve, share: float = 1) -> float:
    """Precision in the top `share` × cluster size places, scaled so that chance gives 0."""
    chance = curve.positives / (curve.positives + curve.negatives)
    precision = curve.precision_at(math.ceil(share * curve.positives)).precision
    return (precision - chance) / (1 - chance)
