"""`goldkey demo`: the main questions, answered for the example files."""

import io
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

from click import Context, Group, command, option, pass_context

from goldkey.errors import InputError

_EXAMPLES = Path(__file__).parent / "examples"
_RUNS = " ".join(f"--cluster-column {run}" for run in ("kmeans-6", "kmeans-12", "nmf-6"))
_STEPS = {
    "Which model is best?": [
        f"clusters tickets.csv {_RUNS} --embeddings tickets.npy --only quality"
    ],
    "Do the labels fit their documents?": ["clusters posts.csv --labels keywords.csv --only fit"],
    "Did the model find my topics?": ["labels topic_info.csv topics.gold"],
    "Which ranking of collocations is better?": [
        "collocations documents.csv --min-count 1 --measure ll --measure pmi -o scored.tsv",
        "roc scored.tsv --gold collocations.txt --score ll --score pmi",
    ],
    "What if I have no gold?": ["sample scored.tsv --size 30 --corpus documents.csv -o sheet.xlsx"],
}


@command()
@option("--copy-to", metavar="DIR", help="Also copy the example files to a new folder.")
@pass_context
def demo(context: Context, copy_to: str | None) -> None:
    """Answer the main questions, offline, for small examples.

    \b
    Example:
      goldkey demo --copy-to examples
    """
    from shutil import copytree
    from tempfile import TemporaryDirectory

    if copy_to:
        if Path(copy_to).exists():
            raise InputError(f"{copy_to} exists already; give --copy-to a new folder")
        copytree(_EXAMPLES, copy_to)
    goldkey = context.find_root().command
    assert isinstance(goldkey, Group)
    with TemporaryDirectory() as scratch, chdir(copytree(_EXAMPLES, Path(scratch, "examples"))):
        for number, (question, lines) in enumerate(_STEPS.items(), 1):
            print(f"{number}. {question}\n", *(f"$ goldkey {line}" for line in lines), sep="\n")
            print([_verdict(goldkey, line) for line in lines][-1], end="\n\n")
    where = f"are in {copy_to}" if copy_to else "come with: goldkey demo --copy-to examples"
    print(f"These are the verdicts; the commands also print their evidence.\nThe files {where}")


def _verdict(goldkey: Group, line: str) -> str:
    """The first paragraph that a command prints, apart from what it read."""
    name, *arguments = line.split()
    with redirect_stdout(printed := io.StringIO()), redirect_stderr(io.StringIO()):
        goldkey.commands[name].main(arguments, name, standalone_mode=False)
    lines = (line for line in printed.getvalue().split("\n") if not line.startswith("Read "))
    return "\n".join(lines).strip().partition("\n\n")[0]
