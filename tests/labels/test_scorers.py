import math
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from support import EXAMPLES

from goldkey import InputError, evaluate_labels
from goldkey.labels.scorers.semantic import Semantic
from goldkey.progress import silent
from goldkey.sources.embeddings import Embedder
from goldkey.sources.embeddings.files import MODEL as DEFAULT_MODEL

UNSHARED = {0: ["puppy", "kitten", "hamster"], 1: ["guitar", "violin", "drums"]}
NAMES = ["Music", "Pets"]


def test_tfidf_by_hand():
    cell = evaluate_labels([["cat"]], {"A": "cats dog", "B": "dog"}, scorer="tfidf").matrix
    rare, common, first, second = math.log(3), math.log(3 / 2), 1 + 10 / 10, 1 + 10 / 11
    # A has cat as a stem and a beginning, the pair, and dog twice over; the label has cat twice.
    length = math.sqrt(3 * (rare * first) ** 2 + 2 * (common * second) ** 2)
    assert cell[0].tolist() == pytest.approx([2 * rare * first / length / math.sqrt(2), 0])


def test_tfidf_is_not_drawn_to_long_texts():
    gold = {"Short": "comet orbit", "Long": "comet people year " + " ".join(map(str, range(99)))}
    labels = [["comets", "orbiting", "people", "year"]]
    assert evaluate_labels(labels, gold, scorer="lesk").mapping == {"0": "Long"}
    assert evaluate_labels(labels, gold, scorer="tfidf").mapping == {"0": "Short"}


def test_semantic_by_hand():
    vectors = {"cat": [1, 0], "thing": [0, 1], "cat, thing": [0.5**0.5] * 2, "no": [-1, 0]}

    def embed(texts):
        return np.array([vectors[text] for text in texts])

    scorer = Semantic(SimpleNamespace(queries=embed, documents=embed))
    cells = scorer.against(["cat", "no"])([["thing", "cat"], ["cat"]])
    assert cells == pytest.approx(np.array([[(0.5**0.5 + 0.5**0.25) / 2, 0], [1, 0]]))


def test_names_that_share_no_words_suggest_embeddings():
    assert "scorer='semantic'" in evaluate_labels(UNSHARED, NAMES, source="names").notes[-1]


@pytest.mark.parametrize("scorer", ["semantic", "hybrid"])
def test_a_real_model_matches_without_shared_words(scorer, model):
    result = evaluate_labels(
        {**UNSHARED, 2: []}, NAMES, source="names", scorer=scorer, explain=True
    )
    assert result.mapping == {"0": "Pets", "1": "Music", "2": None}
    assert result.matrix.min() >= 0
    assert f"model:{DEFAULT_MODEL}" in result.signature


def test_a_users_scorer_is_checked():
    class Negative:
        name, default_weight = "negative", 0

        def against(self, texts):
            return lambda lists: -np.ones((len(lists), len(texts)))

    with pytest.raises(InputError, match="none negative"):
        evaluate_labels(UNSHARED, NAMES, source="names", scorer=Negative())


def test_the_language_picks_the_stemmer_and_the_stop_list():
    gold, labels = {"Uhr": "die Uhr und der Zeiger", "Ei": "das Ei"}, [["Uhren"], ["und", "das"]]
    german = evaluate_labels(labels, gold, language="de-CH")
    assert (german.mapping, german.notes) == ({"0": "Uhr", "1": None}, ())
    assert "stem:de" in german.signature
    assert evaluate_labels(labels, gold).status["0"] == "unmatched"
    assert pickle.loads(pickle.dumps(german)).points([("0", "Uhr")])[0][0].words == "uhren"


def test_a_language_without_stemmer_or_stop_list_says_so():
    result = evaluate_labels([["the"]], {"A": "the"}, language="sw")
    assert result.mapping == {"0": "A"}
    assert "stop:none|stem:none" in result.signature
    assert [note.partition(" for")[0] for note in result.notes] == [
        "there is no stop list",
        "there is no stemmer",
    ]


def test_lesk_says_that_it_keeps_its_stop_list():
    result = evaluate_labels([["und"]], {"A": "und"}, scorer="lesk", language="de")
    assert result.matrix.tolist() == [[11]]
    assert "keeps the English stop list" in result.notes[0]


GERMAN = {
    "Uhr": "Die Uhr zeigt mit ihren Zeigern an, wie spät es ist, und sie hängt oft an der Wand.",
    "Ei": "Das Ei wird von einem Huhn gelegt, und man isst es gern gekocht zum Frühstück.",
}


def test_the_language_is_told_from_the_texts():
    result = evaluate_labels([["Uhren"], ["und", "das"]], GERMAN)
    assert result.mapping == {"0": "Uhr", "1": None}
    assert "|language:de|" in result.signature
    assert "language de" in result.text()


def test_german_labels_never_go_to_the_english_model_unasked(monkeypatch):
    def refuse(model, progress, language):
        raise InputError(f"asked for {language.code}")

    monkeypatch.setattr("goldkey.sources.embeddings.Embedder", refuse)
    with pytest.raises(InputError, match="asked for de"):
        evaluate_labels([[x] for x in GERMAN.values()], NAMES, source="names", scorer="semantic")


def test_another_models_scale_does_not_make_matches_clear(model):
    """Models such as E5 give every pair of texts a cosine above 0.7."""
    embedder = Embedder(model, silent)

    def encode(texts):
        return np.c_[embedder.documents(texts), np.full(len(texts), 2)]

    options = {"source": "names", "scorer": "semantic", "model": SimpleNamespace(encode=encode)}
    result = evaluate_labels({**UNSHARED, 2: ["invoice", "tax", "refund"]}, NAMES, **options)
    assert result.matrix.min() > 0.7
    assert list(result.status.values()) == ["clear", "clear", "unmatched"]


@pytest.mark.parametrize("weight", [0, 3])
@pytest.mark.parametrize("scorer", ["tfidf", "lesk", "lesk-classic"])
def test_points_add_up_to_every_cell(scorer, weight):
    files = EXAMPLES / "clusters.label", EXAMPLES / "topics.gold"
    result = evaluate_labels(*files, scorer=scorer, weight=weight, explain=True)
    cells = [(cluster, topic) for cluster in result.clusters for topic in result.topics]
    sums = [sum(part.points for part in parts) for parts in result.points(cells)]
    assert sums == pytest.approx(result.matrix.ravel())
    for cell in result.explanations:
        descriptive, unique = (
            sum(n for _, n in x) for x in (cell.descriptive, cell.discriminating)
        )
        assert descriptive + weight * unique == pytest.approx(cell.score)


def test_points_name_words_pairs_and_beginnings():
    result = evaluate_labels([["green teas", "Syrian"]], {"A": "green tea of Syria"}, explain=True)
    assert {part[:3] for part in result.points([("0", "A")])[0]} == {
        ("word", "green", "green"),
        ("word", "tea", "teas"),
        ("pair", "green tea", "green teas"),
        ("beginning", "gree", "green"),
        ("beginning", "tea", "teas"),
        ("beginning", "syri", "syrian"),
    }
    phrases = dict(result.explanations[0].descriptive)
    assert set(phrases) == {"green", "teas", "green teas", "syri…"}
