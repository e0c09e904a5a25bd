import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from goldkey import InputError, evaluate_labels
from goldkey.labels.defaults import MODEL as DEFAULT_MODEL
from goldkey.progress import silent
from goldkey.sources.embeddings import Embedder

UNSHARED = {0: ["puppy", "kitten", "hamster"], 1: ["guitar", "violin", "drums"]}
NAMES = ["Music", "Pets"]


def test_a_model_in_a_folder(tmp_path):
    for name in ("onnx/model.onnx", "tokenizer.json"):
        (tmp_path / Path(name).name).symlink_to(hf_hub_download(DEFAULT_MODEL, name))
    options = {"source": "names", "scorer": "semantic"}
    local = evaluate_labels(UNSHARED, NAMES, model=tmp_path, **options)
    assert np.array_equal(local.matrix, evaluate_labels(UNSHARED, NAMES, **options).matrix)


def test_the_end_of_a_long_text_counts():
    opening = "The committee met and the minutes were approved. " * 100
    gold = {
        "Music": opening + "Guitars and violins. " * 60,
        "Pets": opening + "Cats and dogs. " * 60,
    }
    result = evaluate_labels(UNSHARED, gold, scorer="semantic")
    assert [(pair.topic, pair.margin > 0.03) for pair in result.pairs] == [
        ("Pets", True),
        ("Music", True),
    ]


def test_each_distinct_text_is_embedded_once(monkeypatch):
    rows, real = [], Embedder._run
    monkeypatch.setattr(Embedder, "_run", lambda self, ids: rows.extend(ids) or real(self, ids))
    labels = {0: ["cat", "dog"], 1: ["dog", "cat"], 2: ["music"]}
    evaluate_labels(
        labels, ["cat", "music"], source="names", scorer="hybrid", weight=1, explain=True
    )
    assert len(rows) == len({"cat", "dog", "cat, dog", "music"})


def test_a_folder_without_a_model(tmp_path):
    with pytest.raises(InputError, match=r"tokenizer\.json"):
        Embedder(str(tmp_path), silent)


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "goldkey.sources.embeddings")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r'pip install "\.\[semantic\]"'):
        evaluate_labels(UNSHARED, NAMES, source="names", scorer="semantic")
