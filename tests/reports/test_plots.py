"""Plots and exports."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure
from report_inputs import HOSTILE, comparison, two_rankings
from support import EXAMPLES

from goldkey import evaluate_clusters, evaluate_labels, evaluate_ranking
from goldkey.display.console import Outputs
from goldkey.display.plots import add_legend
from goldkey.display.styles import line_style


def test_chinese_and_japanese_names_are_drawn(tmp_path, pdf_text):
    if not any("CJK" in path for path in font_manager.findSystemFonts()):
        pytest.skip("run: apt-get install fonts-noto-cjk")
    pictures = set()
    for name in ("東京", "北京", "すし", "そば"):  # As empty boxes, these would look alike.
        two_rankings(name).plot(tmp_path / "a.png", curves="roc")
        pictures.add((tmp_path / "a.png").read_bytes())
    assert len(pictures) == 4
    evaluate_labels({"すし": ["tea"]}, {"東京": "tea"}).plot(tmp_path / "a.pdf")
    assert {*"すし東京"} <= {*pdf_text((tmp_path / "a.pdf").read_bytes())}


@pytest.mark.filterwarnings("error:Glyph")
def test_a_figure_that_the_user_saves_has_the_font_too(tmp_path):
    if not any("CJK" in path for path in font_manager.findSystemFonts()):
        pytest.skip("run: apt-get install fonts-noto-cjk")
    documents = {"text": ["tea"] * 4, "cluster": [*"東東京京"], "class": [*"aabb"]}
    labels = evaluate_labels({"すし": ["tea"]}, {"東京": "tea"})
    for result in (
        two_rankings("東京"),
        labels,
        evaluate_clusters(documents, class_column="class", only="classes"),
    ):
        result.figure().savefig(tmp_path / "a.png")


def test_a_missing_font_is_reported(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.warns(UserWarning, match="no installed font has '京東'"):
        two_rankings("東京").plot(tmp_path / "a.png")
    Outputs(False, False, str(tmp_path / "a.pdf"), None, None).write(two_rankings("東京"))
    assert capsys.readouterr().err.startswith("note: no installed font has")


def test_a_long_list_makes_a_small_plot(tmp_path):
    random = np.random.default_rng(0)
    truth = random.random(10**6) < 0.05
    evaluate_ranking(random.normal(size=10**6) + truth, truth=truth).plot(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").stat().st_size < 200_000


def test_compared_sets_share_one_colour_scale():
    tops = [image.norm.vmax for axes in comparison().figure().axes for image in axes.images]
    assert tops == [comparison().best_first()[0].matrix.max()] * 2


def test_no_two_lines_share_a_colour():
    assert len({line_style(number)[0] for number in range(200)}) == 200


@pytest.mark.parametrize(
    ("kind", "opening"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_plots_of_hostile_names(tmp_path, kind, opening):
    name = HOSTILE[:6] + "東"
    for result in (two_rankings(name), evaluate_labels({name: ["tea"]}, {name: "tea"})):
        result.plot(path := tmp_path / f"a.{kind}")
        assert path.read_bytes().startswith(opening)
        if kind == "svg":
            assert name in "".join(ElementTree.parse(path).getroot().itertext())


def test_the_roc_plot_has_the_curve_chance_and_both_extremes():
    figure = two_rankings().figure("roc")
    points = [{tuple(point) for point in line.get_xydata()} for line in figure.axes[0].lines]
    assert points[0] == {(0, 0), (0, 0.5), (0.5, 0.5), (0.5, 1), (1, 1)}
    best, chance, worst = points[2:]
    assert ((0, 1) in best, all(x == y for x, y in chance), (1, 0) in worst) == (True, True, True)


def test_exports_from_the_command(run, tmp_path):
    inputs = EXAMPLES / "clusters.label", EXAMPLES / "topics.gold"
    run("labels", *inputs, "--scorer", "lesk", "--export", "a.csv")
    run(
        "roc", EXAMPLES / "ranked.txt", "--gold", EXAMPLES / "collocations.txt", "--export", "a.tex"
    )
    matrix = "cluster,Astronomy,Baking,Cycling,Gardening\n0,0,169,0,1\n"
    assert (tmp_path / "a.csv").read_text().startswith(matrix)
    assert re.search(r"ranked\.txt & 0\.7531 &", (tmp_path / "a.tex").read_text())


def test_a_legend_keeps_a_name_that_starts_with_an_underscore():
    axes = Figure().add_subplot()
    add_legend(axes, axes.plot([0, 1]), ["_pmi"])
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["_pmi"]
