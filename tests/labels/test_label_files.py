import json

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES

from goldkey import InputError, evaluate_labels
from goldkey.tables.names import fold_name

GOLD = {"Tea": "green tea leaf", "Coffee": "roast bean"}
LABELS = {"0": ("green tea", "leaf"), "1": ("roast", "bean")}


def read(labels, **options):
    result = evaluate_labels(labels, GOLD, **options)
    return {cluster: found.descriptive for cluster, found in result.labels.items()}


TOPICS_JSON = {
    "topic_representations": {
        "-1": [["noise", 0.1]],
        "0": [["green tea", 0.3], ["leaf", 0.2], ["", 1e-05]],
        "1": [["roast", 0.3], ["bean", 0.2], ["", 1e-05]],
    },
    "topic_labels": {"-1": "-1_noise", "0": "0_green tea_leaf", "1": "1_roast_bean"},
}
FILES = {
    "a.label": "\nCluster 1 (Descriptive): roast,bean,\n\nCluster 0 (Descriptive): green tea,"
    "\n leaf\nCluster -1:",
    "rows.csv": "cluster,label\n0,green tea\n1,roast\n0,leaf\n1,bean\n",
    "lists.tsv": "Topic\tLabels\n0\tgreen tea, leaf\n1\troast; bean\n",
    "floats.csv": "cluster,label\n0.0,green tea\n1.0,roast\n0.0,leaf\n1.0,bean\n−1.0,x",
    "keywords.csv": "cluster,keywords\n0,green tea\n1,roast\n0,leaf\n1,bean\n",
    "commas.csv": "cluster,label\n0,green tea、leaf\n1,roast، bean\n",
    "a.json": json.dumps(LABELS),
    "a.jsonl": '{"cluster":0,"labels":["green tea","leaf"]}\n'
    '{"cluster":1,"labels":["roast","bean"]}',
    "info.csv": ";Topic;Count;Name;Representation;Representative_Docs\n"
    f"0;-1;9;-1_x;[''];\"['{'x; ' * 100_000}']\"\n"
    "1;0;5;0_a;['green tea', 'leaf', '', ''];[]\n2;1;4;1_b;['roast', 'bean', ''];[]\n",
    "topics.json": json.dumps(TOPICS_JSON),
    "keys.txt": "0\t0.25\tgreen_tea leaf \n1\t0,5\troast bean \n",
    "plain.txt": 'Topic 1: 0.5*"roast" + 0.4*"bean"\nTopic 0: 0.5*"green_tea" + 0.1*"leaf"\n',
    "next-line.txt": 'Topic: 0 \nWords: 0.5*"green_tea" + 0.1*"leaf"\n'
    'Topic: 1 \nWords: 0.5*"roast" + 0.4*"bean"\n',
    "log.txt": '2020-01-02 10:11:12,345 : INFO : topic #1 (0.500): 0.5*"roast" + 0.4*"bean"\n'
    '2020-01-02 10:11:12,346 : INFO : topic #0 (0.500): 0.5*"green_tea" + 0.1*"leaf"\n',
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_each_format_gives_the_same_labels(write, name, start, end):
    assert read(write(name, start + FILES[name].replace("\n", end))) == LABELS


def test_frames_parquet_and_excel(tmp_path):
    columns = {"Topic": [0, 1], "Representation": list(map(list, LABELS.values()))}
    pl.DataFrame(columns).write_parquet(tmp_path / "a.parquet")
    as_text = {**columns, "Representation": list(map(str, columns["Representation"]))}
    pl.DataFrame(as_text).write_excel(tmp_path / "a.xlsx")
    frames = [
        pd.DataFrame(columns),
        pd.DataFrame(columns).set_index("Topic"),
        pl.DataFrame(columns),
    ]
    for source in [*frames, tmp_path / "a.parquet", tmp_path / "a.xlsx", columns]:
        assert read(source) == LABELS


def test_a_real_gensim_model(write):
    gensim = pytest.importorskip("gensim")
    documents = [["green", "tea", "leaf"], ["roast", "bean", "grind"]] * 20
    words = gensim.corpora.Dictionary(documents)
    bags = list(map(words.doc2bow, documents))
    model = gensim.models.LdaModel(bags, 2, words, passes=9, random_state=0)
    expected = {str(n): tuple(word for word, _ in model.show_topic(n, 3)) for n in range(2)}
    printed = model.print_topics(num_words=3)
    sources = [
        printed,
        model.show_topics(num_words=3, formatted=False),
        write("a.txt", str(printed)),
    ]
    for source in [*sources, write("b.txt", "\n".join(map(str, printed)))]:
        assert read(source) == expected
    assert set(evaluate_labels(printed, GOLD).mapping.values()) == set(GOLD)


def test_label_column_and_outliers(write):
    path = write("topics.json", FILES["topics.json"])
    assert read(path, label_column="Name", outliers=True) == {"-1": ("noise",), **LABELS}
    assert "left out cluster -1" in evaluate_labels(path, GOLD).notes[0]
    with pytest.raises(InputError, match=r"one of .*'Representation'"):
        read(EXAMPLES / "topic_info.csv", label_column="KeyBERT")


def test_ids_sort_naturally_and_discriminating_labels_are_derived():
    result = evaluate_labels({10: ["tea", "cup"], 2: ["Cup", "bean"]}, GOLD)
    assert result.clusters == ("2", "10")
    assert [found.discriminating for found in result.labels.values()] == [("bean",), ("tea",)]


def test_senseclusters_own_files(data):
    assert list(read(data / "senseclusters/saipan-pizza.label")) == ["0", "1"]
    result = evaluate_labels(
        data / "senseclusters/BT.label", data / "senseclusters/BT.txt", source="names"
    )
    assert result.topics == ("Bill Clinton", "Tony Blair")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("topics.json", "version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS"),
        ("a.csv", "Topic,Representation\n0,\"['a', __import__('os')]\"\n", "line 2: the list"),
        ("a.label", "Cluster 0 (Descriptive): a\nCluster 0 (Descriptive): b", "line 2"),
        ("a.label", "", "empty"),
        ("a.label", b"Cluster 0 (Descriptive): caf\xe9", "encoding="),
    ],
)
def test_bad_label_files(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))


