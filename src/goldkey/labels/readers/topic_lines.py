"""Topics as people print them: a heading such as `Topic 0:`, with its words beside or below."""

import re
from collections import Counter

from goldkey.errors import quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.headings import KEYWORDS, TOPIC_WORD, is_label_name
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.values import SEPARATOR, are_lists, clusters_of
from goldkey.tables.files import numbered_lines
from goldkey.tables.names import most
from goldkey.tables.numbers import is_number

_ID = r"(?P<id>-?\d{1,9})(?!\.?\d)"
_ASIDE = r"(?: ?[(\[][^()\[\]'\"]{0,80}[)\]])?"
_MARK = r" *+(?:[:：]|=+>?|-+>|[-–—|]++(?=\s|$)) *+"
_TOPIC = rf"{TOPIC_WORD}[ _#:.]{{0,4}}(?:(?:id|no|number)[ #:.]{{0,3}})?{_ID}(?:th)?"
_BEFORE = rf"(?:(?:[\w ]{{1,40}} (?:for|of|in)|[a-z]{{1,9}}(?= {_TOPIC.replace('?P<id>', '')}:)) )?"
_END = r"(?: [\w ]{0,20}(?:words|terms))?[ *=#.-]*+$"
_AFTER = rf"(?:(?P<field> [^\W\d][\w ]{{0,30}}?)??{_ASIDE}{_MARK}|{_END}| (?=[\[(]))"
_TOPIC_HEADING = re.compile(rf"(?i){_BEFORE}{_TOPIC}{_ASIDE}{_AFTER}")
_OTHER_HEADINGS = (
    (re.compile(rf"(?i){_TOPIC} ++"), 0.6),
    (re.compile(rf"(?P<stem>[^\W\d_]{{1,20}})[ _#]{{0,3}}{_ID}{_ASIDE}{_MARK}"), 0),
    (re.compile(rf"{_ID}(?:{_ASIDE}{_MARK}|[.)] ++)"), 0.25),
    (re.compile(r"(?P<id>-1|\d{1,3}) ++"), 0.6),
)
"""Each with the share of lines that it must start, by how easily words could pass for it."""
_NAME_BESIDE = re.compile(r"(?P<id>[^\W\d][^:：,;\t\"]{0,60})(?:: ++(?![\d.]++(?:,|$))|：)")
_NAME_ABOVE = re.compile(r"(?P<id>[^\W\d][^,;:\t]{0,60}):?$")

_ENDS_IN_COLON = re.compile(r"(?P<id>[^:\t]{1,80}):$")
_WEIGHT = r"-?\d[\d.e-]*+(?:[,;]?$|[,; \n]++[^,:]++:)"
_FIELD = re.compile(rf"([^\W\d][\w ()-]{{0,30}}?) *+[:：] *+(?P<weight>(?={_WEIGHT}))?")
_OWN_NAME = re.compile(rf"[^:：\n\[]++[:：] *+(?!{_WEIGHT})(?=.)")
_DECORATION = re.compile(r"^(?:[#>*=•–—]++\s*+|-++(?!\d)\s*+)++")
_BULLET = re.compile(r"^(?:(?:[#>*•–-]++|\d{1,3}[.):])\s++)++")
_WORD_AND_NUMBER = re.compile(r"(.*\S)\s++(\d++(?:\.\d++)?)")

Fields = dict[str, list[tuple[int, str]]]
"""The numbered lines under one heading, by the field that they belong to, such as stm's FREX."""


def _lines(text: str) -> list[tuple[int, str]]:
    """Without rules, and without Markdown's bold."""
    return [x for x in numbered_lines(text.replace("**", "")) if re.search(r"[\w\])]", x[1])]


def _heading_pattern(source: LabelInput) -> re.Pattern[str] | None:
    lines = [_DECORATION.sub("", line) for _, line in _lines(source.opening)]
    if any(map(_TOPIC_HEADING.match, lines)):
        return _TOPIC_HEADING
    for pattern, share in _OTHER_HEADINGS if lines else ():
        stems = Counter(x.groupdict().get("stem") for x in map(pattern.match, lines) if x)
        if max(stems.values(), default=0) >= max(share * len(lines), min(2, len(lines))):
            return pattern
    # Below the title, a plain line is one more name: `Sport: Golf` beside `Cooking` is no heading.
    is_each_marked = all(re.search(r"[:：]|,.*,|[.!?]$", line) for line in lines[1:])
    if is_each_marked and most(map(_NAME_BESIDE.match, lines)):
        return _NAME_BESIDE
    if lines and _ENDS_IN_COLON.match(lines[0]) and any(map(_ENDS_IN_COLON.match, lines[2:])):
        return _ENDS_IN_COLON
    alternates = all(bool(_NAME_ABOVE.match(x)) == (n % 2 == 0) for n, x in enumerate(lines))
    return _NAME_ABOVE if alternates and lines[3:] and all(map(_is_list, lines[1::2])) else None


def is_topic_lines(source: LabelInput) -> bool:
    return _heading_pattern(source) is not None


