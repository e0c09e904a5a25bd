"""A label's fit in one word, from the way that it ranks the documents."""

import math

from goldkey.clusters.figures import Verdict
from goldkey.rankings.curve import Curve
from goldkey.rankings.delong import auc_interval

_FEWEST_DOCUMENTS = 3
_MOSTLY, _NEARLY_ALL = 0.5, 0.75
_LEAST_AUC = 2 / 3
"""A member should outscore an outsider at least twice as often as the reverse."""
_HIGH_AUC = 0.9
"""Hardly a member is missed."""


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
    has_close_rival = against_rival is not None and against_rival.auc < _LEAST_AUC
    if found >= _MOSTLY and not has_close_rival:
        return "fits"
    # Broad labels score all their members well, and outsiders too. Narrow ones put some members
    # first and miss the others, so a rival may come close to those as well.
    if has_close_rival and own.auc >= _HIGH_AUC:
        return "broad"
    at_the_top = _found(own, share=0.25)
    if at_the_top >= _NEARLY_ALL:
        return "narrow"
    if at_the_top >= _MOSTLY:
        return "partial"
    if own.auc < _LEAST_AUC:
        return "no_fit"
    return "broad" if has_close_rival else "partial"


def _found(curve: Curve, share: float = 1) -> float:
    """Precision in the top `share` × cluster size places, scaled so that chance gives 0."""
    chance = curve.positives / (curve.positives + curve.negatives)
    precision = curve.precision_at(math.ceil(share * curve.positives)).precision
    return (precision - chance) / (1 - chance)
