"""What released versions wrote still gives their figures, and the names they showed still exist.

Their manuals' examples run in test_docs.py.
"""

import inspect
import json
import re

import pytest
from support import ROOT

import goldkey
from goldkey import evaluate_clusters, evaluate_labels, evaluate_ranking, find_collocations
from goldkey.command import goldkey as command

RELEASED = ROOT / "tests/product/released"
FIGURES = {path.parent: json.loads(path.read_text()) for path in RELEASED.glob("*/*/figures.json")}
NAMES = dict(line.split(":") for line in (RELEASED / "0.2.0/names.txt").read_text().splitlines())


def stored(figure):
    """Each stored file that has such a figure, with its value."""
    return [
        pytest.param(folder / name, value, id=f"{folder.parent.name}-{name}")
        for folder, figures in sorted(FIGURES.items())
        for name, value in figures.get(figure, {}).items()
    ]


@pytest.mark.parametrize(("path", "accuracy"), stored("accuracy"))
def test_labels_and_gold(path, accuracy):
    result = evaluate_labels(path, path.with_name("saved.gold"), scorer="lesk", mapping="automate")
    assert result.accuracy == pytest.approx(accuracy)


@pytest.mark.parametrize(("path", "auc"), stored("auc"))
def test_scored_tables(path, auc):
    first = evaluate_ranking(path, path.with_name("collocations.txt")).rankings[0]
    assert first.auc == pytest.approx(auc)
    is_terms = path.name == "terms.tsv"
    rows = len(path.read_text().splitlines()) - 1 if is_terms else FIGURES[path.parent]["rows"]
    assert first.items == rows


@pytest.mark.parametrize(("path", "ami"), stored("ami"))
def test_scored_documents(path, ami):
    result = evaluate_clusters(path, class_column="forum", only="classes")
    assert result.classes.ami == pytest.approx(ami)


@pytest.mark.parametrize("kind", ["cnt", "tsv", "csv", "parquet", "xlsx", "nsp"])
@pytest.mark.parametrize("folder", sorted(FIGURES), ids=lambda folder: folder.parent.name)
def test_counts_are_scored_again(folder, kind):
    found = find_collocations(folder / f"scored.{kind}")
    assert len(found) == FIGURES[folder]["rows"]
    auc = evaluate_ranking(found, folder / "collocations.txt", score="ll").best.auc
    assert auc == pytest.approx(FIGURES[folder]["auc"]["scored.tsv"])


def names_of(owner):
    if owner.startswith("goldkey "):
        return {
            flag for option in command.commands[owner.split()[1]].params for flag in option.opts
        }
    public = getattr(goldkey, owner)
    if inspect.isfunction(public):
        return set(inspect.signature(public).parameters)
    fields = (name for base in public.__mro__ for name in inspect.get_annotations(base))
    set_when_made = re.findall(r"self\.(\w+)", inspect.getsource(public))
    return {*dir(public), *fields, *set_when_made}


@pytest.mark.parametrize("owner", NAMES)
def test_a_released_name_remains_or_has_an_upgrade_step(owner):
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    gone = set(NAMES[owner].split()) - names_of(owner)
    assert [name for name in gone if f"`{owner}.{name}`" not in changelog] == []
