"""The `lesk-classic` scorer: `lesk` with the Perl tool's tokens and stop rule."""

from collections.abc import Iterator, Sequence

from goldkey.corpus.tokens import classic_spans, classic_tokens
from goldkey.labels.scorers.documents import Words
from goldkey.labels.scorers.named.lesk import Lesk
from goldkey.labels.scorers.parts import ScorerParts


class ClassicLesk(Lesk):
    name = "lesk-classic"

    def term_of(self, token: str) -> str | None:
        return None if self.stoplist.drops_classic(token) else token

    def text_words(self, text: str) -> Words:
        return classic_tokens(text)

    def spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        return classic_spans(text)

    def label_words(self, labels: Sequence[str]) -> Words:
        return classic_tokens(", ".join(labels))


def make(parts: ScorerParts) -> ClassicLesk:
    return ClassicLesk(parts.english_stoplist())
