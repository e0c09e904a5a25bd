"""Every reader gives a result or a goldkey error, and what is written reads back."""

import math
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goldkey
from goldkey.tables.export import write_table
from goldkey.tables.load import read_table

READERS = {
    "labels": lambda path: goldkey.evaluate_labels(path, {"Tea": "green tea"}),
    "gold": lambda path: goldkey.evaluate_labels([["tea"]], path),
    "stop list": lambda path: goldkey.text_overlap("a b", "a b", stoplist=path),
    "marked list": lambda path: goldkey.evaluate_ranking(path),
    "ranked list": lambda path: goldkey.evaluate_ranking(path, ["a b"]),
    "gold list": lambda path: goldkey.evaluate_ranking(["a b", "c d", "e"], path),
    "corpus": lambda path: goldkey.find_collocations(path, measure="all"),
    "documents": lambda path: goldkey.describe_clusters(path),
}
SAMPLES = [
    ("label", "Cluster 0 (Descriptive): a b, tea\nCluster 0 (Discriminating): tea\nCluster -1:"),
    ("txt", 'Cluster0:::Tea\nTea::: green tea\n"A, b"::: c'),
    ("txt", "@stop.mode=OR\n/\\ba\\b/\n/[x-z]+/\nthe"),
    ("txt", "a b Y\nc d N\ne 0.5 Y"),
    ("txt", "9\na<>b<>1 2.5 1 2 2 \nc<>d<>2 1.5 1 2 2 "),
    ("txt", "9\na<>b<>1 2 2 \nc<>d<>1 2 2 "),
    ("txt", "0\t0.5\tgreen tea \n1\t0.5\tbean "),
    ("txt", '(0, \'0.5*"tea" + 0.1*"x"\')\nTopic 1: 0.2*"y"'),
    ("txt", '<cluster id="0"><context>a &amp; <head>b</head></context></cluster>'),
    ("csv", "Topic,Name,Representation\n0,0_tea,\"['tea', '']\"\n1,1_x,['x']"),
    ("csv", "item;score;truth\na b;0,5;Y\nc d;1e3;N"),
    ("tsv", "w1\tw2\tf\tf1\tf2\tN\na\tb\t1\t2\t2\t9\nc\td\t1\t2\t2\t9"),
    ("csv", 'cluster,text\n0,"green\ntea"\n1,bean'),
    ("csv", "topic,text\nTea,green tea\nB,c"),
    ("json", '{"topic_representations": {"0": [["tea", 0.5]], "1": [["", 0.1]]}}'),
    ("json", '{"Tea": "green tea", "0": ["a b", 1]}'),
    (
        "json",
        '[{"item": "a b", "score": 1, "truth": true}, {"item": "e", "score": 2.5, "truth": 0}]',
    ),
    (
        "jsonl",
        '{"cluster": 0, "text": "tea", "labels": ["tea"]}\n'
        '{"cluster": 1, "text": "b", "labels": []}',
    ),
]
NOISE = [
    *"\n\t\r,;:\"'[]{}()\\<>@/*-. 01é²\ufeff",
    "<>",
    ":::",
    "null",
    "NaN",
    "1e999",
    "9" * 30,
    "[]",
    "{}",
    "\\ud800",
    "\n\n",
    "\x85",
    "^.*$",
]


@st.composite
def damaged(draw):
    kind, text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 0, 1, 1, 3, 5, 12, 999]))
        text = text[:start] + draw(st.sampled_from(["", *NOISE])) + text[end:]
    return draw(st.sampled_from([kind] * 6 + ["txt", "csv", "json", "xlsx", "parquet", "gz"])), text


@pytest.mark.parametrize("reader", READERS)
@settings(max_examples=400)
@given(damaged())
def test_a_result_or_a_goldkey_error(write, reader, file):
    kind, text = file
    with suppress(goldkey.InputError):
        result = READERS[reader](write(f"a.{kind}", text))
        assert result.to_dict()["signature"] == result.signature
        assert str(result)


cells = st.lists(
    st.sampled_from([*"=+-@',;\"\t\n xé", "007", "null", "1e3"]), min_size=1, max_size=5
)
cells = cells.map("".join).filter(lambda cell: cell == cell.strip())


@pytest.mark.parametrize("kind", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(cells, st.floats(-1e308, 1e308) | st.just(-math.inf)), min_size=1, max_size=4
    )
)
def test_tables_read_back_unchanged(tmp_path, kind, rows):
    write_table(pl.DataFrame(rows, ["item", "score"], orient="row"), path := tmp_path / f"a.{kind}")
    table = read_table(path, known=["item", "score"])
    assert table.text("item").to_list() == [item for item, _ in rows]
    scores = [score for _, score in rows]
    # A worksheet holds 16 digits.
    assert table.numbers("score").to_list() == (
        pytest.approx(scores, rel=1e-15) if kind == "xlsx" else scores
    )


def test_exports_keep_users_text_as_text(tmp_path):
    frame = pl.DataFrame({"item": ["=1+1", "a|b_&%"], "score": [-0.123456, 2.0]})
    for kind, expected in {
        "csv": "item,score\n'=1+1,-0.123456\na|b_&%,2.0\n",
        "md": "| item | score |\n| --- | ---: |\n| =1+1 | -0.1235 |\n| a\\|b\\_\\&% | 2 |\n",
        "tex": "a\\textbar{}b\\_\\&\\% & 2 \\\\\n\\bottomrule\n\\end{tabular}\n",
    }.items():
        write_table(frame, tmp_path / f"a.{kind}")
        assert (tmp_path / f"a.{kind}").read_text().endswith(expected)
