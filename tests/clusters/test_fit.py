import json
import pickle
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score
from support import EXAMPLES

from goldkey import InputError, describe_clusters, evaluate_clusters
from goldkey.errors import needs_extra

POSTS, KEYWORDS = EXAMPLES / "posts.csv", EXAMPLES / "keywords.csv"


by_words = partial(evaluate_clusters, scorer="tfidf")


class Given:
    """A scorer whose label "row 2" gives the third row of a matrix."""

    name, default_weight = "given", 0

    def __init__(self, matrix):
        self.matrix = np.array(matrix)

    def against(self, texts):
        return lambda lists: self.matrix[[int(labels[0].split()[1]) for labels in lists]]


@settings(max_examples=40)
@given(st.lists(st.integers(-1, 2), max_size=20), st.integers(0, 99), st.sampled_from([1, 2**21]))
def test_figures_equal_those_of_the_whole_matrix(more, seed, block):
    clusters = np.array([*more, 0, 1, 2])
    matrix = np.random.default_rng(seed).integers(0, 5, (3, len(clusters)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("goldkey.clusters.fit._CELLS_PER_BLOCK", block)
        result = evaluate_clusters(
            [f"text {row}" for row in range(len(clusters))],
            clusters,
            labels={number: f"row {number}" for number in range(3)},
            scorer=Given(matrix),
        )
    kept = clusters >= 0
    for number, (fit, scores) in enumerate(zip(result.label_sets[0].clusters, matrix, strict=True)):
        is_member = clusters == number
        assert fit.auc == pytest.approx(roc_auc_score(is_member[kept], scores[kept]))
        assert fit.auc == pytest.approx(np.trapezoid(*np.transpose(fit.roc)[::-1]))
        assert fit.average_precision == pytest.approx(
            average_precision_score(is_member[kept], scores[kept])
        )
        outsiders = sorted(filter(None, scores[kept & ~is_member]), reverse=True)
        assert [x.score for x in fit.best_outsiders] == outsiders[:5]
        assert [x.score for x in fit.worst_members] == sorted(scores[is_member])[:5]
        for x in (*fit.best_outsiders, *fit.worst_members):
            assert (x.snippet, x.cluster) == (f"text {x.row}", str(clusters[x.row]))
    saved = result.document_table().select("score", "rival", "rival_score").rows()
    for cluster, scores, (own, rival, rival_score) in zip(clusters, matrix.T, saved, strict=True):
        others = np.where(np.arange(3) == cluster, 0, scores)
        assert own == (scores[cluster] if cluster >= 0 else None)
        assert (rival, rival_score) == (
            str(others.argmax()) if others.any() else None,
            others.max(),
        )


def made_up_documents():
    """Eight clusters of 40. Each has a word, a rarer word, and one shared with its neighbour."""
    random = np.random.default_rng(0)
    return {
        cluster: [
            " ".join(
                random.permutation(
                    [
                        *[f"{name}main"] * (random.random() < 0.9),
                        *[f"{name}rare"] * (row % 3 == 0),
                        f"{'pqrs'[cluster // 2]}pair",
                        *[f"noise{n}" for n in random.integers(0, 30, 8)],
                    ]
                )
            )
            for row in range(40)
        ]
        for cluster, name in enumerate("abcdefgh")
    }


def test_each_kind_of_label_gets_the_right_words():
    labels = ["amain", "brare", "qpair", "hmain", "noise7", "zebra"]
    documents = {**made_up_documents(), 8: ["imain"]}
    result = by_words(documents, labels={**dict(enumerate(labels)), 8: "imain", 9: "gone"})
    clusters = result.label_sets[0].clusters
    verdicts = ["fits", "narrow", "broad", "misplaced", "no_fit", "no_fit"]
    verdicts += ["no_labels", "no_labels", "too_small"]
    assert [cluster.verdict for cluster in clusters] == verdicts
    assert (clusters[2].rival, clusters[3].rival, clusters[5].rival) == ("3", "7", None)
    assert (clusters[6].auc, clusters[8].auc) == (None, 1)
    text = result.text(everything=True)
    assert "The labels fit 1 of 9 clusters; in 1 they fit another cluster better" in text
    assert "fits cluster 7" in text
    assert "matches no document" in text
    assert "that no document is in: '9'" in result.notes[0]
    assert "no labels for 2 clusters: '6', '7'" in result.notes[1]


def test_label_sets_are_ranked_and_tested():
    good = {number: f"{name}main" for number, name in enumerate("abcdefgh")}
    sets = {"narrow": {n: x.replace("main", "rare") for n, x in good.items()}, "good": good}
    result = by_words(made_up_documents(), labels=sets)
    assert [one.name for one in result.leaderboard()] == ["good", "narrow"]
    (test,) = result.comparisons
    assert (test.better, test.wins, test.p) == ("good", 8, 2 / 2**8)
    assert "'good' fits best" in result.text()
    same = by_words(made_up_documents(), labels=[good, good])
    assert "cannot be told apart" in same.text()


def test_leaving_out_hard_clusters_does_not_raise_a_mean():
    sets = {"both": {0: "amain", 1: "brare"}, "easy": {0: "amain"}}
    both, easy = by_words(made_up_documents(), labels=sets).label_sets
    assert easy.auc == pytest.approx((both.clusters[0].auc + 0.5) / 2)


def test_ids_that_do_not_match():
    with pytest.raises(InputError, match="same ids"):
        by_words(POSTS, labels={"bread": "dough"})
    shifted = by_words(POSTS, labels={1: "dough", 2: "moon", 3: "soil", 4: "bike"})
    assert any("from 0 and from 1" in note for note in shifted.notes)


def test_without_labels_describe_makes_them_and_other_documents_judge_them():
    result = evaluate_clusters(POSTS)
    made = describe_clusters(POSTS).labels
    assert [c.labels for c in result.label_sets[0].clusters] == [
        x.descriptive for x in made.values()
    ]
    assert "judged the other half's" in str(result)
    assert "flatter" in str(by_words(POSTS, labels=describe_clusters(POSTS)))
    assert "flatter" not in str(evaluate_clusters(POSTS, labels=KEYWORDS))


def test_one_cluster_has_coherence_but_no_fit():
    result = evaluate_clusters({"a": ["tea cup", "bean"]}, labels={"a": ["tea", "cup"]})
    assert (result.label_sets[0].auc, result.label_sets[0].npmi) == (None, pytest.approx(1))
    assert "at least two clusters" in str(result)


class Letters:
    """Embeds a text as its counts of a, b and c."""

    def __init__(self):
        self.seen = []

    def encode(self, texts, **options):
        self.seen += texts
        return np.array([[text.count(letter) for letter in "abc"] for text in texts], float)


@pytest.mark.parametrize("scorer", ["semantic", None])
def test_given_embeddings_spare_embedding_the_documents(scorer):
    texts, model = ["aa c", "aab", "bb c", "cb"], Letters()
    options = {"labels": {0: "a", 1: "b"}, "scorer": scorer}
    plain = evaluate_clusters(texts, [0, 0, 1, 1], model=Letters(), **options)
    vectors = Letters().encode(texts)
    given = evaluate_clusters(texts, [0, 0, 1, 1], model=model, embeddings=vectors, **options)
    assert set(model.seen) == {"a", "b"}
    scores = [result.document_table()["score"].to_list() for result in (plain, given)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)
    for wrong, message in ((vectors[:3], "each of the 4"), (vectors[:, :2], "2 dimensions")):
        with pytest.raises(InputError, match=message):
            evaluate_clusters(texts, [0, 0, 1, 1], model=model, embeddings=wrong, **options)


def test_what_every_cluster_shares_is_taken_out_whatever_their_sizes():
    # Without (1, 1, 2), "ac" is (1, -1, 0), and "a" is (5, -1, -2).
    texts, clusters = ["ac", "bc", "bc", "bc", "aaa"], [0, 1, 1, 1, -1]
    options = {"labels": {0: "a", 1: "b"}, "scorer": "semantic", "model": Letters()}
    scores = evaluate_clusters(texts, clusters, **options).document_table()["score"]
    assert scores[:4].to_list() == pytest.approx([0.25 + 6 / np.sqrt(2 * 30)] * 4, abs=1e-5)


def test_good_names_beat_vague_ones_by_meaning(model):
    names = [EXAMPLES / "vague-names.json", EXAMPLES / "llm-names.json"]
    vague, good = evaluate_clusters(POSTS, labels=names).label_sets
    assert {cluster.verdict for cluster in good.clusters} == {"fits"}
    assert all(a.auc > b.auc for a, b in zip(good.clusters, vague.clusters, strict=True))


def test_names_without_the_semantic_extra_are_judged_by_words_aloud(monkeypatch):
    def missing(*arguments):
        with needs_extra("semantic"):
            raise ImportError(name="onnxruntime")

    monkeypatch.setattr("goldkey.sources.embeddings.Embedder", missing)
    result = evaluate_clusters(POSTS, labels=EXAMPLES / "llm-names.json")
    assert "tfidf sees only shared words" in result.text()
    assert "needs the semantic extra" in result.text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "fit", "scorer": "tfidf", "model": "some/model"}, "model= has no use"),
        ({"only": "classes"}, "needs class_column"),
        ({"only": "fit", "reference": POSTS}, "only skips what reference is for"),
        ({"embeddings": [[1]], "only": "fit"}, "the model that made"),
        ({"labels": KEYWORDS, "cluster_column": ["topic", "kmeans"]}, "a set for each column"),
        ({"label_column": "id"}, "one value for each cluster"),
    ],
)
def test_options_that_do_not_go_together(options, message):
    with pytest.raises(InputError, match=message):
        evaluate_clusters(POSTS, **options)


