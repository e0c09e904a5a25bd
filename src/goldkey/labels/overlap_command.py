from pathlib import Path
from typing import Any

from click import argument, command, option

from goldkey.display import console, options


@command()
@argument("first", metavar="FILE", help="The first text.")
@argument("second", metavar="FILE", help="The second text.")
@option("--classic", is_flag=True, help="Split words as Perl's Text::Similarity does.")
@options.stoplist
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
