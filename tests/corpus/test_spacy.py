import pytest
from corpus_reading import AS_WRITTEN, read_runs
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError, find_collocations
from goldkey.corpus.opening import open_corpus
from goldkey.corpus.tagsets import Tag
from goldkey.corpus.words import TokenRules

spacy = pytest.importorskip("spacy")
MODEL = "en_core_web_sm"
VOCABULARY = spacy.vocab.Vocab()
needs_model = pytest.mark.skipif(not spacy.util.is_package(MODEL), reason=f"needs {MODEL}")


def doc_of(sentences):
    """Each word hangs on its sentence's first, and a space token follows it."""
    words, heads = [], []
    for sentence in sentences:
        heads += [len(words)] * 2 * len(sentence)
        words += [token for word in sentence for token in (word, " ")]
    size = len(words)
    return spacy.tokens.Doc(
        VOCABULARY,
        words,
        lemmas=[word + "s" for word in words],
        pos=["NOUN"] * size,
        tags=["NN"] * size,
        heads=heads,
        deps=["dep"] * size,
    )


sentence = st.lists(st.sampled_from(["text", "no", "Maße"]), min_size=1, max_size=4)


@settings(max_examples=20)
@given(
    st.lists(st.lists(sentence, min_size=1, max_size=3), min_size=1), st.sampled_from([None, 30])
)
def test_docs_read_back(documents, share):
    corpus = open_corpus(iter([*map(doc_of, documents), None]))
    rules = TokenRules(keep_case=True, lemma=True)
    runs, (summary,) = read_runs(corpus, rules, share, tags=True, relations=True)
    assert runs == [
        [(w + "s", Tag("NOUN", "NN"), s[0] + "s" if n else None, "dep") for n, w in enumerate(s)]
        for document in documents
        for s in document
    ]
    assert summary.counts["documents"] == len(documents) + 1


def test_one_doc_its_sentences_and_a_doc_without_tags():
    doc = doc_of(sentences := [["red", "wine"], ["tea"]])
    assert read_runs(open_corpus(doc))[0] == read_runs(open_corpus(doc.sents))[0] == sentences
    bare = open_corpus([spacy.tokens.Doc(VOCABULARY, ["red", ",", "wine"])])
    assert read_runs(bare)[0] == [["red"], ["wine"]]
    with pytest.raises(InputError, match="has no parts of speech"):
        bare.require(AS_WRITTEN, tags=True)


@needs_model
@pytest.mark.parametrize("share", [None, 20])
def test_a_model_tags_words_as_they_are_written(write, share):
    text = "The long-term NT-proBNP levels didn't fall (p = 0.05).\n\nAlzheimer\u2019s disease"
    corpus = open_corpus(write("a.txt", text)).annotated(MODEL)
    runs, _ = read_runs(corpus, AS_WRITTEN, share, tags=True)
    assert [" ".join(word for word, _ in run) for run in runs] == [
        "The long-term NT-proBNP levels did n't fall",
        "p",
        "0.05",
        "Alzheimer's disease",
    ]
    assert runs[0][3] == ("levels", Tag("NOUN", "NNS"))


@needs_model
def test_a_model_gives_lemmas_and_relations():
    corpus = open_corpus(["She gave up.", None]).annotated(MODEL)
    runs, _ = read_runs(corpus, TokenRules(lemma=True), relations=True)
    assert ("up", "give", "prt") in runs[0]


@needs_model
@pytest.mark.parametrize(
    ("relation", "pair"), [("compound:prt", "gave up"), ("obj", "gave rights"), ("prt", "gave up")]
)
def test_the_universal_names_of_relations_are_understood(relation, pair):
    found = find_collocations(
        ["She gave up her rights."], spacy=MODEL, relation=relation, min_count=1
    )
    assert (found.table["ngram"].to_list(), found.notes) == ([pair], ())


@needs_model
def test_a_model_keeps_the_signs_that_end_words():
    runs, _ = read_runs(open_corpus(["The workers' rights in St. Louis"]).annotated(MODEL))
    assert runs == [["The", "workers'", "rights", "in", "St.", "Louis"]]


def test_an_unknown_model_is_refused():
    with pytest.raises(InputError, match="'xx_none' is no installed spaCy model"):
        read_runs(open_corpus(["red wine"]).annotated("xx_none"), tags=True)
