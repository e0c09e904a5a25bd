"""Quality, mixed clusters, closest pairs and stability, on subjects whose truth is known."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import entropy
from sklearn.metrics import adjusted_mutual_info_score, silhouette_samples
from support import EXAMPLES

from goldkey import InputError, SourceError, evaluate_clusters
from goldkey.clusters.quality import Neighbourhood

SUBJECTS = np.arange(360) % 6
RANDOM = np.random.default_rng(0)
TEXTS = [
    " ".join([f"{'abcdef'[subject]}word{n}" for n in RANDOM.integers(0, 12, 5)])
    + "".join(f" noise{n}" for n in RANDOM.integers(0, 200, 4))
    for subject in SUBJECTS
]
VECTORS = np.eye(6, 20)[SUBJECTS] + RANDOM.normal(0, 0.2, (360, 20))
MERGED = SUBJECTS.clip(min=1)
SPLIT = np.where((SUBJECTS == 3) & (np.arange(360) < 180), 6, SUBJECTS)
DEALT = RANDOM.permutation(SUBJECTS)


def judged(runs, **options):
    frame = pl.DataFrame({"text": TEXTS, **runs})
    options = {"embeddings": VECTORS, "only": "quality", **options}
    return evaluate_clusters(frame, cluster_column=list(runs), **options)


@pytest.fixture
def no_model(monkeypatch):
    def unreachable(*arguments):
        raise SourceError("the hub is down")

    monkeypatch.setattr("goldkey.sources.embeddings.Embedder", unreachable)


def test_the_true_clustering_is_best_and_random_ones_of_any_size_get_nothing():
    runs = {"k-3": SUBJECTS // 2, "k-6": SUBJECTS, "k-24": np.arange(360) % 24}
    runs |= {"dealt6": DEALT, "dealt120": RANDOM.permutation(360) // 3, "one": SUBJECTS * 0}
    result = judged(runs)
    assert result.ranking()[0].name == "k-6"
    assert [run.quality for run in result.clusterings[3:]] == pytest.approx([0] * 3, abs=0.03)
    assert [run.method for run in result.clusterings] == ["k"] * 3 + ["dealt"] * 2 + ["one"]
    assert "'k-6' has the best quality of 6" in result.text()
    assert f"6: {result.clusterings[1].quality:.2f}  24: " in result.text()


def test_quality_is_scikit_learns_ami_plus_its_silhouette(monkeypatch):
    spaces, make = [], Neighbourhood.of
    monkeypatch.setattr(Neighbourhood, "of", lambda *x: spaces.append(make(*x)) or spaces[0])
    clusters = np.where(np.arange(360) % 10 == 0, -1, SPLIT)
    (run,) = judged({"topic": clusters}).clusterings
    ends, kept = clusters[np.array(spaces[0].walks)], clusters >= 0
    ami = adjusted_mutual_info_score(*ends[:, (ends >= 0).all(axis=0)])
    evenness = entropy(np.bincount(clusters[kept]), base=7)
    widths = silhouette_samples(spaces[0].vectors[kept], clusters[kept], metric="cosine")
    expected = 0.9**2 * (ami * evenness + widths.clip(min=0).mean())
    assert run.quality == pytest.approx(expected, abs=1e-4)


def test_a_run_that_lumps_most_subjects_loses_to_a_rough_one():
    rough = np.where(np.arange(360) < 48, DEALT, SUBJECTS)
    assert judged({"lumped": SUBJECTS.clip(max=1), "rough": rough}).ranking()[0].name == "rough"


def test_random_clusters_are_called_so():
    assert judged({"dealt": DEALT}).text().startswith("These clusters are no better than random")
    assert judged({"a": DEALT, "b": DEALT % 3}).text().startswith("Even the best run")


@pytest.mark.parametrize("placed", [60, 180, 300])
def test_outliers_make_no_run_look_random_and_hide_none(placed):
    def verdict(clusters):
        return judged({"a": np.where(np.arange(360) < placed, clusters, -1)}).text()

    assert verdict(DEALT).startswith("These clusters are no better than random")
    assert "no better than random" not in verdict(SUBJECTS)


def test_the_verdict_is_short_and_passes_over_made_labels():
    result = judged({"merged": MERGED, "dealt": DEALT}, only=None)
    choice, mixed = result.text().partition("\n\n")[0].splitlines()
    assert choice.startswith("'merged' has the best quality")
    assert mixed.startswith("In 'merged': 1 of 5 clusters looks mixed")


def test_a_small_lead_is_too_close_to_call():
    nearly = np.where(np.arange(360) == 0, 1, SUBJECTS)
    result = judged({"true": SUBJECTS, "nearly": nearly, "dealt": DEALT})
    assert [run.is_too_close for run in result.clusterings] == [False, True, False]
    assert result.text().startswith("Too close to call")


@pytest.mark.parametrize("wrong", [12, 120, 240])
def test_leaving_out_the_least_typical_documents_buys_no_rank(wrong):
    rough = np.where(np.arange(360) < wrong, DEALT, SUBJECTS)
    places = VECTORS[np.arange(360), rough].argsort().argsort()
    runs = {f"without{n}": np.where(places < n, -1, rough) for n in (10, 36, 150)} | {"all": rough}
    assert [run.name for run in judged(runs).ranking()] == ["all", *list(runs)[:3]]
    frame = pl.DataFrame({**runs, "kind": SUBJECTS})
    by_classes = evaluate_clusters(frame, cluster_column=list(runs), class_column="kind")
    assert [run.name for run in by_classes.ranking()] == ["all", *list(runs)[:3]]


@pytest.mark.parametrize("embeddings", [VECTORS, None], ids=["embeddings", "words"])
def test_a_mixed_cluster_is_shown_with_its_halves(no_model, embeddings):
    result = judged({"topic": MERGED}, embeddings=embeddings)
    first, *others = result.clusterings[0].clusters
    assert [c.is_mixed for c in (first, *others)] == [True] + [False] * 4
    letters = sorted("".join({word[0] for word in half.words}) for half in first.halves)
    assert letters == ["a", "b"]
    assert [half.share for half in first.halves] == pytest.approx([0.5, 0.5], abs=0.02)
    assert all(TEXTS[x.row] == x.snippet for half in first.halves for x in half.typical)
    assert "looks mixed" in result.text()


def test_an_intruder_is_the_least_typical_member():
    (run,) = judged({"topic": np.where(np.arange(360) == 0, 1, SUBJECTS)}).clusterings
    assert run.clusters[1].atypical[0].row == 0
    assert run.clusters[1].name.startswith("bword")


def test_the_halves_of_a_split_subject_are_the_closest_pair():
    (run,) = judged({"topic": SPLIT}).clusterings
    assert (run.closest[0].a, run.closest[0].b, len(run.closest)) == ("3", "6", 21)
    assert len(judged({"topic": np.arange(360) % 12}).clusterings[0].closest) == 50


def test_stability_is_the_mean_best_jaccard_overlap():
    runs = {"a": [0, 0, 0, 1], "b": [0, 0, 1, 1], "c": [0, 0, 1, -1], "kind": [1] * 4}
    frame = pl.DataFrame({name: ids * 10 for name, ids in runs.items()})
    result = evaluate_clusters(frame, cluster_column=["a", "b", "c"], class_column="kind")
    _, b, c = ([x.stability for x in run.clusters] for run in result.clusterings)
    assert b == pytest.approx([(2 / 3 + 1) / 2, (1 / 2 + 1 / 2) / 2])
    assert c == pytest.approx([1, 1 / 2])  # On the documents of c, a has one cluster.


def test_unlike_runs_lower_stability_only_aloud():
    unlike = {"dealt": DEALT, "fine": np.arange(360) % 60}
    result = judged({"true": SUBJECTS, "again": 5 - SUBJECTS, **unlike})
    assert {c.stability for c in result.clusterings[0].clusters} == {1}
    assert "against the like runs: 'again'." in result.text()
    alone = judged({"true": SUBJECTS, **unlike})
    assert max(c.stability for c in alone.clusterings[0].clusters) < 0.2
    assert "every other run is unrelated or very different in size" in alone.text()


def test_without_embeddings_nothing_names_a_winner(no_model):
    result = judged({"merged": MERGED, "true": SUBJECTS}, embeddings=None, only=None)
    assert [run.quality for run in result.clusterings] == [None, None]
    assert result.text().startswith("goldkey cannot choose among the 2 clusterings")
    assert "the hub is down" in result.text()
    assert "best" not in result.text().partition("\n\n")[0]
    with pytest.raises(SourceError):
        judged({"true": SUBJECTS}, embeddings=None, model="some/model")


def test_copies_of_a_text_are_not_its_neighbours():
    copied = np.arange(360).repeat(12)
    result = evaluate_clusters(
        [TEXTS[x] for x in copied], SUBJECTS[copied], embeddings=VECTORS[copied], only="quality"
    )
    mixed = [
        [c.mixed for c in x.clusterings[0].clusters] for x in (result, judged({"a": SUBJECTS}))
    ]
    assert mixed[0] == pytest.approx(mixed[1], abs=0.02)


@pytest.mark.parametrize("texts", [["tea"], ["tea", "tea"], ["the", "", "of"], ["tea", "", "bean"]])
@pytest.mark.parametrize("has_vectors", [True, False])
def test_tiny_collections(no_model, texts, has_vectors):
    vectors, clusters = VECTORS[: len(texts)] if has_vectors else None, [0, 1, 1][: len(texts)]
    result = evaluate_clusters(texts, clusters, embeddings=vectors, only="quality")
    assert all(c.mixed >= 0 and not c.is_mixed for c in result.clusterings[0].clusters)
    assert "nan" not in result.text()
    assert has_vectors or evaluate_clusters(["green tea", *texts[1:]], clusters).label_sets


@pytest.mark.parametrize("texts", [["tea", "bean"], ["tea"] * 40])
def test_clusters_that_group_nothing_have_no_quality(texts):
    vectors = VECTORS[[len(text) for text in texts]]
    result = evaluate_clusters(texts, np.arange(len(texts)) % 2, embeddings=vectors)
    assert result.clusterings[0].quality == 0


def test_embeddings_from_a_file(tmp_path):
    np.save(path := tmp_path / "vectors.npy", VECTORS)
    results = [judged({"topic": SUBJECTS}, embeddings=given) for given in (path, VECTORS)]
    assert results[0].clusterings == results[1].clusterings
    with pytest.raises(InputError, match=r"numpy\.save"):
        judged({"topic": SUBJECTS}, embeddings=EXAMPLES / "posts.csv")
    with pytest.raises(InputError, match="array of numbers"):
        judged({"topic": SUBJECTS}, embeddings=[[1], [1, 2]])


def test_the_default_model_prefers_the_posts_topics(model):
    result = evaluate_clusters(EXAMPLES / "posts.csv", cluster_column=["kmeans", "topic"])
    assert [run.name for run in result.ranking()] == ["topic", "kmeans"]
    assert [one.clustering for one in result.leaderboard()] == ["topic", "kmeans"]
