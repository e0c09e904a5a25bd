"""Inputs that could be misread in silence: each gives the right rows, or an error that says why."""

import json

import pandas as pd
import polars as pl
import pytest
from ranking_reading import read_judged

from goldkey import InputError, find_collocations, roc_auc
from goldkey.rankings.matching import Keys


def auc(judged):
    return roc_auc(judged.truth, judged.rankings[0].scores)


@pytest.mark.parametrize(
    ("ranked", "gold", "options", "expected"),
    [
        ("predicted.csv", None, {"positive": "spam"}, (6, 3, 1)),
        ("list.txt", "graded.csv", {"unjudged": "drop"}, (6, 3, 2 / 3)),
        ("percent.csv", "gold.txt", {}, (6, 3, 1)),
        ("comma.txt", None, {}, (6, 3, 1)),
        ("pandas01.csv", "gold.txt", {}, (6, 3, 1)),
        ("sorted.parquet", "gold.txt", {}, (6, 3, 2 / 3)),
        ("goldmedal.tsv", "gold.txt", {}, (4, 2, 0.5)),
        ("antconc.txt", "antconc-gold.txt", {}, (4, 2, 1)),
        ("nltk.txt", "nltk-gold.txt", {}, (4, 2, 0.75)),
        ("minus-one.csv", None, {}, (4, 2, 0.75)),
        ("terms.txt", "classed-gold.tsv", {}, (5, 3, 0.5)),
        ("terms.txt", "classed-gold.tsv", {"positive": "OOD_Term"}, (5, 1, 1)),
        ("run.txt", "qrels.txt", {}, (2, 1, 1)),
    ],
)
def test_known_cases(cases, ranked, gold, options, expected):
    folder = cases / "rankings"
    judged = read_judged(folder / ranked, gold and folder / gold, **options)
    assert (len(judged.truth), judged.truth.sum(), auc(judged)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("label,predicted,score\nspam,1,.9\nham,0,.3", {}, "'spam', 'ham'.*positive="),
        ("text,y_pred,score\na,1,.9\nb,0,.3", {}, "no column of marks"),
        ("label,score\n0,.9\n1,.3\n2,.4", {}, "'0', '1', '2'.*positive="),
        ("truth,score\n1,.9\n2,.3", {}, "'1', '2'.*positive="),
        ("truth,score\n0.7,1\n0,0", {}, "not marks"),
        ("label,score\nspam,.9\nham,.3", {"positive": "Spm"}, "'spam', 'ham'.*no class 'Spm'"),
        ("label,score\nspam,.9\n,.3", {"positive": "spam"}, "line 3.*is empty"),
        ("item,sim\na,0.9 (high)\nb,0.1 (low)", {"gold": ["a"]}, "column 'sim'"),
        ("item,score\na,high\nb,low", {"gold": ["a"]}, "line 2: column 'score'"),
    ],
)
def test_a_column_never_gives_way_to_another(write, content, options, message):
    with pytest.raises(InputError, match=message):
        read_judged(write("a.csv", content), **options)


def test_a_line_without_the_others_score(write):
    with pytest.raises(InputError, match="line 2: 'b' has no score"):
        read_judged(write("a.txt", "a 0.1\nb\nc 0.9"), ["a"])


def test_the_advice_for_a_title_within_a_list_leads_to_the_list(write):
    lines = ["full moon 0.9", "hot oven 0.8", "# The worst:", "of the 0.1"]
    with pytest.raises(InputError, match=r"line 3: .* remove the line"):
        read_judged(write("a.txt", "\n".join(lines)), ["full moon"])
    del lines[2]
    assert auc(read_judged(write("a.txt", "\n".join(lines)), ["full moon"])) == 1


@pytest.mark.parametrize("key", ["query_id", "id"])
def test_a_golds_one_column_of_lists_holds_its_items(write, key):
    run = write("run.txt", "q1 Q0 d1 1 2 x\nq1 Q0 d2 2 1 x\n")
    record = {key: "q1", "query": "How is rye baked?", "relevant": ["d2", "d3"]}
    judged = read_judged(run, write("a.json", json.dumps([record])))
    assert list(judged.truth) == [0, 1]
    assert judged.inputs[1].columns == {"group": key, "item": "relevant"}


