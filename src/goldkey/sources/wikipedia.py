"""Fetching each topic's article. A name never becomes another page without a note."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

from goldkey.errors import SourceError, listed, option, quoted
from goldkey.progress import Progress
from goldkey.sources.cache import Entry, cache_folder
from goldkey.sources.mediawiki import MediaWiki, Refusal
from goldkey.sources.reference import ReferenceText, refuse_unresolved
from goldkey.sources.scripts import variant_for
from goldkey.tables.names import fold_name

_LEADS_IN_A_REPLY = 20
_ADDRESS_CHARACTERS = 6000
_NAMES_WITH_SUGGESTIONS = 20
_NOT_IN_TITLES = re.compile(r"[#|<>\[\]{}\x00-\x1f\x7f]|&num;")
_MISSING = "has no page"


class Article(NamedTuple):
    page: str
    revision: int
    text: str


Outcome = Article | str
"""A name's article, or what is wrong with the name."""


@dataclass
class Wikipedia:
    wiki: MediaWiki
    length: int | None
    refresh: bool
    progress: Progress
    language: str = ""

    def references(self, names: Sequence[str]) -> dict[str, ReferenceText]:
        self._outcomes: dict[str, Outcome] = {}
        self._variant = variant_for(self.language, names)
        self._total, self._is_cached = len(names), True
        with closing(self.wiki):
            self._resolve(names)
            problems = {n: o for n in names if isinstance(o := self._outcomes[n], str)}
            for name in list(problems)[:_NAMES_WITH_SUGGESTIONS]:
                others = [t for t in self._search(name, "text") if not _is_title_of(name, t)][:3]
                problems[name] += f"; try {listed(others)}" if others else "; use a page's title"
        found = {
            n: self._reference(n, o) for n, o in self._outcomes.items() if not isinstance(o, str)
        }
        refuse_unresolved(self.wiki.name, problems, found, "page")
        return found

    def _resolve(self, names: Sequence[str]) -> None:
        wanted = []
        for name in names:
            if sign := _NOT_IN_TITLES.search(name):
                self._outcomes[name] = f"holds {quoted(sign[0])}, which no title can"
            elif len(name.encode(errors="replace")) > 255:
                self._outcomes[name] = "is too long for a title"
            elif article := self._cached(name):
                self._outcomes[name] = article
            else:
                wanted.append(name)
        for batch in _batches(wanted):
            for name, lead in self._fetch(batch, lead_only=True).items():
                self._outcomes[name] = self._settled(name, lead)
                self._report("fetching pages")

    def _cached(self, name: str) -> Article | None:
        if self.refresh:
            return None
        if (lead := self._entry(name, "lead").read()) and self._suffices(Article(*lead)):
            return Article(*lead)
        whole = self._entry(name, "whole").read() if self.length else None
        return Article(*whole) if whole else None

    def _suffices(self, lead: Article) -> bool:
        return len(lead.text) >= (self.length or 1)

    def _settled(self, name: str, found: Outcome) -> Outcome:
        """From a name's first answer to its final one, which is cached if it is an article."""
        if found == _MISSING:
            for title in self._search(name, "nearmatch")[:1]:
                if fold_name(title) == fold_name(name.replace("_", " ")):
                    found = self._fetch([title], lead_only=True)[title]
        for kind in ("lead", "whole") if self.refresh else ():
            self._entry(name, kind).remove()
        if isinstance(found, Article) and found.text:
            self._is_cached &= self._entry(name, "lead").write(tuple(found))
        if isinstance(found, Article) and self.length and not self._suffices(found):
            found = self._fetch([found.page], lead_only=False)[found.page]
            if isinstance(found, Article) and found.text:
                self._is_cached &= self._entry(name, "whole").write(tuple(found))
        if isinstance(found, Article) and not found.text:
            return (
                "has no text"
                if self.length
                else f"has an empty lead ({option('length')} reads past it)"
            )
        return found

    def _fetch(self, names: Sequence[str], lead_only: bool) -> dict[str, Outcome]:
        titles = [unicodedata.normalize("NFC", name) for name in names]
        parameters = {
            "titles": "|".join(titles),
            "prop": "extracts|pageprops|info",
            "ppprop": "disambiguation",
            "redirects": 1,
            "converttitles": 1,
            "explaintext": 1,
            "exsectionformat": "plain",
            **({"variant": self._variant.code} if self._variant.code else {}),
            **({"exintro": 1} if lead_only else {}),
        }
        replies, more = _Replies(), dict[str, Any]()
        for _ in range(len(names) + 1):
            reply = self.wiki.query(self._report, **parameters, **more)
            if "extracts" in str(reply.get("warnings", {}).get("query", "")):
                raise SourceError(f"{self.wiki.name} gives no plain text; it needs TextExtracts")
            replies.add(reply.get("query", {}))
            if not (more := reply.get("continue", {})):
                break
        try:
            return {name: replies.outcome(title) for name, title in zip(names, titles, strict=True)}
        except KeyError as error:
            raise SourceError(
                f"{self.wiki.name} left {error} out of its reply; run again"
            ) from error

    def _search(self, name: str, how: str) -> list[str]:
        words = name if how == "nearmatch" else " ".join(re.findall(r"\w+", name)[:20])
        with suppress(Refusal):  # Some wikis have no search.
            reply = self.wiki.query(
                self._report, list="search", srsearch=words, srwhat=how, srprop=""
            )
            return [hit["title"] for hit in reply.get("query", {}).get("search", [])]
        return []

    def _reference(self, name: str, article: Article) -> ReferenceText:
        note = self._variant.note
        if not self._is_cached:
            note = f"cannot keep pages in {cache_folder()}; set GOLDKEY_CACHE_DIR to a folder"
        if not _is_title_of(name, article.page):
            note = f"{quoted(name)} is read as the page {quoted(article.page)}"
        return ReferenceText(
            article.text, {"page": article.page, "revision": article.revision}, note
        )

    def _entry(self, name: str, kind: str) -> Entry:
        key = self.wiki.address, unicodedata.normalize("NFC", name), kind, self._variant.code
        return Entry("wikipedia", *filter(None, key))

    def _report(self, task: str) -> None:
        self.progress(task, len(self._outcomes), self._total)


