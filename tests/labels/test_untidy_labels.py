"""Layouts of the kinds that people's own scripts leave, and the notes on doubtful readings."""

import json

import numpy as np
import pytest

from goldkey import InputError
from goldkey.labels.evaluate import evaluate_labels
from goldkey.labels.readers.gold import read_gold
from goldkey.labels.readers.labels import read_labels

WORDS = {"3": ["flour", "rye bread", "oven"], "7": ["chain", "gears", "saddle"]}


def read(source):
    return {c: list(found.descriptive) for c, found in read_labels(source).clusters.items()}


def each(line, between=", "):
    return "".join(line.format(n, between.join(words)) + "\n" for n, words in WORDS.items())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Topic,Top_n_words\n" + each("{},{}", " - ")),
        ("a.csv", "Topic,Keywords\n" + each("{},{}", " / ")),
        ("a.csv", "topic_id,label\n" + each('{0},"Topic {0}: {1}"')),
        ("a.csv", "size,lda_topic,top_words\n" + each('9,{},"{}"')),
        ("a.csv", "cluster_label,keywords\n" + each('{},"{}"')),
        ("a.txt", "3. **Baking**: flour, rye bread, oven\n7. **Cycling**: chain, gears, saddle"),
        ("a.txt", "Topic 3:\nRye: flour, rye bread, oven\nTopic 7:\nBikes: chain, gears, saddle"),
        ("a.label", each("Cluster {} (Descriptive): {}", "; ")),
        ("a.label", each("Cluster {} (Descriptive): {}", "\t")),
        ("a.json", json.dumps({"model": "lda", "topic_words": WORDS})),
        ("a.json", json.dumps({n: [f"{w} (0.2)" for w in words] for n, words in WORDS.items()})),
    ],
)
def test_each_layout_gives_the_words(write, name, content):
    assert read(write(name, content)) == WORDS


@pytest.mark.parametrize("printed", [str, repr])
def test_a_printed_array_that_wraps(write, printed):
    words = [[f"word{topic}x{n}" for n in range(30)] + ["it's"] for topic in range(2)]
    assert list(read(write("a.txt", printed(np.array(words)))).values()) == words


def test_an_array_that_numpy_cut_short_is_refused(write):
    with pytest.raises(InputError):
        read(write("a.txt", repr(np.array([["tea"] * 900] * 2))))


def test_a_saved_index_yields_to_a_column_of_topics(write):
    path = write("a.csv", ",Term,Category\n1,tea,Topic1\n2,cup,Topic1\n1,tea,Topic2\n3,rye,Topic2")
    assert read(path) == {"Topic1": ["tea", "cup"], "Topic2": ["tea", "rye"]}


def test_a_first_column_that_names_each_row_holds_the_ids(write):
    path = write("a.csv", 'nmf,terms,closest\nnmf1,"tea, cup",T1\nnmf2,"rye, loaf",T1')
    assert read(path) == {"nmf1": ["tea", "cup"], "nmf2": ["rye", "loaf"]}


def test_a_name_keeps_its_colon(write):
    path = write("a.txt", "Topic 0: Tea: its history\nTopic 1: Rye: a grain")
    assert read(path) == {"0": ["Tea: its history"], "1": ["Rye: a grain"]}


def test_a_printed_frame_is_refused(write):
    with pytest.raises(InputError, match="save it as CSV"):
        read(write("a.txt", "   Topic  Count  Name\n0  -1  30  -1_the_of\n1  0  20  0_tea_cup"))


def test_clusters_of_numbers_or_of_equal_labels_get_a_note():
    assert "no labels for 1 cluster: '0'" in read_labels([["2016"], ["tea"]]).notes[0]
    assert "the same labels" in read_labels([["auto"], ["auto"]]).notes[0]


