"""The options that several commands take."""

from collections.abc import Callable
from typing import Any

from click import Command, Context, HelpFormatter, Option, Parameter, UsageError, option

from goldkey.arguments import ENCODING, OTHERS, Encoding

as_json = option("--json", "as_json", is_flag=True, help="Print the result as JSON, unrounded.")
labels_are = option(
    "--labels-are",
    metavar="names|keywords",
    help="Keep each cluster's text whole, or split it.",
    show_default="told from the texts",
)
language = option(
    "--language",
    metavar="CODE",
    help="Language code, such as de.",
    show_default="told from the texts",
)
model = option(
    "--model", metavar="NAME|DIR", help="Embedding model.", show_default="by the language"
)
outliers = option("--outliers", is_flag=True, help="Keep cluster -1.")
report = option("--report", metavar="FILE.html", help="Write a self-contained HTML report.")
stoplist = option(
    "--stoplist", metavar="FILE|none", help="Stop list.", show_default="the language's"
)
wordnet = option(
    "--wordnet", metavar="DIR", help="Folder of WordNet's data.", show_default="found or fetched"
)


def _encodings(context: Context, parameter: Parameter, values: tuple[str, ...]) -> Encoding:
    by_file = {file or OTHERS: name for file, _, name in (v.rpartition("=") for v in values)}
    if len(by_file) < len(values):
        raise UsageError("two encodings are given for one file; write each as FILE=NAME")
    return by_file if by_file.keys() - {OTHERS} else by_file.get(OTHERS, ENCODING)


encoding = option(
    "--encoding",
    metavar="[FILE=]NAME",
    multiple=True,
    callback=_encodings,
    help="Encoding of the input files, or of one. Repeatable.",
    show_default=ENCODING,
)


def header(function: Callable[..., Any]) -> Callable[..., Any]:
    """`--header` and `--no-header`, which reach the function as one `header`."""

    def collect(context: Context, parameter: Parameter, files: tuple[str, ...]) -> None:
        by_file = context.params.get("header") or {}
        if not by_file.keys().isdisjoint(files):
            raise UsageError("a table is said both to have a header and to have none")
        context.params["header"] = by_file | dict.fromkeys(files, parameter.name == "has") or None

    shared: dict[str, Any] = {"metavar": "[=FILE]", "multiple": True, "expose_value": False}
    for flags, row in (("--no-header", "lacks"), "data"), (("--header", "has"), "a header"):
        help = f"The first row of the main table, or of FILE, is {row}."
        function = option(*flags, callback=collect, help=help, **shared)(function)
    return function


def column(flag: str, content: str) -> Callable[..., Callable[..., Any]]:
    return option(flag, metavar="COL", help=f"Column of {content}, if its name is not obvious.")


def format(of: str) -> Callable[..., Callable[..., Any]]:
    return option("--format", metavar="NAME", help=f"Format of {of}.", show_default="detected")


def section(title: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """In `--help`, the options below this decorator stand under `title`, up to the next section."""

    def mark(function: Any) -> Any:
        # Decorators apply from the bottom up, so the last option added is the section's first.
        function.__click_params__[-1].section = title
        return function

    return mark


class SectionedCommand(Command):
    """A command whose `--help` groups the options by `section`."""

    def format_options(self, ctx: Context, formatter: HelpFormatter) -> None:
        title, sections = "Options", dict[str, list[tuple[str, str]]]()
        for parameter in self.get_params(ctx):
            title = getattr(parameter, "section", title)
            if isinstance(parameter, Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(title, []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)
