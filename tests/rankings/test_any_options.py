"""Whatever small lists and options it gets, an evaluation is refused clearly or can be shown."""

import pickle
import re

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from goldkey import InputError, evaluate_ranking
from goldkey.rankings.metrics import METRICS
from goldkey.rankings.views.tables import paper_table, walk_text

KEYS = st.tuples(st.sampled_from("AB"), st.sampled_from("abcdefg"))
LISTS = st.lists(st.dictionaries(KEYS, st.integers(0, 3), min_size=1), min_size=1, max_size=3)
BY = [f"{key}_5" if key.endswith("_at") else key for key in METRICS]


@pytest.mark.filterwarnings("error")
@settings(max_examples=150, phases=[Phase.generate])
@given(
    LISTS,
    st.dictionaries(KEYS, st.integers(0, 3), min_size=4),
    st.booleans(),
    st.fixed_dictionaries(
        {
            "by": st.sampled_from([None, *BY]),
            "missing": st.sampled_from([None, "ignore", "count"]),
            "strata": st.sampled_from([None, "kind"]),
        }
    ),
)
def test_every_view(lists, grades, is_grouped, options):
    def table(values, name):
        items = [item if is_grouped else doc + item for doc, item in values]
        docs = {"doc": [doc for doc, _ in values]} if is_grouped else {}
        return {**docs, "item": items, name: list(values.values())}

    ranked = {
        f"list {number}": pl.DataFrame(table(scores, "score")).with_columns(
            kind=pl.Series(["early" if item < "d" else "late" for _, item in scores])
        )
        for number, scores in enumerate(lists)
    }
    gold, group = table(grades, "grade"), "doc" if is_grouped else "none"
    try:
        result = evaluate_ranking(ranked, gold, group=group, resamples=100, **options)
    except InputError as error:
        assert re.search("positive|judge|none of|in common", str(error))
        return
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    shown = [result.text(everything=True), paper_table(result).markdown(), *walk_text(result)]
    assert not re.search(r"\b(nan|inf|None)\b", "".join(shown))
    for row in result.table().drop("ranking", "stratum", strict=False).rows():
        assert all(-1 <= value <= 1 + 1e-9 for value in row if value is not None)
    for ranking in result.rankings:
        low, high = ranking.average_precision_ci or (0, 1)
        assert low <= ranking.average_precision <= high
        points = result.study.roc(ranking.name), result.study.trace(ranking.name)
        for x, y, *_ in (*points, result.study.band(ranking.name)):
            assert len(x) == len(y)