@pytest.mark.parametrize(
    "gold",
    [
        {"version": "1", "topics": [{"name": "Tea", "description": "cup"}]},
        {"categories": {"Tea": ["cup"]}},
        {"Tea": {"keywords": ["cup"], "size": 3, "code": "t1"}},
        [{"id": 1, "risk_category": "Tea", "working_definition": "cup", "note": "x"}],
        [{"topic_id": 0, "topic_label": "Tea", "keywords": "cup"}],
    ],
)
def test_golds_in_json(write, gold):
    assert read_gold(write("a.json", json.dumps(gold))).documents == {"tea": ["cup"]}


def test_a_golds_topics_may_be_given_in_different_ways():
    gold = read_gold({"Tea": {"text": ["a cup", "a pot"]}, "Rye": "a loaf"})
    assert gold.documents == {"tea": ["a cup", "a pot"], "rye": ["a loaf"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Tea: cup, leaf\nRye: loaf, grain", "three colons"),
        ("a.csv", "Tea,Rye,Oak\ncup,loaf,acorn\nleaf,grain,bark", "no column of topics"),
        ("a.json", '{"Tea": [{"word": "cup"}], "Rye": [{"word": "loaf"}]}', "not records"),
    ],
)
def test_golds_that_would_be_misread(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_gold(write(name, content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("topic,term,beta\n0,tea,0.5\n0,cup,low\n1,rye,0.2", "line 3: column 'beta' holds 'low'"),
        ("topic,a,b,c,d\n0,.5,.2,0,0\n1,?,.1,.7,0\n2,0,0,0,1", "line 3: column 'a' holds '.'"),
        ("topic,a,b,c,d\n0,.5,.2,0,0\n1,?,.1,.7,0", "may be a matrix, but 'a' holds text"),
        ("topic,a,b,c,note\n0,.5,.2,0,ok\n1,0,.1,.7,ok", "may be a matrix, but 'note' holds"),
        ("Genre,Top words\nTea,cup\nOak,bark\nRye,loaf,oven,seed", "line 4: 4 cells"),
    ],
)
def test_cells_that_do_not_fit_their_column(write, content, message):
    with pytest.raises(InputError, match=message):
        read(write("a.csv", content))


def test_printed_columns_may_end_in_tabs(write):
    path = write("a.txt", '     Topic 1 Topic 2 \t\n[1,] "tea" "rye" \t\n[2,] "cup" "loaf" \t\n')
    assert read(path) == {"1": ["tea", "cup"], "2": ["rye", "loaf"]}


def test_an_unfitted_model_is_no_label():
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import CountVectorizer

    with pytest.raises(InputError, match="NMF has no topics; fit it first"):
        read((NMF(2), CountVectorizer()))


def test_a_matrix_whose_ids_are_its_last_column(write):
    path = write("a.csv", "flour,oven,chain,topic\n0.5,0.4,0,1\n0,0.1,0.9,2\n")
    assert read(path) == {"1": ["flour", "oven"], "2": ["chain", "oven"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.csv",
            "x_id,x_name,x_description\nk1,Tea,a cup of a leaf\nk2,Rye,a loaf of a grain",
        ),
        (
            "a.csv",
            "id,parent_category,category,canonical_tags\nt,Food,Tea,cup|leaf\nr,Food,Rye,loaf|grain",
        ),
        ("a.json", '{"5": {"name": "Tea", "text": "cup"}, "6": {"name": "Rye", "text": "loaf"}}'),
        (
            "a.json",
            '{"Tea": {"title": "Drink", "text": "cup"}, "Rye": {"title": "Grain", "text": "loaf"}}',
        ),
    ],
)
def test_a_golds_topics_are_named_by_the_only_column_that_can(write, name, content):
    gold = read_gold(write(name, content))
    assert list(gold.names.values()) == ["Tea", "Rye"]
    assert "cup" in gold.documents["tea"][0]


def test_a_gold_with_two_levels_is_asked_about(write):
    rows = "field,subfield,description\nFood,Tea,a cup of green leaf\nFood,Rye,a loaf of dark grain"
    with pytest.raises(InputError, match="topic_column= one of 'field', 'subfield'"):
        read_gold(write("a.csv", rows))


