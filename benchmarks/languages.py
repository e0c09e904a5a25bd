"""How often the language is told rightly, by the length of the text."""

import csv
import random
from collections import Counter

from benchmarks.harness import SHARED, heading, row
from goldkey.corpus.language import choose_language

SIZES, TRIALS = (100, 300, 1000, 5000), 200


def collections() -> dict[str, tuple[str, list[str]]]:
    """Prose, and the lists of keywords and stems that lead an identifier astray."""

    def texts(name: str) -> list[str]:
        with (SHARED / "clusterings" / f"{name}.csv").open() as stream:
            return [row["text"] for row in csv.DictReader(stream)]

    def lines(name: str) -> list[str]:
        return [line for line in (SHARED / name).read_text().splitlines() if line.strip()]

    english = ("agnews", "banking77", "stackoverflow", "googlenews")
    lists = ("netl/ratings.tsv", "topic-pairs/news.tsv", "wikipedia/w500.label", "inspec/rake.tsv")
    return {
        **{name: ("en", texts(name)) for name in english},
        **{name: ("en", lines(name)) for name in lists},
        "german": ("de", texts("german")),
        **{name: ("fr", lines(f"acter/{name}.txt")) for name in ("fr-wind", "fr-corp")},
    }


def sample(texts: list[str], characters: int, draw: random.Random) -> list[str]:
    chosen: list[str] = []
    while sum(map(len, chosen)) < characters:
        chosen.append(draw.choice(texts)[:characters])
    return chosen


def main() -> None:
    draw = random.Random(0)
    heading("Telling the language")
    for name, (truth, texts) in collections().items():
        right, wrong = [], 0
        for size in SIZES:
            found = Counter(
                choose_language(None, sample(texts, size, draw)).code for _ in range(TRIALS)
            )
            right.append(f"{found[truth] / TRIALS:.1%} at {size:,}")
            wrong += sum(count for code, count in found.items() if code not in (truth, "en"))
        case = f"`{name}` ({truth}): taken for neither its language nor English"
        row(
            case,
            f"Right: {'; '.join(right)} characters",
            100 * wrong / TRIALS / len(SIZES),
            unit="%",
        )
