"""Term measures by hand, and the ways to give a reference."""

import json
import math
import pickle
from collections import Counter

import pytest

from goldkey import InputError, find_collocations

TEXTS = ["rotor blade", "rotor blade", "tip of blade", "rotor", "figure 2"]
GENERAL = {"of": 60, "figure": 20, "tip": 12, "blade": 8}


def scores(corpus, **options):
    found = find_collocations(corpus, **options)
    return dict(found.table["ngram", found.measures[0]].rows())


def log_ratio(word):
    ours = " ".join(TEXTS).split().count(word)
    return math.log2((ours + 0.5) / 10 / ((GENERAL.get(word, 0) + 0.5) / 100))


def test_keyness_by_hand():
    rotor, blade, tip, figure = map(log_ratio, ["rotor", "blade", "tip", "figure"])
    assert scores(TEXTS, ngram="1-3", reference=GENERAL) == pytest.approx(
        {
            "blade": math.log2(1 + 3) * blade,
            "rotor": math.log2(1 + 3 - 2 / 2) * rotor,  # Twice it only modifies `blade`.
            "rotor blade": math.log2(1 + 2) * (rotor + blade) / 2,
            "tip": tip,
            "tip of blade": (tip + blade) / 3 / 2,
            "figure": figure,
            "figure 2": figure / 2 / 2,
            "2": 0,
        }
    )


def test_a_final_possessive_halves_keyness():
    found = scores(["pilot's. pilots."] * 2, ngram="1", reference=GENERAL)
    assert found["pilot's"] == pytest.approx(found["pilots"] / 2)


def test_a_reference_corpus_and_its_frequency_list_agree(write, run):
    text = write("general.txt", "\n".join(Counter(GENERAL).elements()).title())
    listed = write("general.tsv", "".join(f"{word}\t{n}\n" for word, n in GENERAL.items()))
    table = write("general.csv", f"a,b\nx y,{' '.join(Counter(GENERAL).elements())}\n")
    expected = scores(TEXTS, ngram="1-3", reference=GENERAL)
    assert scores(TEXTS, ngram="1-3", reference=text) == expected
    assert scores(TEXTS, ngram="1-3", reference=listed) == expected
    with pytest.raises(InputError, match="reference_column"):
        find_collocations(TEXTS, reference=table)
    assert scores(TEXTS, ngram="1-3", reference=table, reference_column="b") == expected
    corpus = write("texts.txt", "\n".join(TEXTS))
    printed = run("collocations", corpus, "--ngram", "1-3", "--reference", listed, "--json").stdout
    assert [one["format"] for one in json.loads(printed)["inputs"]] == ["text", "frequencies"]


def test_keywords_from_two_frequency_lists():
    listed = Counter(" ".join(TEXTS).split())
    assert scores(listed, reference=GENERAL) == scores(
        TEXTS, ngram=1, reference=GENERAL, stoplist=False
    )


def test_cvalue_by_hand():
    texts = ["soft contact lens"] * 5 + ["hard contact lens"] * 3 + ["contact lens"] * 2
    assert scores(texts, ngram="2-3") == pytest.approx(
        {
            "soft contact lens": math.log2(3) * 5,
            "hard contact lens": math.log2(3) * 3,
            "contact lens": 10 - (5 + 3) / 2,
            "soft contact": 0,
            "hard contact": 0,
        }
    )


def test_mixed_lengths_go_straight_into_roc(write, run):
    write("texts.txt", "\n".join(TEXTS)), write("gold.txt", "blade\nrotor\nrotor blade\n")
    write("general.txt", "figure of the tip")
    options = ["--ngram", "1-3", "--reference", "general.txt", "--measure", "all"]
    run("collocations", "texts.txt", *options, "-o", "terms.tsv")
    rankings = json.loads(run("roc", "terms.tsv", "--gold", "gold.txt", "--json").stdout)[
        "rankings"
    ]
    assert [ranking["name"] for ranking in rankings] == ["keyness", "cvalue", "freq"]
    assert rankings[0]["average_precision"] == 1


def test_an_empty_corpus_and_pickling():
    found = find_collocations([""], ngram="1-4", measure="all", reference=GENERAL)
    assert found.table.columns == ["ngram", "length", "count", "keyness", "cvalue", "freq"]
    assert pickle.loads(pickle.dumps(found)).notes == ("the corpus holds no such candidate",)
