"""What a small job costs: a command from start to end, and a call in a loop."""

from pathlib import Path

import goldkey
from benchmarks import inputs
from benchmarks.harness import GOLDKEY, calls, duration, faster, heading, processes, python, row

EXAMPLES = Path(goldkey.__file__).parent / "examples"
COMMANDS = [
    ["labels", "topic_info.csv", "topics.gold"],
    ["clusters", "posts.csv", "--labels", "keywords.csv", "--only", "fit"],
    ["roc", "ranked.txt", "--gold", "collocations.txt"],
    ["collocations", "documents.csv"],
    ["describe", "documents.csv"],
]


def main():
    from sklearn.metrics import average_precision_score, roc_auc_score

    heading("Small runs")
    lines = ([*GOLDKEY, *(EXAMPLES / x if "." in x else x for x in line)] for line in COMMANDS)
    floor, *costs = processes(python("import click, numpy, polars"), *lines, runs=11)
    for (name, *_), cost in zip(COMMANDS, costs, strict=True):
        case = f"`{name}` on the examples, over importing Click, NumPy and Polars"
        measured = f"{duration(cost.seconds)}; {duration(floor.seconds)}"
        row(case, measured, cost.seconds / floor.seconds)
    truth, scores = inputs.scored(1000)
    ours, theirs = calls(
        lambda: goldkey.evaluate_ranking(scores, truth=truth),
        lambda: (roc_auc_score(truth, scores), average_precision_score(truth, scores)),
        runs=201,
    )
    faster("`evaluate_ranking`, 1,000 items", ours, "scikit-learn's AUC and AP alone", theirs, 2)