class _Replies:
    """The parts of one answer, which `continue` may spread over several replies."""

    def __init__(self) -> None:
        self._pages: dict[str, dict[str, Any]] = {}
        self._steps: dict[str, dict[str, Any]] = {}
        self._elsewhere: set[str] = set()

    def add(self, query: dict[str, Any]) -> None:
        for kind in ("normalized", "converted", "redirects"):
            self._steps |= {step["from"]: step for step in query.get(kind, [])}
        self._elsewhere |= {link["title"] for link in query.get("interwiki", [])}
        for page in query.get("pages", []):
            self._pages.setdefault(page["title"], {}).update(page)

    def outcome(self, title: str) -> Outcome:
        seen = set()
        while step := self._steps.get(title):
            if title in seen:
                return "is a redirect loop"
            seen.add(title)
            title = step["to"]
            if step.get("tofragment"):
                return f"is only a section of {quoted(title)}, whose lead is about something else"
        if title in self._elsewhere:
            return "leads to another wiki"
        page = self._pages[title]
        if page.get("invalid") or page.get("special") or page["ns"] < 0:
            return "is no article's title"
        if page.get("missing"):
            return _MISSING
        if "disambiguation" in page.get("pageprops", {}):
            return "is a disambiguation page"
        return Article(title, page["lastrevid"], page["extract"].strip())


def _is_title_of(name: str, title: str) -> bool:
    """A wiki reads an underscore as a space, and the first letter in either case."""
    name = unicodedata.normalize("NFC", name).replace("_", " ")
    return name[1:] == title[1:] and name[:1].casefold() == title[:1].casefold()


def _batches(names: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for name in names:
        too_long = len(quote("|".join([*batch, name]), errors="replace")) > _ADDRESS_CHARACTERS
        if len(batch) == _LEADS_IN_A_REPLY or too_long:
            yield batch
            batch = []
        batch.append(name)
    if batch:
        yield batch
