"""Fetching each topic's article. A name never becomes another page without a note."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

from goldkey.errors import SourceError, listed, option, quoted
from goldkey.progress import Progress
from goldkey.sources.cache import Entry, cache_folder
from goldkey.sources.mediawiki import VARIANT, MediaWiki, Refusal
from goldkey.sources.reference import NAMES_WITH_SUGGESTIONS, ReferenceText, refuse_unresolved
from goldkey.tables.names import fold_name

_LEADS_IN_A_REPLY = 20
_ADDRESS_CHARACTERS = 6000
_NOT_IN_TITLES = re.compile(r"[#|<>\[\]{}\x00-\x1f\x7f]|&num;")
_MISSING = "has no page"
_SCRIPT_NOTES = {
    "zh-hans": ("Simplified Chinese", "zh-hant"),
    "zh-hant": ("Traditional Chinese", "zh-hans"),
    "sr-ec": ("Cyrillic", "sr-el"),
    "sr-el": ("Latin script", "sr-ec"),
}


class Article(NamedTuple):
    page: str
    revision: int
    lead: str
    whole: str = ""
    """Fetched only if the lead is shorter than a text that was asked for."""


Outcome = Article | str
"""A name's article, or what is wrong with the name."""


@dataclass
class Wikipedia:
    wiki: MediaWiki
    length: int | None
    refresh: bool
    progress: Progress
    language: str

    def references(self, names: Sequence[str]) -> dict[str, ReferenceText]:
        self._variant, self._note = _variant(self.language, "".join(names))
        self._total = len(names)
        self._outcomes = {name: known for name in names if (known := self._without_asking(name))}
        for batch in _batches([name for name in names if name not in self._outcomes]):
            for name, lead in self._fetch(batch, exintro=1).items():
                self._outcomes[name] = self._settled(name, lead)
                self._report("fetching pages")
        problems = {n: o for n in names if isinstance(o := self._outcomes[n], str)}
        for name in list(problems)[:NAMES_WITH_SUGGESTIONS]:
            hits = self._search(" ".join(re.findall(r"\w+", name)[:20]), "text")
            others = [title for title in hits if not _is_title_of(name, title)][:3]
            problems[name] += f"; try {listed(others)}" if others else "; use a page's title"
        outcomes = self._outcomes.items()
        found = {n: self._reference(n, one) for n, one in outcomes if isinstance(one, Article)}
        refuse_unresolved(self.wiki.name, problems, found, "page")
        return found

    def _without_asking(self, name: str) -> Outcome | None:
        if sign := _NOT_IN_TITLES.search(name):
            return f"holds {quoted(sign[0])}, which no title can"
        if len(name.encode(errors="replace")) > 255:
            return "is too long for a title"
        kept = None if self.refresh else self._entry(name).read()
        return Article(*kept) if kept and self._text(Article(*kept)) else None

    def _text(self, article: Article) -> str:
        """Empty if what was fetched does not do."""
        return article.whole if len(article.lead) < (self.length or 0) else article.lead

    def _settled(self, name: str, found: Outcome) -> Outcome:
        """From a name's first answer to its final one, which is cached if it is an article."""
        for title in self._search(name, "nearmatch")[:1] if found == _MISSING else ():
            if fold_name(title) == fold_name(name.replace("_", " ")):
                found = self._fetch([title], exintro=1)[title]
        if isinstance(found, Article) and self.length and not self._text(found):
            page = self._fetch([found.page])[found.page]
            found = found._replace(whole=page.lead) if isinstance(page, Article) else page
        if isinstance(found, Article) and not self._text(found):
            empty_lead = f"has an empty lead ({option('length')} reads past it)"
            found = "has no text" if self.length else empty_lead
        if isinstance(found, str):
            self._entry(name).remove()
        elif not self._entry(name).write(tuple(found)):
            self._note = f"cannot keep pages in {cache_folder()}; set GOLDKEY_CACHE_DIR to a folder"
        return found

    def _fetch(self, names: Sequence[str], **parameters: Any) -> dict[str, Outcome]:
        """Without `exintro`, an article's lead is all of it."""
        titles = {name: unicodedata.normalize("NFC", name) for name in names}
        parameters |= {
            "titles": "|".join(titles.values()),
            "prop": "extracts|pageprops|info",
            "ppprop": "disambiguation",
            "redirects": 1,
            "converttitles": 1,
            "explaintext": 1,
            "exsectionformat": "plain",
            "variant": self._variant or None,
        }
        # One answer may be spread over several replies. Each title's parts are joined here.
        parts: dict[str, dict[str, Any]] = defaultdict(dict)
        more: dict[str, Any] = {}
        for _ in range(len(names) + 1):
            reply = self.wiki.query(self._report, **parameters, **more)
            if "extracts" in str(reply.get("warnings", {}).get("query", "")):
                raise SourceError(f"{self.wiki.name} gives no plain text; it needs TextExtracts")
            for kind in ("normalized", "converted", "redirects", "interwiki", "pages"):
                for part in reply.get("query", {}).get(kind, []):
                    parts[part.get("from") or part["title"]] |= part
            if not (more := reply.get("continue", {})):
                break
        try:
            return {name: _outcome(title, parts) for name, title in titles.items()}
        except KeyError as error:
            raise SourceError(f"{self.wiki.name} sent no {error} for a page; run again") from error

    def _search(self, words: str, how: str) -> list[str]:
        with suppress(Refusal):  # Some wikis have no search.
            reply = self.wiki.query(self._report, list="search", srsearch=words, srwhat=how)
            return [hit["title"] for hit in reply.get("query", {}).get("search", [])]
        return []

    def _reference(self, name: str, article: Article) -> ReferenceText:
        renamed = f"{quoted(name)} is read as the page {quoted(article.page)}"
        note = self._note if _is_title_of(name, article.page) else renamed
        origin = {"page": article.page, "revision": article.revision}
        return ReferenceText(self._text(article), origin, note)

    def _entry(self, name: str) -> Entry:
        title = unicodedata.normalize("NFC", name)
        return Entry("wikipedia", self.wiki.address, title, self._variant)

    def _report(self, task: str) -> None:
        self.progress(task, len(self._outcomes), self._total)


