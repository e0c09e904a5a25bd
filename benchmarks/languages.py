"""How often the language is told rightly, by the length of the text."""

import csv
import random
from collections import Counter

from benchmarks.harness import SHARED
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


def main() -> None:
    draw = random.Random(0)
    print("Percent right / taken for a third language, at", *SIZES, "characters")
    for name, (truth, texts) in collections().items():
        cells = []
        for size in SIZES:
            found: Counter[str] = Counter()
            for _ in range(TRIALS):
                sample: list[str] = []
                while sum(map(len, sample)) < size:
                    sample.append(draw.choice(texts)[:size])
                found[choose_language(None, sample).code] += 1
            wrong = sum(n for code, n in found.items() if code not in (truth, "en"))
            cells.append(f"{100 * found[truth] / TRIALS:5.1f} / {100 * wrong / TRIALS:3.1f}")
        print(f"{name:22}{truth}", *cells, sep="   ")


if __name__ == "__main__":
    main()
