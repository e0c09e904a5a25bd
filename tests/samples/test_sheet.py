"""The sheet on its way through people and their spreadsheets."""

import shutil
import subprocess

import openpyxl
import pandas as pd
import polars as pl
import pytest
from support import EXAMPLES

from goldkey import InputError, draw_sample, evaluate_ranking

# Spreadsheets and pandas retype or run each of these.
AWKWARD = [
    "007",
    "7",
    "1/2",
    "1e5",
    "TRUE",
    "null",
    "NA",
    "=1+1",
    "{=1+1}",
    "-x",
    "für 雪",
    'a, "b"',
    "Total",
]
# A macro that does what an annotator would: open, mark, add a column, sort, and save.
MACRO = """
Sub Annotate(folder, kind)
  Dim options(1) As New com.sun.star.beans.PropertyValue
  options(0).Name = "FilterOptions" : options(0).Value = "44,34,76,1"
  options(1).Name = "Hidden" : options(1).Value = True
  book = StarDesktop.loadComponentFromURL(folder + "/sheet." + kind, "_blank", 0, options())
  page = book.Sheets(0)
  marks = "{marks}"
  For row = 1 To Len(marks)
    page.getCellByPosition(1, row).String = Mid(marks, row, 1)
  Next
  page.Columns.insertByIndex(1, 1)
  page.getCellByPosition(1, 0).String = "comment"
  page.getCellByPosition(1, 5).String = "unsure; ask"
  Dim keys(0) As New com.sun.star.table.TableSortField
  Dim sorting(1) As New com.sun.star.beans.PropertyValue
  keys(0).Field = 2 : keys(0).IsAscending = False
  sorting(0).Name = "SortFields" : sorting(0).Value = keys()
  sorting(1).Name = "ContainsHeader" : sorting(1).Value = True
  page.getCellRangeByPosition(0, 0, 3, Len(marks)).sort(sorting())
  options(0).Value = "59,34,76,1"
  options(1).Name = "FilterName" : options(1).Value = "Text - txt - csv (StarCalc)"
  book.storeToURL(folder + "/from-" + kind + ".csv", options())
  options(1).Value = "Calc MS Excel 2007 XML"
  book.storeToURL(folder + "/from-" + kind + ".xlsx", options())
  book.close(True)
End Sub
Sub Main(folder)
  Annotate(folder, "xlsx")
  Annotate(folder, "csv")
End Sub
"""


@pytest.fixture(scope="module")
def sheet(listed, marked):
    return marked(draw_sample(listed, score="good", size=300))


@pytest.fixture(scope="module")
def judge(listed):
    return lambda gold: evaluate_ranking(listed, gold, score="good")


def test_the_sheet_gives_no_rank_away(listed, sheet):
    assert sheet.columns == ["item", "mark", "sample_code"]
    for rows in (sheet, sheet.sort("sample_code")):
        scores = rows.with_row_index().join(listed, "item")
        assert abs(scores.select(pl.corr("index", "good", method="spearman")).item()) < 0.15


def test_the_workbook_is_ready_to_mark(run, tmp_path):
    corpus = EXAMPLES / "documents.csv"
    run("sample", EXAMPLES / "ranked.txt", "--corpus", corpus, "--size", 12, "-o", "sheet.xlsx")
    page = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active
    header, *rows = page.values
    assert header == ("item", "mark", "context", "sample_code")
    assert (len(rows), page.freeze_panes) == (12, "A2")
    (choices,) = page.data_validations.dataValidation
    assert (choices.formula1, str(choices.sqref)) == ('"Y,N"', "B2:B13")
    assert all(
        mark is None and f"[{item}]" in lines.lower() for item, mark, lines, _ in rows if lines
    )
    assert sum(row[2] is not None for row in rows) > 6


@pytest.fixture
def awkward(listed, marked):
    """Lists whose best items are awkward ones, their blank sheet, and each item's mark."""
    renamed = listed.sort("good", descending=True).head(1000)
    renamed = renamed.with_columns(item=pl.Series([*AWKWARD, *renamed["item"][len(AWKWARD) :]]))
    drawn = draw_sample(renamed, score="good", size=150)
    assert set(AWKWARD) <= set(drawn.table["item"])
    marks = drawn.table["item"].replace_strict(renamed["item"], renamed["right"])
    marks = marks.replace_strict({True: "Y", False: "N"})
    expected = evaluate_ranking(renamed, drawn.table.with_columns(mark=marks), score="good").table()
    return (
        drawn,
        marks,
        lambda gold: evaluate_ranking(renamed, gold, score="good").table().equals(expected),
    )


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_pandas_may_sort_it_and_add_columns(awkward, kind, tmp_path):
    (drawn, marks, is_same), path = awkward, tmp_path / f"sheet.{kind}"
    drawn.write(path)
    separator = "\t" if kind == "tsv" else ","
    frame = pd.read_excel(path) if kind == "xlsx" else pd.read_csv(path, sep=separator)
    frame = frame.assign(mark=marks.to_list(), label="why", score=1, group=range(150))
    frame = frame.sort_values("mark").iloc[:, ::-1]
    frame.to_excel(path) if kind == "xlsx" else frame.to_csv(path, sep=separator)
    assert is_same(path)


