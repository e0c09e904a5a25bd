"""Odd inputs are cheap or refused at once, and files are found and written safely."""

import gzip
import json
import sys
import zipfile
from datetime import UTC, date, datetime, timedelta

import polars as pl
import pytest
from xlsxwriter import Workbook

from goldkey import InputError
from goldkey.corpus.part import for_workers
from goldkey.display.result import export_table
from goldkey.display.table import DisplayTable, Number
from goldkey.tables import files
from goldkey.tables.files import visible_files
from goldkey.tables.input_file import InputFile


@pytest.mark.parametrize("nest", [lambda field: field, lambda field: [field]])
def test_keys_inside_a_field_do_not_become_columns(write, nest):
    records = [{"text": "tea", "meta": nest({f"key{n}": n})} for n in range(2_000)]
    table = InputFile(write("a.jsonl", "\n".join(map(json.dumps, records)))).table()
    assert table.frame["meta"][7] == nest({"key7": 7})


def test_nested_fields_are_written_as_json(write, tmp_path):
    table = InputFile(write("a.json", '[{"id": 1, "meta": {"a": 1}, "tags": ["b"]}]')).table()
    for kind in ("csv", "jsonl", "parquet", "xlsx"):
        export_table(table.frame, path := tmp_path / f"b.{kind}")
        assert InputFile(path).table().text("meta").to_list() == ['{"a": 1}']


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ([date(2020, 1, 2)], "xlsx", "2020-01-02"),
        ([datetime(2020, 1, 2, 3, 4, tzinfo=UTC)], "xlsx", "2020-01-02 03:04:00+00:00"),
        ([float("inf")], "xlsx", "inf"),
        (pl.Series([float("inf")], dtype=pl.Float32), "json", "inf"),
        ([timedelta(hours=3)], "csv", "3:00:00"),
        ([b"tea"], "json", "b'tea'"),
    ],
)
def test_what_a_format_cannot_hold_is_written_as_text(tmp_path, cells, kind, expected):
    export_table(pl.DataFrame({"x": cells}), path := tmp_path / f"a.{kind}")
    assert InputFile(path).table(header=True).cells("x") == [expected]


def test_records_with_keys_of_their_own(write):
    records = [{"text": "tea", f"key{n}": n} for n in range(3_000)]
    file = InputFile(write("a.jsonl", "\n".join(map(json.dumps, records))))
    assert sum(map(len, file.parts(["text"]))) == 3_000
    with pytest.raises(InputError, match="3,000 rows and 3,001 columns"):
        file.table()


def test_a_wide_header_over_short_rows(write):
    header = ",".join(["item", *(f"c{n}" for n in range(1_000))])
    with pytest.raises(InputError, match="10,000 rows and 1,001 columns"):
        InputFile(write("a.csv", header + "\ntea" * 10_000)).table(["item"])


def test_a_far_cell_in_a_workbook(tmp_path):
    def saved(row, column):
        with Workbook(path := tmp_path / "a.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["item", "tea"])
            sheet.write_column(0, 1, ["score", 0.5])
            sheet.write(row, column, "x")
            sheet.write_blank(900_000, 9_000, None, book.add_format({"bold": True}))
        return InputFile(path)

    assert saved(1, 900).table().frame.rows() == [("tea", "0.5", "x")]
    with pytest.raises(InputError, match=r"1,048,576 rows and 16,384 columns.*stray cells"):
        saved(1_048_575, 16_383).table()


def test_expansion_is_limited_only_for_a_file_held_whole(write, monkeypatch):
    monkeypatch.setattr(files, "EXPANDED_BYTES", 2**20)
    file = InputFile(write("a.csv.gz", gzip.compress(b"id,text\n" + b"1,tea\n" * 400_000)))
    assert sum(len(part.frame) for part in file.parts()) == 400_000
    for whole in (file.table, lambda: file.text):
        with pytest.raises(InputError, match="expands to over"):
            whole()


def test_a_number_of_thousands_of_digits(write):
    with pytest.raises(InputError, match="line 2: a number has thousands of digits"):
        InputFile(write("a.jsonl", '{"a": 1}\n{"a": ' + "9" * 5000 + "}")).table()


def test_closed_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(InputError, match="standard input is closed"):
        InputFile("-").table()


def test_a_pipe_cannot_go_to_workers():
    with pytest.raises(InputError, match="cannot read a pipe"):
        for_workers(InputFile("-"))


def test_linked_folders_are_read_once(write, tmp_path):
    for name in ("corpus/z/a.txt", "corpus/.git/b.txt", "elsewhere/c.txt", "neighbour.txt"):
        write(name, "tea")
    corpus = tmp_path / "corpus"
    for link, target in {"more": "../elsewhere", "again": "z", "z/loop": "..", "up": ".."}.items():
        (corpus / link).symlink_to(target)
    assert visible_files(corpus) == [corpus / "more/c.txt", corpus / "z/a.txt"]
    (corpus / "broken").symlink_to("gone")
    with pytest.raises(InputError, match="broken link"):
        visible_files(corpus)


def test_control_characters_are_spelled_out(tmp_path):
    for kind in ("md", "tex"):
        export_table(pl.DataFrame({"item": ["\x1b[31mred\x00"]}), path := tmp_path / f"a.{kind}")
        assert "x1b" in path.read_text()
        assert path.read_text().replace("\n", "").isprintable()


def test_a_table_for_a_paper():
    rows = [["t_score", Number("0.90", bold=True)], ["pmi", Number("-0.10", mark="†")]]
    table = DisplayTable(["Ranking", "AP"], rows, "† p < 0.05")
    assert table.markdown() == (
        "| Ranking | AP |\n| --- | ---: |\n| t\\_score | **0.90** |\n| pmi | -0.10† |\n"
        "\n† p \\< 0.05\n"
    )
    assert table.latex().split("\n")[1:9] == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"Ranking & AP \\",
        r"\midrule",
        r"t\_score & \textbf{0.90} \\",
        r"pmi & $-$0.10\rlap{\textsuperscript{\dag{}}} \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_far_cell_in_an_open_document(tmp_path):
    def saved(rows, columns):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        gap = f'<table:table-cell table:number-columns-repeated="{columns}"/>'
        content = (
            f'<table:table table:name="a"><table:table-row>{cell.format("tea")}</table:table-row>'
            f'<table:table-row table:number-rows-repeated="{rows}">{gap}</table:table-row>'
            f"<table:table-row>{gap}{cell.format('x')}</table:table-row>"
            f'<table:table-row table:number-rows-repeated="999999">{gap}</table:table-row>'
            "</table:table>"
        )
        with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr("content.xml", content)
        return InputFile(path)

    assert saved(5, 900).table(header=False).frame.rows() == [("tea", None), (None, "x")]
    with pytest.raises(InputError, match="20,002 rows and 1,001 columns"):
        saved(20_000, 1_000).table()


def test_a_cell_of_tsv_whose_lines_look_like_rows(write, tmp_path):
    file = InputFile(write("a.tsv", 'id\ttext\n1\t"tea\n2\tcup"\n3\trye\n'))
    assert len(file.table().frame) == 3
    assert "line 2: read a quote as text" in file.table().notes[0]
    assert not InputFile(write("b.tsv", 'id\ttext\n1\t"tea\n2\tcup\n')).table().notes
    frame = pl.DataFrame({"id": [1, 3], "text": ["tea\n2\tcup", "rye"]})
    with pytest.raises(InputError, match="would read back as rows"):
        export_table(frame, tmp_path / "c.tsv")