def test_a_first_line_that_may_be_a_header_stays_an_item_aloud(write):
    judged = read_judged(write("a.txt", "keyphrases\nfull moon\nhot oven\n"), ["full moon"])
    assert list(judged.truth) == [0, 1, 0]
    assert "read 'keyphrases' as an item" in judged.notes[0]


def test_ids_may_be_called_numbers(write):
    run = write("a.csv", "query_number,doc_number,score\n1,7,0.9\n1,8,0.5\n2,7,0.4\n2,9,0.1\n")
    assert list(read_judged(run, {"1": {"8": 1}, "2": {"7": 1}}).truth) == [0, 1, 1, 0]


def test_whole_numbers_are_scores_unless_they_are_part_of_the_items(write):
    assert auc(read_judged(write("a.txt", "a b 1\nc d 30\ne f 2"), ["c d"])) == 1
    assert auc(read_judged(write("a.txt", "  1 a b\n 30 c d\n  2 e f"), ["c d"])) == 1
    assert auc(read_judged(write("a.txt", "a 3 N\nb 30 Y\nc 2 N"))) == 1
    names = write("a.txt", "Apollo 11\nArea 51\nRoute 66")
    with pytest.raises(InputError, match="format='items'"):
        read_judged(names, ["Apollo 11"])
    assert auc(read_judged(names, ["Apollo 11"], format="items")) == 1
    assert auc(read_judged(write("a.txt", "doc 1 Y\ndoc 2 N\ndoc 3 N"))) == 1
    assert auc(read_judged(["web 2.0", "web"], write("gold.txt", "web 2.0"))) == 1


BY_DOCUMENT = [("A", "x", 9, 0), ("A", "y", 1, 1), ("B", "y", 8, 0), ("B", "x", 2, 1)]
DISJOINT = [("A", "w", 9, 0), ("A", "x", 1, 1), ("B", "y", 8, 0), ("B", "z", 2, 1)]


@pytest.mark.parametrize("column", ["doc", "query", "Quelle"])
@pytest.mark.parametrize("item", ["term", "Wort"])
@pytest.mark.parametrize("has_gold", [False, True])
@pytest.mark.parametrize(
    "rows",
    [
        BY_DOCUMENT,
        DISJOINT,
        BY_DOCUMENT[::2] + BY_DOCUMENT[1::2],
        [(ord(doc), *rest) for doc, *rest in BY_DOCUMENT],
    ],
)
def test_lists_are_never_pooled_unasked(column, item, has_gold, rows):
    frame = pl.DataFrame(rows, [column, item, "score", "truth"], orient="row")
    gold = frame.filter(truth=1).select(column, item) if has_gold else None
    ranked = frame.drop("truth") if has_gold else frame
    with pytest.raises(InputError, match=f"group='{column}'"):
        read_judged(ranked, gold, item=item if has_gold else None)
    judged = read_judged(ranked, gold, group=column)
    assert judged.truth.tolist() == [row[3] == 1 for row in rows]
    assert sorted(judged.groups.gold_ids) == [0, 1]


def test_groups_without_a_header(write):
    ranked = write("a.tsv", "".join(f"{doc}\t{item}\t{n}\n" for doc, item, n, _ in BY_DOCUMENT))
    gold = write("gold.tsv", "A\ty\nB\tx\n")
    with pytest.raises(InputError, match="group='1'"):
        read_judged(ranked, gold)
    assert read_judged(ranked, gold, group="1").truth.tolist() == [False, True, False, True]


def test_pooling_on_request():
    frame = pl.DataFrame(DISJOINT, ["doc", "term", "score", "truth"], orient="row")
    judged = read_judged(frame, group="none")
    assert (judged.groups, len(judged.truth)) == (None, 4)


