import sys
from pathlib import Path
from typing import Any

from click import argument, command, option

from goldkey.display import console, options
from goldkey.display.outputs import Outputs
from goldkey.rankings import defaults


@command(short_help="Judge and compare rankings by their ROC curves.")
@argument(
    "ranked",
    nargs=-1,
    required=True,
    help="Plain lists, tables, or NSP's output. Several are compared.",
)
@option("--gold", metavar="FILE|wordnet", help="The right items, if the list has no marks.")
@options.column("--truth", "marks (in the gold, with --gold)")
@option("--score", metavar="COL", multiple=True, help="A column of scores; repeat to compare.")
@option("--item", metavar="COL", multiple=True, help="The column of items; repeat to join words.")
@option("--lower-is-better", is_flag=True, help="Low scores rank first, as p-values do.")
@option(
    "--at",
    metavar="N",
    type=int,
    multiple=True,
    help="Precision and recall of the top N.",
    show_default=", ".join(map(str, defaults.AT)),
)
@option(
    "--missing",
    metavar="ignore|count",
    default=defaults.MISSING,
    help="Ignore the gold items that the list lacks, or count them as never found.",
)
@option("--exact", is_flag=True, help="Match items letter for letter.")
@option("--max-fpr", metavar="RATE", default=defaults.MAX_FPR, help="Where the partial AUC ends.")
@options.wordnet
@options.encoding
@option("--table", is_flag=True, help="Print the running TP and FP totals.")
@option("--all", "everything", is_flag=True, help="List every paired test.")
@options.as_json
@option("--plot", metavar="FILE", help="Draw the curves: .png, .svg or .pdf.")
@option(
    "--curve",
    metavar="roc|pr|precision",
    multiple=True,
    help="What --plot draws.",
    show_default="all three",
)
@options.report
@option("--export", metavar="FILE", help="Write the leaderboard: .csv, .md, .tex…")
def roc(
    ranked: tuple[str, ...],
    gold: str | None,
    table: bool,
    everything: bool,
    as_json: bool,
    plot: str | None,
    curve: tuple[str, ...],
    report: str | None,
    export: str | None,
    **settings: Any,
) -> None:
    """Judge rankings by their ROC curves, and test which is better.

    \b
    Examples:
      goldkey roc candidates.txt --gold collocations.txt --table
      goldkey roc scored.tsv --gold wordnet --plot roc.png
      goldkey roc models.csv --truth label --score old --score new
    """
    from goldkey.errors import InputError
    from goldkey.rankings.evaluate import evaluate_ranking
    from goldkey.rankings.views.text import ranking_text, walk_text

    outputs = Outputs(plot, report, export)
    outputs.check([*ranked, gold])
    if curve and not plot:
        raise InputError("--curve has no use without --plot FILE; add that")
    with console.showing_progress() as progress:
        result = evaluate_ranking(list(map(Path, ranked)), gold, progress=progress, **settings)
    outputs.write(result, **({"curves": curve} if curve else {}))
    if table and as_json:
        walks = {name: result.walk(name).to_dicts() for name in result.curves}
        sys.stdout.buffer.write(result.to_json(tables=walks) + b"\n")
        console.print_notes(result.notes)
        return
    if table:
        sys.stdout.writelines(walk_text(result))
    console.print_result(result, as_json, lambda: ranking_text(result, everything))
