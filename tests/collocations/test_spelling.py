"""Candidates are spelled as the text spells them, in any language."""

import math
import re
from collections import Counter

import pytest

from goldkey import InputError, evaluate_ranking, find_collocations, find_contexts

WORDS = """\
1 Les le DET _
2 droits droit NOUN _
3 de de ADP _
4 l' le DET SpaceAfter=No
5 homme homme NOUN SpaceAfter=No
6 . . PUNCT _

1 Droit droit NOUN _
2-3 des _ _ _
2 de de ADP _
3 les le DET _
4 hommes homme NOUN _

1 droits droit NOUN _
2 de de ADP _
3 l’ le DET SpaceAfter=No
4 homme homme NOUN _
"""
EVERYTHING = {"min_count": 1, "stoplist": False}


@pytest.fixture
def treebank(write):
    return write(
        "a.conllup", "# global.columns = ID FORM LEMMA UPOS MISC\n" + WORDS.replace(" ", "\t")
    )


def counts(corpus, **options):
    return dict(find_collocations(corpus, **EVERYTHING, **options).table["ngram", "count"].rows())


def test_a_treebank_says_which_words_are_joined(treebank):
    assert counts(treebank, pattern="NOUN ADP DET NOUN") == {
        "droits de l'homme": 2,
        "droit des hommes": 1,
    }
    assert counts(treebank, pattern="DET NOUN") == {"l'homme": 2, "les droits": 1, "les hommes": 1}
    assert counts(treebank, pattern="ADP NOUN", window=3) == {"de homme": 2, "de hommes": 1}


def test_lemmas_have_their_commonest_form(treebank):
    table = find_collocations(treebank, lemma=True, pattern="NOUN ADP DET NOUN").table
    assert table["ngram", "form", "count"].rows() == [("droit de le homme", "droits de l'homme", 3)]
    table = find_collocations(treebank, lemma=True, node="homme", pattern="NOUN").table
    assert table["ngram", "form", "count"].rows() == [("droit homme", "droits homme", 3)]


def test_contexts_take_that_spelling(treebank):
    found = find_contexts(treebank, ["droit des hommes", "l’homme"], pattern="(NOUN ADP)? DET NOUN")
    assert found.table["left", "match", "right"].rows() == [
        ("", "Droit des hommes", ""),
        ("Les droits de", "l'homme", "."),
        ("droits de", "l’homme", ""),
    ]


def test_nsp_still_gets_each_word(treebank, tmp_path):
    find_collocations(treebank, pattern="ADP DET", min_count=1).export(tmp_path / "a.cnt")
    assert "de<>les<>1 " in (tmp_path / "a.cnt").read_text()


def test_every_candidate_of_a_real_treebank_is_in_its_text(data):
    path = data / "ud/fr_sequoia-ud-dev.conllu"
    text = " ".join(re.findall("# text = (.*)", path.read_text())).lower()
    found = find_collocations(path, pattern="NOUN ADP DET? (NOUN|PROPN)", min_count=1)
    assert found.inputs[0].language == "fr"
    assert len(found) > 500
    assert [ngram for ngram in found.table["ngram"] if ngram not in text] == []
    best = found.table["ngram", "count"].head(30)
    lines = found.contexts(best["ngram"], lines=99).table
    assert dict(lines["ngram"].value_counts().rows()) == dict(best.rows())


FRENCH = [
    "L'insuffisance cardiaque est une maladie grave qui touche de plus en plus de personnes.",
    "Les patients qui souffrent d’insuffisance cardiaque sont suivis dans une unité de soins.",
    "Une insuffisance cardiaque se traite mieux lorsqu'on la découvre très tôt.",
]


def test_french_is_told_and_its_elisions_are_cut():
    found = find_collocations(FRENCH)
    assert found.table["ngram", "count"].rows() == [("insuffisance cardiaque", 3)]
    assert "language fr" in found.text()
    assert "|language:fr" in found.signature
    assert len(found.contexts("insuffisance cardiaque").table) == 3
    assert counts(FRENCH, ngram=3)["souffrent d'insuffisance"] == 1
    assert len(find_contexts(FRENCH, "souffrent d'insuffisance").table) == 1
    assert not len(find_collocations(FRENCH, language="en"))