def test_a_gold_by_query_cannot_judge_one_list():
    with pytest.raises(InputError, match="for each query"):
        read_judged(["x", "y"], {"query": ["A", "B"], "item": ["x", "y"]})


def test_keyphrases_by_document_in_dicts():
    judged = read_judged(
        {"A": ["x", "Y"], "B": ["y"], "C": ["z"]}, {"A": {"y", "w"}, "B": ["x"], "D": ["x"]}
    )
    groups = judged.groups
    assert judged.truth.tolist() == [False, True, False]
    assert (groups.names.to_list(), sorted(groups.gold_ids)) == (["A", "B"], [0, 0, 1, 2])
    assert "such as 'z' in 'C'" in judged.notes[0]
    assert (groups.absent.to_list(), judged.missing_gold, judged.is_trec) == (["D"], 2, False)


def test_several_runs():
    runs = {"a": {"1": {"x": 2, "y": 1}}, "b": {"1": {"y": 1}, "2": {"x": 1}}}
    judged = read_judged(runs, {"1": {"x": 1}, "2": {"x": 1}})
    assert [r.held.tolist() for r in judged.rankings] == [[True, True, False], [False, True, True]]


def test_one_gold_may_serve_every_group():
    ranked = {"lang": list("aabb"), "item": list("xyxz"), "score": [2, 1, 2, 1]}
    judged = read_judged(ranked, ["x", "z"], group="lang")
    assert (sorted(judged.groups.gold_ids), judged.missing_gold) == ([0, 0, 1, 1], 1)
    assert "serves every group" in judged.notes[0]


def test_beir_qrels(write):
    gold = write("test.tsv", "query-id\tcorpus-id\tscore\nq1\t7\t2\nq1\t8\t0\nq2\t7\t1\n")
    judged = read_judged(write("run", "q1 Q0 8 1 2 t\nq1 Q0 7 2 1 t\nq2 Q0 9 1 1 t\n"), gold)
    assert judged.grades.tolist() == [0, 2, 0]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ("1 Q0 a 1 2.0 t\n1 Q0 b c 2 1.0 t\n", "line 2.*must have the fields"),
        ("1 Q0 a 1 2.0 t\n1 Q0 b 2 high t\n", "line 2: column 'score'"),
        ("1 Q0 a 1 2.0 t\n1 Q0 b 1 1.0 u\n", "several runs"),
        ("1 0 a 1\n", "holds TREC qrels"),
        ("2 Q0 a 1 2.0 t\n", "no group in common"),
    ],
)
def test_faulty_runs(write, run, message):
    with pytest.raises(InputError, match=message):
        read_judged(write("run.txt", run), write("qrels.txt", "1 0 a 1\n"))


@pytest.mark.parametrize(
    ("gold", "options", "truth"),
    [
        ("a\t2\nb\t0\nc\t1\n", {}, [True, False, True]),
        ("item\tmy view\na\t2\nb\t0\nc\t1\n", {}, [True, False, True]),
        ("item\trel\na\t2\nb\t0\nc\t1\n", {"positive": 2}, [True, False, False]),
        ("a\tgood\nb\tbad\nd\tbad\n", {"positive": "good", "unjudged": "drop"}, [True, False]),
        ("Rare\ta\nP\tc\nV\td\nP\te\nV\tf\n", {}, [True, False, True]),
        ("term\tfreq\na\t20\nc\t3\n", {}, [True, False, True]),
        (
            "Begriff\tArt\na\tP\nb\tV\nd\tP\ne\tA\nf\tV\ng\tA\nh\tA\ni\tP\n",
            {"positive": "P"},
            [True, False, False],
        ),
    ],
)
def test_what_a_gold_says(write, gold, options, truth):
    assert read_judged(list("abc"), write("gold.tsv", gold), **options).truth.tolist() == truth


