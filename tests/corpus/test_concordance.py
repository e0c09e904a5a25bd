from goldkey.corpus.concordance import concordance
from goldkey.corpus.opening import open_corpus
from goldkey.corpus.words import TokenRules


def lines(source, candidate, rules=None, **options):
    found = concordance(open_corpus(source).parts, [candidate], rules or TokenRules(), **options)
    return ["|".join(line) for line in found[candidate]]


def test_lines_are_as_written_and_stay_in_their_line():
    texts = ["No.\nWe drank (Red  Wine), then tea.\nEnd", "red, wine", "red wine", "red wine!"]
    assert lines(texts, "RED wine", lines=2) == ["We drank (|Red Wine|), then tea.", "|red wine|"]
    assert lines(texts, "white wine") == []


def test_a_long_line_is_cut_between_words():
    (line,) = lines(["many words " * 20 + "red wine" + " other words" * 20], "red wine")
    assert line == "many words " * 3 + "many words|red wine|" + "other words " * 3 + "other"


def test_windows_orders_and_lemmas(write):
    words = [("Gave", "give"), ("it", "it"), ("up", "up"), ("today", "today")]
    path = write("a.vrt", "".join(f"{form}\tNN\t{lemma}\n" for form, lemma in words))
    rules = TokenRules(lemma=True)
    assert lines(path, "give up", rules) == lines(path, "up give", rules, window=3) == []
    assert lines(path, "up give", rules, window=3, any_order=True) == ["|Gave it up|today"]
