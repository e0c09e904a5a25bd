"""Mistakes that a newcomer makes, and the ways in which a shell connects the command."""

import json
import os
import re
from pathlib import Path

import pytest

import goldkey

EXAMPLES = Path(goldkey.__file__).parent / "examples"
POSTS, KEYWORDS, GOLD = (EXAMPLES / name for name in ("posts.csv", "keywords.csv", "topics.gold"))


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["labels", KEYWORDS], "the labels and then the gold"),
        (["labels", GOLD, EXAMPLES / "topic_info.csv"], "give the labels first"),
        (["labels", KEYWORDS, GOLD, "--label-column", "kw"], "has no column 'kw'"),
        (["describe", POSTS, "--format", "csv"], "give the format as 'table'"),
    ],
)
def test_a_mistake_gets_its_remedy(run, arguments, advice):
    assert advice in run(*arguments, status=2).stderr


def test_labels_given_as_the_clusters_get_their_remedy():
    with pytest.raises(goldkey.InputError, match="labels="):
        goldkey.evaluate_clusters(POSTS, KEYWORDS)


def test_a_file_that_is_redirected_in_is_not_overwritten(run, write):
    path = write("posts.csv", text := "cluster,text\n0,green tea\n1,red wine\n")
    with path.open() as stdin:
        assert "also an input" in run("describe", "-", "-o", path, stdin=stdin, status=2).stderr
    assert path.read_text() == text


def test_notes_stay_out_of_the_json_when_standard_error_is_closed(run):
    done = run("describe", POSTS, "--json", preexec_fn=lambda: os.close(2))
    assert json.loads(done.stdout)["notes"]


def test_a_role_has_one_name_in_every_input():
    documents, labels = goldkey.evaluate_clusters(POSTS, labels=KEYWORDS).inputs
    gold = goldkey.evaluate_labels(KEYWORDS, POSTS, topic_column="forum").inputs[1]
    assert documents.columns == {"cluster": "topic", "text": "text"}
    assert labels.columns == {"cluster": "topic", "label": "keywords"}
    assert gold.columns == {"topic": "forum", "text": "text"}


def test_a_perfect_fit_is_not_printed_with_an_interval_of_no_width():
    text = goldkey.evaluate_clusters(POSTS, labels=KEYWORDS, only="fit").text()
    assert re.search(r"1\.000 +0\.8\d–1\.00", text)
    assert "1.00–1.00" not in text
