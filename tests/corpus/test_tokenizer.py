import pytest
import regex
from corpus_reading import open_as_text, read_runs
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError, find_contexts
from goldkey.corpus import blocks, patterns, tokenizer, vocabulary
from goldkey.corpus.opening import open_corpus
from goldkey.corpus.readers import text as text_reader
from goldkey.corpus.tokens import fold_word, split_at_heads, tokens
from goldkey.corpus.vocabulary import BORDER, Vocabulary
from goldkey.corpus.words import MARK, TokenRules, marked
from goldkey.tables.input_file import InputFile


def runs(text, **rules):
    found, _ = read_runs(open_corpus([text, "", ""]), TokenRules(**rules))
    return " | ".join(map(" ".join, found))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the long-term NT-proBNP level", "the long-term nt-probnp level"),
        ("Alzheimer's Alzheimer\u2019s non\u2011stop", "alzheimer's alzheimer's non-stop"),
        ("at p = 0.05, or 1,000 at 12:30.", "at p | 0.05 | or 1,000 at 12:30"),
        ("heart failure (HF) patients [3] die", "heart failure | hf | patients | 3 | die"),
        ("a \"b\" c 'd' e \u201cf\u201d g «h» i", "a | b | c | d | e | f | g | h | i"),
        ("a - b \u2013 c\u2014d--e", "a | b | c | d | e"),
        ("Maße Masse ΛΌΓΟΣ λόγος", "maße masse λόγος λόγος"),
        ("U.S.-based e.g. node.js failure.12", "u.s.-based e.g. node.js failure | 12"),
        ("C++ C# CD4+ 95% R&D mg/dl new_york", "c++ c# cd4+ 95% r&d mg/dl new_york"),
        ("cafe\u0301 ﬁne co\u00adop CO₂ 5 µg", "café fine coop co₂ 5 µg"),
        ("a\tb\u00a0c\u200bd\r\ne", "a b c d | e"),
        ("東京。大阪", "東 京 | 大 阪"),
        ("the workers' rights, students\u2019 union", "the workers' rights | students' union"),
        ("a 'red apples' b \u2018it's teas\u2019 c", "a | red apples | b | it's teas | c"),
        ("'the workers' rights' a", "the workers | rights | a"),
        ("'a' dogs' b. 'Tis so. Cats' c", "a | dogs' b | tis so | cats' c"),
        ("dose\u2013response curve 1990\u201399", "dose\u2013response curve 1990\u201399"),
        ("in St. Louis, E. coli in the U.S. army", "in st. louis | e. coli in the u.s. army"),
        ("vitamin D. The 1st. In 5 ms. Then", "vitamin d | the 1st | in 5 ms | then"),
        ("a <head>b c</head> d", "a | d"),
    ],
)
def test_words_are_as_they_are_written(text, expected):
    assert runs(text) == expected


@pytest.mark.parametrize("phrase", ["St. Louis", "workers\u2019 rights", "E. coli"])
def test_a_word_that_keeps_its_sign_is_shown_in_context(phrase):
    found = find_contexts([f"Of {phrase} we know."], fold_word(phrase))
    assert found.table.row(0)[1:] == ("Of", phrase.replace("\u2019", "'"), "we know.")


def test_contexts_are_found_across_the_blocks_of_a_line(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 21)
    monkeypatch.setattr(text_reader, "CUT_REACH", 8)
    found = find_contexts(["red wine " * 30], "red wine", lines=99)
    assert found.table["match"].to_list() == ["red wine"] * 30


def test_long_words_that_open_alike_stay_apart(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 100)
    monkeypatch.setattr(text_reader, "CUT_REACH", 50)
    text = " ".join(["x" * length + end for length in range(29, 35) for end in "aab"] * 3)
    assert runs(text) == text


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_broken_letter_is_refused_wherever_the_file_is_cut(monkeypatch, tmp_path, size):
    monkeypatch.setattr(text_reader, "BLOCK_BYTES", size)
    (path := tmp_path / "a.txt").write_bytes("thé ".encode() * 20_000 + b"caf\xc3 ab \xa9 x")
    part = text_reader.TextFile(InputFile(str(path)), start=80_000)
    with pytest.raises(InputError, match="not utf-8"):
        list(part.utf8())


def test_the_options():
    text = "Big NT-proBNP (Maße), 0.05\nend"
    assert runs(text, keep_case=True) == "Big NT-proBNP | Maße | 0.05 | end"
    assert runs(text, cross_punctuation=True) == "big nt-probnp maße 0.05 | end"
    assert runs(text, split_words=True) == "big nt probnp masse | 0 | 05 | end"
    assert runs(text, pattern=r"[A-Z]\w+") == "big nt bnp | maße"
    assert runs("aa ab bb", pattern=r"(\w)\1") == "aa bb"