@pytest.mark.parametrize(
    "content",
    [
        """{0: u'0.5*"tea" + 0.2*"cup"', 1: u'0.6*"rye" + 0.1*"loaf"'}""",
        "nummer,wörter,gewichte\n0,tea | cup | pot,0.5 | 0.2\n1,rye | loaf | bun,0.6 | 0.1",
    ],
)
def test_weights_and_keys_beside_the_words(write, content):
    clusters = read_labels(write("a.txt", content)).clusters
    assert {c: x.descriptive[:2] for c, x in clusters.items()} == {
        "0": ("tea", "cup"),
        "1": ("rye", "loaf"),
    }


def test_any_line_that_ends_in_a_colon_may_head_a_topic(write):
    content = "Words of the hot folder:\ntea\ncup\n\nWords of the dry folder:\nrye\nloaf\n"
    clusters = read_labels(write("a.txt", content)).clusters
    assert [x.descriptive for x in clusters.values()] == [("tea", "cup"), ("rye", "loaf")]


def test_a_gold_in_an_outline_is_refused(write):
    with pytest.raises(InputError, match="'topics:' is no gold line"):
        read_gold(write("a.yaml", "topics:\n  - name: Tea\n    words: cup\n"))


def test_markdown_inside_a_cell_of_csv_is_text(write):
    example = "cups\n| a | b |\n|---|---|\n| c | d |"
    path = write("a.csv", f'topic,name,example\n0,Tea,"{example}"\n1,Rye,a loaf\n')
    assert [x.descriptive for x in read_labels(path).clusters.values()] == [("Tea",), ("Rye",)]


@pytest.mark.parametrize("missing", [None, float("nan")])
def test_a_missing_document_is_no_text(missing):
    texts = ["a cup", missing]
    for gold in ({"Tea": texts}, {"Tea": {"text": texts}}, [{"topic": "Tea", "keywords": texts}]):
        assert read_gold(gold).documents == {"tea": ["a cup"]}


def test_a_topic_with_an_empty_list_of_texts_does_not_vanish():
    with pytest.raises(InputError, match="the topic 'Tea' has no text"):
        evaluate_labels([["loaf"]], {"Tea": {"text": []}, "Rye": {"text": ["a loaf"]}})


@pytest.mark.parametrize(
    "content",
    [
        'Topic 1: 0.3*"rye" + 0.2*"loaf"\nTopic -1: 0.1*"the" + 0.1*"of"',
        'Topic-1: 0.3*"rye" + 0.2*"loaf"\nTopic_-1: 0.1*"the" + 0.1*"of"',
        """{1: '0.3*"rye" + 0.2*"loaf"', -1: '0.1*"the" + 0.1*"of"'}""",
        "  Topic -1  Topic 1\n0  the  rye\n1  of  loaf",
    ],
)
def test_printed_outliers_are_not_topic_1(write, content):
    assert read(write("a.txt", content)) == {"1": ["rye", "loaf"], "-1": ["the", "of"]}


@pytest.mark.parametrize(
    "header",
    ["Topic 1,Topic 2,Topic 1,Topic 2", "lda_topic_1,lda_topic_2,nmf_topic_1,nmf_topic_2"],
)
def test_two_runs_side_by_side_are_refused(write, header):
    with pytest.raises(InputError, match="may be another run's"):
        read(write("a.csv", f"{header}\ntea,rye,oak,sky\ncup,loaf,bark,star"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Topic-1: tea, cup\nTopic-2: rye, loaf"),
        ("a.csv", "Topic-1,Topic-2\ntea,rye\ncup,loaf"),
        ("a.label", "Cluster-1 (Descriptive): tea, cup\nCluster-2 (Descriptive): rye, loaf"),
    ],
)
def test_a_hyphen_before_each_number_is_no_minus(write, name, content):
    assert read(write(name, content)) == {"1": ["tea", "cup"], "2": ["rye", "loaf"]}