def read_topic_lines(source: LabelInput) -> Clusters:
    topics = _topics(source, _heading_pattern(source) or _TOPIC_HEADING)
    filled = Counter(name for topic in topics.values() for name, lines in topic.items() if lines)
    usual = [name for name, count in filled.items() if 2 * count > len(topics)]
    usual = [name for name in usual if name in KEYWORDS] or usual
    best = max(usual, key=lambda name: (not name, is_label_name(name)), default="")
    if wanted := source.choose([name for name in filled if name], best):
        source.columns["label"] = wanted
    values = [_joined(source, _lines_of(fields, wanted)) for fields in topics.values()]
    # In `1. Baking: flour, yeast, oven`, a name stands before each topic's keywords.
    rests = [x[name.end() :] for x in values if isinstance(x, str) and (name := _OWN_NAME.match(x))]
    are_keywords = source.labels_are == "keywords" or (not source.labels_are and are_lists(rests))
    chosen = rests if are_keywords and len(rests) == len(values) else values
    return clusters_of(source, zip(topics, chosen, strict=True), wanted)


def _topics(source: LabelInput, pattern: re.Pattern[str]) -> dict[str, Fields]:
    topics: dict[str, Fields] = {}
    fields, name = None, ""
    for number, line in _lines(source.text):
        if heading := pattern.match(_DECORATION.sub("", line)):
            fields = topics.setdefault(cluster_id(heading["id"]), {})
            name = (heading.groupdict().get("field") or "").strip()
        elif fields is None:
            source.note(f"read {quoted(line)} as a title", number)
            continue
        line = heading.string[heading.end() :] if heading else _BULLET.sub("", line)
        above = [text for _, text in fields.get(name, [])[:2]]
        if (field := _FIELD.match(line)) and _opens_field(field, above, bool(heading)):
            name, line = field[1], line[field.end() :]
        elif not (heading or name) and _is_name_above(above, line):
            fields["Name"] = fields.pop("")
        if heading and fields.get(name):
            remedy = "keep one, and give each run a file of its own"
            raise source.error(f"topic {heading['id']} stands twice; {remedy}", number)
        fields.setdefault(name, []).extend([(number, line)] if line else [])
    return topics


def _lines_of(fields: Fields, wanted: str) -> list[tuple[int, str]]:
    """With no field in common, a topic's only field, as in `Baking: rye`, is its own name."""
    named = [(number, f"{name}: {line}") for name in fields for number, line in fields[name]]
    return fields.get(wanted) or (named if len(named) == 1 and not wanted else [])


def _opens_field(field: re.Match[str], above: list[str], is_beside_heading: bool) -> bool:
    """`Keywords: …` does. `Topic 0: Sport: Golf` is a name, and `tea: 0.3` a word's weight."""
    if field["weight"] is not None:
        return bool(above) and not re.search(r": *-?\d", above[0])
    return not is_beside_heading or is_label_name(field[1])


def _is_name_above(above: list[str], line: str) -> bool:
    """As `Topic 0: Baking` is above `flour, yeast`."""
    return len(above) == 1 and _is_list(line) and are_lists([line]) and not are_lists(above)


def _is_list(line: str) -> bool:
    """As opposed to one label, which may have a weight or a comma after it."""
    words = [word for word in re.split(r"[\s,:;()]+", line) if word and not is_number(word)]
    return len(words) > 3 or (len(words) > 1 and _is_separated(line) and "\t" not in line)


def _is_separated(line: str) -> bool:
    return line[0] in "[(" or bool(SEPARATOR.search(line.rstrip(",")))


def _joined(source: LabelInput, lines: list[tuple[int, str]]) -> str | list[str]:
    """One topic's lines as one value. A list may wrap, or have a label on each line."""
    kept, depth = list[str](), 0
    for number, line in lines:
        if not kept or depth > 0 or kept[-1].endswith((",", "+")) or _goes_on(kept[0], line):
            kept.append(line)
            depth += line.count("[") - line.count("]")
        else:
            source.note(f"skipped {quoted(line)}; any labels belong on the line above", number)
    # Lines like `flour 120` whose numbers fall, perhaps below a header, are words with counts.
    rows = [found for line in kept if (found := _WORD_AND_NUMBER.fullmatch(line))]
    counts = [float(row[2]) for row in rows]
    if rows[1:] and [row[0] for row in rows] in (kept, kept[1:]) and counts[::-1] == sorted(counts):
        return [row[1].rstrip(" :,") for row in rows]
    is_spaced = len(kept) > 1 and _is_list(kept[0]) and not any(map(_is_separated, kept))
    return (" " if is_spaced else "\n").join(kept)


def _goes_on(first: str, line: str) -> bool:
    """Whether a line is more of the list that `first` began, and not a remark or a document."""
    if re.search(r" \w+[.!?]$", line):
        return False
    if not _is_list(first):
        return not _is_list(line)
    if _is_separated(first):
        return "," in first and "," in line
    return line.islower() and not re.search(r"[.,:=!?]", line) and len(line) < len(first) + 20