@pytest.mark.parametrize(
    "gold", ["a\tterm\nb\tnon-term\nc\tname\n", "item\tagreement\na\t0.7\nb\t0\nc\t1\n"]
)
def test_a_gold_that_may_reject_items_is_not_all_positive(write, gold):
    with pytest.raises(InputError, match="positive="):
        read_judged(list("abc"), write("gold.tsv", gold))


def test_a_published_gold_with_classes_and_no_header(data):
    path = data / "acter/wind-terms.tsv"
    terms = [line.split("\t")[0] for line in path.read_text().splitlines()]
    judged = read_judged([*terms[5:], "the wind"], path)
    assert (judged.truth.sum(), judged.missing_gold) == (len(terms) - 5, 5)


def test_the_gold_s_own_encoding(write, tmp_path):
    (gold := tmp_path / "gold.txt").write_bytes("café\n".encode("cp1252"))
    ranked = write("a.txt", "café\nthé\n")
    with pytest.raises(InputError, match=r"encoding=.*gold\.txt"):
        read_judged(ranked, gold)
    assert auc(read_judged(ranked, gold, gold_encoding="cp1252")) == 1


def test_format_overrules_structure(write):
    path = write("a.txt", "1,2-diol\n1,3-diol\n")
    assert read_judged(path, ["1,2-diol"], format="list").items.to_list() == [
        "1,2-diol",
        "1,3-diol",
    ]
    for name in ("nsp", "antconc", "trec", "nltk"):
        with pytest.raises(InputError, match=r"a\.txt"):
            read_judged(path, ["1,2-diol"], format=name)
    with pytest.raises(InputError, match=r"choose from .*trec"):
        read_judged(path, ["a"], format="tree")


def test_antconc_s_negative_keywords(write):
    opening = "#Keyword Types: 2\n#Keyword Tokens: 9\n#Search Hits: 0\n"
    path = write("a.txt", opening + "1\t5\t+\t20.5\t0.1\trye\n2\t4\t-\t90.0\t0.1\tthe\n")
    assert read_judged(path, ["rye"]).rankings[0].scores.tolist() == [20.5, -90]


def test_strata_and_unjudged_rows():
    ranked = pd.DataFrame({"item": list("abc"), "n": [5, 6, 7], "sim": [0.3, 0.2, 0.1]})
    judged = read_judged(ranked, {"a": 1, "c": 0}, strata="n", unjudged="drop")
    assert (judged.strata.name, judged.strata.to_list()) == ("n", [5, 7])
    assert judged.unjudged_rows.rows() == [("b", 6)]
    assert judged.rankings[0].unjudged.tolist() == [0.2]


def test_a_blend_gets_every_score_but_no_other_annotation(data):
    judged = read_judged(data / "krenn/pp-verb.tsv", truth="b.TP", every_score=True)
    assert [r.name for r in judged.rankings if not r.name.startswith("am.")] == ["f", "f1", "f2"]
    assert len(judged.rankings) == 11


def test_every_measure_of_collocations_is_a_ranking(write):
    header = "ngram\thead\tlength\tcount\tmine\tcvalue\tnote\tyear\n"
    path = write("a.tsv", header + "a b\ta\t2\t3\t.5\t2\tx\t1999\nc\tc\t1\t9\t.1\t4\ty\t2005\n")
    assert [r.name for r in read_judged(path, ["c"]).rankings] == ["mine", "cvalue"]


@pytest.mark.parametrize(
    "phrase",
    [
        "NT-proBNP level",
        "große Maße",
        "l\u2019eau vive",
        "p 0.05",
        ".NET core",
        "#metoo movement",
        "ΛΌΓΟΣ θεός",
        "new_york ﬁsh",
        "İyi gün",
    ],
)
def test_what_corpus_and_gold_spell_alike_is_a_hit(phrase):
    found = find_collocations([phrase, "große Masse"], min_count=1, stoplist=None)
    assert read_judged(found, [phrase]).truth.sum() == 1


def test_scripts_without_spaces():
    assert (
        read_judged(["机器 学习", "深 度 学", "的 机器"], ["机器学习", "深度学"]).truth.sum() == 2
    )