def test_libreoffice_may_open_sort_and_save_it(awkward, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    drawn, marks, is_same = awkward
    drawn.write(tmp_path / "sheet.xlsx")
    drawn.write(tmp_path / "sheet.csv")
    office = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=120)
    (tmp_path / "profile/user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{MACRO.format(marks="".join(marks))}</script:module>'
    )
    macro = f'macro:///Standard.Module1.Main("{tmp_path.as_uri()}")'
    subprocess.run([*office, macro], check=True, timeout=120)
    saved = list(tmp_path.glob("from-*"))
    assert len(saved) == 4 and all(map(is_same, saved))
    sorted_marks = pl.read_csv(tmp_path / "from-csv.csv", separator=";")["mark"]
    assert sorted_marks.equals(marks.sort(descending=True))


def test_a_half_filled_sheet_gives_wider_intervals(judge, sheet):
    half = sheet.with_columns(mark=pl.when(pl.int_range(300) < 150).then("mark"))
    whole, part = judge(sheet), judge(half)
    assert part.estimate.marks == 150 and "no mark in 150 rows" in part.notes[0]
    (low, high), (wider_low, wider_high) = (x.best.precision_at_ci[100] for x in (whole, part))
    assert wider_high - wider_low > 1.5 * (high - low)
    assert judge(half.drop_nulls()).table().equals(part.table())


@pytest.mark.parametrize(
    ("is_marked", "cause"),
    [
        (pl.col("mark") == "Y", "every mark is 'y'"),
        (pl.col("item").rank() < 150, "follow the alphabet"),
        (pl.col("good") > 1, "follow the rankings"),
        (pl.lit(False), "no marks yet"),
    ],
)
def test_gaps_that_cannot_be_random_are_refused(judge, listed, sheet, is_marked, cause):
    gappy = sheet.join(listed, "item").with_columns(mark=pl.when(is_marked).then("mark"))
    with pytest.raises(InputError, match=cause):
        judge(gappy.select(sheet.columns))


def test_marking_only_the_right_items_is_refused_in_any_spelling(judge, sheet):
    right = sheet.filter(mark="Y")
    with pytest.raises(InputError, match="every mark is"):
        judge(right.with_columns(right["mark"].scatter(0, "yes")))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (pl.col("item", "mark").sort_by("item"), "sort all the columns together"),
        (pl.col("sample_code").str.slice(0, 40), "restore the code"),
        (pl.col("sample_code").first(), "same code"),
    ],
)
def test_a_damaged_sheet_is_refused(judge, sheet, change, cause):
    with pytest.raises(InputError, match=cause):
        judge(sheet.with_columns(change))


def test_marks_are_never_overwritten_and_a_second_round_adds_to_them(
    run, tmp_path, listed, marked, sheet, judge
):
    listed.write_csv(tmp_path / "scored.csv")
    sheet.with_columns(comment=pl.lit("sure")).write_csv(first := tmp_path / "first.csv")
    before, command = first.read_bytes(), ("sample", "scored.csv", "--score", "good", "--size", 200)
    assert "--after first.csv" in run(*command, "-o", "first.csv", status=2).stderr
    run(*command, "--after", "first.csv", "-o", "second.csv")
    second = pl.read_csv(tmp_path / "second.csv")
    assert first.read_bytes() == before
    assert second["item", "mark"][:300].equals(sheet["item", "mark"])
    assert (second["mark"].null_count(), second["comment"].null_count()) == (200, 200)
    with pytest.raises(InputError, match="a whole round"):
        judge(second)
    at_once = marked(draw_sample(listed, score="good", size=500))
    assert judge(marked(second)).table().row(0) == pytest.approx(judge(at_once).table().row(0))


def test_a_second_round_knows_the_earlier_items_in_capitals(listed, sheet):
    capitals = listed.with_columns(pl.col("item").str.to_uppercase())
    ours, plain = (draw_sample(x, score="weak", size=200, after=sheet) for x in (capitals, listed))
    assert set(ours.table["item"].str.to_lowercase()) == set(plain.table["item"])


def test_only_a_blank_sheet_is_replaced(listed, write):
    drawn, other = draw_sample(listed, score="good"), write("gold.csv", "item,mark\nfull moon,Y\n")
    with pytest.raises(InputError, match="may hold marks"):
        drawn.write(other)
    draw_sample(listed, score="good", size=5).write(path := other.with_name("sheet.csv"))
    drawn.write(path)
    assert len(pl.read_csv(path)) == 500