def test_the_gold_layouts_combine(write):
    gold = "Cluster0:::green  TEA\nGreen tea::: leaf\nand cup\n\nCluster analysis::: bean\n"
    result = evaluate_labels(LABELS, write("gold.txt", gold))
    assert result.texts == {"Cluster analysis": "bean", "Green tea": "leaf\nand cup"}
    assert result.mapping == {"0": "Green tea", "1": None}


def test_names_alone_need_a_source(write):
    gold = write("gold.txt", 'Tea , "Paris, Texas",\n Roast bean')
    assert evaluate_labels(LABELS, gold, source="names").topics == (
        "Paris, Texas",
        "Roast bean",
        "Tea",
    )
    with pytest.raises(InputError, match=r"wikipedia., wordnet or names"):
        evaluate_labels(LABELS, gold)


def test_gold_tables_and_folders(write, tmp_path):
    for name, text in GOLD.items():
        write(f"folder/{name}.txt", text)
    write("folder/.DS_Store", b"\xff\0")
    table = write("gold.csv", "Topic;Text\nTea;green tea leaf\nCoffee;roast bean\n")
    frame = pd.DataFrame({"topic": list(GOLD), "text": list(GOLD.values())})
    for gold in (tmp_path / "folder", table, frame, write("gold.json", json.dumps(GOLD))):
        assert evaluate_labels(LABELS, gold).texts == GOLD


def test_a_topic_defined_twice(write):
    with pytest.raises(InputError, match="line 2: the topic 'TEA' is defined twice"):
        evaluate_labels(LABELS, write("gold.txt", "Tea::: a\nTEA::: b"))


awkward = st.lists(
    st.sampled_from(
        [":::", ":", "\n", "\r", "\\", '"', ",", "Cluster0", " ", "tea", "\t", "{", "é"]
    ),
    min_size=1,
    max_size=8,
).map("".join)


@given(
    st.lists(
        st.tuples(awkward, awkward), min_size=1, max_size=3, unique_by=lambda p: fold_name(p[0])
    )
)
def test_a_saved_gold_repeats_the_run(tmp_path, topics):
    gold = {name: text + "leaf" for name, text in topics if name.strip()} or GOLD
    mapping = {0: next(iter(gold))}
    first = evaluate_labels(LABELS, gold, mapping=mapping, save_gold=tmp_path / "saved.gold")
    second = evaluate_labels(LABELS, tmp_path / "saved.gold")
    assert second.texts == first.texts
    assert {**second.to_dict(), "inputs": None} == {**first.to_dict(), "inputs": None}


def test_the_signature_follows_the_gold_and_not_how_it_was_saved():
    texts = ["café noir", "cafe\u0301\xa0noir \n", "café au lait"]
    signatures = [evaluate_labels(LABELS, {"Coffee": text}).signature for text in texts]
    assert signatures[0] == signatures[1] != signatures[2]
