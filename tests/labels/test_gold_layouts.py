"""A gold reads back from each layout, with each topic's documents apart and joined."""

import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError, evaluate_labels
from goldkey.labels.inputs import read_topics
from goldkey.labels.options import LabelOptions
from goldkey.labels.readers.gold import read_gold

WORDS = st.sampled_from(["label", "gold", "no", "text", "topic", "green", "tea,", '"cup"', "é"])
TEXTS = st.lists(WORDS, min_size=3, max_size=6).map(" ".join)
NAMES = st.sampled_from(["Category", "Label", "No", "Gold", "Green tea", "Paris, Texas"])
DOCUMENTS = st.lists(st.tuples(NAMES, TEXTS), min_size=3, max_size=8)


def grouped(rows):
    return {name: [text for other, text in rows if other == name] for name, _ in rows}


def documents_of(gold):
    return {gold.names[topic]: texts for topic, texts in gold.documents.items()}


@settings(max_examples=25)
@given(DOCUMENTS, st.sampled_from(["category", "label", "Class"]))
def test_labelled_documents_read_back(write, tmp_path_factory, rows, column):
    frame = pd.DataFrame(rows, columns=[column, "text"])
    folder = tmp_path_factory.mktemp("documents")
    for number, (name, text) in enumerate(rows):
        (folder / name).mkdir(exist_ok=True)
        (folder / name / f"{number}.txt").write_text(text, encoding="utf-8")
    sources = [frame, frame.to_dict("list"), frame.to_dict("records")]
    sources.append(write("a.csv", frame.to_csv()))
    sources.append(write("a.tsv", frame[["text", column]].to_csv(sep="\t", index=False)))
    sources.append(write("a.jsonl", frame.to_json(orient="records", lines=True)))
    if len(grouped(rows)) > 1:
        sources += [folder, grouped(rows), write("a.json", json.dumps(grouped(rows)))]
    for source in sources:
        gold = read_gold(source)
        assert documents_of(gold) == grouped(rows)
        joined = {name: "\n".join(texts) for name, texts in grouped(rows).items()}
        assert read_topics(source, LabelOptions(language="en")).texts == joined


def test_the_summary_counts_topics_and_texts(write):
    gold = read_gold(write("a.csv", "doc,category,text\n1,Tea,a b\n2,tea,c d\n3,Tea,\n4,Rye,e\n"))
    assert documents_of(gold) == {"Tea": ["a b", "c d"], "Rye": ["e"]}
    assert gold.summary.counts == {"topics": 2, "texts": 3}
    assert gold.summary.columns == {"topic": "category", "text": "text"}
    assert "left out 1 row with no text" in gold.notes[0]


def test_a_row_of_totals_is_no_topic(write):
    gold = read_gold(write("a.csv", "topic,text\nTea,a cup\nTea,a pot\nRye,a loaf\nTotal,3\n"))
    assert list(documents_of(gold)) == ["Tea", "Rye"]
    assert "line 5: left out a row of totals" in gold.notes[0]
    assert "total" in read_gold(write("b.csv", "id,topic\n1,Shell\n2,Eni\n3,Total\n")).names


def test_names_and_texts_need_no_header(write):
    gold = read_gold(write("a.csv", "Tea,a cup of green tea\nRye,a dark loaf\n"))
    assert documents_of(gold) == {"Tea": ["a cup of green tea"], "Rye": ["a dark loaf"]}


def test_a_cluster_column_is_a_mapping(write):
    gold = read_gold(write("a.csv", "cluster,topic,text\n0,Tea,cup\n1,Tea,cup\n2,Rye,loaf\n"))
    assert gold.mapping == {"0": "tea", "1": "tea", "2": "rye"}
    assert gold.documents == {"tea": ["cup"], "rye": ["loaf"]}
    with pytest.raises(InputError, match="line 3: cluster 0 is mapped to two topics"):
        read_gold(write("b.csv", "cluster,topic,text\n0,Tea,cup\n0,Rye,loaf\n"))


def test_golds_that_the_first_release_misread(cases):
    labels, folder = cases / "labels/tea.json", cases / "labels"
    result = evaluate_labels(labels, folder / "keyword-gold.json", scorer="lesk")
    assert result.topics == ("Category", "Drinks")
    result = evaluate_labels(labels, folder / "tea-gold.csv", scorer="lesk")
    assert result.accuracy == 0


def test_what_is_called_keywords_makes_one_text(write):
    sources = [
        write("a.csv", "topic,keyword\nTea,green tea\nTea,cup\n"),
        {"Tea": {"keywords": ["green tea", "cup"]}},
        [{"topic": "Tea", "top_words": ["green tea", "cup"]}],
    ]
    for source in sources:
        assert documents_of(read_gold(source)) == {"Tea": ["green tea\ncup"]}


def test_the_labels_and_the_gold_may_differ_in_encoding(cases):
    labels, gold = cases / "0.2.0/cp1252.csv", cases / "0.2.0/utf8.gold"
    result = evaluate_labels(labels, gold, encoding={labels: "cp1252"})
    assert result.mapping == {"0": "Café", "1": "Thé"}


def test_weights_and_brackets_are_no_part_of_a_text():
    weighted = [{"topic": "Tea", "keywords": [["cup", 0.3], ["pot", 0.2]]}]
    assert read_gold(weighted).documents == {"tea": ["cup\npot"]}
    tokenised = {"Tea": [["a", "cup"], ["a", "pot"]]}
    assert read_gold(tokenised).documents == {"tea": ["a cup", "a pot"]}
