"""What all readers share: roles, printed values, totals, reading options and the summary."""

import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from goldkey import InputError
from goldkey.tables.export import write_table
from goldkey.tables.files import distinct_names
from goldkey.tables.input_file import InputFile, ReadOptions
from goldkey.tables.numbers import parse_number_series, parse_numbers
from goldkey.tables.printed import parse_printed, parse_printed_values
from goldkey.tables.roles import TEXT, Role, assign
from goldkey.tables.table import Table

CLUSTER = Role("cluster_column", [["cluster"]], content="clusters")


def test_an_option_then_a_name_then_the_only_candidate():
    table = Table({"Cluster": ["a"], "note": ["b"], "Abstract ": ["c"], "size": ["1"]}, "t")
    assert assign(table, [TEXT], {"text_column": "NOTE"}) == {"text_column": "note"}
    assert assign(table, [TEXT]) == {"text_column": "Abstract "}
    assert assign(table, [TEXT, CLUSTER], taken=["Abstract "])["text_column"] == "note"
    with pytest.raises(InputError, match="could serve; give text_column= one of 'Cluster', 'note'"):
        assign(table, [TEXT], taken=["Abstract "])


def test_a_column_that_does_not_fit_its_role():
    table = Table({"text": ["0.5"], "note": ["tea"]}, "t")
    for named in (None, "text"):
        with pytest.raises(InputError, match=r"'text' holds no texts; give .* one of 'note'"):
            assign(table, [TEXT], {"text_column": named})
    with pytest.raises(InputError, match=r"no column of clusters \(a name like 'cluster'"):
        assign(table, [CLUSTER])


def test_paths_and_keywords_are_not_taken_for_texts():
    table = Table({"source": ["file:/a/1.txt"], "Keywords": ["tea, cup"], "weight": ["0.5"]}, "t")
    with pytest.raises(InputError, match="has no column of texts"):
        assign(table, [TEXT])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[(np.str_('tea'), np.float64(0.5)), (u'pie', 1e-05)]", [("tea", 0.5), ("pie", 1e-05)]),
        ("[['tea' 'cup']\n ['pie' \"it's\"]]", [["tea", "cup"], ["pie", "it's"]]),
        ("array(['tea', 'cup'], dtype='<U3')", ["tea", "cup"]),
        ('c("tea", "cup")', ["tea", "cup"]),
        ("{-1: {'tea'}, 0: None}", {-1: ["tea"], 0: None}),
        ("Counter({('full', 'moon'): 2})", {("full", "moon"): 2}),
        ("[b'caf\\xc3\\xa9', '\\ud83c\\udf75']", ["café", "🍵"]),
        ("__import__('os').getcwd()", None),
        ("[tea, cup]", None),
        ("'Tis the season", None),
        ("(1) tea", None),
        ("42", None),
        ("[" * 10_000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_printed_values(text, expected):
    assert parse_printed(text, "a") == expected


@given(st.recursive(st.text() | st.integers(), lambda x: st.lists(x) | st.tuples(x), max_leaves=8))
def test_what_python_prints_is_parsed(value):
    assert parse_printed_values(f"{value!r}\n{value!r}\n", "a") == [value, value]


@given(st.lists(st.tuples(*[st.text("a', \\\"", min_size=1)] * 2), min_size=1))
def test_printed_tuples_are_joined(pairs):
    table = Table({"item": list(map(repr, pairs))}, "t")
    assert table.joined(["item"]).to_list() == list(map(" ".join, pairs))


@pytest.mark.parametrize("text", ["['tea', 'cup', ...]", "['tea', 'cu", "[('tea', 0.5),"])
def test_a_list_that_was_cut_short(text):
    with pytest.raises(InputError, match="cut short"):
        parse_printed(text, "a")


@given(
    st.lists(st.text("0123456789.,% e−_\n", max_size=6), max_size=4),
    st.sampled_from(",;"),
    st.booleans(),
)
def test_lists_and_series_give_the_same_numbers(cells, separator, are_counts):
    series = parse_number_series(
        pl.Series(cells, dtype=pl.String), separator, are_counts=are_counts
    )
    assert series.to_list() == parse_numbers(cells, separator, are_counts=are_counts)


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("tea,9\npie,7\nGrand Total,16", ["tea", "pie"]),
        ('Total,"1,600"\ntea,900\npie,700', ["tea", "pie"]),
        ("tea,9\npie,7\njam,2\nTOTAL:,500", ["tea", "pie", "jam"]),
        ("tea,9\npie,7\njam,2\ntotal,1", ["tea", "pie", "jam", "total"]),
        ("tea,0\npie,1\njam,2\ntotal,3", ["tea", "pie", "jam", "total"]),
        ("Total,9\ntea,7\npie,6", ["Total", "tea", "pie"]),
    ],
)
def test_totals_are_no_data(write, rows, kept):
    table = InputFile(write("a.csv", f"word,count\n{rows}")).table()
    assert table.cells("word") == kept
    assert len(table.notes) == rows.count("\n") + 1 - len(kept)


