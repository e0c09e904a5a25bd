"""Stop list files: one word a line, or NSP's one `/regex/` a line."""

import re
from collections.abc import Iterable
from typing import Literal

from goldkey.corpus.language import DEFAULT_LANGUAGE, Language
from goldkey.corpus.patterns import UserPattern
from goldkey.corpus.stoplist import ENGLISH, StopList
from goldkey.errors import InputError, quoted
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, is_path, numbered_lines
from goldkey.tables.input_file import InputFile
from goldkey.tables.options import Encoding

StopListSource = FilePath | Iterable[str] | StopList | bool | None

_MODE = re.compile(r"@stop\.mode\s*=\s*(.*)", re.IGNORECASE)
_PATTERN = re.compile(r"/(.+)/(i?)")
_PLAIN_WORD_PATTERN = re.compile(r"\\b([a-z0-9]+)\\b")
_MODES: dict[str, Literal["and", "or"]] = {"and": "and", "or": "or"}


def load_stoplist(
    source: StopListSource, encoding: Encoding = ENCODING, language: Language = DEFAULT_LANGUAGE
) -> StopList:
    """None is the language's list, False or "none" no list; else "english", a file or words."""
    if source is None or source is True:
        return ENGLISH if language.is_english else StopList(language.stop_words)
    if source is False:
        return StopList()
    if isinstance(source, str) and source == "english":
        return ENGLISH
    if isinstance(source, StopList):
        return source
    if is_path(source):
        if source == "none":
            return StopList()
        return parse_stoplist(InputFile(str(source), encoding).text, str(source))
    return StopList(frozenset(word.lower() for word in source))


def parse_stoplist(text: str, name: str) -> StopList:
    words: set[str] = set()
    patterns = []
    mode = None
    for number, line in numbered_lines(text):
        where = f"{name}, line {number}"
        if setting := _MODE.fullmatch(line):
            if not (mode := _MODES.get(setting[1].lower())):
                raise InputError(f"{where}: @stop.mode is AND or OR, not {quoted(setting[1])}")
        elif not (rule := _PATTERN.fullmatch(line)):
            words.add(line.lower())
        elif word := _PLAIN_WORD_PATTERN.fullmatch(rule[1]):
            words.add(word[1])  # A set look-up is far quicker than hundreds of patterns.
        else:
            patterns.append(f"(?i:{rule[1]})" if rule[2] else rule[1])
            try:
                UserPattern(f"(?a){patterns[-1]}", where)
            except ValueError as error:
                raise InputError(f"{where}: fix the pattern {quoted(line)}: {error}") from error
    return StopList(frozenset(words), tuple(patterns), mode)
