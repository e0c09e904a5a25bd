from typing import Any

from click import argument, command, option

from goldkey.display import console, options
from goldkey.display.outputs import Outputs
from goldkey.labels import defaults


@command(short_help="Score cluster labels against gold topics.")
@argument(
    "label_files",
    metavar="LABELS...",
    nargs=-1,
    required=True,
    help="Labels from SenseClusters, BERTopic, MALLET or gensim, or a table. "
    "Several files are compared.",
)
@argument("gold", help="A gold file, a table, or a folder of texts.")
@option(
    "--source",
    metavar="user|wikipedia|wordnet|names",
    default=defaults.SOURCE,
    help="Where the texts come from.",
)
@option(
    "--mapping",
    metavar="direct|automate",
    help="The gold's own mapping, or the best one-to-one.",
    show_default="direct if the gold has one",
)
@option(
    "--scorer",
    metavar="lesk|lesk-classic|tfidf|semantic|hybrid",
    default=defaults.SCORER,
    help="How a cell is scored.",
)
@option(
    "--weight",
    metavar="W",
    type=float,
    help="Weight of the discriminating labels.",
    show_default="10 for the Lesk scorers, else 0",
)
@options.stoplist
@option("--length", metavar="N", type=int, help="Use the first N characters of each text.")
@option("--explain", is_flag=True, help="Show the phrases behind each pair and its nearest rival.")
@option(
    "--shuffles",
    metavar="N",
    default=defaults.SHUFFLES,
    help="Test against N random shuffles of the labels.",
)
@option("--seed", metavar="N", default=defaults.SEED, help="Seed of the shuffles.")
@options.outliers
@option(
    "--model",
    metavar="NAME|DIR",
    help="ONNX model for semantic and hybrid.",
    show_default=defaults.MODEL,
)
@option("--language", metavar="CODE", default=defaults.LANGUAGE, help="Wikipedia edition.")
@option("--wiki-url", metavar="URL", help="Any MediaWiki's api.php.")
@option(
    "--contact", metavar="EMAIL|URL", help="Identifies you to the wiki; or set GOLDKEY_CONTACT."
)
@option("--refresh", is_flag=True, help="Fetch cached pages again.")
@options.wordnet
@options.column("--cluster-column", "cluster ids")
@options.column("--label-column", "labels")
@options.column("--topic-column", "the gold's topic names")
@options.column("--text-column", "the gold's texts")
@options.encoding
@option("--all", "everything", is_flag=True, help="List every pair, however many.")
@options.as_json
@option("--plot", metavar="FILE", help="Draw the heat map: .png, .svg or .pdf.")
@options.report
@option("--export", metavar="FILE", help="Write the matrix or comparison: .csv, .md, .tex…")
@option("--save-mapping", metavar="FILE", help="Write each cluster's topic as a table.")
@option("--save-gold", metavar="FILE", help="Write a gold file that repeats this run offline.")
def labels(
    label_files: tuple[str, ...],
    gold: str,
    everything: bool,
    as_json: bool,
    plot: str | None,
    report: str | None,
    export: str | None,
    save_mapping: str | None,
    **settings: Any,
) -> None:
    """Score cluster labels against gold topics, and map one to the other.

    \b
    Examples:
      goldkey labels clusters.label topics.gold --explain
      goldkey labels topic_info.csv names.txt --source wikipedia --scorer tfidf
    """
    from goldkey.errors import InputError
    from goldkey.labels.evaluate import compare_labels, evaluate_labels
    from goldkey.labels.views.text import comparison_text, labels_text
    from goldkey.tables.kinds import EXPORT_SUFFIXES, require_suffix

    outputs = Outputs(plot, report, export)
    outputs.check(
        [*label_files, gold, settings["stoplist"]], also=[save_mapping, settings["save_gold"]]
    )
    require_suffix(save_mapping, EXPORT_SUFFIXES)
    if save_mapping and len(label_files) > 1:
        raise InputError("--save-mapping takes one label file; run it for each")

    if len(label_files) > 1:
        with console.showing_progress() as progress:
            comparison = compare_labels(list(label_files), gold, progress=progress, **settings)
        outputs.write(comparison)
        console.print_result(comparison, as_json, lambda: comparison_text(comparison, everything))
        return
    with console.showing_progress() as progress:
        result = evaluate_labels(label_files[0], gold, progress=progress, **settings)
    outputs.write(result)
    if save_mapping:
        result.save_mapping(save_mapping)
    console.print_result(result, as_json, lambda: labels_text(result, everything))
