"""`evaluate_labels` and `compare_labels`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from goldkey.arguments import Frame
from goldkey.corpus.stoplist_files import StopListSource
from goldkey.labels import defaults
from goldkey.labels.pipeline import evaluate_sets
from goldkey.labels.readers.labels import is_one_label_set
from goldkey.labels.result import LabelComparison, LabelResult
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.settings import Settings
from goldkey.progress import Progress, silent
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, distinct_names, is_path

# Fitted models share no base class, hence `object`.
LabelsInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any] | object
GoldInput = FilePath | Frame | Mapping[str, Any] | Iterable[str] | object


def evaluate_labels(
    labels: LabelsInput,
    gold: GoldInput,
    *,
    scorer: str | Scorer = defaults.SCORER,
    mapping: str | Mapping[Any, str | None] | None = None,
    source: str = defaults.SOURCE,
    weight: float | None = None,
    stoplist: StopListSource = None,
    length: int | None = None,
    top: int | None = None,
    explain: bool = False,
    shuffles: int = defaults.SHUFFLES,
    seed: int = defaults.SEED,
    outliers: bool = False,
    model: Model | None = None,
    language: str = defaults.LANGUAGE,
    wiki_url: str | None = None,
    contact: str | None = None,
    refresh: bool = False,
    wordnet: FilePath | None = None,
    save_gold: FilePath | None = None,
    format: str | None = None,
    cluster_column: str | None = None,
    label_column: str | None = None,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
    progress: Progress = silent,
) -> LabelResult:
    """Score each cluster's labels against each topic's text, and map clusters to topics.

    Args:
        labels: A path, a data frame, a fitted model, or each cluster's labels in a dict or list.
        gold: A path, a data frame, a dict from topic to reference text, or a list of names.
            A topic may have many labelled documents. With `source="labels"`, another run's labels.
        scorer: "tfidf", "lesk", "lesk-classic", "semantic", "hybrid", or your own `Scorer`.
        mapping: "direct" (the gold's own, and the default if it has one), "many-to-one" (else
            the default), "automate" (the best one-to-one mapping), or a dict from cluster to topic.
        source: Where the texts come from: "user" (the gold), "wikipedia", "wordnet", "names",
            or "labels" (the gold is another run).
        weight: The weight of the discriminating labels. None takes the scorer's own.
        stoplist: A file, the words themselves, or False for none. None is the language's.
        length: Use only the first so many characters of each text.
        top: Use only the first so many labels of each cluster.
        explain: Keep the phrases behind each pair and its runner-up, in `explanations`.
        shuffles: Test the accuracy against this many random shuffles of the labels.
        seed: The seed of the shuffles.
        outliers: Keep cluster -1, which is otherwise left out.
        model: The embedding model of "semantic" and "hybrid": a hub name, a folder, or any
            object with an `encode` method.
        language: A code such as "de", for the stemmer, the stop list and the Wikipedia edition.
        wiki_url: The api.php of another MediaWiki.
        contact: Your e-mail or web address, which Wikipedia asks of its clients.
        refresh: Fetch cached Wikipedia pages again.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        save_gold: Write a gold file that repeats this run offline.
        format: The format of the label files, to overrule the one that is detected.
        cluster_column: The column of cluster ids, if its name is not obvious.
        label_column: The column of labels, if its name is not obvious.
        topic_column: The gold's column of topic names, if its name is not obvious.
        text_column: The gold's column of texts, if its name is not obvious.
        encoding: The encoding of the input files.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each cluster's topic and status, the matrix of scores, and the figures that sum it up.

    Example:
        >>> gold = {"Tea": "a cup of green tea", "Coffee": "roast beans, ground"}
        >>> result = evaluate_labels([["green tea", "cup"], ["roast beans"], ["login"]], gold)
        >>> result.mapping
        {'0': 'Tea', '1': 'Coffee', '2': None}
        >>> result.status
        {'0': 'clear', '1': 'clear', '2': 'unmatched'}
    """
    settings = Settings.of(locals())
    name = Path(labels).name if is_path(labels) else "the labels"
    comparison = evaluate_sets({name: labels}, gold, settings)
    return replace(comparison.results[0], notes=comparison.notes)


def compare_labels(
    labels: Mapping[str, LabelsInput] | Sequence[LabelsInput],
    gold: GoldInput,
    *,
    scorer: str | Scorer = defaults.SCORER,
    mapping: str | Mapping[Any, str | None] | None = None,
    source: str = defaults.SOURCE,
    weight: float | None = None,
    stoplist: StopListSource = None,
    length: int | None = None,
    top: int | None = None,
    explain: bool = False,
    shuffles: int = defaults.SHUFFLES,
    seed: int = defaults.SEED,
    outliers: bool = False,
    model: Model | None = None,
    language: str = defaults.LANGUAGE,
    wiki_url: str | None = None,
    contact: str | None = None,
    refresh: bool = False,
    wordnet: FilePath | None = None,
    save_gold: FilePath | None = None,
    format: str | None = None,
    cluster_column: str | None = None,
    label_column: str | None = None,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
    progress: Progress = silent,
) -> LabelComparison:
    """Evaluate several sets of labels against one gold, as `evaluate_labels` does one.

    Args:
        labels: The sets, in a list or by name in a dict.
        gold: A path, a data frame, a dict from topic to reference text, or a list of names.
            A topic may have many labelled documents. With `source="labels"`, another run's labels.
        scorer: "tfidf", "lesk", "lesk-classic", "semantic", "hybrid", or your own `Scorer`.
        mapping: "direct" (the gold's own, and the default if it has one), "many-to-one" (else
            the default), "automate" (the best one-to-one mapping), or a dict from cluster to topic.
        source: Where the texts come from: "user" (the gold), "wikipedia", "wordnet", "names",
            or "labels" (the gold is another run).
        weight: The weight of the discriminating labels. None takes the scorer's own.
        stoplist: A file, the words themselves, or False for none. None is the language's.
        length: Use only the first so many characters of each text.
        top: Use only the first so many labels of each cluster.
        explain: Keep the phrases behind each pair and its runner-up, in `explanations`.
        shuffles: Test the accuracy against this many random shuffles of the labels.
        seed: The seed of the shuffles.
        outliers: Keep cluster -1, which is otherwise left out.
        model: The embedding model of "semantic" and "hybrid": a hub name, a folder, or any
            object with an `encode` method.
        language: A code such as "de", for the stemmer, the stop list and the Wikipedia edition.
        wiki_url: The api.php of another MediaWiki.
        contact: Your e-mail or web address, which Wikipedia asks of its clients.
        refresh: Fetch cached Wikipedia pages again.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        save_gold: Write a gold file that repeats this run offline.
        format: The format of the label files, to overrule the one that is detected.
        cluster_column: The column of cluster ids, if its name is not obvious.
        label_column: The column of labels, if its name is not obvious.
        topic_column: The gold's column of topic names, if its name is not obvious.
        text_column: The gold's column of texts, if its name is not obvious.
        encoding: The encoding of the input files.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each set's `LabelResult`, a table by mean margin, and tests of the best against the rest.

    Example:
        >>> sets = {"vague": [["cup"], ["ground"]], "good": [["green tea"], ["beans"]]}
        >>> gold = {"Tea": "a cup of ground green tea", "Coffee": "a cup of ground beans"}
        >>> compare_labels(sets, gold).rows()[0]["labels"]
        'good'
    """
    settings = Settings.of(locals())
    if not isinstance(labels, Mapping):
        labels = [labels] if is_one_label_set(labels) else labels
        labels = dict(zip(distinct_names(labels, "labels"), labels, strict=True))
    return evaluate_sets(labels, gold, settings)
