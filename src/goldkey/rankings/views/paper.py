"""The leaderboard as a table for a paper."""

from collections.abc import Iterator, Sequence

from goldkey.display.table import DisplayTable, Number
from goldkey.rankings.evaluation import Evaluation
from goldkey.rankings.figures import Column
from goldkey.rankings.views.cells import distinct_rankings, main_columns
from goldkey.rankings.views.verdict import figure_text, interval_text


def paper_table(result: Evaluation) -> DisplayTable:
    """The main figures; with strata, for the whole and then for each."""
    columns = main_columns(result)
    header = ["Ranking", *(column.label for column in columns)]
    if result.has_interval(columns[0]):
        header.insert(2, "95% CI")
    rows = list(_rows(result, columns))
    if result.strata:
        header.insert(0, result.strata[0].column)
        parts = [("all", result), *((s.name, s.evaluation) for s in result.strata)]
        rows = [
            ["" if number else name, *row]
            for name, part in parts
            if part is not None
            for number, row in enumerate(_rows(part, columns))
        ]
    return DisplayTable(header, rows, _note(result))


def _rows(result: Evaluation, columns: Sequence[Column]) -> Iterator[list[str | Number]]:
    board = distinct_rankings(result)
    best = {c: max(board.values(), key=lambda ranking: ranking.value(c) or 0) for c in columns}
    against_best = {column: result.against(best[column].name, column) for column in columns}
    for title, ranking in board.items():
        row: list[str | Number] = [title]
        for column in columns:
            value, pair = ranking.value(column), against_best[column].get(ranking.name)
            text = figure_text(value)
            is_best = value is not None and text == figure_text(best[column].value(column))
            is_worse = not is_best and pair is not None and pair.winner is not None
            row.append(Number(text, bold=is_best and len(board) > 1, mark="†" * is_worse))
        if result.has_interval(columns[0]):
            row.insert(2, Number(interval_text(ranking.interval(columns[0]))))
        yield row


def _note(result: Evaluation) -> str:
    means = f"Means over {result.groups.count:,} groups. " if result.groups else ""
    if len(distinct_rankings(result)) == 1:
        return means.strip()
    tests = "paired t-test"
    if not result.groups:
        tests = "paired resampling test" + ", for AUC DeLong's test" * ("auc" in result.tests)
    return f"{means}Bold: best. † Worse than the best at p < 0.05 ({tests}; Holm's correction)."
