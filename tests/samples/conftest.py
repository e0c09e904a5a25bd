import numpy as np
import polars as pl
import pytest


@pytest.fixture(scope="session")
def listed():
    """3,000 items, a tenth of them right, with a good ranking, a weaker one and one of ties."""
    random = np.random.default_rng(0)
    right = random.random(3000) < 0.1
    return pl.DataFrame(
        {
            "item": [f"phrase {number}" for number in range(len(right))],
            "good": 1.5 * right + random.normal(size=len(right)),
            "weak": 0.5 * right + random.normal(size=len(right)),
            "tied": (right + random.normal(size=len(right))).round(),
            "right": right,
        }
    )


@pytest.fixture(scope="session")
def marked(listed):
    """marked(sheet) is the sheet as someone who knows the right items would fill it in."""
    right = listed.filter("right")["item"].to_list()
    mark = pl.when(pl.col("item").is_in(right)).then(pl.lit("Y")).otherwise(pl.lit("N"))
    return lambda sheet: getattr(sheet, "table", sheet).with_columns(mark=mark)