def by_regex(text, rules):
    """The definition, with no chunks and no cache. A break is None."""
    pattern = regex.compile(rf"({rules.token_pattern})|{rules.break_pattern}", regex.V1)
    text = rules.normalize(marked("\n".join(split_at_heads(text)).encode()).decode())
    return [rules.fold(word.removesuffix(MARK)) if word else None for word in pattern.findall(text)]


_PIECES = [*"aaBé東ßΣ1  ..,:-'\u2019/_+%#&<=(…\n\1\2\3\u00ad\u0301\u0338\u200c", "U.S.", "x" * 31]
_PIECES += ["St. ", "B. a", "\u2013"]
texts = st.lists(
    st.one_of(*[st.sampled_from(_PIECES)] * 5, st.characters(max_codepoint=0x500, min_codepoint=1)),
    max_size=40,
).map("".join)


@pytest.mark.parametrize("keep_case", [False, True])
@pytest.mark.parametrize("cross_punctuation", [False, True])
@settings(max_examples=60)
@given(text=texts)
def test_bulk_tokens_are_those_of_the_pattern(monkeypatch, text, keep_case, cross_punctuation):
    monkeypatch.setattr(vocabulary, "_MOST_BITS", 2)  # So that words do collide.
    monkeypatch.setattr(tokenizer, "_MOST_EXPANSIONS", 20)
    rules, words = TokenRules(keep_case, None, cross_punctuation), Vocabulary(["\n", "\0"])
    bulk = tokenizer.Tokenizer(rules, words)
    for _ in range(2):
        ((_, ids),) = bulk.ids([text.encode()])
        assert [words.strings()[int(n)] if n else None for n in ids] == by_regex(text, rules)
    assert len(bulk.written(text.encode())) == len(ids)


@settings(max_examples=100)
@given(st.one_of(texts, st.text(st.characters(exclude_categories=["Cs", "Cn"], min_codepoint=1))))
def test_split_words_are_the_scorers_tokens(text):
    words = Vocabulary(["\n", "\0"])
    ((_, ids),) = tokenizer.Tokenizer(TokenRules(split_words=True), words).ids([text.encode()])
    assert words.strings().gather(ids[ids > BORDER]).to_list() == tokens(text)


@given(texts.filter(lambda text: "東" not in text))
def test_a_run_of_words_stands_so_in_the_text(text):
    """So an n-gram that a gold spells as the corpus does is matched."""
    plain = " ".join(regex.sub(r"\p{Cf}", " ", fold_word(text)).replace("ς", "σ").split())
    for run in runs(text).split(" | "):
        assert regex.sub(r"\p{Cf}", " ", run).replace("ς", "σ") in plain


@given(texts, st.integers(1, 30), st.sampled_from([None, 1, 7]))
def test_blocks_and_shares_change_nothing(monkeypatch, write, text, block, share):
    path = write("a.txt", text)
    whole = read_runs(open_as_text(path))
    with monkeypatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", block)
        patch.setattr(text_reader, "BLOCK_BYTES", block)
        patch.setattr(text_reader, "CUT_REACH", 4)
        assert read_runs(open_as_text(path), share_length=share) == whole


@pytest.mark.parametrize(
    "pattern", [r"\w+", r"\S+", r"[A-Za-z]+(?:['-][a-z]+)*|\d+", r"[^\s.]+", r"\p{Lu}[\w-]*"]
)
@given(text=texts)
def test_both_engines_find_the_same_tokens(pattern, text):
    assert patterns.is_simple(pattern) and not patterns.is_simple(f"(?u){pattern}")
    assert runs(text, pattern=pattern) == runs(text, pattern=f"(?u:{pattern})")


@pytest.mark.parametrize("pattern", [r"\w*", "a++", "[[:alpha:]]+", r"[\w-.]+", "a(b?)*", "^a"])
def test_patterns_that_engines_may_read_differently_are_not_simple(pattern):
    assert not patterns.is_simple(pattern)


def test_a_token_pattern_that_would_not_end_is_refused(monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS_IN_RESERVE", 0.05)
    with pytest.raises(InputError, match=r"token= pattern .* takes too long"):
        runs("a" * 60 + "b", pattern="(a|aa)+$")


@pytest.mark.parametrize("pattern", ["(", "a)(b", "a{99999999999}"])
def test_a_broken_token_pattern_is_refused(pattern):
    with pytest.raises(InputError, match="fix the token= pattern"):
        TokenRules(pattern=pattern).check()
