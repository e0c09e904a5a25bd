import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES

from goldkey import InputError, evaluate_clusters
from goldkey.clusters.coherence import coherences
from goldkey.corpus.vocabulary import BORDER

WORDS = st.sampled_from("abcde")
# Runs of filler make documents that are longer than either window.
DOCUMENT = st.lists(st.one_of(WORDS, st.sampled_from([4, 9, 60]).map(lambda n: "x " * n))).map(
    " ".join
)
LABEL = st.lists(st.sampled_from("abcdez"), min_size=1, max_size=3).map(" ".join)
TOPICS = st.lists(st.lists(LABEL, min_size=2, max_size=5, unique=True), min_size=1, max_size=3)


def npmi_by_listing_windows(documents, labels, width, absent):
    windows = [
        f" {' '.join(words[start : start + width])} "
        for words in filter(None, map(str.split, documents))
        for start in range(max(len(words) - width + 1, 1))
    ]

    def share(*some):
        return sum(all(f" {x} " in window for x in some) for window in windows) / len(windows)

    def npmi(a, b):
        if not share(a) or not share(b):
            return absent
        joint = share(a, b) + 1e-12
        return 1 if joint > 1 else math.log(joint / share(a) / share(b)) / -math.log(joint)

    return np.array([[npmi(a, b) for b in labels] for a in labels])


def coherence_of(documents, topics, **options):
    texts, clusters = ["unused"] * len(topics), range(len(topics))
    result = evaluate_clusters(
        texts,
        clusters,
        labels=dict(enumerate(topics)),
        reference=documents,
        only="coherence",
        **options,
    )
    return result.label_sets[0].clusters


@settings(max_examples=60)
@given(st.lists(DOCUMENT, max_size=4), TOPICS)
def test_coherence_equals_a_plain_enumeration(documents, topics):
    documents = ["a b", *documents]
    for found, labels in zip(coherence_of(documents, topics), topics, strict=True):
        spaced = [f" {' '.join(text.split())} " for text in documents]
        absent = tuple(x for x in labels if not any(f" {x} " in text for text in spaced))
        assert found.absent == absent
        narrow = npmi_by_listing_windows(documents, labels, 10, absent=-1)
        wide = npmi_by_listing_windows(documents, labels, 110, absent=0)
        pairs = [narrow[pair] for pair in combinations(range(len(labels)), 2)]
        assert found.npmi == pytest.approx(np.mean(pairs), abs=1e-9)
        whole = wide.sum(axis=0)
        cosines = [v @ whole / (np.linalg.norm(v) * np.linalg.norm(whole) or 1) for v in wide]
        c_v = max(np.mean(cosines), 0) if whole.sum() > 0 else 0
        assert found.c_v == pytest.approx(c_v, abs=1e-6)


@given(st.lists(st.integers(BORDER, 6), min_size=20, max_size=80), st.integers(1, 9))
def test_where_blocks_end_changes_nothing(ids, pieces):
    ids, topics = np.array([*ids, BORDER], np.int32), [{(2,): "a", (3, 4): "b c", (5,): "d"}]
    assert coherences(topics, np.array_split(ids, pieces)) == coherences(topics, [ids])


def test_gensim_agrees_where_no_word_repeats_inside_a_window():
    pytest.importorskip("gensim")
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    random = np.random.default_rng(0)
    words = [f"w{number}" for number in range(200)]
    texts = [random.choice(words, size, replace=False).tolist() for size in range(5, 150, 4)]
    topics = [words[:8], words[5:15]]
    found = coherence_of([" ".join(text) for text in texts], topics)
    for ours, theirs in (("npmi", "c_npmi"), ("c_v", "c_v")):
        peer = CoherenceModel(
            topics=topics, texts=texts, dictionary=Dictionary(texts), coherence=theirs, processes=1
        )
        assert [getattr(c, ours) for c in found] == pytest.approx(peer.get_coherence_per_topic())


def test_every_form_of_a_reference_gives_the_same(write, tmp_path):
    texts, topics = (
        ["Green tea, hot.", "tea cup", "Hot-pot and green beans"],
        [["green tea", "hot"]],
    )
    for number, text in enumerate(texts):
        write(f"folder/{number}.txt", text.replace(" ", "\n"))
    table = write("a.csv", "id,text\n" + "".join(f'1,"{text}"\n' for text in texts))
    expected = math.log((1 / 3) / (1 / 3 * 2 / 3)) / math.log(3)
    for source in (texts, write("a.txt", "\n\n".join(texts)), table, tmp_path / "folder"):
        assert coherence_of(source, topics)[0].npmi == pytest.approx(expected)


def test_absent_labels_are_counted_and_shown():
    labels = {0: ["tea", "cup", "unicorn"], 1: ["Tea", "bean"]}
    result = evaluate_clusters(["tea cup", "bean"], [0, 1], labels=labels, only="coherence")
    assert result.label_sets[0].absent == 1
    assert result.label_sets[0].diversity == 4 / 5
    assert "1 label nowhere in the documents: 'unicorn'" in str(result)


def test_too_many_labels_are_refused():
    with pytest.raises(InputError, match="top=10"):
        coherence_of(["a"], [[f"w{number}" for number in range(201)]])


def test_nonsense_words_lower_coherence(cases):
    labels = [EXAMPLES / "keywords.csv", cases / "0.2.0/padded.json"]
    result = evaluate_clusters(EXAMPLES / "posts.csv", labels=labels, only="coherence")
    for plain, padded in zip(*(one.clusters for one in result.label_sets), strict=True):
        assert padded.npmi < plain.npmi
        assert padded.c_v < plain.c_v
    assert result.text().startswith("'keywords' is the most coherent")


@pytest.mark.parametrize(("count", "could_be_chance"), [(5, True), (6, False)])
def test_a_lead_in_coherence_is_tested(count, could_be_chance):
    """A set that wins in all of k clusters has p = 2 / 2^k: 0.0625 for five, 0.031 for six."""
    texts = [f"left{n} right{n}" for n in range(count)]
    meeting = [[f"left{n}", f"right{n}"] for n in range(count)]
    apart = [[f"left{n}", f"right{(n + 1) % count}"] for n in range(count)]
    labels = {"apart": apart, "meeting": meeting}
    text = evaluate_clusters(texts, range(count), labels=labels, only="coherence").text()
    assert text.startswith("'meeting' is the most coherent")
    assert ("Its lead could be chance" in text) == could_be_chance


def test_words_that_never_meet_have_no_c_v(cases):
    files = cases / "0.2.0/cv-docs.csv", cases / "0.2.0/cv-labels.json"
    (one,) = evaluate_clusters(files[0], labels=files[1], only="coherence").label_sets
    assert one.clusters[0].c_v > one.clusters[1].c_v == 0


def test_the_references_header_can_be_overruled(write):
    path = write("a.csv", "tea\ntea cup\nbean\n")  # One word above texts seems to be their name.
    options = {"labels": {0: ["tea", "cup"]}, "only": "coherence", "header": {path: False}}
    result = evaluate_clusters(["tea cup"], [0], reference=path, **options)
    assert [one.counts["documents"] for one in result.inputs if one.name == str(path)] == [3]
