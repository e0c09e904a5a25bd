"""Sheets that ask whether a cluster's name fits a document."""

import polars as pl
import pytest

from goldkey import InputError, draw_sample, evaluate_clusters, evaluate_ranking

NAMES = {"0": "fresh bread", "1": "night sky", "2": "garden soil"}
TOPICS = ["bread"] * 300 + ["sky"] * 50 + ["soil"] * 50 + ["trains"] * 50
DOCUMENTS = pl.DataFrame(
    {
        "cluster": [0] * 300 + [1] * 100 + [2] * 50,
        "text": [f"{topic} post {number % 200}" for number, topic in enumerate(TOPICS)],
    }
)
OPTIONS = {"labels": NAMES, "scorer": "tfidf"}


def marked(sheet):
    fits = pl.col("name").str.contains(pl.col("item").str.extract(r"^(\w+)"))
    return sheet.table.with_columns(mark=fits.replace_strict({True: "Y", False: "N"}))


def judge(marks, documents=DOCUMENTS, **options):
    return evaluate_clusters(documents, marks=marks, only="fit", **OPTIONS | options)


@pytest.fixture(scope="module")
def sheet():
    return marked(draw_sample(DOCUMENTS, size=95, **OPTIONS))


def test_each_cluster_and_the_whole_get_their_share(sheet):
    assert sheet.columns == ["name", "item", "mark", "sample_code"]
    result = judge(sheet)
    bread, sky, soil = result.marks.clusters
    assert [one.members for one in (bread, sky, soil)] == [29, 29, 29]
    assert (bread.share, soil.share) == (1, 0)
    assert sky.share_ci[0] < 0.5 < sky.share_ci[1]
    assert (soil.outsiders, soil.outsiders_fitting) == (8, 8)
    assert result.marks.share == pytest.approx((300 + 100 * sky.share) / 450)
    assert result.marks.share_ci[0] < 350 / 450 < result.marks.share_ci[1]
    assert result.to_dict()["marks"]["score_auc"] == 1
    assert "under half of the members in '2'" in result.text()


def test_outsiders_do_not_count_against_the_scores_that_chose_them(sheet):
    is_outsider = pl.col("item").str.starts_with("soil") & (pl.col("name") == "garden soil")
    strict = sheet.with_columns(mark=pl.when(is_outsider).then(pl.lit("N")).otherwise("mark"))
    assert judge(strict).marks.score_auc == 1


def test_the_order_of_documents_and_marks_changes_nothing(sheet):
    assert judge(sheet.reverse(), DOCUMENTS.reverse()).marks == judge(sheet).marks


def test_a_second_round_and_a_second_annotator(sheet):
    more = marked(draw_sample(DOCUMENTS, size=30, after=sheet, **OPTIONS))
    other = more.with_columns(more["mark"].scatter(0, {"Y": "N", "N": "Y"}[more[0, "mark"]]))
    more = marked(draw_sample(DOCUMENTS, size=30, after=sheet, **OPTIONS))
    marks = judge([more, other, more]).marks
    assert (marks.marks, marks.share) == (125, judge(more).marks.share)
    assert [text.split(": ")[1] for text in marks.agreement.disputed] == [more[0, "item"]]


def test_marks_count_only_for_the_names_and_documents_that_were_marked(sheet):
    renamed = judge(sheet, labels=NAMES | {"2": "fast trains"})
    assert [one.cluster for one in renamed.marks.clusters] == ["0", "1"]
    with pytest.raises(InputError, match="other documents"):
        judge(sheet, DOCUMENTS.with_columns(pl.col("cluster").reverse()))


def test_the_two_kinds_of_sheet_are_told_apart(sheet):
    with pytest.raises(InputError, match="sheet of names"):
        evaluate_ranking(["a b", "c d"], sheet)
    with pytest.raises(InputError, match="sheet of ranked items"):
        judge(draw_sample(["a b", "c d"]).table)


def test_options_of_the_other_kind_are_refused():
    with pytest.raises(InputError, match="has no use with "):
        draw_sample(DOCUMENTS, score="cluster", **OPTIONS)
    with pytest.raises(InputError, match="has no use without"):
        draw_sample(["a b", "c d"], scorer="tfidf")


def test_the_commands(run, tmp_path):
    DOCUMENTS.write_csv(tmp_path / "documents.csv")
    pl.DataFrame(list(NAMES.items()), ["cluster", "name"], orient="row").write_csv(
        tmp_path / "names.csv"
    )
    inputs = "documents.csv", "--labels", "names.csv", "--scorer", "tfidf"
    run("sample", *inputs, "--size", 40, "-o", "sheet.tsv")
    sheet = pl.read_csv(tmp_path / "sheet.tsv", separator="\t")
    sheet.with_columns(mark=pl.lit("y")).write_csv(tmp_path / "sheet.tsv", separator="\t")
    printed = run("clusters", *inputs, "--only", "fit", "--marks", "sheet.tsv").stdout
    assert "By 40 marks, the names fit an estimated 100%" in printed
