"""Stop lists, and the built-in English one."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from goldkey.corpus.tokens import tokens
from goldkey.signature import digest

_ASCII_WORD = re.compile(r"\w+", re.ASCII)


@dataclass(frozen=True)
class StopList:
    words: frozenset[str] = frozenset()
    patterns: tuple[str, ...] = ()
    mode: Literal["and", "or"] | None = None
    """NSP's `@stop.mode`: an n-gram is hidden if all, or any, of its words are stop words."""

    def drops(self, token: str) -> bool:
        """Whether a folded token is a stop word."""
        return token in self._tokens or any(rule.search(token) for rule in self._rules)

    def drops_classic(self, token: str) -> bool:
        """The Perl tool's rule: a stop word anywhere in the token, as in `well-known`."""
        return not self.words.isdisjoint(_ASCII_WORD.findall(token)) or any(
            rule.search(token) for rule in self._classic_rules
        )

    @cached_property
    def name(self) -> str:
        """For signatures."""
        if self == ENGLISH:
            return "english"
        rules = [*sorted(self.words), *sorted(self.patterns)]
        return digest([*rules, self.mode or ""]) if rules else "none"

    @cached_property
    def _tokens(self) -> frozenset[str]:
        return frozenset(token for word in self.words for token in tokens(word))

    @cached_property
    def _rules(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern, re.IGNORECASE) for pattern in self.patterns]

    @cached_property
    def _classic_rules(self) -> list[re.Pattern[str]]:
        compound = (rf"\b{re.escape(w)}\b" for w in self.words if not _ASCII_WORD.fullmatch(w))
        return [re.compile(pattern, re.ASCII) for pattern in (*self.patterns, *compound)]


# Function words only, with the pieces that contractions split into: a content word on a stop
# list silently hides evidence.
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
s t d ll m re ve don doesn didn isn aren wasn weren hasn haven hadn
couldn shouldn wouldn mustn needn
"""
ENGLISH = StopList(frozenset(_ENGLISH_WORDS.split()))