def test_names_keep_the_ids_that_they_start_with():
    records = [{"label": "Topic 1: Tea", "size": 9}, {"label": "Topic 2: Rye", "size": 7}]
    assert read(records) == {"1": ["Tea"], "2": ["Rye"]}


def test_weights_that_rise_down_a_column_refuse_to_be_cut(write):
    path = write("a.csv", "Topic 0,Topic 1\npot (0.1),rye (0.1)\ntea (0.3),oven (0.4)")
    assert read(path) == {"0": ["pot", "tea"], "1": ["rye", "oven"]}
    with pytest.raises(InputError, match="would keep the lightest words"):
        read_labels(path, top=1)


@pytest.mark.parametrize(
    ("format", "content"), [("matrix", "tea cup\nrye loaf"), ("word-rows", "a,b\n0.1,0.2\n0.3,0.4")]
)
def test_a_format_that_does_not_fit_is_refused(write, format, content):
    with pytest.raises(InputError, match="format"):
        read_labels(write("a.csv", content), format=format)


def test_a_gold_from_keyword_to_topic_is_refused():
    shops = dict.fromkeys(["aldi", "lidl", "spar"], "Food") | dict.fromkeys(
        ["bus", "tram"], "Fares"
    )
    with pytest.raises(InputError, match="from each keyword to its topic"):
        evaluate_labels([["food"], ["fares"]], shops)
    turned = {"Food": ["aldi", "lidl", "spar"], "Fares": ["bus", "tram"]}
    assert evaluate_labels([["aldi"], ["tram"]], turned).mapping == {"0": "Food", "1": "Fares"}


def test_a_thousand_is_not_cluster_one():
    labels = {"1": ["tea"], "2,0": ["rye"], "1,000": ["oak"]}
    assert list(read_labels(labels).clusters) == ["1", "2", "1,000"]


def test_top_does_not_keep_the_lightest_terms_of_a_printout(write):
    path = write("a.txt", 'Topic 0: 0.1*"pot" + 0.2*"cup" + 0.7*"tea"')
    assert read_labels(path).clusters["0"].descriptive == ("pot", "cup", "tea")
    with pytest.raises(InputError, match="the weights rise"):
        read_labels(path, top=1)


def test_one_broken_weight_does_not_leave_the_others_in_the_labels(write):
    lines = "Topic 0th:\n\ttea 0.0155\n\tcup 0.0121\n\tpot 7.38E-4{}\n"
    lines += "Topic 1th:\n\trye 0.021\n\tloaf 0.011\n"
    assert read_labels(write("a.twords", lines.format(""))).clusters["0"].descriptive == (
        "tea",
        "cup",
        "pot",
    )
    with pytest.raises(InputError, match=r"cluster 0 has weights, as in 'tea 0\.0155'"):
        read_labels(write("a.twords", lines.format("c")))


def test_top_does_not_keep_the_lightest_pairs_of_a_column(write):
    rows = [f"\"('{a}', 0.{n})\",\"('{b}', 0.{n})\"" for n, a, b in ("1ab", "2cd", "3ef")]
    path = write("a.csv", "\n".join(["Topic 0,Topic 1", *rows]))
    assert read_labels(path).clusters["1"].descriptive == ("b", "d", "f")
    with pytest.raises(InputError, match="the weights rise"):
        read_labels(path, top=1)


@pytest.mark.parametrize("joiner", "-_")
def test_keywords_may_be_joined_without_spaces(write, joiner):
    rows = "\n0,tea-cup-pot\n1,rye-loaf-oven".replace("-", joiner)
    found = read_labels(write("a.csv", f"topic,words{rows}"))
    assert found.clusters["0"].descriptive == ("tea", "cup", "pot")
    spaced = read_labels(write("b.csv", "topic,words\n0,e-mail inbox\n1,x-ray scan"))
    assert spaced.clusters["0"].descriptive == ("e-mail", "inbox")
    assert len(read_labels(write("c.csv", f"topic,name{rows}")).clusters["0"].descriptive) == 1
