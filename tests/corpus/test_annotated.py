import gzip
import html
from typing import NamedTuple

import pytest
from corpus_reading import AS_WRITTEN, read_runs
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError, find_collocations
from goldkey.corpus.opening import open_corpus
from goldkey.corpus.readers import annotated_file
from goldkey.corpus.tagsets import Tag, universal_tag
from goldkey.corpus.words import TokenRules
from goldkey.tables.input_file import ReadOptions

LEMMAS = TokenRules(keep_case=True, lemma=True)


class Word(NamedTuple):
    form: str
    lemma: str
    tag: Tag
    head: int
    relation: str


FORMS = [
    "text",
    "count",
    "label",
    "no",
    "NA",
    "null",
    "Maße",
    '"a',
    "#1",
    "1/2",
    "R&D",
    "<b",
    "3-4",
]
TAGS = [Tag("NOUN", "NNS"), Tag("ADJ", "JJ"), Tag("VERB", "VBD")]
OPENING = [Word(form, form[:-1], TAGS[0], 0, "root") for form in ("cats", "dogs", "cows")]


@st.composite
def sentence(draw):
    size = draw(st.integers(1, 5))
    forms = draw(st.lists(st.sampled_from(FORMS), min_size=size, max_size=size))
    rest = st.tuples(st.sampled_from(TAGS), st.integers(0, size), st.sampled_from(["obj", "a:b"]))
    return [Word(form, form + "s", *draw(rest)) for form in forms]


sentences = st.lists(sentence(), max_size=5).map(lambda some: [OPENING, *some])
savings = st.sampled_from(["plain", "windows", "no last newline", "gzip", "utf-16"])
lengths = st.sampled_from([3, 17, 60, 2**20])
shares = st.sampled_from([None, 40])


def saved(write, text, saving):
    if saving == "windows":
        text = "\ufeff" + text.replace("\n", "\r\n")
    encoding = "utf-16" if saving == "utf-16" else "utf-8"
    raw = (text.rstrip() if saving == "no last newline" else text).encode(encoding)
    path = write("a.gz", gzip.compress(raw)) if saving == "gzip" else write("a.txt", raw)
    return open_corpus(path, reading=ReadOptions(encoding))


def as_conllu(sentences, extras=False):
    lines = []
    for words in sentences:
        lines += ["# text = a\tb", "1-2\tdon't" + "\t_" * 8] * extras
        for number, (form, lemma, tag, head, relation) in enumerate(words, 1):
            lines.append(
                "\t".join(map(str, [number, form, lemma, *tag, "_", head, relation, *"__"]))
            )
            lines += [f"{number}.1\tgone\tgo\tVERB" + "\t_" * 6] * extras
        lines.append("")
    return "\n".join(lines) + "\n"


@settings(max_examples=25)
@given(sentences, st.booleans(), savings, lengths, shares)
def test_conllu_reads_back(monkeypatch, write, sentences, extras, saving, length, share):
    monkeypatch.setattr(annotated_file, "BLOCK_BYTES", length)
    corpus = saved(write, as_conllu(sentences, extras), saving)
    runs, (summary,) = read_runs(corpus, LEMMAS, share, tags=True, relations=True)
    assert runs == [
        [(w.lemma, w.tag, words[w.head - 1].lemma if w.head not in (0, n) else None, w.relation)
         for n, w in enumerate(words, 1)]
        for words in sentences
    ]  # fmt: skip
    assert summary.format == "conllu"
    assert summary.counts == {"sentences": len(sentences), "tokens": sum(map(len, sentences))}


VERTICAL_LINES = {
    "treetagger": "{form}\t{tag}\t{lemma}",
    "lemma first": "{form}\t{lemma}\t{tag}\t7",
    "sketch engine": "{form}\t{tag}\t{lemma}-n\n<g/>",
}


