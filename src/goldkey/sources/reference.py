"""What a source gives for a topic's name, and how it reports the names that fail."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from goldkey.errors import InputError, counted, quoted


@dataclass(frozen=True)
class ReferenceText:
    text: str
    origin: dict[str, Any] = field(default_factory=dict)
    """Where the text came from: a page and revision, or a synset."""
    note: str | None = None


def refuse_unresolved(
    source: str, problems: Mapping[str, str], references: Mapping[str, ReferenceText], identity: str
) -> None:
    """Stop on every bad name at once. `identity` is the key of `origin` that no two may share."""
    problems = dict(problems)
    first_names: dict[str, str] = {}
    for name, reference in references.items():
        target = reference.origin[identity]
        if (other := first_names.setdefault(target, name)) != name:
            problems[name] = (
                f"is the same {identity} as {quoted(other)}, {quoted(target)}; keep one"
            )
    if problems:
        lines = (f"\n  {quoted(name)} {problem}" for name, problem in problems.items())
        heading = f"{source} has no sure text for {counted(len(problems), 'topic name')}:"
        raise InputError(heading + "".join(lines))
