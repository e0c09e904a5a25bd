"""When two items are the same item."""

import unicodedata

import polars as pl

from goldkey.tables.strings import transformed

_NEEDS_FOLDING = r"[^ -;=-@\[-^`-~]"
_NEEDS_SPACING = r"[^\S ]|  |^ | $"


def item_keys(items: pl.Series, exact: bool) -> pl.Series:
    """NFC and folded case, with `_`, `<>` and runs of white space as one space."""
    if exact:
        return items
    places = items.str.contains(f"{_NEEDS_FOLDING}|  |^ | $").arg_true()
    if places.is_empty():
        return items
    keys = transformed(items.gather(places), _NEEDS_FOLDING, _folded)
    if keys.str.contains(_NEEDS_SPACING).any():
        keys = keys.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()
    return keys if len(keys) == len(items) else items.clone().scatter(places, keys)


def _folded(text: str) -> str:
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).casefold())
    return folded.replace("_", " ").replace("<>", " ")


def has_repeats(keys: pl.Series) -> bool:
    hashes = keys.hash().to_numpy(writable=True)
    hashes.sort()
    return bool((hashes[1:] == hashes[:-1]).any()) and keys.n_unique() < len(keys)
