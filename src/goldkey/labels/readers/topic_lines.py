"""Topics as people print them: a heading such as `Topic 0:`, with its words beside or below."""

import re
from collections import Counter

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.headings import KEYWORDS, TOPIC_WORD, is_label_name
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.splitting import SEPARATOR, are_lists
from goldkey.labels.readers.values import clusters_of
from goldkey.tables.files import numbered_lines
from goldkey.tables.names import column_key
from goldkey.tables.numbers import is_number

_ID = r"(?P<id>-?\d{1,9})(?!\.?\d)"
_ASIDE = r"(?: ?[(\[][^()\[\]'\"]{0,80}[)\]])?"
_MARK = r"[ *]*+(?:[:：]|=+>?|-+>|[-–—|]++(?=\s|$))[ *]*+"
_END = r"[ *=#.-]*+$"
_TOPIC = rf"{TOPIC_WORD}[ _#:.]{{0,4}}(?:(?:id|no|number)[ #:.]{{0,3}})?{_ID}(?:th)?"
_WORDS = r"(?: [\w ]{0,20}(?:words|terms))?"

_TOPIC_HEADING = re.compile(
    rf"(?i)(?:(?:[\w ]{{1,40}} (?:for|of|in)|[a-z]{{1,9}}(?= {_TOPIC.replace('?P<id>', '')}:)) )?"
    rf"{_TOPIC}{_ASIDE}"
    rf"(?:(?P<field> [^\W\d][\w ]{{0,30}}?)??{_ASIDE}{_MARK}|{_WORDS}{_END}| (?=[\[(]))"
)
# Each of these must start most lines, as it could start a line of words by chance.
_OTHER_HEADINGS = (
    re.compile(rf"(?i){_TOPIC} ++"),
    re.compile(rf"(?P<stem>[^\W\d_]{{0,20}})[ _#]{{0,3}}{_ID}{_ASIDE}{_MARK}"),
    re.compile(r"(?P<id>-1|\d{1,3})[.)]? ++"),
    re.compile(r"(?P<id>[^\W\d][^:：,;\t\"]{0,60})(?:: ++(?![\d.]++(?:,|$))|：)"),
)
_NAMES_ABOVE = (
    re.compile(r"(?P<id>[^\W\d][^,;:\t]{0,60}):$"),
    re.compile(r"(?P<id>[^\W\d][^,;:\t]{0,60})$"),
)
_FIELD = re.compile(r"\**+([^\W\d][\w ()-]{0,30}?)[ *]*+[:：][ *]*+(.*)")
_STARTS_WITH_WEIGHT = re.compile(r"-?\d[\d.e-]*+(?:[,;]?$|[,; ]++[^,:]++:)")
_DECORATION = re.compile(r"^(?:[#>*=•–—]++\s*+|-++(?!\d)\s*+)++")
_BULLET = re.compile(r"^(?:(?:[#>*•–-]++|\d{1,3}[.):])\s++)++")
_WORD_AND_NUMBER = re.compile(r"(.*\S)\s++(\d++(?:\.\d++)?)")


Lines = list[tuple[int, str]]
Fields = dict[str, Lines]
"""The lines under one heading, by the field that they belong to, such as stm's FREX."""


def _undecorated(line: str) -> str:
    return line if line[0].isalnum() else _DECORATION.sub("", line)