def test_only_capitals_hide_a_sharp_s():
    assert read_judged(["masse", "STRASSE"], ["Maße", "Straße"]).truth.tolist() == [False, True]


def test_the_result_says_what_was_read(write):
    ranked, gold = write("a.csv", "term,sim\na,2\nb,1\n"), write("b.json", json.dumps(["a"]))
    first, second = read_judged(ranked, gold).inputs
    assert (first.format, first.columns) == ("csv", {"item": "term", "score": "sim"})
    assert (first.counts, second.format, second.counts) == ({"items": 2}, "json", {"items": 1})


def test_a_column_that_the_gold_has_too_is_no_mere_detail():
    ranked = {"src": list("ABAB"), "term": list("acbd"), "score": [1, 3, 2, 1.5]}
    with pytest.raises(InputError, match="group='src'"):
        read_judged(ranked, {"src": list("AB"), "term": list("ac")})


def test_a_list_of_keyphrases_in_each_cell(write):
    frame = pd.DataFrame({"doc": list("ABC"), "keyphrases": [["a", "it's"], [], ["c", "a"]]})
    for ranked in frame, write("a.csv", frame.to_csv(index=False)):
        judged = read_judged(ranked, {"A": ["it's"], "C": ["c"]})
        assert judged.truth.tolist() == [False, True, True, False]


def test_ordinary_tables_are_not_lists_by_document(write):
    assert auc(read_judged({"Wort": ["a", "b"], "Wert": [4, 3]}, ["a"])) == 1
    numbered = write("a.csv", "id,term\n1,a;b\n2,c\n")
    assert read_judged(numbered, numbered).items.to_list() == ["a;b", "c"]
    assert auc(read_judged(list("ab"), pl.DataFrame({"gold": ["a"], "pos": ["N"]}))) == 1


def test_a_first_item_that_could_name_a_group(write):
    assert read_judged(write("a.csv", "paper\nink\n"), ["ink"]).items.to_list() == ["paper", "ink"]


@pytest.mark.parametrize("header", ["word", "Keywords", "key_words"])
def test_the_header_of_a_lone_column_is_no_item(write, header):
    path = write("a.csv", f"{header}\npen\nink\n")
    judged = read_judged(path, path)
    assert (judged.items.to_list(), judged.missing_gold) == (["pen", "ink"], 0)


def test_unused_columns_hide_no_groups():
    unused = {f"c{n}": [1, 2, 1, 2] for n in range(300)}
    columns = {"truth": [1, 0, 0, 1], "score": [4, 3, 2, 1], **unused}
    assert len(read_judged(columns).truth) == 4
    with pytest.raises(InputError, match="group='qid'"):
        read_judged({**columns, "qid": [1, 1, 2, 2]})


def test_a_large_table_reads_as_a_small_one(write, monkeypatch):
    monkeypatch.setattr("goldkey.rankings.readers.table.PART_SIZE", 0)
    rows = "item\tscore\n0.10000\t0.12345\n0.1\t2\n"
    judged = read_judged(write("a.tsv", rows), ["0.1"])
    assert (judged.truth.tolist(), judged.rankings[0].scores.tolist()) == ([0, 1], [0.12345, 2])
    with pytest.raises(InputError, match="line 304: column 'score' holds 'high'"):
        read_judged(write("a.tsv", rows + "a\t1\n" * 300 + "b\thigh\n"), ["0.1"])


@pytest.mark.parametrize("keys", [("a", "b"), ("a", "a")])
def test_equal_hashes_decide_nothing(monkeypatch, keys):
    hashes = Keys._hashes.func
    monkeypatch.setattr(Keys, "_hashes", property(lambda self: hashes(self) * bool(self.seed)))
    judged = read_judged([*keys, "c"], ["c"])
    assert judged.truth.tolist() == [False] * len(set(keys)) + [True]


