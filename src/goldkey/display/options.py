"""The options that several commands take."""

from collections.abc import Callable
from typing import Any

from click import option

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
