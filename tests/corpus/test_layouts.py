"""Annotated files in the shapes that corpora are really distributed in."""

from pathlib import Path

import pytest

from goldkey import InputError, find_collocations

CASES = Path(__file__).parent / "cases"


def counts(path, **options):
    return dict(find_collocations(path, min_count=1, **options).table["ngram", "count"].rows())


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("spanish-conll.txt", {"pattern": "NC AQ"}, {"harina integral": 6}),
        ("dutch-conll.txt", {"pattern": "Adj N"}, {"verse brood": 6}),
        ("parseme.cupt", {"relation": "compound:prt"}, {"gibt auf": 3}),
        ("five-columns.conllup", {"relation": "amod", "pattern": "NOUN ADJ"}, {"green tea": 2}),
        ("reordered.conllup", {"lemma": True, "pattern": "JJ NOUN"}, {"strong tea": 3}),
        ("lower-case.vert", {"lemma": True}, {"strong tea": 3, "tea taste": 3}),
        ("space-token.conllu", {}, {"green tea": 1, "tea cup": 1}),
        ("chunked.pos", {"pattern": "NOUN ADP NOUN"}, {"board of directors": 1, "cup of tea": 1}),
    ],
)
def test_each_layout_gives_its_phrases(name, options, expected):
    assert counts(CASES / name, **options) == expected


@pytest.mark.parametrize(
    ("name", "words", "first"),
    [
        ("spanish-conll.txt", 33, "'La', 'DA'"),
        ("dutch-conll.txt", 33, "'Het', 'Art'"),
        ("reordered.conllup", 12, "'Strong', 'strong', 'ADJ JJ'"),
        ("five-columns.conllup", 4, "'green', 'ADJ'"),
        ("chunked.pos", 10, "'The', 'DT'"),
    ],
)
def test_what_was_read_is_shown(name, words, first):
    (summary,) = find_collocations(CASES / name).inputs
    assert (summary.counts["words"], summary.first) == (words, first)


def test_conllu_plus_lacks_what_it_does_not_declare(write):
    with pytest.raises(InputError, match="has no lemmas"):
        counts(CASES / "five-columns.conllup", lemma=True)
    with pytest.raises(InputError, match="needs ID and FORM"):
        counts(write("a.txt", "# global.columns = FORM NER\ntea\tO\n"))
    with pytest.raises(InputError, match=r"line 3: .* 3 fields"):
        counts(write("a.txt", "# global.columns = ID UPOS FORM\n1\tADJ\thot\n2\ttea\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Green O\ntea B-FOOD\n. O\n",
        "Green\tO\ntea\tB-FOOD\n.\tO\n",
        "Green|JJ|O tea|NN|B-FOOD .|.|O\n",
        "-DOCSTART- -X- O O\n\nGreen JJ B-NP O\ntea NN I-NP O\n. . O O\n",
    ],
)
def test_marks_of_names_and_chunks_are_no_words(write, text):
    assert counts(write("a.txt", text)) == {"green tea": 1}


@pytest.mark.parametrize(
    "text", ["give in\nlog in\ngo to\n", "Ada Lovelace\nAlan Turing\nAl Gore\n"]
)
def test_a_list_of_pairs_is_text(write, text):
    assert find_collocations(write("a.txt", text * 3)).inputs[0].format == "text"


@pytest.mark.parametrize("name", ["a.conllu", "a.cupt", "a.vrt", "a.txt"])
def test_an_empty_file_has_no_candidates(write, name):
    assert counts(write(name, "")) == {}


def test_a_look_at_the_texts_uses_none_up():
    documents = (map(str.lower, words) for words in [["Hot", "tea"], ["hot", "Tea"]])
    assert counts(documents) == {"hot tea": 2}


def test_character_references_are_decoded(write):
    text = "<s>\n&Auml;pfel\ncaf&#xE9;\nR&amp;D\nna&#239;ve\nR&not\n</s>\n"
    assert list(counts(write("a.vrt", text), ngram=5)) == ["äpfel café r&d naïve r&not"]