def test_the_command_writes_every_output(run, tmp_path):
    outputs = ["--plot", "a.svg", "--report", "a.html", "--export", "a.tex"]
    outputs += ["--save-documents", "a.csv"]
    arguments = POSTS, "--labels", KEYWORDS, "--class-column", "forum"
    printed = json.loads(run("clusters", *arguments, "--json", *outputs).stdout)
    result = evaluate_clusters(POSTS, labels=KEYWORDS, class_column="forum")
    for key in ("label_sets", "classes", "inputs"):
        assert printed[key] == pickle.loads(pickle.dumps(result)).to_dict()[key]
    saved, posts = pd.read_csv(tmp_path / "a.csv"), pd.read_csv(POSTS)
    assert list(saved) == [*posts, "score", "rival", "rival_score"]
    assert saved[list(posts)].equals(posts)
    assert list(saved["score"].isna()) == list(posts["topic"] == -1)
    for name in ("a.svg", "a.tex"):
        assert "telescope, eyepiece" in (tmp_path / name).read_text()
    assert "The labels fit " in (tmp_path / "a.html").read_text()


def test_saved_scores_never_replace_a_column():
    frame = pl.DataFrame({"cluster": [0, 1], "text": ["tea", "bean"], "score": [7, 8]})
    sets = {"a": {0: "tea", 1: "bean"}, "b": {0: "bean", 1: "tea"}}
    saved = by_words(frame, labels=sets).document_table()
    assert saved.select("input_score", "score_b", "rival_b").rows() == [(7, 0, "1"), (8, 0, "0")]


