"""Whether intervals cover the truth, and whether tests keep their size and their power.

Scores are binormal. The truth, and the permutation tests that power is measured against, are
worked out here from plain definitions. tests/rankings/test_simulations.py runs a small part.
"""

import itertools
import math
from functools import cache, partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr
from scipy.stats import rankdata

from goldkey import evaluate_ranking

SIZES = [(20, 5), (50, 10), (200, 5), (200, 30), (1000, 10), (1000, 100), (5000, 30), (5000, 500)]
AUCS = (0.6, 0.8, 0.9, 0.98)
SHAPES = [(1, False), (2, False), (0.5, False), (1, True)]
GROUPS = (2, 3, 5, 10, 20, 50)
FIGURES = {"auc": "AUC", "average_precision": "AP", "precision_at_10": "P@10"}


class Setting(NamedTuple):
    items: int
    positives: int
    auc: float
    spread: float = 1
    """The standard deviation of the positives' scores; the negatives' is 1."""
    is_tied: bool = False
    """Scores are rounded down to whole numbers, which leaves about six."""
    groups: int = 0
    rival_spread: float = 0
    """That of the second ranking, if it differs: then the two curves cross."""

    def __str__(self):
        shape = f", spread {self.spread}" * (self.spread != 1) + ", tied" * self.is_tied
        shape += f", rival's spread {self.rival_spread}" * bool(self.rival_spread)
        groups = f", {self.groups} groups" * bool(self.groups)
        return f"{self.positives} of {self.items:,}, AUC {self.auc}{shape}{groups}"

    def draw(self, random, lists=1, aucs=None):
        """The truth, and for each AUC the scores of so many lists. Two rankings correlate 0.6."""
        truth = np.arange(self.items) < self.positives
        shared, scores = random.normal(size=(lists, self.items)), []
        for auc in aucs or [self.auc]:
            spread = self.rival_spread if scores and self.rival_spread else self.spread
            noise = 0.6**0.5 * shared + 0.4**0.5 * random.normal(size=shared.shape)
            lead = NormalDist().inv_cdf(auc) * math.hypot(1, spread)
            drawn = np.where(truth, lead + spread * noise, noise)
            scores.append(np.floor(drawn) if self.is_tied else drawn)
        return truth, *scores

    def evaluate(self, random, aucs, by=None):
        truth, *scores = self.draw(random, max(self.groups, 1), aucs)
        table = {f"r{number}": rows.ravel() for number, rows in enumerate(scores)}
        options = {"score": list(table), "truth": np.tile(truth, max(self.groups, 1))}
        if self.groups:
            table["query"], options["group"] = np.arange(self.groups).repeat(self.items), "query"
        options |= {"by": by, "at": 10, "resamples": 200, "seed": int(random.integers(1000))}
        return evaluate_ranking(table, **options), scores


def plain_figures(truth, scores):
    """For each row of scores."""
    ranks = rankdata(-scores, "max", axis=1)[:, truth]
    firsts = rankdata(-scores, "min", axis=1)[:, truth]
    m, n = truth.sum(), (~truth).sum()
    return {
        "auc": 1 - ((ranks + firsts).sum(axis=1) - m * (m + 1)) / (2 * m * n),
        "average_precision": (rankdata(ranks, "max", axis=1) / ranks).mean(axis=1),
        "precision_at_10": ((11 - firsts) / (ranks - firsts + 1)).clip(0, 1).sum(axis=1) / 10,
    }


@cache
def true_figures(setting):
    """Means over lists of this size; but one list's AP estimates that of an endless one."""
    random = np.random.default_rng(0)
    if setting.groups:
        figures = plain_figures(*setting.draw(random, 10_000))
        return {name: values.mean() for name, values in figures.items()}
    truth, scores = setting.draw(random, 1000)
    tenth = np.partition(scores, -10, axis=1)[:, [-10]]
    above, tied = scores > tenth, scores == tenth
    places_left = (10 - above.sum(axis=1)) / tied.sum(axis=1)
    hits = above[:, truth].sum(axis=1) + tied[:, truth].sum(axis=1) * places_left
    return endless_figures(setting) | {"precision_at_10": hits.mean() / 10}


def endless_figures(setting):
    cuts = np.arange(40, -30, -1 if setting.is_tied else -0.002)
    lead = NormalDist().inv_cdf(setting.auc) * math.hypot(1, setting.spread)
    tpr, fpr = ndtr((lead - cuts) / setting.spread), ndtr(-cuts)
    hits, misses = tpr * setting.positives, fpr * (setting.items - setting.positives)
    return {
        "auc": np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2,
        "average_precision": np.diff(tpr) @ (hits / (hits + misses + 1e-300))[1:],
    }


