import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from click import BadParameter, UsageError, argument, command, option

from goldkey.display import console, options
from goldkey.errors import require_with
from goldkey.rankings import defaults


def _numbers(_context: object, _parameter: object, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(number) for number in text.split(",")]
    except ValueError:
        raise BadParameter("give numbers with commas between them, such as 5,20,100") from None


def direction(flag: str, help: str) -> Callable[..., Callable[..., Any]]:
    return option(flag, metavar="[LIST]", is_flag=False, flag_value="*", multiple=True, help=help)


def with_directions(ranked: tuple[str, ...], settings: dict[str, Any]) -> tuple[str, ...]:
    """A bare flag is for every list. In `roc --lower-is-better a.tsv`, its value is the list."""
    for key in "lower_is_better", "higher_is_better":
        ranked = ranked or tuple(name for name in settings[key] if name != "*")
        settings[key] = "*" in settings[key] or settings[key]
    if not ranked:
        raise UsageError("Missing argument 'RANKED...'.")
    return ranked


@command(cls=options.SectionedCommand, short_help="Judge rankings, and test which is better.")
@argument(
    "ranked",
    nargs=-1,
    help="Plain lists, tables, TREC runs, or other tools' output. Several are compared.",
)
@options.section("Usual options")
@option(
    "--gold",
    metavar="FILE|wordnet",
    multiple=True,
    help="The right items, if the list has no marks; repeat for several annotators.",
)
@option("--score", metavar="COL", multiple=True, help="A column of scores; repeat to compare.")
@option("--group", metavar="COL", help="Column of documents or queries; none pools them.")
@option(
    "--by",
    metavar="FIGURE",
    help="What orders the leaderboard and is tested: auc, ap, p@100, ndcg@10…",
    show_default="auc; with groups or a sample, ap",
)
@option(
    "--at",
    metavar="N",
    type=int,
    multiple=True,
    help="Precision and recall of the top N.",
    show_default=", ".join(map(str, defaults.AT)),
)
@options.report
@option("--export", metavar="FILE", help="Write the leaderboard: .csv, .md, .tex…")
@option("--plot", metavar="FILE", help="Draw the curves: .png, .svg or .pdf.")
@options.as_json
@options.section("What to work out")
@option(
    "--unjudged",
    metavar="negative|sample|drop",
    help="What the listed items are that a gold with N marks omits.",
)
@option(
    "--missing",
    metavar="ignore|count|trec",
    help="Ignore the gold items that no list holds, or count them as never found.",
    show_default="ignore; with groups trec, which counts them but skips groups in no list",
)
@option("--strata", metavar="COL", help="Also judge within bands of this column, such as count.")
@option(
    "--bands",
    metavar="A,B,…",
    callback=_numbers,
    help="The values at which a new band starts.",
    show_default="four bands of equal size",
)
@option("--blend", is_flag=True, help="Add a cross-validated combination of the scores.")
@option("--max-fpr", metavar="RATE", default=defaults.MAX_FPR, help="Where the partial AUC ends.")
@option("--resamples", metavar="N", default=defaults.RESAMPLES, help="Of a permutation test.")
@option("--seed", metavar="N", default=defaults.SEED, help="For those, and the blend's folds.")
@options.section("How to read the input")
@options.column("--truth", "marks (in the gold, with --gold)")
@option(
    "--positive",
    metavar="VALUE",
    multiple=True,
    help="The mark of the right items, if it is not such as Y or 1.",
)
@option("--item", metavar="COL", multiple=True, help="The column of items; repeat to join words.")
@direction("--lower-is-better", "Low scores rank first: in every list, or in this file or column.")
@direction("--higher-is-better", "High scores rank first. The default, unless goldkey asks.")
@option("--stem", is_flag=True, help="Match items by their stems, as keyphrases are scored.")
@option("--language", metavar="CODE", help="Of the items.", show_default="with --stem, identified")
@option("--exact", is_flag=True, help="Match items letter for letter.")
@options.format("the ranked files: trec, nsp, antconc, nltk, table, list or items")
@options.header
@options.encoding
@option("--gold-encoding", metavar="NAME", help="Encoding of the gold file, if it differs.")
@options.wordnet
@options.section("More output")
@option(
    "--show",
    metavar="FIGURE",
    multiple=True,
    help="A column of the leaderboard, such as f1@5; repeat for more.",
    show_default="the main figures",
)
@option("--name", metavar="NAME", multiple=True, help="What to call a ranking; one for each.")
@option("--table", is_flag=True, help="Print the running TP and FP totals.")
@option("--all", "everything", is_flag=True, help="Print every figure, interval, test and group.")
@option(
    "--curve",
    metavar="roc|pr|precision",
    multiple=True,
    help="What --plot draws.",
    show_default="all three",
)
@option(
    "--corpus", metavar="PATH", multiple=True, help="Texts in which --report shows false positives."
)
@option("--save-missing", metavar="FILE", help="Write the gold items that no list holds.")
@option("--save-groups", metavar="FILE", help="Write the figures of each group: .csv, .tsv…")
@option("--save-blend", metavar="FILE", help="Write the blend's ranking, with the unjudged items.")
def roc(
    ranked: tuple[str, ...],
    gold: tuple[str, ...],
    table: bool,
    curve: tuple[str, ...],
    corpus: tuple[str, ...],
    save_missing: str | None,
    save_groups: str | None,
    save_blend: str | None,
    **settings: Any,
) -> None:
    """Judge rankings against the right items, and test which is better.

    \b
    Examples:
      goldkey roc candidates.txt --gold collocations.txt --table
      goldkey roc scored.tsv --gold wordnet --by p@100 --strata count --plot roc.png
      goldkey roc models.csv --truth label --score old --score new --blend
      goldkey roc keyphrases.tsv --gold keys.tsv --group doc --at 5
      goldkey roc bm25.run dense.run --gold qrels.txt --by ndcg@10
    """
    from goldkey.display.result import export_table
    from goldkey.rankings.evaluate import evaluate_ranking
    from goldkey.rankings.views.tables import walk_text

    ranked = with_directions(ranked, settings)
    outputs = console.Outputs.taken_from(settings)
    require_with("curve", curve, "--plot FILE", outputs.plot)
    require_with("save_blend", save_blend, "--blend", settings["blend"])
    require_with("corpus", corpus, "--report FILE.html", outputs.report)
    settings["corpus"] = list(map(Path, corpus)) or None
    golds = list(map(Path, gold)) if len(gold) > 1 else next(iter(gold), None)
    with console.showing_progress() as progress:
        result = evaluate_ranking(list(map(Path, ranked)), golds, progress=progress, **settings)
    if save_missing:
        export_table(result.missing_table(), save_missing)
    if save_groups:
        export_table(result.group_table(), save_groups)
    if save_blend:
        export_table(result.blend_table(), save_blend)
    outputs.write(result, curves=curve)
    if table and outputs.as_json:
        walks = {r.name: result.walk(r.name).to_dicts() for r in result.rankings}
        sys.stdout.buffer.write(result.to_json(tables=walks) + b"\n")
        console.print_notes(result.notes)
        return
    if table:
        sys.stdout.writelines(walk_text(result))
    outputs.print(result)
