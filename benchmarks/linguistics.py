"""Terms against ACTER's annotations, and dependency pairs from a large treebank."""

import json
import re

from benchmarks.harness import (
    GOLDKEY,
    SCRATCH,
    SHARED,
    duration,
    faster,
    heading,
    process,
    processes,
    python,
    row,
)
from benchmarks.inputs import kept

# Each set of options, with the least average precision wanted for each domain.
TERM_RUNS = {
    "no tagger": (["--ngram", "1-4"], {"corp": 0.18, "wind": 0.26}),
    "spaCy's tags": (
        ["--spacy", "en_core_web_sm", "--pattern", "(ADJ|NOUN)* NOUN"],
        {"corp": 0.20, "wind": 0.28},
    ),
}
CONLLU_AND_NLTK = """
import sys, conllu
from collections import Counter
from nltk.metrics import BigramAssocMeasures
pairs, heads, dependents = Counter(), Counter(), Counter()
for sentence in conllu.parse_incr(open(sys.argv[1], encoding="utf-8")):
    lemmas = {word["id"]: word["lemma"] for word in sentence}
    for word in sentence:
        if word["deprel"] == "obj": pairs[lemmas[word["head"]].lower(), word["lemma"].lower()] += 1
for (head, dependent), count in pairs.items():
    heads[head] += count
    dependents[dependent] += count
total, score = pairs.total(), BigramAssocMeasures.likelihood_ratio
scores = {p: score(n, (heads[p[0]], dependents[p[1]]), total) for p, n in pairs.items() if n >= 3}
print(len(sorted(scores, key=scores.get)))
"""
BARE_LOOP = r"""
import sys
from collections import Counter
pairs, lemmas, objects = Counter(), {}, []
for line in open(sys.argv[1], encoding="utf-8"):
    if line == "\n":
        for head, lemma in objects: pairs[lemmas[head].lower(), lemma.lower()] += 1
        lemmas, objects = {}, []
    elif line[0] != "#":
        cells = line.split("\t")
        lemmas[cells[0]] = cells[2]
        if cells[7] == "obj": objects.append((cells[6], cells[2]))
print(sum(count >= 3 for count in pairs.values()))
"""


@kept(".conllu")
def treebank(path, megabytes):
    """A real treebank over and over, with its nouns renamed so that the vocabulary is large."""
    text = (SHARED / "ud/en_ewt-ud-dev.conllu").read_text("utf-8")
    pieces = re.split(r"(?=\t(?:NOUN|PROPN)\t)", text)
    with path.open("w", encoding="utf-8") as stream:
        for copy in range(round(megabytes * 10**6 / len(text))):
            stream.write(str(copy % 64).join(pieces))


def terms():
    reference, found = SHARED / "wikipedia/w500.documents.jsonl", SCRATCH / "terms.tsv"
    for case, (options, targets) in TERM_RUNS.items():
        for domain, least in targets.items():
            texts, gold = SHARED / "acter" / domain, SHARED / f"acter/{domain}-terms.tsv"
            scoring = ["--reference", reference, "--measure", "all", "-o", found]
            process([*GOLDKEY, "collocations", texts, *options, *scoring])
            judged = process(
                [*GOLDKEY, "roc", found, "--gold", gold, "--missing", "count", "--json"]
            )
            rankings = json.loads(judged.output)["rankings"]
            percent = {one["name"]: 100 * one["average_precision"] for one in rankings}
            others = f"`cvalue` {percent['cvalue']:.1f}%; `freq` {percent['freq']:.1f}%"
            name = f"ACTER {domain}, {case}: average precision of `keyness`"
            row(name, others, percent["keyness"], at_least=round(100 * least), unit="%")


def french_terms():
    """With no language option, and each domain as the other's reference."""
    found = SCRATCH / "terms.tsv"
    for domain, other, least in [("wind", "corp", 15), ("corp", "wind", 13)]:
        texts, reference = (SHARED / f"acter/fr-{name}.txt" for name in (domain, other))
        options = ["--ngram", "1-4", "--reference", reference, "-o", found]
        process([*GOLDKEY, "collocations", texts, *options])
        gold = SHARED / f"acter/fr-{domain}-terms.tsv"
        judged = process([*GOLDKEY, "roc", found, "--gold", gold, "--missing", "count", "--json"])
        percent = 100 * json.loads(judged.output)["rankings"][0]["average_precision"]
        name = f"ACTER {domain}, French: average precision of `keyness`"
        row(name, "No tagger", percent, at_least=least, unit="%")


@kept(".txt")
def acter_texts(path, language):
    """ACTER's two domains over and over, to 30 MB."""
    names = {"en": ["corp/*", "wind/*"], "fr": ["fr-*.txt"]}[language]
    text = b"".join(f.read_bytes() for name in names for f in sorted(SHARED.glob(f"acter/{name}")))
    path.write_bytes(text * (30 * 10**6 // len(text)))


def french_speed():
    files = [acter_texts("fr"), acter_texts("en")]
    costs = processes(*([*GOLDKEY, "collocations", f, "-o", SCRATCH / "out.tsv"] for f in files))
    french, english = (c.seconds / f.stat().st_size for c, f in zip(costs, files, strict=True))
    measured = "; English ".join(duration(cost.seconds) for cost in costs)
    row("French bigrams, 30 MB: cost of a byte", measured, french / english, at_most=1.2)


def wide_pattern():
    options = ["--pattern", "ADJ NOUN ADP NOUN", "--window", 20, "-o", SCRATCH / "out.tsv"]
    cost = process([*GOLDKEY, "collocations", treebank(15), *options])
    case = "A four-word pattern in a window of 20, 200,000 words"
    row(case, f"{cost.megabytes:.0f} MB", cost.seconds, at_most=3, unit=" s")


def dependency_pairs(megabytes=500):
    corpus, found = treebank(megabytes), SCRATCH / "pairs.tsv"
    command = [*GOLDKEY, "collocations", corpus, "--lemma", "--relation", "obj", "-o", found]
    ours, loop = processes(command, python(BARE_LOOP, corpus))
    peer = process(python(CONLLU_AND_NLTK, corpus))
    assert int(peer.output) == int(loop.output) == len(found.read_bytes().splitlines()) - 1
    case = f"Verbs and objects in {megabytes} MB of CoNLL-U"
    faster(case, ours.seconds, "`conllu` with NLTK", peer.seconds, 15)
    faster(case, ours.seconds, "a Python loop that only counts", loop.seconds, 2)


def main():
    heading("Terms and treebanks")
    terms()
    french_terms()
    french_speed()
    wide_pattern()
    dependency_pairs()
