from goldkey.collocations.contexts import example_lines
from goldkey.corpus.opening import open_corpus


def lines(source, item, most=3):
    return [
        "|".join(line) for line in example_lines(open_corpus(source), [item], most).get(item, ())
    ]


def test_lines_are_as_written_and_stay_in_their_line():
    texts = ["No.\nWe drank (Red  Wine), then tea.\nEnd", "red, wine", "red wine", "red wine!"]
    assert lines(texts, "RED wine", 2) == ["We drank (|Red Wine|), then tea.", "|red wine|"]
    assert lines(texts, "white wine") == lines(texts, "?") == lines(texts, "a b c d e f g") == []


def test_a_long_line_is_cut_between_words():
    (line,) = lines(["many words " * 20 + "red wine" + " other words" * 20], "red wine")
    assert line == "many words " * 3 + "many words|red wine|" + "other words " * 3 + "other"


def test_windows_orders_and_lemmas(write):
    words = [("Gave", "give"), ("it", "it"), ("up", "up"), ("today", "today")]
    path = write("a.vrt", "".join(f"{form}\tNN\t{lemma}\n" for form, lemma in words))
    assert lines(path, "give up") == lines(path, "up give") == ["|Gave it up|today"]
