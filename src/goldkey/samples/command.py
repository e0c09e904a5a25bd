from pathlib import Path
from typing import Any

from click import argument, command, option

from goldkey.display import console, options
from goldkey.display.text import printable
from goldkey.errors import InputError
from goldkey.rankings.command import direction, with_directions
from goldkey.samples import defaults


@command(cls=options.SectionedCommand, short_help="Draw a sheet to mark, if you have no gold.")
@argument("inputs", nargs=-1, help="Rankings; or with --labels, the documents.")
@option("-o", "--output", metavar="SHEET", required=True, help="The sheet: .xlsx, .csv or .tsv.")
@option("--size", metavar="N", default=defaults.SIZE, help="How many rows to draw.")
@option("--after", metavar="SHEET", help="Add a round to this sheet, whose marks are copied.")
@option("--seed", metavar="N", default=defaults.SEED, help="Another gives another sample.")
@options.section("For rankings")
@option("--corpus", metavar="PATH", multiple=True, help="Texts that show each item in context.")
@option("--score", metavar="COL", multiple=True, help="A column of scores; repeat for several.")
@option("--item", metavar="COL", multiple=True, help="The column of items; repeat to join words.")
@direction("--lower-is-better", "Low scores rank first, as p-values do.")
@direction("--higher-is-better", "High scores rank first, whatever the rows' order.")
@option("--exact", is_flag=True, help="Tell items apart letter for letter.")
@options.section("For names")
@option("--labels", metavar="FILE", help="The clusters' names, to be marked against documents.")
@options.column("--cluster-column", "cluster ids")
@options.column("--text-column", "texts")
@options.column("--label-column", "names in --labels")
@option("--scorer", metavar="NAME", help="What finds the near outsiders, as in goldkey clusters.")
@options.model
@option("--language", metavar="CODE", help="The documents' language, such as de.")
@options.section("Reading")
@options.format("the inputs")
@options.encoding
@options.header
def sample(inputs: tuple[str, ...], output: str, corpus: tuple[str, ...], **settings: Any) -> None:
    """Draw a few hundred rows to mark Y or N, from which the whole input is then judged.

    \b
    Examples:
      goldkey sample scored.tsv --corpus texts/ -o sheet.xlsx
      goldkey roc scored.tsv --gold sheet.xlsx
      goldkey sample documents.csv --labels names.json --size 200 -o sheet.xlsx
      goldkey clusters documents.csv --labels names.json --marks sheet.xlsx
    """
    from goldkey.samples.sample import draw_sample, require_unmarked

    has_names = settings["labels"] is not None
    paths = list(map(Path, with_directions(inputs, settings)))
    if has_names and len(paths) > 1:
        raise InputError("with --labels, give one file of documents")
    require_unmarked(output)
    with console.showing_progress() as progress:
        settings = {name: value for name, value in settings.items() if value != ()}
        settings |= {"corpus": list(map(Path, corpus)) or None, "progress": progress}
        sheet = draw_sample(paths[0] if has_names else paths, **settings)
    sheet.write(output)
    meaning = "the name fits the item" if has_names else "the item is right"
    judge = "clusters --marks" if has_names else "roc --gold"
    then = f"From the top of {output}, mark Y if {meaning}, or else N. Then use goldkey {judge}."
    console.print_result(sheet, False, lambda: f"{sheet.text()}\n{printable(then)}")
