"""What counts as a table, a header and a number."""

import json

import polars as pl
import pytest

from goldkey import InputError
from goldkey.tables.input_file import InputFile
from goldkey.tables.table import Table

KNOWN = ["item", "score", "gold", "label", "text", "truth", "topic"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id\ttext\n1\tgreen tea, hot\n", "tsv"),
        ("topic,text\nTea,green tea\n", "csv"),
        ('text,topic\n"green\ntea",drink\n"red\nwine",drink\n', "csv"),
        ("id,text\n1,a\tb\n2,c\td\n", "csv"),
        ("id, text\n1, hello\n2, there\n", "csv"),
        ("id,text\n1,one, two\n2,one, two, three\n", "csv"),
        ("item;score\nfull moon;0,9\n", "csv"),
        ("item,count\nApollo 11,9\nRoute 66,7\n", "csv"),
        ('{"text": "a"}\n\n{"text": "b"}', "jsonl"),
        (json.dumps({"text": "a" * 200_000}) + '\n{"text": "b"}', "jsonl"),
        ('[\n{"text": "a"},\n{"text": "b"}\n]', "json"),
        ("We measured F0, F1, F2, and duration.\nred wine is good\n", None),
        ("gold, label\nWell, no\nscore, item\nSo, then\nOh, my\n", None),
        ("It cost 1,000 dollars\nand then 2,500 more\n", None),
        ("\tA paragraph.\n\tAnother one.\n", None),
        ("full moon 0,9 Y\nhot oven 0,3 N\n", None),
        ("full moon 0,9\nhot oven 0,3\n", None),
        ("full moon\nhot oven\n", None),
        ("", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_tables_are_told_from_prose_and_lists(write, text, expected):
    assert InputFile(write("a.txt", text)).table_format == expected


@pytest.mark.parametrize(
    ("text", "columns", "first_row"),
    [
        ("0,1\nfull moon,0.9\nhot oven,0.3", ["0", "1"], ["full moon", "0.9"]),
        (",0,1\n0,tea,0.9\n1,pie,0.3", ["column 1", "0", "1"], ["0", "tea", "0.9"]),
        (",0\ntea,9\npie,3", ["1", "0"], ["tea", "9"]),
        ("0,1,2\ntea,pie,jam", ["0", "1", "2"], ["tea", "pie", "jam"]),
        ("item,score,2020\ntea,1,5\npie,2,7", ["item", "score", "2020"], ["tea", "1", "5"]),
        ("w1\tw2\tll\nfull\tmoon\t9\ngold\tmedal\t8", ["w1", "w2", "ll"], ["full", "moon", "9"]),
        ("gold,0.9\nno,0.8\nyes,0.7", ["1", "2"], ["gold", "0.9"]),
        ("tea,0,1\npie,0.5,0", ["1", "2", "3"], ["tea", "0", "1"]),
        ("tea,\npie,0.5", ["1", "2"], ["tea", None]),
        ("#tea,0.9\n#pie,0.5", ["1", "2"], ["#tea", "0.9"]),
        ("#Types: 4\n#Tokens: 30\n1\ttea\n2\tpie", ["1", "2"], ["1", "tea"]),
        ("# x,y\n1,0.5\n2,0.6", ["x", "y"], ["1", "0.5"]),
        ("# a note\n" * 90 + "x,z\ntea,0.5", ["x", "z"], ["tea", "0.5"]),
        ("One\nTwo\nThree\nx,z\ntea,0.5", ["x", "z"], ["tea", "0.5"]),
        ("Run 3, May, final, v2\nx,z\ntea,0.5\npie,1", ["x", "z"], ["tea", "0.5"]),
        (",Run 3,,\n,,,\n,x,z,\n,tea,0.5,", ["x", "z"], ["tea", "0.5"]),
        ("Words,Figures,\nx,z,w\ntea,5,1\npie,6,2", ["x", "z", "w"], ["tea", "5", "1"]),
        ("topic,text,\nlabel,gold,x", ["topic", "text", "3"], ["label", "gold", "x"]),
        ("Words,Figures\nitem,z\ntea,5\npie,6", ["item", "z"], ["tea", "5"]),
        ("sep=|\nx|z\ntea|5", ["x", "z"], ["tea", "5"]),
        ('"x" \t"z"\n"7"\t"tea"\t5\n"9"\t"pie"\t6', ["1", "x", "z"], ["7", "tea", "5"]),
        ('x,"z\n"\ntea,5', ["x", "z"], ["tea", "5"]),
        ("x,z\ntea,5,\npie,6,", ["x", "z"], ["tea", "5"]),
        ("x,z,note\ntea,5\npie,6", ["x", "z", "note"], ["tea", "5", None]),
        ("item,note\ntea\npie", ["item", "note"], ["tea", None]),
        ("text\nWell, hello\nOh, my", ["text"], ["Well, hello"]),
        ("score\n0,9\n0,8", ["score"], ["0,9"]),
        ("```csv\nx,z\ntea,5\n```\n", ["x", "z"], ["tea", "5"]),
        ("Name,Top\nTopic 1,tea\nTopic 2,pie", ["Name", "Top"], ["Topic 1", "tea"]),
        ("B12,B6,9\ngreen,tea,5", ["1", "2", "3"], ["B12", "B6", "9"]),
        (
            'Kind,Mood,Text\nTea,calm,"a, b, c"',
            ["Kind", "Mood", "Text"],
            ["Tea", "calm", "a, b, c"],
        ),
        ('"a\tb"\t9\npie\t5', ["1", "2"], ["a\tb", "9"]),
        ('1\t"a\nb"\t9\n2\tpie\t5', ["1", "2", "3"], ["1", "a\nb", "9"]),
        ("tea\ngold\nlabel", ["1"], ["tea"]),
        ("topic,text\nlabel,gold\ntext,topic", ["topic", "text"], ["label", "gold"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_headers(write, text, columns, first_row):
    table = InputFile(write("a.csv", text)).table(KNOWN)
    assert (table.frame.columns, list(table.frame.row(0))) == (columns, first_row)
    assert not table.header_is_guess


@pytest.mark.parametrize(
    ("text", "column", "texts"),
    [
        ("said\nGood tea\nToo dry", "said", ["Good tea", "Too dry"]),
        ("# May\nsaid\nGood\nDry, but cheap\nFine", "said", ["Good", "Dry, but cheap", "Fine"]),
        ("Good tea\nToo dry", "1", ["Good tea", "Too dry"]),
    ],
)
def test_one_word_above_a_lone_column_of_texts_is_its_name(write, text, column, texts):
    file = InputFile(write("a.csv", text))
    assert file.head(of_texts=True).cells(column) == texts
    assert next(file.parts([column], of_texts=True)).cells(column) == texts


def test_one_word_is_data_in_a_list_or_if_the_user_says_so(write):
    path = write("a.csv", "Sports\nWorld news")
    assert InputFile(path).head().cells("1") == ["Sports", "World news"]
    assert InputFile(path, header=False).head(of_texts=True).cells("1") == ["Sports", "World news"]


def test_a_caller_can_settle_a_table_of_words(write):
    file = InputFile(write("a.tsv", "heart failure\tSpecific\nfull moon\tOther\n"))
    assert file.table(KNOWN).header_is_guess
    assert len(file.table(header=False).frame) == 2
    reviews = InputFile(write("a.csv", "review\nGood, cheap\nBad, dear\n")).table(header=True)
    assert reviews.text("review").to_list() == ["Good, cheap", "Bad, dear"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,z\ntea,5\npie,6\nj,am,7", "line 4: 3 cells in a table of 2 columns, ending in '7'"),
        ("item,score\ntea,0,5\npie,0,6", "line 2: 3 cells in a table of 2"),
        ('x,z\n"a\nb",5\n"pie,6\njam,7', "line 4: a quoted cell does not end"),
        ("\n \n", "is empty"),
    ],
)
def test_a_broken_row_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        InputFile(write("a.csv", text)).table()


def test_row_labels_are_an_index(write, tmp_path):
    assert InputFile(write("a.csv", ",0,1\n0,tea,5")).table().index_column == "column 1"
    assert InputFile(write("a.csv", "0,tea,5\n1,pie,6")).table().index_column is None
    pl.DataFrame({"item": ["tea"], "__index_level_0__": [3]}).write_parquet(tmp_path / "a.parquet")
    assert InputFile(tmp_path / "a.parquet").table().index_column == "__index_level_0__"


def test_a_key_is_found_wherever_its_records_stand(write):
    rows = ['{"title": "black coffee"}\n'] * 20_000 + ['{"title": "x", "text": "red wine"}\n']
    for ordered in (rows, rows[::-1]):
        file = InputFile(write("a.jsonl", "".join(ordered)))
        assert file.head(["text"]).frame.columns == ["title", "text"]
        assert "".join(t for part in file.parts(["text"]) for t in part.text("text")) == "red wine"


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("rows", [3, 30_000])
def test_cells_are_stripped_at_any_size(write, separator, rows):
    text = "x|z|w\n" + ' tea |" a b\xa0"| \n | | \n' * rows
    table = InputFile(write("a.csv", text.replace("|", separator))).table(["x", "z"])
    assert table.frame.rows() == [("tea", "a b", None)] * rows


def test_floats_are_parsed_at_once_only_if_all_are_plain(write):
    for last, expected in [("0.5", [0.25, 0.5]), ("50%", ["0.25", "50%"])]:
        file = InputFile(write("a.csv", "x,z\n" + "'=tea,0.25\n" * 30_000 + f"\npie,{last}"))
        assert file.table(floats=["z"]).frame.tail(2).to_dict(as_series=False) == {
            "x": ["=tea", "pie"],
            "z": expected,
        }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(write, encoding, line_end):
    path = write("a.csv", 'café,5\n"a\nb",6\n'.replace("\n", line_end).encode(encoding))
    file = InputFile(path, encoding.removesuffix("-sig"))
    assert file.table().frame.rows() == [("café", "5"), ("a\nb", "6")]


def test_a_late_byte_that_is_not_utf8(write):
    file = InputFile(write("a.csv", b"x,z\n" + b"tea,5\n" * 100_000 + b"caf\xe9,6\n"))
    with pytest.raises(InputError, match="is not utf-8 text"):
        file.table()


def column(cells, separator):
    return Table(pl.DataFrame({"x": cells}), "a", separator=separator)


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["7%", "12,5 %", "0,5"], "\t", [0.07, 0.125, 0.5]),
        (["−1.5", " 2e−3 "], ",", [-1.5, 0.002]),
        (["1,234,567", "1,234", "9"], ",", [1234567, 1234, 9]),
        (["1,234.5", "2"], ",", [1234.5, 2]),
        (["1.234,5", "2"], ";", [1234.5, 2]),
        (["1\u202f234,5", "12 000"], ";", [1234.5, 12000]),
        (["1,234", "2"], ";", [1.234, 2]),
        (["0.5", "1.234"], ";", [0.5, 1.234]),
    ],
)
def test_numbers(cells, separator, expected):
    assert column(cells, separator).is_numeric("x")
    assert column(cells, separator).numbers("x").to_list() == expected


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["1,200", "900"], ","), (["1.200", "900"], ";"), (["0,5", "0.5"], ";")],
)
def test_ambiguous_numbers_are_refused(cells, separator):
    with pytest.raises(InputError, match=r"row [12]: .* that is ambiguous"):
        column(cells, separator).numbers("x")


def test_counts_have_thousands_separators():
    assert column(["1.200", "900"], "\t").numbers("x", are_counts=True).to_list() == [1200, 900]
    assert column(["100,000"] * 2, ",").numbers("x", are_counts=True).to_list() == [100_000] * 2
    assert column(["1.200", "900"], ";").numbers("x", are_counts=True).to_list() == [1200, 900]
    with pytest.raises(InputError, match="ambiguous"):
        column(["5,000", "12,000"], "\t").numbers("x", are_counts=True)
