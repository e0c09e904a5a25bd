import gzip
import os
import pty
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goldkey
from goldkey import InputError, evaluate_ranking, find_collocations
from goldkey.collocations.options import CorpusOptions
from goldkey.collocations.readers import inputs
from goldkey.corpus.words import TokenRules
from goldkey.tables.files import zstd

LINES = ['Red wine, "old" wine', "café noir; red wine", "café noir\tred", "wine red"] * 30
TEXT = "\n".join(LINES)
EXPECTED = find_collocations(LINES).table


def open_input(source, **options):
    return inputs.open_input(source, CorpusOptions(**options))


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
    assert EXPECTED["count"].sum() == 60 + 60 + 30 + 30
    for source in sources:
        assert find_collocations(source).table.equals(EXPECTED)
    assert find_collocations(write("b.txt", TEXT.encode("utf-16")), encoding="utf-16").table.equals(
        EXPECTED
    )


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "parquet", "csv.gz"])
def test_a_tables_text_column(tmp_path, kind):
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
    assert "4 candidates" in shown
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
        ("a.csv", "ngram,count\na b,n/a\nc d,9\ne f,7\ng h,2\n", {}, "line 2.*'n/a'"),
        ("a.txt", "a b\t\nc d\t9\ne f\t7\ng h\t2\n", {}, "line 1.*no item with its count"),
        ("a.csv", "id,date\n1,2020-01-05\n2,2020-03-01\n", {}, "has no column of texts"),
        ("a.txt", b"caf\xe9 noir", {}, "a.txt is not utf-8.*encoding="),
        ("a.txt", "red wine".encode("utf-16-le"), {}, "encoding=.*'utf-16'"),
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


FREQUENCY_LAYOUTS = {
    "a.tsv": ("ngram\tcount\n", "{0}\t{1}\n"),
    "a.csv": ("Rank;Freq;Type\n", "1;{1};{0}\n"),
    "b.csv": ("", '{0},"{1:,}"\n'),
    "b.txt": ("", "{0}\t{1}\r\n"),
    "c.txt": ("", "{0} {1}\n\n"),
    "uniq": ("", "{1:7} {0}\n"),
}
words = st.sampled_from(["count", "word", "text", "no", "null", "maße", "nt-probnp"])
counts = st.integers(1, 10**6).map(lambda count: 3 * count)


@pytest.mark.parametrize("name", FREQUENCY_LAYOUTS)
@settings(max_examples=15)
@given(st.dictionaries(st.tuples(words, words), counts, min_size=3))
def test_a_frequency_list_reads_back(write, name, listed):
    header, line = FREQUENCY_LAYOUTS[name]
    path = write(name, header + "".join(line.format(" ".join(k), n) for k, n in listed.items()))

    def sharing(pair, place):
        return sum(count for other, count in listed.items() if other[place] == pair[place])

    total = sum(listed.values())
    expected = [(" ".join(p), n, sharing(p, 0), sharing(p, 1), total) for p, n in listed.items()]
    assert open_input(path).with_marginals().frame.rows() == expected
    assert open_input(Counter(listed)).with_marginals().frame.rows() == expected


def test_a_list_of_words_is_folded_as_the_run_folds():
    found = open_input({"Tea": 2, "tea": 3, "Maße": 1, "red wine": 4})
    assert dict(found.word_counts(TokenRules()).rows()) == {"tea": 5, "maße": 1}
    with pytest.raises(InputError, match="items of 1, 2 words; give ngram="):
        found.with_marginals()


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [
        ("a.txt", "We measured F0, F1, F2, and duration.\nred wine is good\n", "text"),
        ("a.txt", "chapter 1\nchapter 2\nchapter 3\n", "text"),
        ("a.txt", "1,000 people came\n2,000 cats left\n", "text"),
        ("a.txt", "and/or his/her\nnew_york los_angeles\n", "text"),
        ("a.txt", "<p>\nred wine is good\n</p>\n", "text"),
        ("a.txt", "<doc>\n绿茶\n" + "我们研究语言。" * 9 + "\n</doc>\n", "text"),
        ("a.txt", "Ann\tred wine\nBob\tgreen tea\n", "text"),
        ("a.txt", "1\tred wine\n2\tgreen tea\n3\ttea\n", "tsv"),
        ("a.txt", "red wine\t0\ngreen tea\t1\ntea\t1\n", "tsv"),
        ("a.txt", "id\ttext\n1\tred\n2\ttea\n", "tsv"),
        ("a.csv", "text,count\nred wine,5\n", "csv"),
        ("a.txt", "Der/ART Hund/NN bellt/VVFIN ./$.\n", "tagged"),
    ],
)
def test_structure_tells_the_format(write, name, text, format):
    assert open_input(write(name, text)).summaries[0].format == format