def test_each_file_has_its_own_encoding_and_header(write):
    old, new = write("old/a.csv", "café,thé\na,b".encode("cp1252")), write("b.csv", "café,thé\na,b")
    reading = ReadOptions({old.parent: "cp1252"}, {"*": False, old: True})
    assert reading.open(old).table().columns == ["café", "thé"]
    assert reading.open(new, is_main=True).table().cells("1") == ["café", "a"]
    assert reading.open(new).table().header_is_guess
    with pytest.raises(InputError, match="no such file"):
        ReadOptions({"gone.csv": "cp1252"}).open(new)


def test_the_command_names_encodings_and_headers(run, write):
    texts, stop = (
        write("a.csv", "café noir,Ann\nthé vert,Bob".encode("cp1252")),
        write("stop", "thé"),
    )
    given = ["collocations", texts, "--min-count", 1, "--text-column", 1, "--stoplist", stop]
    given += ["--encoding", f"{texts}=cp1252"]
    assert f"add --no-header={texts}" in run(*given, status=2).stderr
    assert run(*given, "--no-header").stdout.split("\n")[1].startswith("café noir\t1")


def test_the_first_visible_sheet_is_read(tmp_path):
    with Workbook(path := tmp_path / "a.xlsx") as book:
        hidden, shown = book.add_worksheet(), book.add_worksheet()
        hidden.write(0, 0, "old")
        shown.write(0, 0, "new")
        shown.activate()
        hidden.hide()
    assert InputFile(path).table().cells("1") == ["new"]


@pytest.mark.parametrize("kind", ["csv", "tsv"])
def test_formulas_are_escaped_and_read_back(tmp_path, kind):
    items = ["=1+1", "'=x", '@a "b"', "-ing", "-1", "'tis", "+\t+"]
    write_table(pl.DataFrame({"=item": items, "n": range(7)}), path := tmp_path / f"a.{kind}")
    starts = [line.lstrip('"')[:2] for line in path.read_text().splitlines()]
    assert starts == ["'=", "'=", "''", "'@", "'-", "-1", "'t", "'+"]
    file = InputFile(path)
    assert file.table().cells("=item") == next(file.parts()).cells("=item") == items


def test_tsv_with_no_escapes_keeps_its_apostrophes(write):
    file = InputFile(write("a.tsv", "item\tn\n'=x\t1\n=y\t2\n"))
    assert file.table().cells("item") == next(file.parts()).cells("item") == ["'=x", "=y"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0,tea,cup\n1,pie", {"1": ["0", "1"], "2": ["tea", "pie"], "3": ["cup", ""]}),
        ("id,words\n0,tea,cup\n1,pie,jam", {"id": ["0", "1"], "words": ["tea,cup", "pie,jam"]}),
        ("Hi:\n| id | name |\n|---|---|\n| 0 | **Tea** |", {"id": ["0"], "name": ["Tea"]}),
        ("Run of May\n0,Green Tea\n1,Rye", {"1": ["0", "1"], "2": ["Green Tea", "Rye"]}),
        ("V1,V2\ntea,pie\ncup,jam", {"V1": ["tea", "cup"], "V2": ["pie", "jam"]}),
    ],
)
def test_ragged_tables(write, text, expected):
    table = InputFile(write("a.csv", text)).table(ragged=True)
    assert {column: table.cells(column) for column in table.columns} == expected
    assert not table.header_is_guess


def test_a_small_table_needs_no_polars(write):
    code = (
        "import sys; from goldkey.tables.input_file import InputFile\n"
        "table = InputFile(sys.argv[1]).table()\n"
        "print(table.summary({'item': 'word'}), table.number_cells('n', are_counts=True))\n"
        "print('polars' in sys.modules)"
    )
    path = write("a.csv", 'word,n\ntea,"1,200"\npie,\n')
    printed = subprocess.check_output([sys.executable, "-c", code, path], text=True)
    assert printed.endswith("2 rows; item from 'word'; first: 'tea' [1200.0, None]\nFalse\n")


def test_alike_files_go_by_the_fewest_folders():
    assert distinct_names(["/x/a/run.txt", "/x/b/run.txt"], "list") == ["a/run.txt", "b/run.txt"]


def test_a_column_of_classes_is_no_rival_to_the_texts():
    table = Table(
        {"shop": ["Corner", "Market"] * 2, "said": ["Good", "Too dry", "Fine", "No"]}, "t"
    )
    assert assign(table, [TEXT]) == {"text_column": "said"}
