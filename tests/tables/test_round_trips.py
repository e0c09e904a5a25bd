"""A generated table reads back as it was made, in any layout, by any route, in any parts."""

import csv
import gzip
import io
import json
import os
import pickle
import threading
from contextlib import contextmanager, suppress

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError
from goldkey.tables.input_file import InputFile

ROLE_WORDS = ["label", "gold", "no", "y", "score", "item", "truth", "text"]
HEADER = ["item", "score", "truth"]

plain_items = st.sampled_from([*ROLE_WORDS, "green tea", "#tag", "null", "café", "茶", '12" pie'])
odd_items = st.lists(st.sampled_from([*'x,;"\n é', "gold"]), min_size=1, max_size=5).map("".join)
items = plain_items | odd_items.filter(lambda item: item == item.strip())
scores = st.integers(-999, 999).map(lambda number: number / 8)


def tables(items):
    return st.lists(st.tuples(items, scores, st.sampled_from("YN")), min_size=2, max_size=12)


@contextmanager
def opened(folder, name, content, route):
    if route == "pipe":
        reader, writer = os.pipe()

        def feed():
            with os.fdopen(writer, "wb") as stream:
                stream.write(content)

        (feeder := threading.Thread(target=feed)).start()
        try:
            yield InputFile(f"/dev/fd/{reader}")
        finally:
            os.close(reader)
            feeder.join()
    else:
        path = folder / {"file": name, "gzip": f"{name}.gz", "unnamed": "table.txt"}[route]
        path.write_bytes(gzip.compress(content) if route == "gzip" else content)
        yield pickle.loads(pickle.dumps(InputFile(path)))


def read_back(parts):
    rows = []
    for part in parts:
        item, score, truth = part.frame.columns
        rows += zip(part.text(item), part.numbers(score), part.text(truth), strict=True)
    return rows


routes = st.sampled_from(["file", "gzip", "pipe", "unnamed"])
sizes = st.integers(1, 200)


@settings(max_examples=80)
@given(
    rows=tables(items),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    above=st.sampled_from([None, "", "\ufeff", "Gold list\n\n", "# run 3, seed 4\n# score\n"]),
    route=routes,
    size=sizes,
)
def test_delimited(tmp_path, rows, separator, quoting, line_end, above, route, size):
    writer = csv.writer(
        text := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=line_end
    )
    writer.writerows(rows if above is None else [HEADER, *rows])
    content = ((above or "") + text.getvalue()).encode()
    with opened(tmp_path, "a.tsv" if separator == "\t" else "a.csv", content, route) as file:
        assert file.table_format == ("tsv" if separator == "\t" else "csv")
        table = file.table(ROLE_WORDS)
        assert table.frame.columns == (["1", "2", "3"] if above is None else HEADER)
        assert file.head(ROLE_WORDS).frame.equals(table.frame)
        parts = list(file.parts(None, ROLE_WORDS, size=size))
    assert read_back([table]) == read_back(parts) == rows
    lines = [line for part in parts for line in part.lines]
    first = 1 if above is None else above.count("\n") + 2
    heights = [1 + item.count("\n") for item, _, _ in rows]
    assert lines == list(table.lines) == [first + sum(heights[:n]) for n in range(len(rows))]


@settings(max_examples=60)
@given(
    rows=tables(plain_items | st.sampled_from(['"', '"Heroes', 'Single 12"', '"Hi" he said'])),
    has_header=st.booleans(),
    route=routes,
    size=sizes,
)
def test_tsv_with_no_quoting(tmp_path, rows, has_header, route, size):
    text = "\n".join("\t".join(map(str, row)) for row in [HEADER] * has_header + rows)
    with opened(tmp_path, "a.tsv", text.encode(), route) as file:
        assert read_back([file.table(ROLE_WORDS)]) == rows
        assert read_back(file.parts(None, ROLE_WORDS, size=size)) == rows


def test_a_long_pipe_that_is_named_as_a_table(tmp_path):
    os.mkfifo(path := tmp_path / "a.csv")
    text = "item,score\n" + "tea,5\n" * 100_000
    threading.Thread(target=path.write_text, args=[text]).start()
    assert sum(map(len, InputFile(path).parts())) == 100_000


@pytest.mark.parametrize("kind", ["json", "jsonl", "parquet", "xlsx"])
@settings(max_examples=12)
@given(rows=tables(items), route=st.sampled_from(["file", "gzip", "pipe"]), size=sizes)
def test_other_formats(tmp_path, kind, rows, route, size):
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    content = io.BytesIO()
    if kind == "json":
        content.write(json.dumps(records, indent=1).encode())
    elif kind == "jsonl":
        content.write("\n".join(map(json.dumps, records)).encode())
    elif kind == "parquet":
        pl.DataFrame(records).write_parquet(content)
    else:
        pl.DataFrame(records).write_excel(content, position="B3")
    with opened(tmp_path, f"a.{kind}", content.getvalue(), route) as file:
        assert file.head().frame.columns == HEADER
        assert file.table().format == file.table_format == kind.replace("xlsx", "workbook")
        assert read_back([file.table(ROLE_WORDS)]) == rows
        assert read_back(file.parts(HEADER, ROLE_WORDS, size=size)) == rows


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from([*'",;\t\n #0', "0.5", "gold", "sep=;\n"]), max_size=12).map("".join)
)
def test_any_text_gives_a_table_or_a_goldkey_error(write, text):
    for name in ("a.txt", "a.tsv"):
        file = InputFile(write(name, text))
        for header in (None, True, False):
            with suppress(InputError):
                table = file.table(ROLE_WORDS, header=header)
                assert len(table.lines) == len(table.frame) <= len(file.text.split("\n"))
        assert file.table_format in (None, "csv", "tsv")


@settings(max_examples=80)
@given(
    body=st.lists(st.sampled_from(['"', '"', "|", "|", "\n", "\n", "a", " "]), max_size=25),
    separator=st.sampled_from(",\t"),
    size=st.integers(1, 9),
)
def test_any_text_gives_the_same_rows_or_error_in_parts(write, body, separator, size):
    text = ("id|text\n" + "1|tea\n" * 30 + "".join(body)).replace("|", separator)
    file = InputFile(write("a.csv", text))

    def outcome(parts):
        try:
            return [
                (p.lines[n], *row)
                for p in parts
                for n, row in enumerate(p.frame.fill_null("").rows())
            ]
        except InputError as error:
            return str(error)

    whole = outcome(file.parts())
    assert outcome(file.parts(size=size)) == whole
    if isinstance(whole, list):  # Polars against the reader written in Python.
        assert whole == outcome([file.table()])