@pytest.mark.parametrize("header", ["", "ngram\tcount\n", "Wort\tHäufigkeit\n"])
def test_an_odd_item_or_other_names_leave_a_list_a_list(write, header):
    rows = "cafe\u0301 noir\t90\na b c d e f g\t7\nred wine\t7\nhot tea\t2\n"
    found = open_input(write("a.tsv", header + rows)).with_marginals(2)
    assert found.frame["ngram", "count"].rows() == [
        ("café noir", 90),
        ("red wine", 7),
        ("hot tea", 2),
    ]


def test_a_list_with_ranks_and_no_header(write):
    found = open_input(write("words.txt", "1\tthe\t900\n2\tof\t70\n3\ttea\t4\n"))
    assert found.frame.rows() == [("the", 900), ("of", 70), ("tea", 4)]


def test_counts_among_texts_and_a_broken_list_are_refused(write):
    counts, text = write("a.txt", "tea 5\nwine 9\nmilk 2\n"), write("b.txt", "red wine")
    with pytest.raises(InputError, match=r"a.txt holds counts.*format='text'"):
        open_input([text, counts])
    assert len(open_input([text, counts], format="text").parts) == 2
    with pytest.raises(InputError, match="line 2: 'wine' is no item with its count"):
        open_input(write("c.txt", "tea 5\nwine\nmilk 9\nrum 2\n"))


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("reference.csv", {}, {"red wine": 1, "green tea": 1}),
        ("frequencies.tsv", {"top": 1, "measure": "freq"}, {"strong tea": 500}),
        ("tagged.txt", {}, {"grand jury": 2, "jury said": 2}),
        ("zh.txt", {"token": r"\w+"}, {"研究 语言": 1, "人口 增加": 1, "大 城市": 1}),
        ("stop.txt", {}, {"we called": 1, "called police": 1}),
    ],
)
def test_files_that_were_misread(cases, name, options, expected):
    path = cases / "corpora" / name
    stoplist = own if (own := path.with_suffix(".stop")).exists() else None
    found = find_collocations(path, min_count=1, stoplist=stoplist, **options)
    assert dict(found.table["ngram", "count"].rows()) == expected


LIST = "strong tea\t500\nstrong coffee\t20\npowerful tea\t1\nred wine\t300\n"


@pytest.mark.parametrize(
    "text",
    [
        "Item\tCorpus\nText\tFrequency\n" + LIST,
        "ngram\tfrequency\n(lemma)\t(absolute)\n" + LIST,
        "text\tfrequency\n" + LIST,
        "Bigram list\nTotal: 821\n" + LIST,
        "ngram count\n" + LIST.replace("\t", " "),
        LIST.replace(" ", "\t"),
        LIST.replace("\t", ": "),
        "ngram\tcount\n" + LIST + "Grand Total\t821\n",
        "".join(f'"{tuple(line.split()[:2])}",{line.split()[2]}\n' for line in LIST.splitlines()),
        LIST.replace("\n", ".0\n"),
        LIST.replace("500", "5e+02"),
        "500\tstrong\ttea\n300\tred\twine\n20\tstrong\tcoffee\n1\tpowerful\ttea\n",
    ],
)
def test_a_list_under_titles_or_with_a_column_for_each_word(write, text):
    table = find_collocations(write("a.txt", text), measure="freq").table
    assert table.row(0)[:5] == ("strong tea", 500, 520, 501, 821)


@pytest.mark.parametrize(
    "text",
    ["Sales rose in 2019\nCosts fell in 2021\nWar ended in 1945\n", "a b 13\nc 95\nb c d 3\n"],
)
def test_lines_that_may_only_end_in_numbers_are_refused(write, text):
    with pytest.raises(InputError, match=r"format='frequencies', or else format='text'"):
        find_collocations(write("a.txt", text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "roter\tADJA\trot\nWein\tNN\tWein\n,\t$,\t,\nsehr\tADV\tsehr\nda\tPTKVZ\tda\n",
            "roter wein|sehr da",
        ),
        ("<text>\n <s>\n  red\tJJ\n  tea\tNN\n </s>\n <s>\n  go\tVB\n </s>\n</text>\n", "red tea"),
        ("希望/n 的/u ，/w 新/a 世纪/n\n", "希望 的|新 世纪"),
    ],
)
def test_tags_and_markup_are_not_counted_as_words(write, text, expected):
    found = find_collocations(write("a.txt", text), min_count=1, stoplist=False)
    assert found.table["ngram"].to_list() == expected.split("|")


