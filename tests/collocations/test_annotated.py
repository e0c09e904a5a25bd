"""Patterns and relations against a plain enumeration, and candidates in their context."""

import itertools
import json
import math
import pickle
import re
from collections import Counter
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError, find_collocations
from goldkey.collocations.contexts import find_contexts
from goldkey.tables.names import marginal_names, marginal_positions


class Word(NamedTuple):
    form: str
    lemma: str
    tag: str
    fine_tag: str
    head: int
    relation: str


def parsed(text):
    """Whole numbers are words; `1-2` is a multi-word token, and `8.1` an empty node."""
    for paragraph in text.split("\n\n"):
        rows = (line.split("\t") for line in paragraph.split("\n"))
        yield [
            Word(
                row[1].lower(),
                row[1 if row[2] == "_" else 2].lower(),
                row[3],
                row[4],
                int(row[6]),
                row[7],
            )
            for row in rows
            if row[0].isdigit()
        ]


@st.composite
def treebanks(draw):
    lines = []
    for length in draw(st.lists(st.integers(1, 9), min_size=1, max_size=5)):
        lines.append("# text = x")
        for number in range(1, length + 1):
            if number < length and draw(st.integers(0, 5)) == 0:
                lines.append(f"{number}-{number + 1}\tab" + "\t_" * 8)
            form, tag = draw(st.sampled_from("abAB")), draw(st.sampled_from(TAGS))
            head = draw(st.integers(0, length).filter(number.__ne__))
            relation = draw(st.sampled_from(["obj", "obj", "obj:x", "amod"])) if head else "root"
            lines.append(f"{number}\t{form}s\t{form}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
            if draw(st.integers(0, 5)) == 0:
                lines.append(f"{number}.1\tgap\tgap\tNOUN\t_\t_\t_\t_\t1:obj\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


TAGS = ["ADJ", "NOUN", "NOUN", "VERB", "PUNCT"]
patterns = st.recursive(
    st.sampled_from(["ADJ", "NOUN", "VERB"]),
    lambda inner: st.one_of(
        st.builds("{} {}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("({}){}".format, inner, st.sampled_from("?*+")),
    ),
    max_leaves=4,
)


def check_relation(path, relation, least=1):
    pairs, dependent_first = Counter(), Counter()
    for sentence in parsed(path.read_text()):
        for number, word in enumerate(sentence, 1):
            if word.relation in relation.split("|"):
                pairs[pair := (sentence[word.head - 1].lemma, word.lemma)] += 1
                dependent_first[pair] += number < word.head
    heads, dependents = (Counter(pair[side] for pair in pairs.elements()) for side in (0, 1))
    expected = [
        (
            " ".join(pair[::-1] if 2 * dependent_first[pair] > count else pair),
            *(*pair, count, heads[pair[0]], dependents[pair[1]], pairs.total()),
        )
        for pair, count in pairs.items()
        if count >= least
    ]
    table = find_collocations(path, lemma=True, relation=relation, min_count=least).table
    assert sorted(table.drop("ll", "form").rows()) == sorted(expected)
    return table


def check_pattern(path, pattern, lengths, window=None):
    regex = re.compile(re.sub(r"\w+", r"(?:\g<0>,)", pattern).replace(" ", ""))
    found = Counter()
    for sentence, size in itertools.product(parsed(path.read_text()), lengths):
        for start, first in enumerate(sentence):
            following = sentence[start : start + (window or size)]
            following = list(itertools.takewhile(lambda word: word.tag != "PUNCT", following))
            for rest in itertools.combinations(following[1:], size - 1) if following else ():
                if regex.fullmatch("".join(word.tag + "," for word in (first, *rest))):
                    found[tuple(word.form for word in (first, *rest))] += 1
    ngram = (lengths[0], lengths[-1])
    result = find_collocations(path, pattern=pattern, ngram=ngram, window=window, min_count=1)
    table = result.table.with_columns(ngram=result._spaced_words)  # Joined words are tested apart.
    assert dict(table["ngram", "count"].rows()) == {" ".join(g): n for g, n in found.items()}
    if len(lengths) == 1:
        assert set(table["N"]) <= {found.total()}
        for name, positions in zip(marginal_names(size), marginal_positions(size), strict=True):
            sums = Counter(tuple(words[p] for p in positions) for words in found.elements())
            for ngram, marginal in table["ngram", name].rows():
                assert marginal == sums[tuple(ngram.split(" ")[p] for p in positions)]
    return table


@given(treebanks(), st.sampled_from(["obj", "obj:x", "obj|amod"]), st.integers(1, 4))
def test_relations_equal_an_enumeration(write, text, relation, least):
    check_relation(write("a.conllu", text), relation, least)


@settings(max_examples=60)
@given(treebanks(), patterns)
def test_patterns_equal_an_enumeration(write, text, pattern):
    check_pattern(write("a.conllu", text), pattern, range(1, 6))


@pytest.fixture
def treebank(data):
    return data / "ud/en_ewt-ud-dev.conllu"


@pytest.mark.parametrize("relation", ["obj", "amod", "compound:prt", "nsubj|nsubj:pass"])
def test_relations_in_a_real_treebank(treebank, relation):
    assert len(check_relation(treebank, relation)) > 40


@pytest.mark.parametrize(
    ("pattern", "lengths", "window"),
    [
        ("ADJ NOUN", [2], None),
        ("VERB ADP", [2], 4),
        ("NOUN ADP (NOUN|PROPN)", [3], None),
        ("(ADJ|NOUN)* NOUN", [1, 2, 3, 4], None),
    ],
)
def test_patterns_in_a_real_treebank(treebank, pattern, lengths, window):
    assert len(check_pattern(treebank, pattern, lengths, window)) > 100


def test_a_node_in_a_real_treebank(treebank):
    pairs = Counter()
    for sentence in parsed(treebank.read_text()):
        for is_break, run in itertools.groupby(sentence, lambda word: word.tag == "PUNCT"):
            lemmas = [] if is_break else [word.lemma for word in run]
            for a, b in itertools.permutations(range(len(lemmas)), 2):
                pairs[lemmas[a], lemmas[b]] += abs(a - b) <= 4
    slots = Counter(second for _, second in pairs.elements())
    table = find_collocations(treebank, lemma=True, node="food", stoplist=False).table
    assert len(table) > 5
    assert set(table["collocate", "count", "f1", "f2", "N"].rows()) == {
        (other, count, slots["food"], slots[other], pairs.total())
        for (node, other), count in pairs.items()
        if node == "food" and count >= 3
    }


def test_one_tag_picks_a_nodes_collocates(treebank):
    pairs, frequencies = Counter(), Counter()
    for sentence in parsed(treebank.read_text()):
        for is_break, run in itertools.groupby(sentence, lambda word: word.tag == "PUNCT"):
            words = [] if is_break else list(run)
            frequencies.update(word.lemma for word in words)
            for (a, one), (b, other) in itertools.permutations(enumerate(words), 2):
                pairs[one.lemma, other.lemma] += abs(a - b) <= 4 and other.tag == "ADJ"
    firsts, seconds = (Counter(pair[side] for pair in pairs.elements()) for side in (0, 1))
    found = find_collocations(treebank, lemma=True, node="food", pattern="ADJ", measure="logdice")
    assert set(found.table["collocate", "count", "f1", "f2", "N"].rows()) == {
        (other, count, firsts["food"], seconds[other], pairs.total())
        for (node, other), count in pairs.items()
        if node == "food" and count >= 3
    }
    for other, count, logdice in found.table["collocate", "count", "logdice"].rows():
        dice = 2 * count / (frequencies["food"] + frequencies[other])
        assert logdice == pytest.approx(14 + math.log2(dice))
    assert len(found.contexts("good food", lines=99).table) == pairs["food", "good"] > 3


SENTENCES = """\
1\tShe\tshe\tPRON\tPRP\t_\t2\tnsubj\t_\t_
2\tgave\tgive\tVERB\tVBD\t_\t0\troot\t_\t_
3\tten\tten\tNUM\tCD\t_\t4\tnummod\t_\t_
4\tbooks\tbook\tNOUN\tNNS\t_\t2\tobj\t_\t_
5\tup\tup\tADP\tRP\t_\t2\tcompound:prt\t_\t_

1\tGive\tgive\tVERB\tVB\t_\t0\troot\t_\t_
2\tup\tup\tADP\tRP\t_\t1\tcompound:prt\t_\t_
3\tnow\tnow\tADV\tRB\t_\t1\tadvmod\t_\t_

"""


@pytest.fixture
def small(write):
    return write("small.conllu", SENTENCES)


def listed(path, **options):
    return find_collocations(path, lemma=True, min_count=1, **options).table["ngram"].to_list()


def test_only_a_stop_list_that_is_asked_for_undoes_a_pattern_or_relation(small):
    assert (
        listed(small, relation="compound:prt") == listed(small, pattern="VERB ADP") == ["give up"]
    )
    assert listed(small, relation="compound:prt", stoplist=["up"]) == []


def test_a_corpuss_own_tags_prefixes_and_any_tag(small):
    assert listed(small, pattern="vb.* rp") == ["give up"]
    assert listed(small, pattern="N.*") == ["book"]
    assert listed(small, pattern="VERB . NNS") == ["give ten book"]


def test_a_relation_narrowed_by_pattern_or_node(small):
    assert listed(small, relation="obj|nummod", pattern="NOUN NUM") == ["ten book"]
    assert listed(small, relation="obj|nummod|nsubj", node="give") == ["give book", "she give"]


def test_names_that_the_corpus_lacks_are_told(small):
    assert "no word has the relation 'dobj'; there are 'advmod', 'compound:prt'" in str(
        find_collocations(small, relation="dobj")
    )
    assert "no word has the tag 'NON'" in str(find_collocations(small, pattern="NUM NOUN|NON"))


def test_contexts_are_the_occurrences_that_were_counted(small, run):
    options = ["--lemma", "--relation", "compound:prt", "--context", "give up"]
    printed = run("collocations", small, *options, "--measure", "pmi").stdout
    assert printed.endswith("give up\n  She [gave ten books up]\n      [Give up] now\n")
    first = json.loads(run("collocations", small, *options, "--lines", 1, "--json").stdout)
    assert [line["match"] for line in first["contexts"]] == ["gave ten books up"]
    assert find_contexts(small, "give up", lemma=True).table["match"].to_list() == ["Give up"]


def test_a_result_finds_its_own_contexts_if_the_corpus_can_be_read_again(small):
    found = find_collocations(small, lemma=True, relation="compound:prt")
    lines = pickle.loads(pickle.dumps(found)).contexts("give up").table
    assert lines["match"].to_list() == ["gave ten books up", "Give up"]
    for used_up in ((text for text in ["green tea"]), {"green tea": 3}):
        assert pickle.loads(pickle.dumps(find_collocations(used_up))).contexts("green tea") is None


def test_contexts_in_plain_text():
    texts = ["Tea (green) is hot", "A cup of Green Tea, please.", "tea that is green"]
    found = find_contexts(texts, ["green tea", "black tea"])
    assert found.table.rows() == [("green tea", "A cup of", "Green Tea", ", please.")]
    assert "'black tea'" in found.notes[0]
    around = find_contexts(texts, "green tea", node="tea")
    assert around.table["match"].to_list() == ["Green Tea", "tea that is green"]
    with pytest.raises(InputError, match="has 0"):
        find_contexts(texts, "?")