def _variant(language: str, names: str) -> tuple[str, str | None]:
    """Chinese and Serbian pages are in mixed scripts, which the wiki converts on request.

    This is the variant that the code names; or else that of the topics' names, with a note.
    """
    if language == "zh":
        simplified, traditional = (len(names.encode(c, "ignore")) for c in ("gb2312", "big5"))
        code = "zh-hant" if traditional > simplified else "zh-hans"
    elif language == "sr":
        code = "sr-ec" if re.search("[Ѐ-ӿ]", names) else "sr-el"
    else:
        return language if VARIANT.fullmatch(language) else "", None
    script, other = _SCRIPT_NOTES[code]
    return code, f"the pages are in {script}; {option('language', other)} changes that"


def _outcome(title: str, parts: dict[str, dict[str, Any]]) -> Outcome:
    seen = set()
    while "to" in (page := parts[title]):
        if title in seen:
            return "is a redirect loop"
        seen.add(title)
        title = page["to"]
        if page.get("tofragment"):
            return f"is only a section of {quoted(title)}, whose lead is about something else"
    if "iw" in page:
        return "leads to another wiki"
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


def _batches(names: Sequence[str]) -> list[Sequence[str]]:
    """Of a size that fits in an address, even if every name is as long as the longest."""
    longest = max((len(quote(f"{name}|", errors="replace")) for name in names), default=1)
    size = min(_LEADS_IN_A_REPLY, _ADDRESS_CHARACTERS // longest)
    return [names[start : start + size] for start in range(0, len(names), size)]
