"""What a source gives for a topic's name, and how it reports the names that fail."""

from typing import Any, NamedTuple

from goldkey.errors import InputError, counted, quoted

NAMES_WITH_SUGGESTIONS = 20


class ReferenceText(NamedTuple):
    text: str
    origin: dict[str, Any]
    """Where the text came from: a page and revision, or a synset."""
    note: str | None = None


def refuse_unresolved(
    source: str, problems: dict[str, str], references: dict[str, ReferenceText], identity: str
) -> None:
    """Stop on every bad name at once. `identity` is the key of `origin` that no two may share."""
    first_names: dict[str, str] = {}
    for name, reference in references.items():
        same = reference.origin[identity]
        if (other := first_names.setdefault(same, name)) != name:
            problems[name] = f"is the same {identity} as {quoted(other)}, {quoted(same)}; keep one"
    if problems:
        lines = (f"\n  {quoted(name)} {problem}" for name, problem in problems.items())
        heading = f"{source} has no sure text for {counted(len(problems), 'topic name')}:"
        raise InputError(heading + "".join(lines))