def test_qrels_of_relevant_documents_alone(write):
    gold = write("test.tsv", "query-id\tcorpus-id\tscore\nq1\t7\t2\nq1\t8\t1\nq2\t7\t1\n")
    assert read_judged({"q1": {"7": 1, "8": 2, "9": 3}}, gold).grades.tolist() == [2, 1, 0]


def test_marked_word_pairs_beside_single_words(write):
    gold = write("gold.tsv", "full\tmoon\tY\nhot\toven\tN\n")
    judged = read_judged(["full", "hot oven", "full moon"], gold, unjudged="drop")
    assert (judged.items.to_list(), judged.unjudged) == (["hot oven", "full moon"], 1)


def test_a_run_that_finds_nothing(write):
    run, qrels = write("run.txt", "1 Q0 a 1 2.0 t\n"), write("qrels.txt", "1 0 b 1\n1 0 a 0\n")
    assert read_judged(run, qrels).truth.tolist() == [False]
    with pytest.raises(InputError, match=r"such as 'a', is among those of .* such as 'b'"):
        read_judged(run, write("other.txt", "1 0 b 1\n"))
    with pytest.raises(InputError, match="has no positives"):
        read_judged(run, qrels, group="none")


@pytest.mark.parametrize("column", ["pos", "Category", "type"])
def test_a_column_of_kinds_does_not_split_a_list(column):
    kinds = {"item": list("wxyz"), "score": [9, 1, 8, 2], column: ["A", "A", "B", "B"]}
    assert auc(read_judged(kinds, {"item": list("wyv"), column: list("ABC")})) == 1
    with pytest.raises(InputError, match=f"group='{column}'"):
        read_judged({**kinds, "item": list("wxwx")}, ["w"])
    with pytest.raises(InputError, match=f"group='{column}'"):
        read_judged({"item": list("wxyz"), "rank": [1, 2, 1, 2], column: kinds[column]}, ["w"])


def test_chance_blocks_and_a_stray_duplicate_do_not_split_a_list():
    short = {"item": list("xyz"), "score": [3, 1, 2], "by": list("AAB")}
    long = {"item": list("abcdefghijka"), "score": list(range(12)), "by": list("ABC") * 4}
    assert auc(read_judged(short, ["x"])) == auc(read_judged(long, ["a"])) == 1


def test_two_parts_of_speech_are_not_marks():
    pos = {"item": list("wxyz"), "pos": list("NVVN")}
    assert auc(read_judged({**pos, "score": [4, 3, 2, 1], "is_mwe": [1, 0, 1, 0]})) == 0.75
    assert auc(read_judged({"cat": list("NNNV"), "is_mwe": [1, 0, 1, 0]})) == 0.75
    assert read_judged(["w", "q", "x"], pos).truth.tolist() == [True, False, True]


@pytest.mark.parametrize("content", ["1 a\n2 b\n2 c\n4 d", "0 a\n1 b\n2 c", "a 1\nb 2\nc 3"])
def test_ranks_may_tie_or_start_at_zero(write, content):
    assert auc(read_judged(write("a.txt", content), ["a"])) == 1


def test_rising_whole_numbers_may_be_ranks_or_scores(write):
    path = write("a.txt", "1 a\n2 b\n5 c\n9 d")
    with pytest.raises(InputError, match=r"rises from 1 to 9.*lower_is_better"):
        read_judged(path, ["a"])
    assert auc(read_judged(path, ["a"], lower_is_better=True)) == 1


def test_a_run_of_ranks_without_a_header(write):
    path = write("run.tsv", "7\td1\t1\n7\td2\t2\n8\td3\t1\n8\td1\t2\n")
    assert auc(read_judged(path, {"7": {"d1": 1}, "8": {"d3": 1}}, group="1")) == 1


@pytest.mark.parametrize("separator", [";", "; ", " | ", ", "])
def test_a_documents_keyphrases_in_one_cell(separator):
    gold = {"doc": ["A", "B"], "keyphrases": [f"x y{separator}z{separator}", "w"]}
    ranked = {"doc": list("AABB"), "term": ["x y", "w", "z", "w"]}
    judged = read_judged(pl.DataFrame(ranked), pl.DataFrame(gold), group="doc")
    assert (judged.truth.tolist(), judged.missing_gold) == ([True, False, False, True], 1)