@pytest.mark.parametrize(("language", "head", "modifier"), [("de", "yy", "xx"), ("fr", "xx", "yy")])
def test_keyness_expects_the_head_on_the_languages_side(language, head, modifier):
    found = find_collocations(["xx yy"] * 2, ngram="1-2", reference=["zz"] * 4, language=language)
    scores, log_ratio = dict(found.table["ngram", "keyness"].rows()), math.log2(2.5 / 0.5)
    assert scores[head] == pytest.approx(math.log2(1 + 2) * log_ratio)
    assert scores[modifier] == pytest.approx(math.log2(1 + 1) * log_ratio)


@pytest.mark.parametrize(
    ("domain", "other", "least"), [("wind", "corp", 0.15), ("corp", "wind", 0.13)]
)
def test_french_terms(data, domain, other, least):
    texts, reference = (data / f"acter/fr-{name}.txt" for name in (domain, other))
    found = find_collocations(texts, ngram="1-4", reference=reference)
    judged = evaluate_ranking(found, data / f"acter/fr-{domain}-terms.tsv", missing="count")
    assert judged.to_dict()["rankings"][0]["average_precision"] > least


def test_a_reference_in_another_language_is_refused(write):
    english = [
        "The baker opens her shop at six in the morning, and by noon there is no bread left.",
        "Her neighbours say that it is the best in the whole town.",
    ]
    with pytest.raises(InputError, match="reference seems to be in en, and the corpus in fr"):
        find_collocations(FRENCH, reference=english)
    assert len(find_collocations(FRENCH, reference=english, language="fr"))
    assert len(find_collocations(FRENCH, reference=["le pain de la ville"]))  # Too short to tell.
    counts = Counter(re.findall(r"\w+", " ".join(english)))
    listed = write("words.tsv", "word\tcount\n" + "".join(f"{w}\t{n}\n" for w, n in counts.items()))
    with pytest.raises(InputError, match="reference seems to be in en, and the corpus in fr"):
        find_collocations(FRENCH, reference=listed)
    assert len(find_collocations(english, reference=listed))


@pytest.mark.parametrize("node", ["l'insuffisance", "maladie grave"])
def test_a_node_of_several_words_is_refused(node):
    with pytest.raises(InputError, match="node takes one word"):
        find_collocations(FRENCH, node=node)


@pytest.mark.parametrize(
    ("language", "term"),
    [
        ("fr", "valeur ajoutée"),
        ("it", "lavoro agile"),
        ("es", "estado civil"),
        ("ru", "время суток"),
    ],
)
def test_the_stop_list_hides_no_term(language, term):
    assert find_collocations([term] * 3, language=language).table["ngram"].to_list() == [term]


def test_characters_as_words_are_noted():
    assert "each Han or kana character" in find_collocations(["東京 大学"], language="ja").notes[0]
    segmented = find_collocations(["東京 大学"] * 3, language="ja", token=r"\w+")
    assert (segmented.table["ngram"].to_list(), segmented.notes) == (["東京 大学"], ())


TWO_WORDS = "1 sun _ NOUN _ _ 2 dep _ {}\n2 rise _ NOUN _ _ 0 root _ _\n"


@pytest.mark.parametrize(
    ("misc", "spelled"), [("SpaceAfter=No", "sunrise"), ("CorrectSpaceAfter=No", "sun rise")]
)
def test_the_spacing_is_the_texts_and_not_the_corrected_one(write, misc, spelled):
    path = write("a.conllu", TWO_WORDS.format(misc).replace(" ", "\t"))
    assert find_collocations(path, min_count=1).table["ngram"].to_list() == [spelled]


def test_conll_with_spaces_for_tabs_is_no_prose(write):
    with pytest.raises(InputError, match="10 fields parted by tabs"):
        find_collocations(write("a.conll", TWO_WORDS.format("_")))
