"""No output replaces an input, in Python or in the command."""

import pytest

import goldkey
from goldkey import InputError

LABELS = "topic,words\n0,green tea\n1,roast beans\n"
GOLD = {"Tea": "a cup of green tea", "Coffee": "roast beans"}


def test_a_result_keeps_off_its_inputs(write, tmp_path, monkeypatch):
    labels, stop = write("labels.csv", LABELS), write("stop.html", "of\n")
    monkeypatch.chdir(tmp_path)
    result = goldkey.evaluate_labels("labels.csv", GOLD, stoplist=stop, scorer="lesk")
    compared = goldkey.compare_labels([[["tea"], ["beans"]], labels], GOLD, scorer="lesk")
    (link := tmp_path / "link.csv").symlink_to(labels)
    monkeypatch.chdir("/")
    for save, path in [
        (result.export, labels),
        (result.save_mapping, link),
        (result.report, stop),
        (compared.export, labels),
        (compared.results[1].export, labels),
        (lambda path: goldkey.evaluate_labels(labels, GOLD, save_gold=path), labels),
    ]:
        with pytest.raises(InputError, match="is also an input"):
            save(path)
    assert labels.read_text() == LABELS


def test_every_function_keeps_off_its_inputs(write):
    documents = write("docs.csv", "cluster,text\n" + "0,green tea\n1,roast beans\n" * 3)
    ranked = write("ranked.csv", "item,score\ntea,2\npie,1\n")
    labels = write("labels.csv", LABELS)
    found = goldkey.find_collocations(documents)
    for save, path in [
        (found.export, documents),
        (goldkey.describe_clusters(documents).export, documents),
        (
            lambda path: goldkey.evaluate_clusters(documents, labels=labels, save_documents=path),
            labels,
        ),
        (goldkey.evaluate_ranking(found, ["green tea"]).export, documents),
        (goldkey.evaluate_ranking(ranked, ["tea"]).export, ranked),
    ]:
        with pytest.raises(InputError, match="is also an input"):
            save(path)


def test_a_setting_that_spells_a_folder_is_no_input(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = write("lesk/out.csv", "old")
    goldkey.evaluate_labels([["tea"], ["beans"]], GOLD, scorer="lesk").export(old)
    assert "Tea" in old.read_text()


def test_the_command_checks_every_option_first(run, write):
    labels = write("labels.csv", LABELS)
    refused = run("labels", labels, "gone.gold", "--save-mapping", labels, status=2)
    assert "is also an input" in refused.stderr
    repeated = run("labels", labels, labels, "--top", 1, "--top=2", status=2)
    assert "--top takes one value" in repeated.stderr
