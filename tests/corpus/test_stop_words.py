import polars as pl
import pytest

from goldkey import InputError
from goldkey.corpus import patterns
from goldkey.corpus.stoplist import ENGLISH, parse_stoplist
from goldkey.corpus.words import TokenRules


def stopped(stoplist, words, **rules):
    stoplist = parse_stoplist(stoplist, "a.stop") if isinstance(stoplist, str) else stoplist
    column = pl.Series(words.split())
    return " ".join(column.filter(stoplist.matches(column, TokenRules(**rules))))


def test_only_whole_words_match():
    listed = "so-called\nAujourd\u2019hui\n我们\nMaße"
    words = "so called so-called aujourd'hui hui 我们 我 maße masse"
    assert stopped(listed, words) == "so-called aujourd'hui 我们 maße"
    assert stopped(listed, "So-Called Called", keep_case=True) == "So-Called"
    assert stopped(listed, "so called hui tea", split_words=True) == "so called hui"


def test_the_english_list_follows_the_tokens():
    words = "didn't it's n't d t don vitamin well-being"
    assert stopped(ENGLISH, words) == "didn't it's n't"
    assert stopped(ENGLISH, "d t don vitamin", split_words=True) == "d t don"
    assert stopped(ENGLISH, "didn't t don vitamin", pattern=r"\w+") == "didn't t don"


def test_patterns():
    listed = "/\\bwell\\b/\n/\\b[Ll]ong\\b/\n/\\bso\\b/i\n/^(\\d)\\1/\n/(x)\\1/"
    words = "well well-being long long-term so so-called 112 12 exxon"
    assert stopped(listed, words) == "well long so 112 exxon"


def test_a_pattern_with_nested_repeats_ends(monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS_IN_RESERVE", 0.2)
    word = "a" * 60 + "b"
    assert stopped("/^(a+)+$/", f"aaa {word}") == "aaa"
    endless = parse_stoplist("/^(a|aa)+$/", "a.stop")
    for ask in (endless.drops, endless.drops_classic, lambda word: stopped(endless, word)):
        with pytest.raises(InputError, match="stop list takes too long"):
            ask(word)