def test_a_note_names_the_subtypes_that_a_relation_leaves_out():
    treebank = Path(goldkey.__file__).parent / "examples/treebank.conllu"
    found = find_collocations(treebank, relation="compound")
    assert any(note.endswith("relation is 'compound|compound:prt'") for note in found.notes)
    assert found.inputs[0].counts == {"sentences": 44, "tokens": 261}


def test_a_list_that_hiding_empties_names_both_causes():
    hidden, rare = find_collocations(["of the"] * 3 + ["red wine"]).notes
    assert "stop list hid 1" in hidden
    assert rare == "no other occurs 3 times or more; try min_count=1"


def test_words_paired_with_tags_are_refused():
    with pytest.raises(InputError, match="is no word; give each text as a flat list"):
        find_collocations([[("red", "JJ"), ("wine", "NN")]])


def test_thousands_separators_in_counts(cases):
    assert find_collocations(cases / "corpora/thousands.csv").table["N"].to_list() == [100_000] * 2


def test_a_table_through_a_pipe(run, cases):
    path = cases / "corpora/documents.tsv"
    piped = run("collocations", "-", "--min-count", 1, input=path.read_text()).stdout
    assert piped == run("collocations", path, "--min-count", 1).stdout
    assert "morning" not in piped


def test_a_comma_is_a_break_whatever_its_tag(write):
    tagged = write("a.txt", "green/JJ tea/NN ,/SYM hot/JJ oven/NN\n" * 3)
    assert sorted(find_collocations(tagged).table["ngram"]) == ["green tea", "hot oven"]


def test_counts_after_a_colon_may_have_commas_between_the_words(write):
    found = find_collocations(write("a.txt", "green,tea: 5\nblack,tea: 9\nrye,bread: 2\n"))
    rows = {("green tea", 5, 14), ("black tea", 9, 14), ("rye bread", 2, 2)}
    assert set(found.table["ngram", "count", "f2"].rows()) == rows


@pytest.mark.parametrize(
    "tree",
    [
        "( (S\n  (NP (JJ green) (NN tea))))",
        "(S (NP (JJ green) (NN tea)))",
        "(3 (2 A) (3 b))",
        "(Root (NP (JJ green) (NN tea)))",
        "(S (NP the/DT green/JJ tea/NN) is/VBZ very/RB hot/JJ and/CC very/RB sweet/JJ ./.)",
    ],
)
@pytest.mark.parametrize("format", [None, "tagged"])
def test_bracketed_trees_are_no_prose(write, tree, format):
    with pytest.raises(InputError, match="bracketed trees"):
        find_collocations(write("a.mrg", tree), format=format)


@pytest.mark.parametrize(
    "start", ["(AP) (US)", "(CNN) (Update 2)", "(I (Jo) do)", "('Hamlet', 1603)"]
)
def test_prose_may_open_with_brackets(write, start):
    assert (
        "green tea"
        in find_collocations(write("a.txt", f"{start} green tea"), min_count=1).table["ngram"]
    )


@pytest.mark.parametrize(
    "printed",
    [
        "[('research', 13), ('college', 12)]\n\n11 pages read",
        "Counter({'green tea': 5, 'tea': 3})",
        "[(('green', 'tea'), 5), (('hot', 'tea'), 2)]",
    ],
)
def test_printed_counts_are_no_prose(write, printed):
    with pytest.raises(InputError, match="printed counts"):
        find_collocations(write("a.txt", printed))
    assert find_collocations(write("a.txt", printed), format="text").inputs[0].format == "text"
    prose = find_collocations(write("a.txt", "['green tea', 'hot']"), min_count=1)
    assert "green tea" in prose.table["ngram"]


def test_counts_may_all_be_one(write):
    found = find_collocations(write("a.txt", "green tea\t1\nblack tea\t1\nrye bread\t1\n"))
    assert (found.inputs[0].format, found.table["N"].to_list()) == ("frequencies", [3, 3, 3])
