"""`goldkey demo`: the main commands, run on the example files."""

from contextlib import chdir
from pathlib import Path

from click import Context, Group, command, option, pass_context

from goldkey.display import console

_EXAMPLES = Path(__file__).parent / "examples"
_STEPS = {
    "Which topic is each cluster about, and how clearly do its labels say so?": (
        "labels clusters.label topics.gold"
    ),
    "The same by the original method: phrase overlap, and one topic for each cluster.": (
        "labels clusters.label topics.gold --scorer lesk --mapping automate"
    ),
    "With no reference texts: do the labels fit their own documents?": (
        "clusters posts.csv --labels keywords.csv --only fit"
    ),
    "Which words go together in a corpus? Here, the phrasal verbs of a treebank.": (
        "collocations treebank.conllu --lemma --relation compound:prt --min-count 1 --top 5"
    ),
    "Does a ranking put the true collocations first?": "roc ranked.txt --gold collocations.txt",
}


@command()
@option("--copy-to", metavar="DIR", help="Also copy the example files to a new folder.")
@pass_context
def demo(context: Context, copy_to: str | None) -> None:
    """Run the main commands, offline, on small examples.

    \b
    Example:
      goldkey demo --copy-to examples
    """
    import shutil

    from goldkey.errors import InputError

    if copy_to:
        if Path(copy_to).exists():
            raise InputError(f"{copy_to} exists already; give --copy-to a new folder")
        shutil.copytree(_EXAMPLES, copy_to)
    goldkey = context.find_root().command
    assert isinstance(goldkey, Group)
    for number, (question, line) in enumerate(_STEPS.items(), 1):
        print("\n\n" * (number > 1) + f"{number}. {question}\n\n$ goldkey {line}\n")
        name, *arguments = line.split()
        with chdir(_EXAMPLES):
            goldkey.commands[name].main(arguments, name, standalone_mode=False)
    where = f"are in {copy_to}" if copy_to else "come with: goldkey demo --copy-to examples"
    console.print_notes([f"these files {where}"])
