"""Embedding models run as their own settings say, or are refused."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from goldkey import InputError, SourceError, evaluate_labels
from goldkey.corpus.language import Language
from goldkey.progress import silent
from goldkey.sources.embeddings import Embedder, files
from goldkey.sources.embeddings.onnx_model import OnnxModel

pytestmark = pytest.mark.usefixtures("model")

ORIGINAL = "sentence-transformers/all-MiniLM-L6-v2"
LABELS = {0: ["kitten", "puppy"], 1: ["guitar", "violin"]}
NAMES = ["Music", "Pets"]
TEXTS = ["Green Tea", "The committee met and the minutes were approved."]


@pytest.fixture
def folder(model, tmp_path):
    """The default model's full-precision ONNX file, with no settings."""
    (folder := tmp_path / "model").mkdir()
    for name in ("onnx/model.onnx", "tokenizer.json"):
        (folder / Path(name).name).symlink_to(hf_hub_download(model, name))
    return folder


@pytest.fixture
def runs(monkeypatch):
    """Each window of token ids that a model is run on."""
    windows, real = [], OnnxModel._run
    monkeypatch.setattr(OnnxModel, "_run", lambda self, ids: windows.append(ids) or real(self, ids))
    return windows


@pytest.fixture(scope="module")
def library():
    return pytest.importorskip("sentence_transformers")


def settle(folder, name, settings):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(json.dumps(settings))


@pytest.mark.parametrize("pooling", ["mean", "cls", "max", "lasttoken"])
def test_a_saved_model_gives_the_vectors_of_sentence_transformers(library, folder, runs, pooling):
    prompts = {"query": "query: ", "document": "passage: "}
    library.SentenceTransformer(ORIGINAL, prompts=prompts).save(str(folder := folder.parent / "a"))
    shutil.copy(folder.parent / "model/model.onnx", folder, follow_symlinks=False)
    settle(folder, "1_Pooling/config.json", {"embedding_dimension": 384, "pooling_mode": pooling})
    peer, ours = library.SentenceTransformer(str(folder)), Embedder(folder, silent)
    for embed, encode in [
        (ours.queries, peer.encode_query),
        (ours.documents, peer.encode_document),
    ]:
        assert embed(TEXTS) == pytest.approx(encode(TEXTS), abs=1e-5)
    assert (len(runs), ours.notes) == (4, ())


def test_older_pooling_flags_mean_the_same_and_settings_change_the_name(folder):
    plain = Embedder(folder, silent)
    assert "declares no pooling" in plain.notes[0]
    settle(folder, "1_Pooling/config.json", {"pooling_mode": "cls"})
    named = Embedder(folder, silent)
    settle(folder, "1_Pooling/config.json", {"pooling_mode_cls_token": True})
    assert np.array_equal(Embedder(folder, silent).queries(TEXTS), named.queries(TEXTS))
    assert not np.allclose(plain.queries(TEXTS), named.queries(TEXTS), atol=0.01)
    assert plain.name != named.name


def test_windows_have_the_declared_length_and_each_the_prompt(folder, runs):
    settle(folder, "sentence_bert_config.json", {"max_seq_length": 10})
    settle(folder, "config_sentence_transformers.json", {"prompts": {"passage": "passage: "}})
    Embedder(folder, silent).documents(["tea " * 18])
    assert runs == [[101, 6019, 1024, *[5572] * 6, 102]] * 3


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("1_Pooling/config.json", {"pooling_mode": "weightedmean"}, "weightedmean pooling"),
        ("modules.json", [{"type": "models.Dense", "path": "2_Dense"}], "a Dense layer"),
        ("modules.json", [{"type": "models.Pooling", "path": "1_Pooling"}], "lacks 1_Pooling"),
        ("modules.json", [1], "damaged settings"),
    ],
)
def test_settings_that_cannot_be_honoured_are_refused(folder, monkeypatch, name, settings, message):
    monkeypatch.setattr(files, "find_spec", lambda name: None)
    settle(folder, name, settings)
    with pytest.raises(InputError, match=message):
        Embedder(folder, silent)


def test_weights_beside_the_onnx_file(folder):
    import onnxruntime

    expected, options = Embedder(folder, silent).queries(TEXTS), onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    (folder / "onnx").mkdir()
    options.optimized_model_filepath = str(folder / "onnx/model.onnx")
    setting = "session.optimized_model_external_initializers_file_name"
    options.add_session_config_entry(setting, "model.onnx_data")
    onnxruntime.InferenceSession(folder / "model.onnx", options)
    assert (folder / "onnx/model.onnx").stat().st_size < 10**6
    assert (whole := Embedder(folder, silent)).queries(TEXTS) == pytest.approx(expected, abs=1e-6)
    (folder / "onnx/model.onnx_data").write_bytes(b"other weights")
    assert Embedder(folder, silent).name != whole.name


