"""Stop lists: the built-in English one, and files of one word or one NSP `/regex/` a line."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from goldkey.arguments import ENCODING, Encoding, FilePath, is_path
from goldkey.corpus.language import DEFAULT_LANGUAGE, Language
from goldkey.corpus.patterns import UserPattern
from goldkey.corpus.tokens import fold_word, tokens
from goldkey.errors import InputError, quoted
from goldkey.signature import digest
from goldkey.tables.files import numbered_lines
from goldkey.tables.input_file import InputFile

if TYPE_CHECKING:
    import polars as pl

    from goldkey.arrays import Bools
    from goldkey.corpus.words import TokenRules

_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_BETWEEN_BOUNDARIES = re.compile(r"^(\(\?i:)?\\b(.*)\\b((?(1)\)))$")


@dataclass(frozen=True)
class StopList:
    """Words and regular expressions that mark a token as saying nothing."""

    words: frozenset[str] = frozenset()
    patterns: tuple[str, ...] = ()
    mode: Literal["and", "or"] | None = None
    """NSP's `@stop.mode`: an n-gram is hidden if all, or any, of its words are stop words."""

    def matches(self, words: "pl.Series", rules: "TokenRules") -> "Bools":
        """Which of a corpus's words are stop words. Only a whole word matches, in any case."""
        import numpy as np

        words = words.fill_null("")
        if rules.keep_case:
            words = replace(rules, keep_case=False).folded(words)
        if rules.split_words:
            listed, pattern = self._tokens, self._pattern
        else:
            listed, pattern = self._whole_words(bool(rules.pattern)), self._whole_word_pattern
        is_stopped = words.is_in(list(listed)).to_numpy(writable=True)
        if pattern:
            is_stopped |= np.array(pattern.is_in(words.to_list()), bool)
        return is_stopped

    def drops(self, token: str) -> bool:
        """Whether one of the scorers' tokens is a stop word, or a piece of one."""
        return token in self._tokens or bool(self._pattern and self._pattern.is_in([token])[0])

    def drops_classic(self, token: str) -> bool:
        """The Perl tool's rule: a stop word anywhere in the token, as in `well-known`."""
        return not self.words.isdisjoint(_ASCII_WORD.findall(token)) or bool(
            self._classic_pattern and self._classic_pattern.is_in([token])[0]
        )

    @cached_property
    def name(self) -> str:
        """For signatures."""
        if self == ENGLISH:
            return "english"
        rules = [*sorted(self.words), *sorted(self.patterns)]
        return digest([*rules, self.mode or ""]) if rules else "none"

    def _whole_words(self, may_be_cut: bool) -> frozenset[str]:
        if self != ENGLISH:
            return frozenset(map(fold_word, self.words))
        # Where contractions stay whole, `d` and `t` are words, as in `vitamin d` and `t cells`.
        return (self.words if may_be_cut else _FUNCTION_WORDS) | _CONTRACTIONS

    @cached_property
    def _tokens(self) -> frozenset[str]:
        return frozenset(token for word in self.words for token in tokens(word))

    @cached_property
    def _pattern(self) -> UserPattern | None:
        return _any_of(self.patterns, "i")

    @cached_property
    def _whole_word_pattern(self) -> UserPattern | None:
        """Lists write `\\b[Ww]ell\\b` for a whole word, so it must not match `well-being`."""
        anchored = [_BETWEEN_BOUNDARIES.sub(r"\1^(?:\2)$\3", pattern) for pattern in self.patterns]
        return _any_of(anchored, "i")

    @cached_property
    def _classic_pattern(self) -> UserPattern | None:
        compound = (rf"\b{re.escape(w)}\b" for w in self.words if not _ASCII_WORD.fullmatch(w))
        return _any_of([*self.patterns, *compound], "a")


def _any_of(patterns: Sequence[str], flag: str) -> UserPattern | None:
    """In `(?|…)`, each pattern's groups keep their own numbers."""
    either = f"(?{flag})(?|" + "|".join(f"(?:{pattern})" for pattern in patterns) + ")"
    return UserPattern(either, "a pattern of the stop list") if patterns else None


# Function words only: a content word on a stop list silently hides evidence.
_ENGLISH_WORDS = """
a an the this that these those each every either neither some any no all both few many much
more most less least several such other others another own same
i me my mine myself we us our ours ourselves you your yours yourself yourselves
he him his himself she her hers herself it its itself they them their theirs themselves
who whom whose which what whoever whatever whichever
anybody anyone anything everybody everyone everything nobody none nothing
somebody someone something
about above across after against along amid among amongst around as at before behind below
beneath beside besides between beyond by despite down during except for from in inside into
near of off on onto out outside over per since than through throughout till to toward towards
under unlike until up upon versus via with within without
and or nor but so yet if unless because although though while whilst whereas whether
when whenever where wherever why how whereby wherein
be am is are was were been being have has had having do does did doing done
can cannot could may might must ought shall should will would
not also again almost already always ever never often only just even still too very quite rather
here there then now thus hence therefore however moreover furthermore nevertheless otherwise
else instead perhaps sometimes etc
"""
_PIECES_OF_CONTRACTIONS = """
s t d ll m re ve don doesn didn isn aren wasn weren hasn haven hadn
couldn shouldn wouldn mustn needn
"""
# The last line has the halves into which treebanks and spaCy cut them.
_ENGLISH_CONTRACTIONS = """
i'm i've i'll i'd we're we've we'll we'd you're you've you'll you'd they're they've they'll they'd
he's he'll he'd she's she'll she'd it's it'll it'd that's that'll there's there'll here's let's
who's who're who've who'll who'd what's what're what'll where's when's why's how's
isn't aren't wasn't weren't ain't hasn't haven't hadn't don't doesn't didn't
can't couldn't won't wouldn't shan't shouldn't mustn't mightn't needn't oughtn't
could've would've should've might've must've
n't 's 'm 're 've 'll 'd
"""
_FUNCTION_WORDS = frozenset(_ENGLISH_WORDS.split())
_CONTRACTIONS = frozenset(_ENGLISH_CONTRACTIONS.split())
ENGLISH = StopList(_FUNCTION_WORDS.union(_PIECES_OF_CONTRACTIONS.split()))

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