@settings(max_examples=25)
@given(sentences, st.sampled_from(list(VERTICAL_LINES)), st.booleans(), savings, lengths, shares)
def test_vertical_reads_back(monkeypatch, write, sentences, layout, marked, saving, length, share):
    monkeypatch.setattr(annotated_file, "BLOCK_BYTES", length)
    line = VERTICAL_LINES[layout].format
    lines = ['<doc id="1" title="a b">']
    for words in sentences:
        lines += ['<s n="1">'] * marked
        for w in words:
            lines.append(line(form=html.escape(w.form), lemma=html.escape(w.lemma), tag=w.tag[1]))
        lines.append("</s>" if marked else line(form=".", lemma=".", tag="SENT"))
    corpus = saved(write, "\n".join([*lines, "</doc>\n"]), saving)
    runs, (summary,) = read_runs(corpus, LEMMAS, share, tags=True)
    assert runs == [[(w.lemma, w.tag) for w in words] for words in sentences]
    assert (summary.format, summary.counts["sentences"]) == ("vertical", len(sentences))
    assert read_runs(corpus)[0] == [[w.form for w in words] for words in sentences]


@settings(max_examples=25)
@given(sentences, st.sampled_from("/_"), savings, lengths, shares)
def test_tagged_text_reads_back(monkeypatch, write, sentences, separator, saving, length, share):
    monkeypatch.setattr(annotated_file, "BLOCK_BYTES", length)
    lines = (" ".join(w.form + separator + w.tag.written for w in words) for words in sentences)
    corpus = saved(write, "".join(f"\t{line}\n\n" for line in lines), saving)
    runs, (summary,) = read_runs(corpus, AS_WRITTEN, share, tags=True)
    assert runs == [[(w.form, w.tag) for w in words] for words in sentences]
    assert summary.format == "tagged"


def test_a_treebank_reads_as_the_conllu_package_reads_it(data):
    path = data / "ud/en_ewt-ud-dev.conllu"
    trees = pytest.importorskip("conllu").parse(path.read_text("utf-8"))
    expected = []
    for words in ([word for word in tree if isinstance(word["id"], int)] for tree in trees):
        forms = [None, *(word["form"].replace("\u2019", "'") for word in words)]
        expected.append([(forms[w["id"]], forms[w["head"]], w["deprel"]) for w in words])
    assert read_runs(open_corpus(path), relations=True)[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        "The/at grand/jj jury/nn-tl ,/, said/vbd ./.\n",
        "=====\n[ The/DT grand/JJ jury/NN ] -LRB-/-LRB- said/VBD ./.\n",
        "The_DET grand_ADJ jury_NOUN ,_PUNCT said_VERB\n",
        "The\tDT\tthe\ngrand\tJJ\tgrand\njury\tNN\t<unknown>\n,\t,\t,\nsaid\tVVD\tsay\n",
    ],
)
def test_penn_and_brown_tags_have_universal_names(write, text):
    runs, _ = read_runs(corpus := open_corpus(write("a.txt", text)), tags=True)
    assert [[(word, tag.universal) for word, tag in run] for run in runs] == [
        [("The", "DET"), ("grand", "ADJ"), ("jury", "NOUN")],
        [("said", "VERB")],
    ]
    crossing = TokenRules(cross_punctuation=True)
    assert read_runs(corpus, crossing)[0] == [["the", "grand", "jury", "said"]]


def test_brown_marks_and_foreign_tags():
    tags = ["np$-tl", "bez*", "pps+bez", "PRP$", "fw-nn", "md", "VVFIN", "ADJA"]
    assert list(map(universal_tag, tags)) == ["PROPN", "VERB", "PRON", "PRON", "X", "AUX", "", ""]


def test_another_tagset_is_not_half_translated(write):
    path = write("a.txt", "The_AT0 old_AJ0 dog_NN1 ran_VVD ,_PUN barking_VVG loudly_AV0")
    runs, _ = read_runs(open_corpus(path), tags=True)
    assert [run[-1] for run in runs] == [("ran", Tag("", "VVD")), ("loudly", Tag("", "AV0"))]


def test_padded_cells(write):
    path = write("a.txt", "<s> \nreds \tJJ \tred-j \n<g/> \nwine\tNN\twine-n \n</s> \n")
    assert read_runs(open_corpus(path), LEMMAS)[0] == [["red", "wine"]]


