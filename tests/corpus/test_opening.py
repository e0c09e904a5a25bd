import csv
import io
import json
from functools import partialmethod
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from corpus_reading import AS_WRITTEN, read_runs
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError
from goldkey.corpus.opening import open_corpus
from goldkey.tables.input_file import InputFile

words = st.sampled_from(["text", "count", "label", "no", "NA", "null", "Maße", "007"])
documents = st.lists(st.lists(st.lists(words, min_size=1, max_size=4), max_size=2), min_size=1)


def as_table(kind, texts):
    rows = [{"id": number, "source": "big news", "text": text} for number, text in enumerate(texts)]
    if kind == "jsonl":
        return "".join(json.dumps(row) + "\n" for row in rows)
    writer = csv.DictWriter(out := io.StringIO(), rows[0], delimiter=kind)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "kind"), [("a.csv", ","), ("a.csv", ";"), ("a.txt", "\t"), ("a.jsonl", "jsonl")]
)
@settings(max_examples=15)
@given(documents, st.sampled_from([16, 2**20]), st.sampled_from([None, 20]))
def test_a_tables_texts_read_back(monkeypatch, write, name, kind, documents, size, share):
    texts = [',"\n'.join(map(" ".join, lines)) or None for lines in documents]
    corpus = open_corpus(write(name, as_table(kind, texts)))
    with monkeypatch.context() as patch:
        patch.setattr(InputFile, "parts", partialmethod(InputFile.parts, size=size))
        runs, (summary,) = read_runs(corpus, AS_WRITTEN, share)
    assert runs == [line for lines in documents for line in lines]
    assert (summary.columns, summary.counts["documents"]) == ({"text": "text"}, len(documents))


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("story\nred wine\ngreen tea\n", None),
        ("red wine\ngreen tea\n", None),
        ("My Story\nred wine\ngreen tea\n", "my story"),
        ("reference,abstract\nA 2003,red wine\nB 2004,green tea\n", None),
        ("7,red wine\n8,green tea\n", None),
        ("a,red wine,1\nb,green tea,2\n", "2"),
    ],
)
def test_the_column_of_texts(write, text, column):
    corpus = open_corpus(write("a.csv", text), column)
    assert read_runs(corpus)[0] == [["red", "wine"], ["green", "tea"]]


def test_a_skipped_title_is_noted(write):
    corpus = open_corpus(write("a.csv", "Our survey\nid,text\n1,red wine\n2,tea\n"))
    assert "'Our survey' as a title" in corpus.notes[0]


@pytest.mark.parametrize("share", [None, 5])
@pytest.mark.parametrize("kind", [list, iter, pd.Series, lambda texts: np.array(texts, object)])
def test_a_missing_text_is_an_empty_document(kind, share):
    texts = ["red wine", None, float("nan"), pd.NA, "green\0tea"]
    runs, (summary,) = read_runs(open_corpus(kind(texts)), share_length=share)
    assert runs == [["red", "wine"], ["green", "tea"]]
    assert summary.counts == {"documents": 5, "words": 4}


def test_a_wrapper_around_an_iterator_loses_nothing():
    class Progress:
        texts = iter(["red wine"] * 150)

        def __iter__(self):
            yield from self.texts

    assert len(read_runs(open_corpus(Progress()))[0]) == 150


def test_columns_of_polars():
    for column in (pl.Series(["red wine", None]), pl.Series([["red", "wine"], None])):
        assert read_runs(open_corpus(column))[0] == [["red", "wine"]]


def test_a_list_of_paths_means_what_it_does_on_the_command_line(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("books/a", "red wine")
    write("my notes", "green tea")
    Path("linked").mkdir()
    Path("linked/books").symlink_to(tmp_path / "books")
    for paths in (["books", "my notes"], iter(["linked", Path("my notes")])):
        assert read_runs(open_corpus(paths))[0] == [["red", "wine"], ["green", "tea"]]
    for paths in (["books", "gone"], ["my notes", "gone too"], ["books/gone"], ["gone one.txt"]):
        with pytest.raises(InputError, match=r"cannot read .*gone"):
            open_corpus(paths)
    texts = ["books", "red wine", "see a.txt now", "and/or"]
    assert read_runs(open_corpus(texts))[1][0].counts["documents"] == 4


def test_each_input_has_a_summary(write, tmp_path):
    for name, text in {"a": "red wine", "b": "tea", "c.csv": "text\nhot tea"}.items():
        write(f"folder/{name}", text)
    _, summaries = read_runs(open_corpus([tmp_path / "folder", tmp_path / "folder/b"]))
    assert [(Path(s.name).name, s.format, s.counts) for s in summaries] == [
        ("folder", "text", {"files": 2, "words": 3}),
        ("c.csv", "csv", {"documents": 1, "words": 2}),
        ("b", "text", {"words": 1}),
    ]
    _, (summary,) = read_runs(open_corpus([tmp_path / "folder/b"] * 11))
    assert summary.name.endswith("b and 10 more")
