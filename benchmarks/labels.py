"""Label evaluation, as whole processes."""

import shutil
from pathlib import Path

from benchmarks import inputs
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

SCIKIT_TFIDF = """
import re, sys, Stemmer
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
labels = re.findall(r"Descriptive\\): (.*)", open(sys.argv[1]).read())
texts = re.split(r"(?m)^.*?:::", open(sys.argv[2]).read())[1:]
stem, word = Stemmer.Stemmer("english").stemWords, re.compile(r"\\w+")
def stems(text): return stem([w for w in word.findall(text) if w not in ENGLISH_STOP_WORDS])
tfidf = TfidfVectorizer(tokenizer=stems, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True)
gold = tfidf.fit_transform(texts)
cells = (tfidf.transform(labels) @ gold.T).toarray()
print(cells[linear_sum_assignment(cells, maximize=True)].sum() / cells.sum())
"""
NLTK_LOOK_UP = """
import sys, nltk
nltk.data.path.insert(0, sys.argv[1])
from nltk.corpus import wordnet
print(wordnet.synsets("Tony_Blair")[0].definition())
"""


def nltk_data():
    """Debian's WordNet, laid out as NLTK expects it."""
    folder = SCRATCH / "nltk_data/corpora/wordnet"
    shutil.copytree(Path("/usr/share/wordnet"), folder, dirs_exist_ok=True)
    (folder / "lexnames").write_text("".join(f"{n:02}\tfile{n}\t0\n" for n in range(45)))
    return folder.parents[1]


def main():
    heading("Labels")
    old, wikipedia = SHARED / "senseclusters", SHARED / "wikipedia"
    tvs, w500 = (
        [*GOLDKEY, "labels", old / "TVS.label"],
        [wikipedia / "w500.label", wikipedia / "w500.gold"],
    )
    floor, small, original, wordnet, nltk, large, scikit = (
        cost.seconds
        for cost in processes(
            python("import scipy.optimize"),
            [*tvs, old / "TVSUserData.txt"],
            [*GOLDKEY, "labels", *w500, "--scorer", "lesk", "--mapping", "automate"],
            [*tvs, old / "TVSTopic.txt", "--source", "wordnet"],
            python(NLTK_LOOK_UP, nltk_data()),
            [*GOLDKEY, "labels", *w500],
            python(SCIKIT_TFIDF, *w500),
            runs=11,
        )
    )
    both = "{}; {}".format
    row(
        "TVS over `import scipy.optimize`",
        both(duration(small), duration(floor)),
        small / floor,
        at_most=1.5,
    )
    row("`w500` over TVS", both(duration(large), duration(small)), large / small, at_most=2)
    added = max(wordnet - small, 0)
    row(
        "What WordNet adds to TVS, over NLTK's first look-up",
        both(duration(added), duration(nltk)),
        added / nltk,
        at_most=0.5,
    )
    row(
        "The original method on `w500`, over the default",
        both(duration(original), duration(large)),
        original / large,
    )
    faster("`w500` with the defaults", large, "scikit-learn", scikit, 2)
    clusters = [
        *GOLDKEY,
        "clusters",
        SHARED / "topic-models/bbc/corpus.csv",
        "--cluster-column",
        "category",
    ]
    gold = ["--gold", SHARED / "topic-models/bbc/gold_descriptions.json"]
    alone, with_gold = (cost.seconds for cost in processes(clusters, [*clusters, *gold]))
    row(
        "`clusters --gold` on BBC, over `clusters`",
        both(duration(with_gold), duration(alone)),
        with_gold / alone,
    )
    huge = process([*GOLDKEY, "labels", inputs.labels(5000), inputs.gold(5000)])
    row(
        "Memory for 5,000 × 5,000",
        duration(huge.seconds),
        huge.megabytes / 1000,
        at_most=2,
        unit=" GB",
    )
