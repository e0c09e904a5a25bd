import pytest
from corpus_reading import read_runs

from goldkey import InputError
from goldkey.corpus.language import Language, choose_language
from goldkey.corpus.opening import open_corpus
from goldkey.corpus.stoplist import ENGLISH, load_stoplist
from goldkey.corpus.words import TokenRules

TEXTS = {
    "en": "The baker opens her shop at six in the morning, and by noon there is no bread left. "
    "Her neighbours say that it is the best in the whole town.",
    "fr": "La boulangère ouvre sa boutique à six heures du matin, et à midi il n'y a plus de pain. "
    "Ses voisins disent que c'est le meilleur de toute la ville.",
    "de": "Die Bäckerin öffnet ihren Laden um sechs Uhr morgens, und mittags ist kein Brot da. "
    "Ihre Nachbarn sagen, dass es das beste der ganzen Stadt ist.",
    "nl": "De bakker opent haar winkel om zes uur in de ochtend, en om twaalf uur is het brood op. "
    "Haar buren zeggen dat het het beste van de hele stad is.",
    "zh": "面包师每天早上六点就开门了，到了中午面包已经卖完了。她的邻居们都说这是全城最好的面包。",
}


@pytest.mark.parametrize("code", TEXTS)
def test_two_sentences_tell_the_language(code):
    assert choose_language(None, [TEXTS[code], None]).code == code


@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["le pain de la ville"],
        ["12 345 6789 " * 500],
        ["x y z " * 3000],
        ["opera aria soprano tenor", "pizza pasta risotto espresso"] * 50,
        [
            "tequila salsa taco burrito",
            "samba tango rumba mambo",
            "flamenco fiesta siesta plaza",
            "canyon mesa sierra pueblo adobe",
        ],
    ],
)
def test_too_little_text_or_doubt_means_english(texts):
    assert choose_language(None, texts).is_english


def test_a_preface_does_not_decide():
    texts = [TEXTS["en"]] * 3 + [f"{number}. {TEXTS['de']}" for number in range(50)]
    assert choose_language(None, texts).code == "de"


@pytest.mark.parametrize(
    ("given", "code"), [("pt_BR", "pt"), (" German", "de"), ("nb", "no"), ("simple", "en")]
)
def test_a_given_language_overrules_the_texts(given, code):
    language = choose_language(given, [TEXTS["fr"]])
    assert language.code == code
    assert language.stemmer()
    assert not language.stoplist_notes()


def test_what_is_no_code_is_refused():
    with pytest.raises(InputError, match="no code"):
        choose_language("../x")


def test_the_language_picks_the_stop_list():
    assert load_stoplist(None) == ENGLISH
    assert {"de", "l'", "jusqu'"} < load_stoplist(None, language=Language("fr")).words
    assert {"şu", "nasıl"} < load_stoplist(None, language=Language("tr")).words
    assert not load_stoplist(None, language=Language("xx")).words
    assert "no stop list" in Language("xx").stoplist_notes()[0]


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("fr", "L'eau d’été qu'on a aujourd'hui", "l' eau d' été qu' on a aujourd'hui"),
        ("fr", "de l' homme jusqu’ à l'E.D.F.", "de l' homme jusqu' à l' e.d.f."),
        ("it", "Dell'acqua un'ora", "dell' acqua un' ora"),
        ("en", "L'Oréal's d'Artagnan", "l'oréal's d'artagnan"),
        ("tr", "IŞIK İzmir ILIK Isı", "ışık izmir ılık ısı"),
    ],
)
def test_elision_and_case(code, text, words):
    rules = TokenRules(language=Language(code))
    assert read_runs(open_corpus([text]), rules)[0] == [words.split()]
    assert rules.words(text) == words.split()


def test_turkish_case_in_the_scorers_tokens():
    rules = TokenRules(split_words=True, language=Language("tr"))
    assert read_runs(open_corpus(["ILIK İzmir"]), rules)[0] == [["ılık", "izmir"]]
