"""The options that several commands take."""

from collections.abc import Callable
from typing import Any

from click import Command, Context, HelpFormatter, Option, option

from goldkey.tables.defaults import ENCODING

as_json = option("--json", "as_json", is_flag=True, help="Print the result as JSON, unrounded.")
encoding = option(
    "--encoding", metavar="NAME", default=ENCODING, help="Encoding of the input files."
)
outliers = option("--outliers", is_flag=True, help="Keep cluster -1.")
report = option("--report", metavar="FILE.html", help="Write a self-contained HTML report.")
stoplist = option("--stoplist", metavar="FILE|none", help="Stop list.", show_default="built-in")
wordnet = option(
    "--wordnet", metavar="DIR", help="Folder of WordNet's data.", show_default="found or fetched"
)


def column(flag: str, content: str) -> Callable[..., Callable[..., Any]]:
    return option(flag, metavar="COL", help=f"Column of {content}, if its name is not obvious.")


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
