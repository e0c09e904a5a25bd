"""The paired tests of every two rankings, corrected for their number."""

from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

from goldkey.rankings.blend import NAME as BLEND
from goldkey.rankings.metrics import MetricColumn
from goldkey.stats.intervals import LEVEL
from goldkey.stats.paired import Test, holm

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

DECIMALS = 4
"""Of the figures in printed tables."""
LAST_DIGIT = 10.0**-DECIMALS


@dataclass(frozen=True)
class Comparison:
    """A paired test of two rankings by one figure.

    Attributes:
        difference: The figure of `a` less that of `b`.
        z: The difference over its standard error; None for the blend.
        p: Two-sided; None if the data allow no test.
        p_adjusted: After Holm's correction over all pairs. Rankings that are alike count once.
        figure: The figure's name, as in `table()`.
        is_identical: The two order the items in the same way.
    """

    a: str
    b: str
    difference: float
    z: float | None
    p: float | None
    p_adjusted: float | None
    figure: str = "auc"
    is_identical: bool = False

    @property
    def winner(self) -> str | None:
        """The better ranking, if the difference is significant at 5% after the correction."""
        if self.p_adjusted is None or self.p_adjusted >= LEVEL:
            return None
        return self.a if self.difference > 0 else self.b

    @property
    def is_tiny(self) -> bool:
        """Whether the difference is less than the last digit of the printed tables."""
        return abs(self.difference) < LAST_DIGIT

    @property
    def verdict(self) -> str:
        if self.is_identical:
            return f"{self.a} and {self.b} rank alike"
        if self.winner is not None:
            claim = f"{self.winner} is better than {self.b if self.winner == self.a else self.a}"
            return f"{claim}, but by less than {LAST_DIGIT}" if self.is_tiny else claim
        if self.p is None:
            return f"{self.a} and {self.b} have too few items to be tested"
        return f"no significant difference between {self.a} and {self.b}"


def compare_pairs(result: "RankingResult", column: MetricColumn) -> tuple[Comparison, ...]:
    """Each two distinct rankings are tested. Those that rank alike share their results."""
    values = {ranking.name: ranking.value(column) or 0.0 for ranking in result.rankings}
    first_alike = {ranking.name: ranking.same_as or ranking.name for ranking in result.rankings}
    pairs = list(combinations(dict.fromkeys(first_alike.values()), 2))
    tests = result.study.tests(column, pairs) if pairs else []

    def checked(a: str, b: str, test: Test) -> Test:
        (z, p), gap = test, values[a] - values[b]
        if z is None or p is None:
            return test
        if not (result.blend and b == BLEND):
            # Ranks in bins may put the other list ahead by a hair, which is no evidence at all.
            return test if z * gap > 0 else (0.0, 1.0)
        # The blend's scores were fitted, so a test of the figure alone would often reject on noise.
        # That of the added scores, which has no z, is one of the whole list's AUC (Demler, Pencina
        # and D'Agostino, 2012). Any other figure must pass its own test too.
        is_whole_auc = column.key == "auc" and not (result.groups or result.settings.is_stratum)
        return None, 1.0 if gap >= 0 else max(result.blend.added_p[a], 0 if is_whole_auc else p)

    tests = [checked(a, b, test) for (a, b), test in zip(pairs, tests, strict=True)]
    found: dict[tuple[str, str], tuple[float | None, float | None, float | None]] = {}
    for (a, b), (z, p), adjusted in zip(pairs, tests, holm([p for _, p in tests]), strict=True):
        found[a, b], found[b, a] = (z, p, adjusted), (z and -z, p, adjusted)
    return tuple(
        Comparison(
            a,
            b,
            values[a] - values[b],
            *found.get((first_alike[a], first_alike[b]), (0.0, 1.0, 1.0)),
            figure=column.name,
            is_identical=first_alike[a] == first_alike[b],
        )
        for a, b in combinations(values, 2)
    )