def test_a_missing_lemma_is_the_form(write):
    words = [OPENING[0], OPENING[1]._replace(lemma="_")]
    assert read_runs(open_corpus(write("a", as_conllu([words]))), LEMMAS)[0] == [["cat", "dogs"]]


def test_declared_columns_and_bare_words(write):
    header = "<!-- #vrt positional-attributes: word ref pos lemma -->\n"
    declared = open_corpus(write("a", header + "<s>\nwent\t1\tV\tgo\n</s>\n"))
    assert read_runs(declared, LEMMAS, tags=True)[0] == [[("go", Tag("", "V"))]]
    bare = open_corpus(write("b", "<s>\nred\nwine\n,\n<\ntea\n</s>\n"))
    assert read_runs(bare)[0] == [["red", "wine"], ["tea"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3\tcows\t", "3 cows ", "line 3: .* 10 fields"),
        ("\tcow\tNOUN\tNNS\t_\t0\troot\t_\t_", "", "line 3: .* 10 fields"),
        ("cow\tNOUN\tNNS\t_\t0", "cow\tNOUN\tNNS\t_\t6", "line 3: .* head outside"),
        ("cow\tNOUN\tNNS\t_\t0", "cow\tNOUN\tNNS\t_\tx", "line 3: .* no number for its head"),
        ("2\tdogs", "7\tdogs", "line 2: .* out of order"),
        ("\n\n", "\n", "line 4: .* out of order"),
    ],
)
def test_broken_conllu_is_refused(write, old, new, message):
    path = write("a.conllu", as_conllu([OPENING, OPENING]).replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        read_runs(open_corpus(path), relations=True)


@pytest.mark.parametrize("share", [None, 100])
def test_an_error_far_into_conllu_names_its_line(monkeypatch, write, share):
    monkeypatch.setattr(annotated_file, "BLOCK_BYTES", 50)
    path = write("a.conllu", as_conllu([OPENING] * 10) + "1 cats\n")
    with pytest.raises(InputError, match="line 41: '1 cats'"):
        read_runs(open_corpus(path), share_length=share)


def test_conllu_whose_tabs_became_spaces_is_not_prose(write):
    path = write("a.txt", "# sent_id = 1\n" + as_conllu([OPENING]).replace("\t", " "))
    with pytest.raises(InputError, match=r"line 2: .* parted by tabs"):
        read_runs(open_corpus(path))


def test_an_empty_file_among_treebanks_lacks_nothing(write):
    corpus = open_corpus([write("a.txt", ""), write("b.txt", as_conllu([OPENING]))])
    assert len(read_runs(corpus, relations=True)[0]) == 1


def test_a_wrong_byte_far_into_conllu_is_refused(write):
    raw = (as_conllu([OPENING] * 2000) + as_conllu([OPENING]).replace("cows", "café")).encode(
        "cp1252"
    )
    with pytest.raises(InputError, match=r"not utf-8 text.*encoding="):
        read_runs(open_corpus(write("a.conllu", raw)))


@pytest.mark.parametrize(
    ("text", "rules", "wanted", "message"),
    [
        ("red wine", LEMMAS, {}, "read as text, has no lemmas; add spacy="),
        ("red/JJ wine/NN", AS_WRITTEN, {"relations": True}, "has no dependencies"),
        ("1\tred" + "\t_" * 8, AS_WRITTEN, {"tags": True}, "has no parts of speech"),
        ("red/JJ wine/NN", TokenRules(pattern="a"), {}, "tokens of its own"),
    ],
)
def test_what_a_corpus_lacks_is_named(write, text, rules, wanted, message):
    with pytest.raises(InputError, match=message):
        open_corpus(write("a.txt", text)).require(rules, **wanted)


def test_a_token_a_line_with_spaces_between_the_columns(write):
    sentence = "Green JJ B-NP\ntea NN I-NP\nhelps VBZ B-VP\n. . O\n\n"
    found = find_collocations(write("a.txt", sentence * 3), pattern="ADJ NOUN")
    assert found.table.select("ngram", "count").rows() == [("green tea", 3)]
    pairs = find_collocations(write("b.txt", "green tea\nred wine\nhot milk\n" * 3))
    assert pairs.inputs[0].format == "text"
