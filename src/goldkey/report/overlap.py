"""The overlap of two texts, as text."""

from collections import Counter

from goldkey.api.overlap import Overlap
from goldkey.report.text import number, text_table

_MEASURES = ("raw", "raw_lesk", "lesk", "precision", "recall", "f", "dice", "cosine")
_PHRASES_SHOWN = 20


def overlap_text(result: Overlap) -> str:
    figures = [(name, number(getattr(result, name))) for name in _MEASURES]
    sections = [text_table(["Measure", "Value"], figures, "<>")]
    if phrases := list(Counter(result.phrases).items()):
        table = text_table(["Shared phrase", "Times"], phrases[:_PHRASES_SHOWN], "<>", widest=80)
        rest = len(phrases) - _PHRASES_SHOWN
        sections.append(
            table + (f"\n… and {rest:,} more (--json has them all)" if rest > 0 else "")
        )
    return "\n\n".join([*sections, result.signature])
