"""The `collocations` command."""

import sys
from inspect import signature
from pathlib import Path
from typing import Any

from click import argument, command, option

from goldkey.collocations import defaults
from goldkey.display import console, options


@command(cls=options.SectionedCommand)
@argument(
    "inputs",
    metavar="INPUT...",
    nargs=-1,
    required=True,
    help="Text, CoNLL-U or tagged files, folders, tables of text, or -; or one file of counts.",
)
@options.section("What to count")
@option(
    "--ngram",
    metavar="N|N-M",
    help="Words in a candidate, such as 3 or 1-4.",
    show_default=str(defaults.NGRAM),
)
@option("--node", metavar="WORD", help="List this word's collocates, on both sides.")
@option("--window", metavar="N", type=int, help="Let a candidate's words spread over N tokens.")
@option("--pattern", metavar="TAGS", help="Parts of speech, such as '(ADJ|NOUN)* NOUN'.")
@option("--relation", metavar="NAME", help="Dependency pairs, such as obj or compound:prt.")
@option("--lemma", is_flag=True, help="Count lemmas, not word forms.")
@options.section("Ranking")
@option(
    "--measure",
    metavar="NAME",
    multiple=True,
    help="Such as ll, pmi, logdice, split, cvalue or all; repeatable.",
    show_default="ll; cvalue for mixed lengths; keyness with --reference",
)
@option(
    "--reference",
    metavar="CORPUS",
    multiple=True,
    help="A general corpus or a frequency list, for keyness.",
)
@option(
    "--min-count",
    metavar="N",
    type=int,
    help="Hide rarer candidates.",
    show_default=f"{defaults.MIN_COUNT} for text; {defaults.KEYNESS_MIN_COUNT} with --reference",
)
@options.stoplist
@options.section("Output")
@option("--top", metavar="N", type=int, help="Keep the best N.")
@option(
    "--output", "-o", metavar="FILE", help="Write .tsv, .csv, .parquet…, or NSP's .nsp or .cnt."
)
@option(
    "--context",
    "candidates",
    metavar="PHRASE",
    multiple=True,
    help="Show where a candidate occurs, in place of the ranking; repeatable.",
)
@option("--lines", metavar="N", default=defaults.CONTEXT_LINES, help="Lines for each --context.")
@options.as_json
@options.section("Words")
@options.language
@option("--spacy", metavar="MODEL", help="Tag and parse plain text, as with en_core_web_sm.")
@option("--keep-case", is_flag=True, help="Do not fold case.")
@option("--token", metavar="REGEX", help="What a token is.")
@option("--split-words", is_flag=True, help="Cut words at hyphens, apostrophes and points.")
@option("--cross-punctuation", is_flag=True, help="Let candidates cross punctuation.")
@options.section("Reading")
@options.format("the input, such as text, conllu or counts")
@options.column("--text-column", "texts")
@option("--reference-format", metavar="NAME", help="The reference's format.")
@options.column("--reference-column", "reference texts")
@options.encoding
@options.header
@option("--scheduler", metavar="ADDRESS|local", help="Count on a Dask cluster.")
def collocations(
    inputs: tuple[str, ...],
    reference: tuple[str, ...],
    candidates: tuple[str, ...],
    lines: int,
    as_json: bool,
    output: str | None,
    **settings: Any,
) -> None:
    """Find a corpus's collocations or terms, and rank them.

    \b
    Examples:
      goldkey collocations corpus.txt --measure all -o scored.tsv
      goldkey collocations treebank.conllu --lemma --relation obj
      goldkey collocations texts/ --ngram 1-4 --reference general.txt
      goldkey collocations texts/ --node tea
      goldkey collocations texts/ --context "green tea"
    """
    from goldkey.collocations.find import find_collocations
    from goldkey.errors import counted
    from goldkey.tables.export import write_tsv
    from goldkey.tables.files import COLLOCATION_SUFFIXES, EXPORT_SUFFIXES, require_suffix

    require_suffix(output, EXPORT_SUFFIXES if candidates else COLLOCATION_SUFFIXES)
    paths = list(map(Path, inputs))
    if candidates:
        from goldkey.collocations.contexts import find_contexts

        # So that --context can be added to any command line, the options for ranking are let be.
        used = {k: v for k, v in settings.items() if k in signature(find_contexts).parameters}
        contexts = find_contexts(paths, candidates, lines=lines, **used)
        if output:
            contexts.export(output)
        console.print_result(contexts, as_json, contexts.text)
        return
    with console.showing_progress() as progress:
        general = list(map(Path, reference)) or None
        result = find_collocations(paths, reference=general, progress=progress, **settings)
    if output:
        result.export(output)
    if as_json or (sys.stdout.isatty() and not output):
        console.print_result(result, as_json, lambda: result.text(settings["top"]))
        return
    if not output:
        write_tsv(result.table, sys.stdout.buffer)
    summary = f"{counted(len(result), 'candidate')}, {result.signature}"
    console.print_notes([*map(str, result.inputs), *result.notes, summary])
