from pathlib import Path

from click import command, option

from goldkey.display import console

_EXAMPLES = Path(__file__).parent / "examples"


@command()
@option("--copy-to", metavar="DIR", help="Also copy the example files to a new folder.")
def demo(copy_to: str | None) -> None:
    """Run both jobs, offline, on small examples.

    \b
    Example:
      goldkey demo --copy-to examples
    """
    import shutil

    from goldkey.errors import InputError
    from goldkey.labels.evaluate import evaluate_labels
    from goldkey.rankings.evaluate import evaluate_ranking

    if copy_to:
        if Path(copy_to).exists():
            raise InputError(f"{copy_to} exists already; give --copy-to a new folder")
        shutil.copytree(_EXAMPLES, copy_to)
    print("1. Which topic is each cluster about, and how clearly do its labels say so?\n")
    print("$ goldkey labels clusters.label topics.gold\n")
    print(evaluate_labels(_EXAMPLES / "clusters.label", _EXAMPLES / "topics.gold").text())
    print("\n\n2. Does a ranking put the true collocations first?\n")
    print("$ goldkey roc ranked.txt --gold collocations.txt\n")
    print(evaluate_ranking(_EXAMPLES / "ranked.txt", _EXAMPLES / "collocations.txt").text())
    where = f"are in {copy_to}" if copy_to else "come with: goldkey demo --copy-to examples"
    console.print_notes([f"these files {where}"])
