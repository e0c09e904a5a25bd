import gzip
import os
import pty
import subprocess
import sys

import pandas as pd
import pytest

from goldkey import InputError, evaluate_ranking, find_collocations
from goldkey.corpus import parts as corpus
from goldkey.tables.files import zstd

LINES = ['Red wine, "old" wine', "café noir; red wine", "café noir\tred", "wine red"] * 30
TEXT = "\n".join(LINES)
EXPECTED = find_collocations(LINES).table


def test_files_folders_and_python_data(write, tmp_path):
    write("folder/a.txt", "\n".join(LINES[:3]))
    write("folder/deep/b.txt", "\n".join(LINES[3:]))
    sources = [
        write("a.txt", "\ufeff" + TEXT.replace("\n", "\r\n")),
        write("a.txt.gz", gzip.compress(TEXT.encode())),
        write("a.zst", zstd.compress(TEXT.encode())),
        tmp_path / "folder",
        [str(tmp_path / "folder/a.txt"), tmp_path / "folder/deep"],
        TEXT,
        iter(LINES),
        [line.split() for line in LINES],
        pd.DataFrame({"id": range(len(LINES)), "text": LINES}),
    ]
    assert EXPECTED["count"].sum() == 60 + 60 + 30 + 30 + 30
    for source in sources:
        assert find_collocations(source).table.equals(EXPECTED)
    assert find_collocations(write("b.txt", TEXT.encode("utf-16")), encoding="utf-16").table.equals(
        EXPECTED
    )


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "parquet", "csv.gz"])
def test_a_tables_text_column(tmp_path, monkeypatch, kind, is_streamed):
    if is_streamed:
        monkeypatch.setattr(corpus, "_READ_WHOLE_BYTES", 0)
        monkeypatch.setattr(corpus, "_BATCH_CHARACTERS", 150)
    texts = [*LINES[:-2], "\n".join(LINES[-2:])]
    frame, path = pd.DataFrame({"source": "big news", "story": texts}), tmp_path / f"a.{kind}"
    if kind == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif kind == "parquet":
        frame.to_parquet(path)
    else:
        frame.to_csv(path, sep="\t" if kind == "tsv" else ",")
    assert find_collocations(path, text_column="Story").table.equals(EXPECTED)
    with pytest.raises(InputError, match="text_column= one of 'source', 'story'"):
        find_collocations(path)


def test_standard_input_to_standard_output(run, write):
    printed = run("collocations", "-", input=TEXT).stdout
    assert printed == EXPECTED.write_csv(separator="\t")
    assert run("collocations", "-", input=printed).stdout == printed


def test_a_terminal_gets_the_top_of_the_list(write):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "goldkey", "collocations", write("a.txt", TEXT)]
    subprocess.run(command, stdout=theirs, check=True)
    shown = os.read(ours, 9999).decode()
    assert "5 candidates" in shown
    assert "\t" not in shown


@pytest.mark.parametrize("ngram", [2, 3])
@pytest.mark.parametrize(
    "kind", ["tsv", "csv", "txt", "parquet", "xlsx", "json", "jsonl", "cnt", "nsp", "tsv.gz"]
)
def test_what_is_written_reads_back(tmp_path, kind, ngram):
    options = {"token": r"\S+", "stoplist": "none", "min_count": 1, "ngram": ngram}
    result = find_collocations(['@a =b -c @a =b "d', "007 null 1.0"], **options)
    result.export(path := tmp_path / f"out.{kind}")
    assert find_collocations(path).table[result.table.columns].equals(result.table)
    gold = result.table["ngram"][:2]
    if kind != "cnt":
        assert evaluate_ranking(path, gold).best.auc == evaluate_ranking(result, gold).best.auc


def test_counts_made_elsewhere_hide_nothing_and_pass_columns_through(write):
    cells = find_collocations(
        write("a.csv", "id,w1,w2,O11,O12,O21,O22\n007,of,the,1,2,3,4\n")
    ).table
    assert cells["ngram", "count", "f1", "f2", "N", "id"].rows() == [("of the", 1, 3, 4, 10, "007")]
    nsp = find_collocations(write("a.out", "10\nof<>the<>1 3 4 \n")).table
    assert nsp.equals(cells[nsp.columns])
    assert not len(find_collocations(write("a.out", "10\nof<>the<>1 3 4 \n"), min_count=2))


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "f,f1,f2,N\n1,2,2,9\n3,2,4,9\n", {}, "line 3: impossible counts"),
        ("a.csv", "f,f1,f2,N\n1,6,6,9\n", {}, "line 2: impossible counts"),
        ("a.csv", "f,f1,f2,N\n1.5,6,6,99\n", {}, "line 2.*whole number"),
        ("a.csv", "f,f1,f2\n1,2,3\n", {}, "no column 'n'"),
        ("a.cnt", "9\na<>b<>1 2 2\nc<>d<>5 2 2\n", {}, "line 3: impossible counts"),
        ("a.txt", b"caf\xe9 noir", {}, "a.txt is not utf-8.*encoding="),
        ("a.txt", "red wine".encode("utf-16-le"), {}, "encoding='utf-16'"),
        ("a.gz", gzip.compress(TEXT.encode())[:-30], {}, "cannot read"),
        ("a.zst", zstd.compress(TEXT.encode())[:-9], {}, "cannot read"),
        ("a.txt", TEXT, {"measure": "mi"}, "unknown measure 'mi'; choose from ll, tmi"),
        ("a.txt", TEXT, {"ngram": 3, "window": 2}, "window must be 3 or more"),
        ("a.txt", TEXT, {"token": "("}, "fix the token"),
    ],
)
def test_errors(write, name, content, options, message):
    with pytest.raises(InputError, match=message):
        find_collocations(write(name, content), **options)


def test_a_stop_list_applies_to_counts_when_it_is_asked_for(write):
    counts = write("a.cnt", "10\nof<>tea<>1 3 4\ngreen<>tea<>1 2 4\n")
    assert find_collocations(counts, stoplist="english").table["ngram"].to_list() == ["green tea"]


@pytest.mark.parametrize("quote", ["", '"'])
def test_quotes_in_a_streamed_tsv(write, monkeypatch, quote):
    """A cell of two lines far down the file, or a lone quote near its top."""
    last = "9\thot dog\n9\tcat hair" if quote else '9\t"hot dog\ncat hair"'
    path = write("a.tsv", f"id\ttext\n1\t{quote}red wine\n" + "2\tred wine\n" * 99 + last)
    monkeypatch.setattr(corpus, "_READ_WHOLE_BYTES", 0)
    monkeypatch.setattr(corpus, "_BATCH_CHARACTERS", 150)
    found = dict(find_collocations(path, min_count=1).table["ngram", "count"].rows())
    assert found == {"red wine": 100, "hot dog": 1, "cat hair": 1}