def _heading_pattern(source: LabelInput) -> re.Pattern[str] | None:
    lines = [bare for _, line in numbered_lines(source.opening) if (bare := _undecorated(line))]
    if any(_TOPIC_HEADING.match(line) for line in lines):
        return _TOPIC_HEADING
    for pattern in _OTHER_HEADINGS:
        found = [heading for line in lines if (heading := pattern.match(line))]
        stems = Counter(heading.groupdict().get("stem") for heading in found)
        has_stem = len(stems) == 1 and all(stems) and len(found) > 1
        if found and (has_stem or len(found) >= max(len(lines) - 2, len(lines) // 2 + 1)):
            return pattern
    for pattern in _NAMES_ABOVE:
        alternates = all(bool(pattern.match(x)) == (n % 2 == 0) for n, x in enumerate(lines))
        if alternates and len(lines) > 3 and all(map(_holds_several, lines[1::2])):
            return pattern
    return None


def is_topic_lines(source: LabelInput) -> bool:
    return _heading_pattern(source) is not None


def read_topic_lines(source: LabelInput) -> Clusters:
    if (pattern := _heading_pattern(source)) is None:
        raise source.is_not("a file of lines like 'Topic 0: tea, cup'")
    topics = _topics(source, pattern)
    if wanted := _label_field(source, list(topics.values())):
        source.columns["label"] = wanted
    entries = [
        (topic, _joined(source, _lines_of(source, f, wanted))) for topic, f in topics.items()
    ]
    return clusters_of(source, entries, wanted, fewest_words=3)


def _topics(source: LabelInput, pattern: re.Pattern[str]) -> dict[str, Fields]:
    topics: dict[str, Fields] = {}
    fields, name = None, ""
    for number, line in numbered_lines(source.text):
        if not re.search(r"[\w\])]", line):
            continue
        if heading := pattern.match(_undecorated(line)):
            fields = topics.setdefault(cluster_id(heading["id"]), {})
            name = (heading.groupdict().get("field") or "").strip()
            line = heading.string[heading.end() :]
        elif fields is None:
            source.note_title(number, line)
            continue
        else:
            line = _BULLET.sub("", line)
        above = [text for _, text in fields.get(name, [])]
        named = _FIELD.fullmatch(line)
        # `tea: 0.3` is a word with its weight, unless a line without a weight came before it.
        if named and (not _STARTS_WITH_WEIGHT.match(named[2]) or (above and ":" not in above[0])):
            name, line = named[1], named[2]
        elif not heading and not name and _is_name_above_words(above, line):
            fields["Name"] = fields.pop("")
        lines = fields.setdefault(name, [])
        if heading and lines:
            raise InputError(
                f"{source.name}, line {number}: topic {heading['id']} stands twice; keep one, "
                "and give each run a file of its own"
            )
        if line:
            lines.append((number, line))
    return topics


def _is_name_above_words(above: list[str], line: str) -> bool:
    """As `Topic 0: Baking` is above `flour, yeast`."""
    return len(above) == 1 and _holds_several(line) and are_lists([line]) and not are_lists(above)


def _holds_several(line: str) -> bool:
    """As opposed to one label, which may have a weight or a comma after it."""
    words = [word for word in re.split(r"[\s,:;()]+", line) if word and not is_number(word)]
    return len(words) > 3 or (len(words) > 1 and _is_separated(line) and "\t" not in line)


def _is_separated(line: str) -> bool:
    return line[0] in "[(" or bool(SEPARATOR.search(line.rstrip(",")))


def _label_field(source: LabelInput, topics: list[Fields]) -> str:
    """The field that the user named, or else the one most likely to hold the top words."""
    filled = Counter(name for topic in topics for name, lines in topic.items() if lines)
    if source.label_column:
        for name in filled:
            if column_key(name) == column_key(source.label_column):
                return name
        choices = listed(filter(None, filled))
        raise InputError(
            f"{source.name} has no {quoted(source.label_column)} lines; "
            + (f"give {option('label_column')} one of {choices}" if choices else "name none")
        )
    usual = [name for name, count in filled.items() if 2 * count > len(topics)]
    keywords = [name for name in usual if KEYWORDS.fullmatch(column_key(name))]
    return max(keywords or usual, key=lambda name: (not name, is_label_name(name)), default="")


def _lines_of(source: LabelInput, fields: Fields, wanted: str) -> Lines:
    """In `1. Baking: flour, yeast`, what looks like a field is the topic's own name."""
    filled = [(name, lines) for name, lines in fields.items() if lines]
    if wanted or len(filled) != 1 or not filled[0][0]:
        return fields.get(wanted, [])
    name, lines = filled[0]
    is_name = source.labels_are == "names" or not are_lists([lines[0][1]])
    return [(lines[0][0], f"{name}: {lines[0][1]}")] if len(lines) == 1 and is_name else lines


def _joined(source: LabelInput, lines: Lines) -> str | list[str]:
    """One topic's lines as one value. A list may wrap, or have a label on each line."""
    kept: list[str] = []
    depth = 0
    for number, line in lines:
        if not kept or depth > 0 or kept[-1].endswith((",", "+")) or _goes_on(kept[0], line):
            kept.append(line)
            depth += line.count("[") - line.count("]")
        else:
            source.notes.append(
                f"{source.name}, line {number}: skipped {quoted(line)}; "
                "if it holds more labels, add them to the line above"
            )
    is_spaced = len(kept) > 1 and _holds_several(kept[0]) and not any(map(_is_separated, kept))
    return _without_counts(kept) or (" " if is_spaced else "\n").join(kept)


def _goes_on(first: str, line: str) -> bool:
    """Whether a line is more of the list that `first` began, and not a remark or a document."""
    if not _holds_several(first):
        return not _holds_several(line)
    if _is_separated(first):
        return "," in first and "," in line and not line.endswith(".")
    return line.islower() and not re.search(r"[.,:=!?]", line) and len(line) < len(first) + 20


def _without_counts(lines: list[str]) -> list[str]:
    """The words of lines like `flour 120` whose numbers fall, perhaps below a header."""
    rows = [found for line in lines if (found := _WORD_AND_NUMBER.fullmatch(line))]
    numbers = [float(row[2]) for row in rows]
    is_table = len(rows) > 1 and [row[0] for row in rows] in (lines, lines[1:])
    falls = numbers == sorted(numbers, reverse=True)
    return [row[1].rstrip(" :,") for row in rows] if is_table and falls else []
