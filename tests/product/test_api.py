"""The public API explains itself, and its results behave alike."""

import ast
import dataclasses
import doctest
import inspect
import pickle
import re
import shutil
from pathlib import Path

import pytest
from support import EXAMPLES

import goldkey

PUBLIC = {name: getattr(goldkey, name) for name in goldkey.__all__}
FUNCTIONS = [name for name, value in PUBLIC.items() if inspect.isfunction(value)]
# What results keep to draw their curves and write their tables later.
WORKING_FIELDS = ("settings", "judged", "curves", "study", "scored")
# Each command with the call that does the same.
JOBS = {
    "labels clusters.label topics.gold": lambda: goldkey.evaluate_labels(
        "clusters.label", "topics.gold"
    ),
    "labels clusters.label topic_info.csv topics.gold": lambda: goldkey.compare_labels(
        ["clusters.label", "topic_info.csv"], "topics.gold"
    ),
    "roc ranked.txt --gold collocations.txt": lambda: goldkey.evaluate_ranking(
        "ranked.txt", "collocations.txt"
    ),
    "clusters posts.csv --labels keywords.csv": lambda: goldkey.evaluate_clusters(
        "posts.csv", labels="keywords.csv"
    ),
    "describe documents.csv": lambda: goldkey.describe_clusters("documents.csv"),
    "overlap ranked.txt topics.gold": lambda: goldkey.text_overlap("ranked.txt", "topics.gold"),
}


@pytest.fixture
def among_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_typed_and_explained(name):
    explanation = inspect.getdoc(PUBLIC[name])
    if name == "compare_labels":  # It takes that function's options, and says so.
        explanation += inspect.getdoc(goldkey.evaluate_labels)
    for parameter in inspect.signature(PUBLIC[name]).parameters.values():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert parameter.annotation is not parameter.empty
        assert f"\n    {parameter.name}: " in explanation
    assert "\nReturns:\n" in explanation


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_in_the_docstring(name):
    (example,) = doctest.DocTestFinder().find(PUBLIC[name], globs=dict(PUBLIC))
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > failed == 0


@pytest.mark.parametrize("command", JOBS)
def test_a_result_pickles_and_prints_as_its_command_does(among_examples, run, command):
    result = pickle.loads(pickle.dumps(JOBS[command]()))
    notes = [f"note: {note}" for note in result.notes]
    assert str(result).splitlines() == [*run(*command.split()).stdout.splitlines(), *notes]
    assert result.to_dict() == JOBS[command]().to_dict()


@pytest.mark.parametrize("scorer", ["lesk-classic", "tfidf"])
def test_a_pickled_result_still_makes_its_report(among_examples, scorer):
    result = goldkey.evaluate_labels("topic_info.csv", "topics.gold", scorer=scorer)
    assert pickle.loads(pickle.dumps(result)).to_html() == result.to_html()
    assert "note: topic_info.csv: left out cluster -1" in str(result)


def test_an_error_names_the_parameter_in_python_and_the_flag_in_the_command(among_examples, run):
    with pytest.raises(goldkey.InputError, match=r"^min_count must be 0 or more"):
        goldkey.find_collocations("documents.csv", min_count=-1)
    error = run("collocations", "documents.csv", "--min-count", "-1", status=2).stderr
    assert "--min-count must be 0 or more" in error


def test_no_error_outside_the_commands_spells_out_a_flag():
    flagged = [
        f"{path.name}:{node.lineno}"
        for path in Path(goldkey.__file__).parent.rglob("*.py")
        if not re.search(r"command|demo|outputs", path.name)
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Raise) and re.search(r"[ '\"]--[a-z]", ast.unparse(node))
    ]
    assert flagged == []


def held_types(value):
    """The types of goldkey's own that can be reached through public fields."""
    if dataclasses.is_dataclass(value):
        fields = (field for field in dataclasses.fields(value) if field.name not in WORKING_FIELDS)
        return {type(value)} | held_types([getattr(value, field.name) for field in fields])
    if isinstance(value, dict | list | tuple):
        return set().union(*map(held_types, value.values() if isinstance(value, dict) else value))
    return set()


@pytest.mark.parametrize("command", JOBS)
def test_the_types_that_a_result_holds_are_exported_and_explained(among_examples, command):
    for kind in held_types(JOBS[command]()):
        assert PUBLIC.get(kind.__name__) is kind
        assert not kind.__doc__.startswith(f"{kind.__name__}(")


def test_a_measure_of_your_own():
    ratio = goldkey.Measure("ratio", lambda table: table.o / table.e)
    found = goldkey.find_collocations(["x y", "x y", "z w"], measure=[ratio, "pmi"], min_count=1)
    found = pickle.loads(pickle.dumps(found))
    assert found.table.select("ngram", "ratio").rows() == [("z w", 3), ("x y", 1.5)]


def test_every_printed_ranking_figure_is_exported():
    result = goldkey.evaluate_ranking(["a", "b", "c", "d"], ["a", "c"], at=2)
    row = result.table().row(0, named=True)
    assert (row["recall_at_2"], row["best_youden"], row["best_f1"]) == (0.5, 0.5, 0.8)
