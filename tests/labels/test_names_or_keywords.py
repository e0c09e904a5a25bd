"""A name stays whole and a list of keywords is split, in whichever layout they stand."""

import csv
import io
import json

import pytest

from goldkey import InputError
from goldkey.labels.readers.labels import read_labels

NAMES = {
    "one in four has no comma": ["Bread, cakes", "Stars, planets", "Soil, seeds", "Cycling"],
    "two parts each": ["Bread, Cakes", "Stars, planets", "Paris, Texas"],
    "two parts, other marks": ["Sport | Golf", "Food | Baking"],
    "two parts, no capitals in the script": ["面包、甜点", "恒星、行星"],
    "Italian series": ["Pane, dolci, pizza e focaccia", "Terra, semi, piante ed erbe"],
    "Russian series": ["Хлеб, торты, пироги и выпечка", "Почва, семена, сорняки и компост"],
    "Chinese series": ["面包、蛋糕、饼干和甜点", "恒星、行星、卫星与彗星"],
    "two parts after a colon": ["Baking: Bread, Cakes", "Sky: Stars, Moons"],
    "a dash, then a series": ["Billing – charges, refunds, fees", "Login – resets, locks, codes"],
    "one colon": ["Baking: bread, cakes, pies", "Night Sky", "City Cycling"],
    "one word before most colons": ["Sport: Golf", "Sport: Tennis", "Food: Bread"],
    "five words each": [f"Baking {x} With Wild Yeast" for x in ("Rye", "Oats", "Buns", "A", "B")],
    "series": ["Bread, Yeast, and Ovens", "Stars, Moons & Comets", "Soil, Seeds and Weeds"],
    "series in lower case": ["bread, yeast and ovens", "stars, moons and comets"],
    "brackets": ["Bread (rye, wheat, spelt)", "Sky (stars, moons, comets)"],
    "subtitles": ["Home baking: rye, wheat, spelt", "Night sky: stars, moons, comets"],
    "dashes": ["Israel - Palestine conflict", "North / South trade", "Tea - a history"],
    "equally long": ["Sourdough Bread Baking Tips", "Road Bike Repair Guides"],
    "equally long in lower case": ["baking bread in a dutch oven", "how to mend a road bike"],
    "unequally long in lower case": ["home bread baking tips", "bike repair", "night sky views"],
    "long": [
        "Home Baking of Bread with Wild Yeast and Rye",
        "Watching Comets and Planets from the Garden at Night",
    ],
    "sentences": [
        "These posts are about bread, with notes on flour, yeast, crust",
        "These posts are about the sky, above all about comets, planets, moons",
    ],
    "numbers": ["3D printing", "2020 election results", "10,000 steps a day"],
}
KEYWORDS = {
    ", ": [["green tea", "cup"], ["rye", "dark loaf"]],
    "; ": [["Tea", "Cup", "Leaf"], ["Rye", "Loaf", "Oven"], ["Oak"]],
    " | ": [["tea", "salt and pepper", "cup"], ["the", "of", "and"], ["a", "b", "c"]],
    " - ": [["green tea", "cup", "leaf"], ["rye", "loaf", "oven"]],
    " ": [["tea", "cup", "leaf", "pot"], ["rye", "loaf", "oven", "seed"]],
    "  ": [[f"Wort{topic}{n}" for n in range(10)] for topic in "ab"],
}


def read(source, **options):
    return [list(x.descriptive) for x in read_labels(source, **options).clusters.values()]


def layouts(write, texts):
    csv.writer(table := io.StringIO()).writerows([("topic", "label"), *enumerate(texts)])
    numbered = "".join(f"{n}. **{text}**\n" for n, text in enumerate(texts, 1))
    return [
        texts,
        write("a.json", json.dumps(dict(enumerate(texts)))),
        write("b.json", json.dumps({n: {"label": x, "size": 3} for n, x in enumerate(texts)})),
        write("a.csv", table.getvalue()),
        write("b.txt", f"Here are the names:\n\n{numbered}\nHope this helps!\n"),
        write("a.txt", "".join(f"Topic {n}: {text}\n" for n, text in enumerate(texts))),
    ]


@pytest.mark.parametrize("kind", NAMES)
def test_names_stay_whole(write, kind):
    # In a printout, `Topic 0: Baking: rye, wheat` is a name followed by the keywords.
    for source in layouts(write, NAMES[kind])[: -2 if kind == "subtitles" else None]:
        assert read(source) == [[name] for name in NAMES[kind]], source


@pytest.mark.parametrize("mark", KEYWORDS)
def test_keywords_are_split(write, mark):
    for source in layouts(write, list(map(mark.join, KEYWORDS[mark]))):
        assert read(source) == KEYWORDS[mark], source


@pytest.mark.parametrize("bullet", ["", "- "])
@pytest.mark.parametrize(
    "names",
    [
        NAMES["series"],
        [
            "Brot, Kuchen und Gebäck",
            "Sterne, Planeten, Monde und Kometen",
            "Boden, Saat sowie Mist",
        ],
        ["Baking; Home Ovens", "Astronomy; Night Sky"],
        ["Sport: Golf", "Politics: Elections", "Cooking"],
    ],
)
def test_a_file_with_a_name_on_each_line(write, names, bullet):
    path = write("a.txt", "".join(f"{bullet}{name}\n" for name in names))
    assert read(path) == [[name] for name in names]


def test_the_option_overrules_the_rule(write):
    for source in layouts(write, ["tea, cup, pot", "rye, loaf, oven"]):
        assert read(source, labels_are="names") == [["tea, cup, pot"], ["rye, loaf, oven"]]
    for source in layouts(write, ["Tea Cup", "Rye"]):
        assert read(source, labels_are="keywords") == [["Tea", "Cup"], ["Rye"]]
    with pytest.raises(InputError, match="choose from names, keywords"):
        read(["tea"], labels_are="words")


def test_a_heading_comes_before_the_texts():
    assert read({"topic": [0, 1], "name": ["Tea, Milk", "Rye, Oats"]})[0] == ["Tea, Milk"]
    assert read({"topic": [0, 1], "keywords": ["tea, cup", "rye"]}) == [["tea", "cup"], ["rye"]]
    assert read({"topic": [0, 1], "keywords": ["Green Tea", "Rye Bread"]})[0] == ["Green Tea"]


def test_a_doubtful_reading_names_the_option():
    assert "labels_are='names'" in read_labels(["a b c d", "e f g h"]).notes[0]
    assert "labels_are='names'" in read_labels(["Tea, Milk, Jam", "Rye, Oats, Rice"]).notes[0]
    assert "labels_are='keywords'" in read_labels(["a b c d e", "f g h i"]).notes[0]
    assert "labels_are='keywords'" in read_labels([f"{x} Teig Ofen Salz" for x in "ABCDE"]).notes[0]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("comma-names.json", 4),
        ("names-with-commas.json", 3),
        ("summaries.csv", 3),
        ("llm-prefixed.csv", 3),
        ("dash.txt", 3),
    ],
)
def test_names_that_the_second_release_cut_up(cases, name, count):
    assert list(map(len, read(cases / "0.2.0" / name))) == [1] * count