def test_a_ranked_item_has_one_spelling():
    with pytest.raises(InputError, match="is not shaped like"):
        read_judged({"A": [["x"], ["deep net", "DN"]]}, {"A": ["x"]})


@pytest.mark.parametrize(
    ("name", "content", "group"),
    [
        ("gold.tsv", "A\tx y;z\nB\tw;v\n", "doc"),
        ("gold.csv", "doc,keyphrases\nA,x y;z\nB,w;v\n", None),
        ("gold.csv", "doc,term\nA,x y\nA,z\nB,w\nB,v\n", None),
        (
            "gold.jsonl",
            '{"id": "A", "text": "t", "keyphrases": ["x y", "z"]}\n'
            '{"id": "B", "text": "u", "keyphrases": ["w", "v"]}\n',
            None,
        ),
    ],
)
def test_a_dict_by_document_against_a_table_of_documents(write, name, content, group):
    ranked = {"A": ["x y", "w"], "B": ["z", "w"]}
    judged = read_judged(ranked, write(name, content), group=group)
    assert (judged.truth.tolist(), judged.missing_gold) == ([True, False, False, True], 2)


def test_classes_named_as_true_are_not_passed_over():
    table = {"actual_species": ["cat", "dog", "hen"] * 2, "score": [6, 5, 4, 3, 2, 1]}
    with pytest.raises(InputError, match="'flag', 'actual_species'"):
        read_judged({**table, "flag": [1, 0, 1, 0, 0, 0]})


def test_few_documents_with_several_keyphrases():
    gold = pl.DataFrame({"doc": list("ABC"), "keyphrases": ["x;y", "z", "w"]})
    assert read_judged({"A": ["y", "z"]}, gold).truth.tolist() == [True, False]


def test_true_and_predicted_classes_are_not_groups(write):
    rows = "true_class,pred_class,correct,score\na,a,1,.9\nb,a,0,.8\nc,c,1,.7\nb,c,0,.1"
    assert auc(read_judged(write("a.csv", rows))) == 0.75


def test_ordinary_tables_that_look_a_little_like_others(write):
    table = {"item": list("wxyz"), "score": [4, 3, 2, 1], "source": list("ABAB")}
    assert auc(read_judged({**table, "is_term": [1, 0, 1, 0]})) == 0.75
    assert auc(read_judged(table, {"item": list("wy"), "source": list("CC")})) == 0.75
    names = write("a.txt", "Apollo 11 Y\nWindows 95 N\nCatch 22 Y\nfull moon N")
    assert auc(read_judged(names, format="items")) == 0.75
    with pytest.raises(InputError, match="'d' has no score"):
        read_judged(write("b.txt", "a 11\nb 95\nc 22\nd"), ["b"])


@pytest.mark.parametrize("line", ["{} {}", "('{}', '{}')", "('{}', '{}'): 2.5"])
def test_a_title_above_a_list_is_passed_over_aloud(write, line):
    lines = [
        "Top 20 pairs by PMI:",
        "-----",
        line.format("hot", "oven"),
        line.format("full", "moon"),
    ]
    judged = read_judged(write("a.txt", "\n".join(lines)), ["full moon"])
    assert list(judged.items) == ["hot oven", "full moon"]
    assert "passed over 'Top 20 pairs by PMI:'" in judged.notes[0]
    headed = write("b.txt", "\n".join([lines[0], *lines[2:]]))
    assert len(read_judged(headed, ["full moon"], header=True).items) == 2


def test_pairs_in_json_need_no_extension(write):
    judged = read_judged(write("a.txt", '[["hot_oven", 3], ["full_moon", 9]]'), ["full moon"])
    assert (list(judged.truth), list(judged.rankings[0].scores)) == ([0, 1], [3, 9])
