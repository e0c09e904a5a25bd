from pathlib import Path
from typing import Any

from click import UsageError, argument, command, option

from goldkey.display import console, options
from goldkey.errors import InputError
from goldkey.labels import defaults

contact = option(
    "--contact", metavar="EMAIL|URL", help="Identifies you to the wiki; or set GOLDKEY_CONTACT."
)
wiki_url = option("--wiki-url", metavar="URL", help="Any MediaWiki's api.php.")


@command(cls=options.SectionedCommand, short_help="Score cluster labels against gold topics.")
@argument(
    "label_files",
    metavar="LABELS...",
    nargs=-1,
    help="Labels from SenseClusters, BERTopic, MALLET or gensim, or a table. "
    "Several files are compared.",
)
@argument("gold", help="A gold file, a table of texts or labelled documents, or a folder of texts.")
@option(
    "--source",
    metavar="|".join(defaults.SOURCES),
    default=defaults.SOURCE,
    help="Where the texts come from. With labels, GOLD is another run.",
)
@option(
    "--scorer",
    metavar="|".join(defaults.SCORERS),
    default=defaults.SCORER,
    help="How a cell is scored; lesk is the original method.",
)
@option(
    "--mapping",
    metavar="many-to-one|automate|direct",
    help="The best mapping, the best one-to-one, or the gold's own.",
    show_default=f"direct if the gold has one, else {defaults.MANY_TO_ONE}",
)
@option("--explain", is_flag=True, help="Show the phrases behind each pair and its nearest rival.")
@options.section("Output")
@option("--all", "everything", is_flag=True, help="List every pair, however many.")
@options.report
@options.as_json
@option("--plot", metavar="FILE", help="Draw the heat map: .png, .svg or .pdf.")
@option("--export", metavar="FILE", help="Write the matrix or comparison: .csv, .md, .tex…")
@option("--save-mapping", metavar="FILE", help="Write each cluster's topic and its probability.")
@option("--save-gold", metavar="FILE", help="Write a gold file that repeats this run offline.")
@options.section("Scoring")
@option("--top", metavar="N", type=int, help="Use the first N labels of each cluster.")
@options.outliers
@options.language
@options.stoplist
@options.model
@option(
    "--weight",
    metavar="W",
    type=float,
    help="Weight of the discriminating labels.",
    show_default="10 for the Lesk scorers, else 0",
)
@option("--length", metavar="N", type=int, help="Use the first N characters of each text.")
@option(
    "--shuffles",
    metavar="N",
    default=defaults.SHUFFLES,
    help="Test against N random shuffles of the labels.",
)
@option("--seed", metavar="N", default=defaults.SEED, help="Seed of the shuffles.")
@options.section("Wikipedia and WordNet")
@contact
@wiki_url
@option("--refresh", is_flag=True, help="Fetch cached pages again.")
@options.wordnet
@options.section("Reading")
@options.format("the label files, such as table, mallet or topic-lines")
@options.labels_are
@options.column("--cluster-column", "cluster ids")
@options.column("--label-column", "labels")
@options.column("--topic-column", "the gold's topic names")
@options.column("--text-column", "the gold's texts")
@options.header
@options.encoding
def labels(
    label_files: tuple[str, ...], gold: str, save_mapping: str | None, **settings: Any
) -> None:
    """Score cluster labels against gold topics, and map one to the other.

    \b
    Examples:
      goldkey labels clusters.label topics.gold --explain
      goldkey labels topic_info.csv names.txt --source wikipedia
      goldkey labels new_run.csv old_run.csv --source labels
      goldkey labels clusters.label topics.gold --scorer lesk --mapping automate
    """
    from goldkey.labels.evaluate import compare_labels, evaluate_labels

    if not label_files:  # Click takes a lone file for GOLD, and would call the labels missing.
        raise UsageError(
            "Give two files, the labels and then the gold. "
            "To judge labels with no gold, see 'goldkey clusters'."
        )
    outputs = console.Outputs.taken_from(settings)
    if save_mapping and len(label_files) > 1:
        raise InputError("--save-mapping takes one label file; run it for each")

    result: Any
    with console.showing_progress() as progress:
        if len(label_files) > 1:
            result = compare_labels(list(label_files), gold, progress=progress, **settings)
        else:
            result = evaluate_labels(label_files[0], gold, progress=progress, **settings)
    outputs.write(result)
    if save_mapping:
        result.save_mapping(save_mapping)
    outputs.print(result)


@command()
@argument("first", metavar="FILE", help="The first text.")
@argument("second", metavar="FILE", help="The second text.")
@option("--classic", is_flag=True, help="Split words as Perl's Text::Similarity does.")
@option("--stoplist", metavar="FILE|none", help="Stop list.", show_default="English")
@options.encoding
@options.as_json
def overlap(first: str, second: str, as_json: bool, **settings: Any) -> None:
    """Measure the words and phrases that two texts share.

    \b
    Example:
      goldkey overlap summary.txt article.txt --stoplist none
    """
    from goldkey.labels.overlap import text_overlap

    result = text_overlap(Path(first), Path(second), **settings)
    console.print_result(result, as_json, result.text)
