import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from goldkey.cli import console
from goldkey.cli.outputs import Outputs


def roc(
    ranked: Annotated[
        list[str],
        typer.Argument(
            metavar="RANKED...", help="Plain lists, tables, or NSP's output. Several are compared."
        ),
    ],
    gold: Annotated[
        str | None,
        Option(metavar="FILE|wordnet", help="The right items, if the list has no marks."),
    ] = None,
    truth: Annotated[str | None, console.column("marks (in the gold, with --gold)")] = None,
    score: Annotated[
        list[str] | None, Option(metavar="COL", help="A column of scores; repeat to compare.")
    ] = None,
    item: Annotated[
        list[str] | None, Option(metavar="COL", help="The column of items; repeat to join words.")
    ] = None,
    lower_is_better: Annotated[
        bool, Option("--lower-is-better", help="Low scores rank first, as p-values do.")
    ] = False,
    at: Annotated[
        list[int] | None,
        Option(
            metavar="N", help="Precision and recall of the top N.", show_default="10, 100, 1000"
        ),
    ] = None,
    missing: Annotated[
        str, Option(metavar="ignore|count", help="What gold items do that the list lacks.")
    ] = "ignore",
    exact: Annotated[bool, Option("--exact", help="Match items letter for letter.")] = False,
    max_fpr: Annotated[float, Option(metavar="RATE", help="Where the partial AUC ends.")] = 0.1,
    wordnet: console.WordnetOption = None,
    encoding: console.EncodingOption = "utf-8",
    table: Annotated[bool, Option("--table", help="Print the running TP and FP totals.")] = False,
    everything: Annotated[bool, Option("--all", help="List every paired test.")] = False,
    as_json: console.JsonOption = False,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Draw the curves: .png, .svg or .pdf.")
    ] = None,
    curve: Annotated[
        list[str] | None,
        Option(metavar="roc|pr|precision", help="What --plot draws.", show_default="all three"),
    ] = None,
    report: console.ReportOption = None,
    export: Annotated[
        str | None, Option(metavar="FILE", help="Write the leaderboard: .csv, .md, .tex…")
    ] = None,
) -> None:
    """Judge rankings by their ROC curves, and test which is better.

    \b
    Examples:
      goldkey roc candidates.txt --gold collocations.txt --table
      goldkey roc scored.tsv --gold wordnet --plot roc.png
      goldkey roc models.csv --truth label --score old --score new
    """
    from goldkey.api.ranking import evaluate_ranking
    from goldkey.errors import InputError
    from goldkey.report.ranking import ranking_text, walk_text

    outputs = Outputs(plot, report, export)
    outputs.check([*ranked, gold])
    if curve and not plot:
        raise InputError("--curve has no use without --plot FILE; add that")
    with console.showing_progress() as progress:
        result = evaluate_ranking(
            [Path(name) for name in ranked],
            gold,
            truth=truth,
            score=score,
            item=item,
            lower_is_better=lower_is_better,
            at=at,
            missing=missing,
            exact=exact,
            max_fpr=max_fpr,
            wordnet=wordnet,
            encoding=encoding,
            progress=progress,
        )
    outputs.write(result, **({"curves": curve} if curve else {}))
    if table and as_json:
        walks = {name: result.walk(name).to_dicts() for name in result.curves}
        sys.stdout.buffer.write(result.to_json(tables=walks) + b"\n")
        console.print_notes(result.notes)
        return
    if table:
        sys.stdout.writelines(walk_text(result))
    console.print_result(result, as_json, lambda: ranking_text(result, everything))
