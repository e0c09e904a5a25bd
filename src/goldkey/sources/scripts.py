"""Chinese and Serbian Wikipedia hold their pages in mixed scripts, and convert them on request."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from goldkey.errors import option

_VARIANT = re.compile(r"zh-(hans|hant|cn|tw|hk|mo|sg|my)|sr-(ec|el)")
_SCRIPTS = {
    "zh-hans": ("Simplified Chinese", "zh-hant"),
    "zh-hant": ("Traditional Chinese", "zh-hans"),
    "sr-ec": ("Cyrillic", "sr-el"),
    "sr-el": ("Latin script", "sr-ec"),
}


class Variant(NamedTuple):
    code: str | None
    note: str | None = None


def edition_of(language: str) -> str:
    """`zh-tw` is a variant of the edition `zh`, but `zh-yue` is an edition of its own."""
    return language.partition("-")[0] if _VARIANT.fullmatch(language) else language


def variant_for(language: str, names: Sequence[str]) -> Variant:
    """The variant that the language code names, or else the script that the topics are named in."""
    letters = "".join(names)
    if language == "zh":
        simplified, traditional = (len(letters.encode(c, "ignore")) for c in ("gb2312", "big5"))
        code = "zh-hant" if traditional > simplified else "zh-hans"
    elif language == "sr":
        code = "sr-ec" if re.search("[Ѐ-ӿ]", letters) else "sr-el"
    else:
        return Variant(language if _VARIANT.fullmatch(language) else None)
    script, other = _SCRIPTS[code]
    return Variant(code, f"the pages are in {script}; {option('language', other)} changes that")
