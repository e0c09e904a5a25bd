"""How likely each topic is to be a cluster's true one, where the gold may hold none that is.

The model is a conditional logit (McFadden 1974): a cluster chooses among its best topics and "none
of these". A first round weighs each pair's own evidence. A second corrects that for what the first
shows of the whole. `benchmarks/calibration.py` fits the coefficients in `calibration.json`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import ArrayLike

from goldkey.arrays import Bools, Floats, Ints, in_rows
from goldkey.labels.mapping import best_columns, one_to_one

CLEAR = 0.8
"""From this probability a match is clear. The three cuts were chosen on the calibration's data."""
PROBABLE = 0.5
"""From this it covers its topic."""
POSSIBLE = 0.07
"""Below this a cluster is unmatched, as 19 in 20 are against a gold on another subject."""
NOT_CLEAR, NOT_PROBABLE = 0.75, 0.45
"""Ceilings, for matches that must stay below a cut."""

CALIBRATION = Path(__file__).with_name("calibration.json")

_CANDIDATES = 8  # The true topic is all but never further down.
_NOISE = 0.03  # Added before a logarithm, so that the ratio of two scores near 0 says little.
# One or two other clusters say little about a topic, so this many average ones are added to them.
_USUAL_CLUSTERS = 3
_SUREST = 0.99  # The data's own categories are no surer.

Terms = Mapping[str, ArrayLike]
Coefficients = Mapping[str, Mapping[str, float]]
"""For the rounds "pair" and "whole", the weight of each term."""


@dataclass(frozen=True, eq=False)
class MatchEvidence:
    """What is known of each cluster (a row) and each topic (a column).

    Attributes:
        kind: Which coefficients apply.
        strength: The score, on the scale that they were fitted to. 0 is no evidence.
        candidates: `candidates_by(strength)`.
        cues: Further terms: one for each candidate, or anything that broadcasts to that.
        ceiling: The highest probability that each candidate may get.
    """

    kind: str
    strength: Floats
    candidates: Ints
    cues: Terms
    ceiling: ArrayLike

    def probabilities(
        self, coefficients: Coefficients | None = None, out: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """For each cluster, the probability of each topic (written to `out`) and that of none."""
        coefficients = coefficients or _calibration()[self.kind]
        first = log_odds(self.pair_terms, coefficients["pair"])
        shares = self._shares(log_odds(self.whole_terms(first), coefficients["whole"]))
        ceiling = np.minimum(self.ceiling, _SUREST, dtype=float)
        topics = np.empty(self.strength.shape) if out is None else out
        topics.fill(0)
        np.put_along_axis(topics, self.candidates, np.minimum(shares, ceiling), axis=1)
        return topics, 1 - shares.sum(axis=1)

    @cached_property
    def strongest(self) -> Floats:
        """The candidates' strength."""
        return in_rows(self.strength, self.candidates)

    @cached_property
    def pair_terms(self) -> Terms:
        strength, (clusters, topics) = self.strongest, self.strength.shape
        rival = strength[:, :1].repeat(strength.shape[1], axis=1)
        rival[:, 0] = strength[:, 1] if topics > 1 else 0
        column_sums = self.strength.sum(axis=0)
        usual = _USUAL_CLUSTERS * column_sums.mean() / clusters
        others = column_sums[self.candidates] - strength + usual
        return {
            "constant": 1,
            "strength": strength,
            "log strength": np.log(strength + _NOISE),
            "log best other topic": np.log(rival + _NOISE),
            "log other clusters": np.log(others / (clusters - 1 + _USUAL_CLUSTERS) + _NOISE),
            "log topics": np.log(topics),
            **self.cues,
        }

    def whole_terms(self, first_round: Floats) -> Terms:
        """Where few clusters find a topic, or all crowd on the same few, the gold is on another
        subject or the clusters are random, and a match is luck.

        Where clusters evidently have a topic each, one that is not clear does best with its topic
        in the best one-to-one mapping.
        """
        shares = self._shares(first_round)
        with_topic = (shares.sum() + 0.5) / (len(shares) + 1)
        exclusivity, is_own = self.exclusivity, np.zeros(shares.shape, dtype=bool)
        if exclusivity:
            is_clear = shares >= CLEAR
            is_assigned = self.candidates == one_to_one(self.strength)[:, None]
            is_own = np.where(is_clear.any(axis=1, keepdims=True), is_clear, is_assigned)
        return {
            "constant": 1,
            "first round": first_round,
            "log share with a topic": (1 - exclusivity) * np.log(with_topic),
            "log crowding": np.log(self._crowding(shares[:, 0] > 0)),
            "own topic": exclusivity * is_own,
            "not own topic": exclusivity * ~is_own,
        }

    @cached_property
    def exclusivity(self) -> float:
        """1 if the half of the clusters with the widest leads never share their best topic; 0 if
        they do half as often as chance gives, or more."""
        leads = self.strongest[:, 0] - self.strongest[:, 1:2].sum(axis=1)
        return max(1 - 2 * self._crowding(leads > np.median(leads)), 0)

    def _crowding(self, rows: Bools) -> float:
        """How often two of these clusters share their best topic, over how often chance gives."""
        sizes, count = np.bincount(self.candidates[rows, 0]), rows.sum()
        by_chance = count * (count - 1) / 2 / self.strength.shape[1]
        # Two pairs are added to each, so that a handful of clusters shows nothing.
        return float(((sizes * (sizes - 1)).sum() / 2 + 2) / (by_chance + 2))

    def _shares(self, log_odds: Floats) -> Floats:
        odds = np.exp(log_odds.clip(max=50)) * (self.strongest > 0)
        shares: Floats = odds / (1 + odds.sum(axis=1, keepdims=True))
        return shares


def candidates_by(strength: Floats) -> Ints:
    """The columns of each cluster's strongest topics, best first."""
    return best_columns(strength, _CANDIDATES)


def log_odds(terms: Terms, weights: Mapping[str, float]) -> Floats:
    """Of each candidate against "none of these"."""
    return np.asarray(sum(weights[name] * np.asarray(term) for name, term in terms.items()))


@cache
def _calibration() -> dict[str, Coefficients]:
    by_kind: dict[str, Coefficients] = orjson.loads(CALIBRATION.read_bytes())
    return by_kind
