from typing import Annotated

import typer
from typer import Option

from goldkey.cli import console
from goldkey.cli.outputs import Outputs


def labels(
    context: typer.Context,
    label_files: Annotated[
        list[str],
        typer.Argument(
            metavar="LABELS...",
            help="Labels from SenseClusters, BERTopic, MALLET or gensim, or a table. "
            "Several files are compared.",
        ),
    ],
    gold: Annotated[
        str, typer.Argument(metavar="GOLD", help="A gold file, a table, or a folder of texts.")
    ],
    source: Annotated[
        str, Option(metavar="user|wikipedia|wordnet|names", help="Where the texts come from.")
    ] = "user",
    mapping: Annotated[
        str | None,
        Option(
            metavar="direct|automate",
            help="The gold's own mapping, or the best one-to-one.",
            show_default="direct if the gold has one",
        ),
    ] = None,
    scorer: Annotated[
        str,
        Option(metavar="lesk|lesk-classic|tfidf|semantic|hybrid", help="How a cell is scored."),
    ] = "lesk",
    weight: Annotated[
        float | None,
        Option(
            metavar="W",
            help="Weight of the discriminating labels.",
            show_default="10 for the Lesk scorers, else 0",
        ),
    ] = None,
    stoplist: console.StoplistOption = None,
    length: Annotated[
        int | None, Option(metavar="N", help="Use the first N characters of each text.")
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Show the phrases behind each pair and its nearest rival.")
    ] = False,
    shuffles: Annotated[
        int, Option(metavar="N", help="Test against N random deals of the labels.")
    ] = 0,
    seed: Annotated[int, Option(metavar="N", help="Seed of the shuffles.")] = 0,
    outliers: Annotated[bool, Option("--outliers", help="Keep cluster -1.")] = False,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME|DIR",
            help="ONNX model for semantic and hybrid.",
            show_default="Xenova/all-MiniLM-L6-v2",
        ),
    ] = None,
    language: Annotated[str, Option(metavar="CODE", help="Wikipedia edition.")] = "en",
    wiki_url: Annotated[str | None, Option(metavar="URL", help="Any MediaWiki's api.php.")] = None,
    contact: Annotated[
        str | None,
        Option(metavar="EMAIL|URL", help="Identifies you to the wiki; or set GOLDKEY_CONTACT."),
    ] = None,
    refresh: Annotated[bool, Option("--refresh", help="Fetch cached pages again.")] = False,
    wordnet: console.WordnetOption = None,
    cluster_column: Annotated[str | None, console.column("cluster ids")] = None,
    label_column: Annotated[str | None, console.column("labels")] = None,
    topic_column: Annotated[str | None, console.column("the gold's topic names")] = None,
    text_column: Annotated[str | None, console.column("the gold's texts")] = None,
    encoding: console.EncodingOption = "utf-8",
    everything: Annotated[bool, Option("--all", help="List every pair, however many.")] = False,
    as_json: console.JsonOption = False,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Draw the heat map: .png, .svg or .pdf.")
    ] = None,
    report: console.ReportOption = None,
    export: Annotated[
        str | None, Option(metavar="FILE", help="Write the matrix or comparison: .csv, .md, .tex…")
    ] = None,
    save_mapping: Annotated[
        str | None, Option(metavar="FILE", help="Write each cluster's topic as a table.")
    ] = None,
    save_gold: Annotated[
        str | None, Option(metavar="FILE", help="Write a gold file that repeats this run offline.")
    ] = None,
) -> None:
    """Score cluster labels against gold topics, and map one to the other.

    \b
    Examples:
      goldkey labels clusters.label topics.gold --explain
      goldkey labels topic_info.csv names.txt --source wikipedia --scorer tfidf
    """
    from dataclasses import fields

    from goldkey.api.label_settings import Settings
    from goldkey.api.labels import compare_labels, evaluate_labels
    from goldkey.errors import InputError
    from goldkey.formats.kinds import EXPORT_SUFFIXES, require_suffix
    from goldkey.report.labels import comparison_text, labels_text

    outputs = Outputs(plot, report, export)
    outputs.check([*label_files, gold, stoplist], also=[save_mapping, save_gold])
    require_suffix(save_mapping, EXPORT_SUFFIXES)
    if save_mapping and len(label_files) > 1:
        raise InputError("--save-mapping takes one label file; run it for each")

    options = {f.name: context.params[f.name] for f in fields(Settings) if f.name != "progress"}
    if len(label_files) > 1:
        with console.showing_progress() as progress:
            comparison = compare_labels(label_files, gold, progress=progress, **options)
        outputs.write(comparison)
        console.print_result(comparison, as_json, lambda: comparison_text(comparison, everything))
        return
    with console.showing_progress() as progress:
        result = evaluate_labels(label_files[0], gold, progress=progress, **options)
    outputs.write(result)
    if save_mapping:
        result.save_mapping(save_mapping)
    console.print_result(result, as_json, lambda: labels_text(result, everything))