def covers(result, ranking, truths):
    columns = {column.name: column for column in result.settings.columns}
    intervals = [result[ranking].interval(columns[name]) for name in FIGURES]
    return [
        low <= truths[name] <= high for name, (low, high) in zip(FIGURES, intervals, strict=True)
    ]


def rejects(result):
    return [any(pair.winner for pair in result.tests[name]) for name in FIGURES]


def coverage_and_size(setting, runs, random, rankings=2):
    """For each figure: how often its interval holds the truth, and how often equals differ."""
    truths, covered, rejected = true_figures(setting), [], []
    for _ in range(runs):
        result, _ = setting.evaluate(random, [setting.auc] * rankings)
        covered += [covers(result, ranking.name, truths) for ranking in result.rankings]
        rejected.append(rejects(result))
    return np.mean(covered, axis=0), np.mean(rejected, axis=0)


@cache
def matching_auc(setting, name):
    """The rival's AUC at which its mean figure, over lists of this size, equals the first's."""
    if name == "auc":
        return setting.auc

    def figure(one):
        drawn = one.draw(np.random.default_rng(0), 200_000 // one.items)
        return plain_figures(*drawn)[name].mean()

    rival, target = setting._replace(spread=setting.rival_spread), figure(setting)
    return brentq(lambda x: figure(rival._replace(auc=x)) - target, 0.01, 0.9999, xtol=2e-4)


def size_with_unequal_spreads(setting, name, runs, random):
    """How often two rankings differ by a figure that is equal, though their curves cross."""
    auc = matching_auc(setting, name)
    results = (setting.evaluate(random, [setting.auc, auc], by=name)[0] for _ in range(runs))
    return np.mean([result.comparisons[0].p < 0.05 for result in results])


def permutation_rejects(setting, a, b, random, draws=199):
    """Swaps each item's two ranks, or with groups each group's two figures."""
    truth = np.arange(setting.items) < setting.positives
    stays = random.random((draws + 1, setting.groups or setting.items)) < 0.5
    stays[0] = True
    if setting.groups:
        first, second = plain_figures(truth, a), plain_figures(truth, b)
        gaps = [(2 * stays - 1) @ (first[name] - second[name]) for name in FIGURES]
    else:
        a, b = rankdata(a), rankdata(b)
        first, second = (plain_figures(truth, np.where(x, a, b)) for x in (stays, ~stays))
        gaps = [first[name] - second[name] for name in FIGURES]
    return [np.mean(np.abs(gap) >= abs(gap[0]) - 1e-12) <= 0.05 for gap in gaps]


def power(setting, rival_auc, runs, random):
    """For each figure: how often goldkey's test finds the gap, and how often a permutation test."""
    ours, theirs = [], []
    for _ in range(runs):
        result, scores = setting.evaluate(random, [setting.auc, rival_auc])
        ours.append(rejects(result))
        theirs.append(permutation_rejects(setting, *scores, random))
    return np.mean(ours, axis=0), np.mean(theirs, axis=0)


def blend_errors(setting, inputs, runs, random):
    """One input has the setting's AUC, and the rest are noise, so no blend can be better.

    Returns how often each interval holds that input's figure, and how often the two differ.
    """
    truths, covered, rejected = true_figures(setting), [], []
    for _ in range(runs):
        truth, (first,) = setting.draw(random)
        scores = {"first": first} | {
            f"n{n}": random.normal(size=len(truth)) for n in range(1, inputs)
        }
        result = evaluate_ranking(scores, truth=truth, blend=True, at=10, resamples=200)
        covered.append(covers(result, "blend", truths))
        pairs = (
            x for name in FIGURES for x in result.tests[name] if (x.a, x.b) == ("first", "blend")
        )
        rejected.append([pair.p < 0.05 for pair in pairs])
    return np.mean(covered, axis=0), np.mean(rejected, axis=0)


def report(kind, simulate, settings, runs):
    """The worst of many short runs is mostly luck, so the worst two are run afresh, longer."""
    from benchmarks.harness import row

    def percents(setting, runs):
        return 100 * np.array(simulate(setting, runs))

    covered, rejected = np.stack([percents(setting, runs) for setting in settings], axis=-1)
    again = cache(lambda place: percents(settings[place], 7 * runs))
    for figure, label in enumerate(FIGURES.values()):
        case, median = f"{kind}: the interval of {label} covers", np.median(covered[figure])
        bound = {"at_least": 93} if median < 95 else {"at_most": 98}
        row(f"{case}, median", f"{len(settings)} settings", median, unit="%", **bound)
        worst, place = min((again(x)[0, figure], x) for x in covered[figure].argsort()[:2])
        row(f"{case}, worst", settings[place], worst, at_least=90, unit="%")
        worst, place = max((again(x)[1, figure], x) for x in rejected[figure].argsort()[-2:])
        measured = f"median {np.median(rejected[figure]):.1f}%; {settings[place]}"
        row(f"{kind}: the test of {label} errs, worst", measured, worst, at_most=7, unit="%")


def report_one_list(runs, random):
    lists = [
        Setting(*size, auc, *shape) for size, auc, shape in itertools.product(SIZES, AUCS, SHAPES)
    ]
    report("One list", partial(coverage_and_size, random=random), lists, runs)


def report_groups(runs, random):
    grouped = [
        Setting(*size, auc, groups=groups)
        for size, auc, groups in itertools.product([(20, 5), (100, 5)], (0.6, 0.9, 0.98), GROUPS)
    ]
    report("Groups", partial(coverage_and_size, random=random), grouped, runs)


def report_crossing_curves(runs, random):
    from benchmarks.harness import row

    shapes = itertools.product((5, 10, 30, 100), (0.7, 0.9, 0.98), (2, 4))
    crossing = [Setting(10 * m, m, auc, rival_spread=spread) for m, auc, spread in shapes]
    for name, label in FIGURES.items():
        errs = partial(size_with_unequal_spreads, name=name, random=random)
        suspects = sorted(crossing, key=partial(errs, runs=runs))[-2:]
        worst, setting = max((errs(setting, runs=7 * runs), setting) for setting in suspects)
        case = f"Unequal spreads: the test of {label} errs, worst"
        row(case, setting, 100 * worst, at_most=7, unit="%")


def report_blend(runs, random):
    sizes = [(30, 8), (200, 30), (1000, 100)]
    blends = [Setting(*size, auc) for size in sizes for auc in (0.5, 0.8)]
    report("Blend of three", lambda x, runs: blend_errors(x, 3, runs, random), blends, runs)


def report_power(runs, random):
    from benchmarks.harness import row

    gaps = [
        (Setting(20, 10, 0.95), 0.7),
        (Setting(200, 5, 0.95), 0.7),
        (Setting(200, 10, 0.95), 0.8),
        (Setting(200, 30, 0.9, 2), 0.8),
        (Setting(200, 30, 0.9, is_tied=True), 0.75),
        (Setting(1000, 10, 0.9), 0.7),
        (Setting(1000, 100, 0.75), 0.68),
        (Setting(20, 5, 0.85, groups=8), 0.7),
        (Setting(20, 5, 0.8, groups=30), 0.75),
    ]
    ours, theirs = np.transpose([power(*gap, 2 * runs, random) for gap in gaps], (1, 2, 0))
    for label, own, other in zip(FIGURES.values(), ours, theirs, strict=True):
        ratios = np.where(other >= 0.1, own / other.clip(min=0.1), np.inf)  # Else mostly noise.
        for case, is_few in (("5 to 10 positives", True), ("more, or groups", False)):
            among = [(x.positives <= 10 and not x.groups) == is_few for x, _ in gaps]
            worst = np.where(among, ratios, np.inf).argmin()
            measured = f"{own[worst]:.0%} against {other[worst]:.0%}; {gaps[worst][0]}"
            row(f"Power of the test of {label}, {case}", measured, ratios[worst], at_least=0.9)


def main(runs=150):
    from benchmarks.harness import SHARED, heading, row

    heading("Rankings: intervals, tests and the blend")
    for part in report_one_list, report_groups, report_crossing_curves, report_blend, report_power:
        part(runs, np.random.default_rng(103))
    for truth, target in (("b.TP", 0.45), ("b.fvg", 0.3)):
        result = evaluate_ranking(SHARED / "krenn/pp-verb.tsv", truth=truth, blend=True, by="ap")
        single = next(ranking for ranking in result.leaderboard() if ranking.name != "blend")
        p = result.against("blend", result.settings.by)[single.name].p_adjusted
        measured = f"{single.name} alone {single.average_precision:.2f}, p = {p:.1g}"
        found = result["blend"].average_precision
        row(f"Blend's AP on Krenn, `{truth}`", measured, found, at_least=target, unit="")
