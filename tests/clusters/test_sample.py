import numpy as np
import polars as pl
import pytest

from goldkey import InputError, evaluate_clusters

RANDOM = np.random.default_rng(0)
CLUSTERS = RANDOM.permutation(np.repeat([0, 1, 2, 3], [12_000, 7000, 900, 100]))
WORDS = np.array(["tea", "bean", "milk", "salt"])
# Four in five documents have their own cluster's word. The others have that of the small one.
TEXTS = WORDS[np.where(RANDOM.random(20_000) < 0.8, CLUSTERS, 2)].tolist()


def judged(**options):
    labels = dict(enumerate(WORDS.tolist()))
    return evaluate_clusters(TEXTS, CLUSTERS, labels=labels, scorer="tfidf", only="fit", **options)


def test_a_sample_gives_the_figures_of_the_whole():
    part, whole = judged(sample=2000), judged()
    assert (whole.sampled, "sample" in str(whole)) == (None, False)
    assert 2000 < part.sampled <= 2020
    assert f"seeded sample of {part.sampled:,} documents" in part.text()
    assert "sample:2000" in part.signature
    assert part.to_dict() == judged(sample=2000).to_dict()
    for some, every in zip(*(x.label_sets[0].clusters for x in (part, whole)), strict=True):
        assert (some.size, some.verdict) == (every.size, every.verdict)
        assert some.auc_ci[0] < every.auc_ci[0] < every.auc < some.auc_ci[1]
        assert all(TEXTS[x.row] == x.snippet for x in some.worst_members)


def test_a_cluster_that_is_drawn_beyond_its_share_gains_no_precision(monkeypatch):
    monkeypatch.setattr("goldkey.clusters.partition._FEWEST_MEMBERS", 900)
    some, every = (judged(sample=size).label_sets[0].clusters[2] for size in (2000, "all"))
    assert every.r_precision == pytest.approx(900 / (900 + 0.2 * 19_100), abs=0.01)
    assert some.r_precision == pytest.approx(every.r_precision, abs=0.02)
    assert some.average_precision == pytest.approx(every.average_precision, abs=0.02)


def test_by_default_each_cluster_gets_enough_members_for_its_auc(monkeypatch):
    whole = judged().label_sets[0].clusters
    monkeypatch.setattr("goldkey.clusters.defaults.SAMPLE", 1000)
    part = judged()
    scored = part.document_table()["score"].is_not_null().to_numpy()
    assert np.bincount(CLUSTERS[scored]).tolist() == [1500, 1500, 900, 100]
    found = [cluster.auc for cluster in part.label_sets[0].clusters]
    assert found == pytest.approx([cluster.auc for cluster in whole], abs=0.02)
    monkeypatch.setattr("goldkey.clusters.texts._MORE_BY_WORDS", 500)
    assert judged().sampled == pytest.approx(1500, abs=4)


def test_saved_documents_are_all_scored(monkeypatch, tmp_path):
    monkeypatch.setattr("goldkey.clusters.defaults.SAMPLE", 1000)
    monkeypatch.setattr("goldkey.clusters.texts._MORE_BY_WORDS", 0)
    part = judged()
    assert part.document_table()["score"].count() == part.sampled
    judged(save_documents=tmp_path / "all.parquet")
    saved = pl.read_parquet(tmp_path / "all.parquet")
    assert saved["score"].count() == 20_000
    assert ((saved["score"] > 0) == (part.document_table()["score"] > 0)).all()


@pytest.mark.parametrize("size", [5, "some"])
def test_a_size_that_makes_no_sense_is_refused(size):
    with pytest.raises(InputError, match="sample"):
        judged(sample=size)
