"""Every reader gives a result or a goldkey error, and what is written reads back."""

import math
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goldkey
from goldkey.display.result import export_table
from goldkey.tables.input_file import InputFile

READERS = {
    "labels": lambda path: goldkey.evaluate_labels(path, {"Tea": "green tea"}),
    "gold": lambda path: goldkey.evaluate_labels([["tea"]], path),
    "stop list": lambda path: goldkey.text_overlap("a b", "a b", stoplist=path),
    "marked list": lambda path: goldkey.evaluate_ranking(path),
    "ranked list": lambda path: goldkey.evaluate_ranking(path, ["a b"]),
    "gold list": lambda path: goldkey.evaluate_ranking(
        ["a b", "c d", "e"], path, unjudged="negative"
    ),
    "corpus": lambda path: goldkey.find_collocations(path, measure="all"),
    "documents": lambda path: goldkey.describe_clusters(path),
}
RANKED = ("ranked list",)
MARKED = ("marked list", "ranked list", "gold list")
# The extension, the text, and the readers that must accept it undamaged.
SAMPLES = [
    (
        "label",
        "Cluster 0 (Descriptive): a b, tea\nCluster 0 (Discriminating): tea\n"
        "Cluster -1 (Descriptive):",
        ("labels",),
    ),
    ("txt", 'Cluster0:::Tea\nTea::: green tea\n"A, b"::: c', ("gold",)),
    ("txt", "@stop.mode=OR\n/\\ba\\b/\n/[x-z]+/\nthe", ("stop list",)),
    ("txt", "a b Y\nc d N\ne Y", MARKED),
    ("txt", "a b 0.7 Y\nc d 0.6 N\ne 0.5 Y", ("marked list", "ranked list")),
    ("txt", "9\na<>b<>1 2.5 1 2 2 \nc<>d<>2 1.5 1 2 2 ", (*RANKED, "corpus")),
    ("txt", "9\na<>b<>1 2 2 \nc<>d<>1 2 2 ", (*RANKED, "corpus")),
    ("txt", "0\t0.5\tgreen tea \n1\t0.5\tbean ", ("labels",)),
    ("txt", '(0, \'0.5*"tea" + 0.1*"x"\')\n(1, \'0.2*"y"\')', ("labels",)),
    (
        "txt",
        '<cluster id="0"><context>tea &amp; <head>b</head></context></cluster>',
        ("documents",),
    ),
    ("csv", "Topic,Name,Representation\n0,0_tea,\"['tea', '']\"\n1,1_x,['x']", ("labels",)),
    ("csv", "item;score;truth\na b;0,5;Y\nc d;1e3;N", MARKED),
    ("tsv", "w1\tw2\tf\tf1\tf2\tN\na\tb\t1\t2\t2\t9\nc\td\t1\t2\t2\t9", ("corpus",)),
    ("csv", 'cluster,text\n0,"green\ntea"\n1,bean', ("documents", "corpus")),
    ("csv", "topic,text\nTea,green tea\nB,c", ("gold", "corpus")),
    ("json", '{"topic_representations": {"0": [["tea", 0.5]], "1": [["", 0.1]]}}', ("labels",)),
    ("json", '{"Tea": "green tea", "0": ["a b", "c"]}', ("gold",)),
    (
        "json",
        '[{"item": "a b", "score": 1, "truth": true}, {"item": "e", "score": 2.5, "truth": 0}]',
        MARKED,
    ),
    (
        "jsonl",
        '{"cluster": 0, "text": "tea", "labels": ["tea"]}\n'
        '{"cluster": 1, "text": "b", "labels": []}',
        ("labels", "documents", "corpus"),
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


def samples_of(reader):
    return [(kind, text) for kind, text, readers in SAMPLES if reader in readers]


@st.composite
def damaged(draw, reader):
    """Mostly one of the reader's own files, with up to three cuts or insertions."""
    kind, text, *_ = draw(st.sampled_from(samples_of(reader)) | st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 0, 1, 1, 3, 5, 12, 999]))
        text = text[:start] + draw(st.sampled_from(["", *NOISE])) + text[end:]
    return draw(
        st.sampled_from([kind] * 12 + ["txt", "csv", "json", "xlsx", "parquet", "gz"])
    ), text


@pytest.mark.parametrize("reader", READERS)
def test_a_file_saved_on_windows_reads_as_the_clean_one(write, reader):
    assert samples_of(reader)
    for kind, text in samples_of(reader):
        clean = READERS[reader](write(f"a.{kind}", text)).to_dict()
        saved = "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n"
        assert READERS[reader](write(f"a.{kind}", saved)).to_dict() == clean


@pytest.mark.parametrize("reader", READERS)
def test_a_result_or_a_goldkey_error(write, reader):
    accepted = set()

    @settings(max_examples=300)
    @given(damaged(reader))
    def read(file):
        kind, text = file
        with suppress(goldkey.InputError):
            result = READERS[reader](write(f"a.{kind}", text))
            assert result.to_dict()["signature"] == result.signature
            assert str(result)
            accepted.add(text)

    read()
    assert len(accepted) >= 10, "much of the damage is harmless, and must not be refused"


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
    export_table(
        pl.DataFrame(rows, ["item", "score"], orient="row"), path := tmp_path / f"a.{kind}"
    )
    table = InputFile(path).table(["item", "score"])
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
        export_table(frame, tmp_path / f"a.{kind}")
        assert (tmp_path / f"a.{kind}").read_text().endswith(expected)
