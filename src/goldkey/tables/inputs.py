"""What was read, so that users can see that it was read as they meant."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from goldkey.errors import listed


@dataclass(frozen=True)
class InputSummary:
    """What goldkey read from one input. Every result lists these under `inputs`.

    Attributes:
        name: The file's path, or a phrase such as "the labels" for Python data.
        format: The format that it was read as.
        columns: For a table, the column or columns in each role, as in `{"score": "ll"}`.
        counts: What it holds, by plural noun, as in `{"clusters": 20, "labels": 200}`.
    """

    name: str
    format: str
    columns: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)
    counts: Mapping[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        counts = ", ".join(
            f"{count:,} {noun.removesuffix('s') if count == 1 else noun}"
            for noun, count in self.counts.items()
        )
        roles = [
            f"{role} from {listed([columns] if isinstance(columns, str) else columns, 4)}"
            for role, columns in self.columns.items()
        ]
        details = "; ".join(filter(None, [counts, *roles]))
        return f"Read {self.name} as {self.format}" + (details and f": {details}")