def test_users_text_stays_text():
    nasty = "<script>$x_\x1b[31m"
    result = by_words(
        [nasty, "tea"] * 3,
        [nasty, "b"] * 3,
        classes=[nasty, "c"] * 3,
        labels={nasty: f"tea {nasty}"},
    )
    assert "\x1b" not in str(result) + result.text(everything=True)
    assert "<script>$" not in result.to_html()
    result.figure().draw_without_rendering()


@pytest.mark.parametrize(
    ("members", "neighbours", "others", "verdict"),
    [
        (40, 0, 0, "fits"),
        (40, 40, 0, "broad"),
        (15, 3, 0, "narrow"),  # Its AUC against the neighbours is only 0.65.
        (18, 6, 3, "partial"),
        (36, 12, 96, "broad"),
        (10, 10, 30, "no_fit"),
    ],
)
def test_verdicts_by_how_many_documents_hold_the_label(members, neighbours, others, verdict):
    holders = [members, neighbours, *[others // 8] * 7, others // 8 + others % 8]
    documents = {n: ["tea"] * count + ["other"] * (40 - count) for n, count in enumerate(holders)}
    result = by_words(documents, labels={0: "tea"})
    assert result.label_sets[0].clusters[0].verdict == verdict


def test_a_topic_word_matrix_is_known_to_flatter_itself():
    topics = np.array([[1.0, 0.0], [0.0, 1.0]]), ["tea", "beans"]
    result = by_words({0: ["tea", "green tea"], 1: ["beans", "roast beans"]}, labels=topics)
    assert result.label_sets[0].is_from_documents


def test_names_and_keywords_share_one_scorer(model):
    result = evaluate_clusters(
        POSTS, labels=[EXAMPLES / "keywords.csv", EXAMPLES / "llm-names.json"]
    )
    alone = evaluate_clusters(POSTS, labels=EXAMPLES / "keywords.csv", scorer="hybrid")
    assert result.label_sets[0].auc == pytest.approx(alone.label_sets[0].auc)
    assert result.scorer == "hybrid"
    assert "too specific, or only related" in result.text()
    assert "they may fit even random clusters" in result.text()


def test_a_comma_in_one_name_does_not_make_keywords_of_a_set(model):
    names = {0: "Baking", 1: "Stars, planets and comets", 2: "Gardening", 3: "Cycling"}
    result = evaluate_clusters(POSTS, labels=names)
    assert result.scorer == "hybrid"
    assert result.label_sets[0].absent == 0


@pytest.mark.parametrize(("count", "clusters"), [(60, 6), (60, 20), (1000, 100)])
def test_made_labels_do_not_fit_random_clusters(count, clusters):
    random = np.random.default_rng(count + clusters)
    texts = [" ".join(f"word{n}" for n in random.zipf(1.2, 20)) for _ in range(count)]
    (made,) = by_words(texts, np.arange(count) % clusters, only=["fit", "coherence"]).label_sets
    assert [c.verdict for c in made.clusters].count("fits") <= 0.05 * clusters
    assert made.auc == pytest.approx(0.5, abs=0.1)
    assert made.npmi < 0


def test_names_that_clusters_share_are_pointed_out():
    result = by_words(POSTS, labels={0: "Bread", 1: "Sky", 2: "bread!", 3: "Bikes"}, only="fit")
    assert result.label_sets[0].shared_names == {"Bread": ("0", "2")}
    assert "share the name 'Bread'" in result.text()


def test_turkish_capitals_match_their_small_letters(cases):
    files = cases / "0.2.0/turkish.csv", cases / "0.2.0/turkish-keywords.csv"
    (one,) = by_words(files[0], labels=files[1], language="tr").label_sets
    assert (one.auc, one.absent) == (1, 0)


def test_a_lucky_word_in_a_few_documents_is_no_fit(cases):
    (own,) = by_words(cases / "0.2.0/old-document-info.csv").label_sets
    assert [c.verdict for c in own.clusters] == ["no_fit", "too_small", "no_fit"]
    (tiny,) = by_words({0: ["tea"] * 3, 1: ["bean"] * 3}, labels=["tea", "bean"]).label_sets
    assert [c.verdict for c in tiny.clusters] == ["fits", "fits"]


def test_the_latex_leaderboard_has_ami(tmp_path):
    labels = [KEYWORDS, EXAMPLES / "llm-names.json"]
    by_words(POSTS, labels=labels, class_column="forum").export(tmp_path / "a.tex")
    assert "AMI" in (tmp_path / "a.tex").read_text()


def test_saved_documents_never_replace_an_input(write):
    path = write("posts.csv", POSTS.read_bytes())
    with pytest.raises(InputError):
        by_words(path, labels=KEYWORDS, save_documents=path)
    assert path.read_bytes() == POSTS.read_bytes()


def test_a_set_is_best_only_if_it_beats_every_other():
    good = {number: f"{name}main" for number, name in enumerate("abcdefgh")}
    narrow = {n: x.replace("main", "rare") for n, x in good.items()}
    uneven = good | {n: good[(n + 1) % 8] for n in range(5)}
    result = by_words(
        made_up_documents(), labels={"good": good, "narrow": narrow, "uneven": uneven}
    )
    assert [one.name for one in result.leaderboard()] == ["good", "narrow", "uneven"]
    assert result.comparisons[0].p_holm < 0.05
    assert result.text().startswith("'good' and 'uneven' cannot be told apart")


def test_copies_of_a_text_are_held_out_together():
    # Each text has its own words, so nothing but a copy can be found from the other half.
    texts = [f"word{n} thing{n}" for n in range(30) for _ in range(8)]
    clusters = [n % 3 for n in range(30) for _ in range(8)]
    (made,) = evaluate_clusters(texts, clusters, only="fit").label_sets
    assert [cluster.auc for cluster in made.clusters] == [0.5] * 3


def test_a_cluster_of_copies_is_one_text():
    posts = pl.read_csv(POSTS).filter(pl.col("topic") >= 0)
    texts, clusters = [*posts["text"], *["thanks, all"] * 12], [*posts["topic"], *[9] * 12]
    result = evaluate_clusters(texts, clusters, scorer="tfidf")
    assert result.label_sets[0].clusters[-1].verdict == "too_small"
    assert {x.closeness for x in result.clusterings[0].closest if "9" in (x.a, x.b)} == {0}
