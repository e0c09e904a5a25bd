"""What Penn and Brown tags, and older names of relations, are in Universal Dependencies."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

# TreeTagger's and Sketch Engine's variants of the Penn tags are among them.
_ENGLISH_TAGS = {
    "ADJ": r"JJ[RST]?|OD",
    "ADP": r"IN|RP",
    "ADV": r"RB[RST]?|RN|WRB|QLP?|WQL",
    "AUX": r"MD",
    "CCONJ": r"CC",
    "DET": r"DT[ISX]?|PDT|WDT|AT|AP|AB[LNX]",
    "INTJ": r"UH",
    "NOUN": r"NNS?Z?|NRS?",
    "NUM": r"CDZ?",
    "PART": r"TO|POS|\*",
    "PRON": r"PRP|PP(?:[LOSZ]|[LS]S)?|WP[OSZ]?|PN|EX",
    "PROPN": r"NNPS?|NPS?Z?",
    "PUNCT": r"""[.,:;()"']|``|''|--|-[LR][RSC]B-|HYPH|NFP|SENT""",
    "SCONJ": r"CS|IN/THAT",
    "SYM": r"[$#]",
    "VERB": r"V[BVH][DGNPZ]?|BE(?:DZ?|[GMNRZ])?|HV[DGNZ]?|DO[DZ]?",
    "X": r"FW(?:-.+)?|LS|ADD|GW|NIL",
}
_UNTRANSLATED = "?\t"
"""Before a tag of another set. Some look like Penn's, but a pattern would find only those."""


# After a Brown tag: possessive, negated, with a contracted word, in a title, headline or citation.
_BROWN_MARKS = r"\${0,2}\*?(?:\+.+)?(?:-(?:TL|HL|NC))*"
_ENGLISH_TAG = "|".join(
    f"(?P<{name}>(?:{name}|{tags}){_BROWN_MARKS})" for name, tags in _ENGLISH_TAGS.items()
)

# spaCy's English models and Stanford's parser have older names for these universal relations.
UNIVERSAL_RELATIONS = {
    "dobj": "obj",
    "prt": "compound:prt",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
}

IOB_TAG = r"O|[BIESLU]-\S+"
"""Where a token stands in a chunk or a name, as in the CoNLL shared tasks."""

_OTHER_TAG = re.compile(r"[A-Z$]\S*|k\w\S*")  # Czech and Slovak tags open with k.


class Tag(NamedTuple):
    """A part of speech, such as `Tag("NOUN", "NNS")`. Either name is "" if it is not known."""

    universal: str
    written: str


def universal_tag(written: str) -> str:
    """The universal tag for a Penn, Brown or universal one, in either case; "" for any other."""
    found = re.fullmatch(_ENGLISH_TAG, written.upper())
    return (found and found.lastgroup) or ""


def are_relations(names: Iterable[str], wanted: Collection[str]) -> list[bool]:
    """Which are among the wanted ones, by their own name or their universal one."""
    return [name in wanted or UNIVERSAL_RELATIONS.get(name) in wanted for name in names]


def parse_tag(cell: str) -> Tag:
    """From a written tag, which may follow its universal tag and a tab. `_` is no tag."""
    universal, _, written = (name.strip() for name in cell.rpartition("\t"))
    written = "" if written == "_" else written
    if cell.startswith(_UNTRANSLATED):
        return Tag("", written)
    if universal in ("", "_"):
        return Tag(universal_tag(written), written)
    return Tag(universal_tag(universal) or universal, written)  # CoNLL-X has Penn tags there.


def tag_prefix(sample: Sequence[str]) -> str:
    """What a reader puts before its tags, given some of them."""
    return "" if are_tags(sample, known=True) else _UNTRANSLATED


def are_tags(cells: Sequence[str], *, known: bool) -> bool:
    """Whether most are Penn, Brown or universal tags, or unless `known`, look like other tags."""
    fitting = sum(
        count
        for cell, count in Counter(cells).items()
        if universal_tag(cell) or (not known and _OTHER_TAG.fullmatch(cell))
    )
    return fitting > 0.7 * len(cells)