def test_a_failed_download_is_an_error_and_is_tried_again(library, monkeypatch, tmp_path):
    def failing(model, name, **options):
        if "Pooling" in name:
            raise OSError
        return hf_hub_download(model, name, **options)

    with monkeypatch.context() as patch:
        patch.setattr("huggingface_hub.hf_hub_download", failing)
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        with pytest.raises(SourceError, match="cannot download"):
            Embedder(ORIGINAL, silent)
    expected = library.SentenceTransformer(ORIGINAL).encode(TEXTS)
    assert Embedder(ORIGINAL, silent).documents(TEXTS) == pytest.approx(expected, abs=1e-5)


def test_a_model_in_the_hubs_cache_works_offline(library, monkeypatch):
    expected = library.SentenceTransformer(ORIGINAL).encode(TEXTS)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert Embedder(ORIGINAL, silent).documents(TEXTS) == pytest.approx(expected, abs=1e-5)


def test_the_model_follows_the_language(library):
    labels = {0: ["Kätzchen", "Welpe"], 1: ["Gitarre", "Geige"]}
    result = evaluate_labels(labels, NAMES, source="names", scorer="semantic", language="de")
    assert result.mapping == {"0": "Pets", "1": "Music"}
    assert "model:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@" in result.signature


def test_the_english_model_never_stands_in_for_another(monkeypatch):
    with pytest.raises(InputError, match="no default embedding model knows the language 'sw'"):
        Embedder(None, silent, Language("sw"))
    listing = SimpleNamespace(sha="0", siblings=[SimpleNamespace(rfilename="model.safetensors")])
    monkeypatch.setattr("huggingface_hub.model_info", lambda model: listing)
    monkeypatch.setattr(files, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install sentence-transformers"):
        Embedder(None, silent, Language("de"))


def test_any_object_with_encode():
    class Letters:
        def encode(self, texts):
            return [[text.count("a"), text.count("b")] for text in texts]

    assert Embedder(Letters(), silent).documents(["aaabbbb"])[0] == pytest.approx([0.6, 0.8])
    with pytest.raises(InputError, match="encode"):
        Embedder(3, silent)


@pytest.mark.parametrize("as_object", [False, True])
def test_the_end_of_a_long_text_counts(request, model, as_object):
    if as_object:
        model = request.getfixturevalue("library").SentenceTransformer(ORIGINAL)
    opening, embed = (
        "The committee met and the minutes were approved. " * 40,
        Embedder(model, silent),
    )
    texts = embed.documents(
        [opening + "Guitars and violins. " * 60, opening + "Cats and dogs. " * 60]
    )
    assert (embed.queries(NAMES) @ texts.T).argmax(axis=0).tolist() == [0, 1]


def test_a_vector_does_not_depend_on_the_texts_beside_it(model, monkeypatch):
    monkeypatch.setenv("GOLDKEY_VECTOR_CACHE_MB", "0")
    together = Embedder(model, silent).queries(["green tea", "heart failure", "red wine"])
    assert np.array_equal(together[0], Embedder(model, silent).queries(["green tea"])[0])
    assert not list(Path(os.environ["GOLDKEY_CACHE_DIR"]).glob("vectors/*"))


def test_each_distinct_text_is_embedded_once_and_a_rerun_embeds_none(runs):
    labels = {0: ["cat", "dog"], 1: ["dog", "cat"], 2: ["music"]}
    options = {"source": "names", "scorer": "hybrid", "weight": 1, "explain": True}
    first = evaluate_labels(labels, ["cat", "music"], **options)
    assert len(runs) == len(set(map(tuple, runs))) > 0
    runs.clear()
    assert np.array_equal(evaluate_labels(labels, ["cat", "music"], **options).matrix, first.matrix)
    assert runs == []


def test_the_cache_is_private_bounded_and_outlives_damage(model, monkeypatch, runs):
    monkeypatch.setenv("GOLDKEY_VECTOR_CACHE_MB", "1")
    Embedder(model, silent).queries([f"secret {number}" for number in range(900)])
    (path,) = Path(os.environ["GOLDKEY_CACHE_DIR"]).glob("vectors/*")
    assert path.stat().st_mode & 0o077 == 0
    assert 500_000 < path.stat().st_size <= 10**6
    assert b"secret" not in path.read_bytes()
    path.write_bytes(b"damaged" * 1000)
    runs.clear()
    for _ in range(2):
        Embedder(model, silent).queries(["tea"])
    assert len(runs) == 1


@pytest.mark.parametrize("damage", ["zeroblob(length(vector))", "substr(vector, 1, 40)", "'text'"])
def test_a_damaged_vector_is_embedded_again(model, runs, damage):
    expected = Embedder(model, silent).queries(["tea"])
    (path,) = Path(os.environ["GOLDKEY_CACHE_DIR"]).glob("vectors/*")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"UPDATE vectors SET vector = {damage}")
    for _ in range(2):
        assert np.array_equal(Embedder(model, silent).queries(["tea"]), expected)
    assert len(runs) == 2


def test_a_folder_without_a_model(tmp_path):
    with pytest.raises(InputError, match=r"tokenizer\.json"):
        Embedder(tmp_path, silent)


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "goldkey.sources.embeddings.onnx_model")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r'pip install "\.\[semantic\]"'):
        evaluate_labels(LABELS, NAMES, source="names", scorer="semantic")
