"""Topic names to WordNet senses, and their extended glosses (Banerjee and Pedersen, 2003)."""

import difflib
import re
from collections.abc import Callable, Sequence

from goldkey.errors import listed, quoted
from goldkey.sources.reference import NAMES_WITH_SUGGESTIONS, ReferenceText, refuse_unresolved
from goldkey.sources.wordnet import PARTS_OF_SPEECH, Synset, WordNet
from goldkey.tables.names import fold_name

# bank.n.02, bank#n#2 or bank#n
_WITH_POS = re.compile(r"(?P<lemma>.+)([.#])(?P<pos>[nvars])(\2(?P<number>[0-9]{1,4})|(?<=#.))")
_SENSE_KEY = re.compile(r"(?P<lemma>.+)%(?P<type>[1-5]):\d\d:\d\d:.*")
_TYPES = "nvars"


def wordnet_references(wordnet: WordNet, names: Sequence[str]) -> dict[str, ReferenceText]:
    references, problems = {}, dict[str, str]()
    for name in names:
        key = fold_name(name).replace(" ", "_")
        if senses := _senses(wordnet, key):
            references[name] = _reference(wordnet, name, key, senses)
        else:
            close = _suggestions(wordnet, key) if len(problems) < NAMES_WITH_SUGGESTIONS else []
            problems[name] = "is not in it" + (f"; try {listed(close, 6)}" if close else "")
    refuse_unresolved("WordNet", problems, references, "synset")
    return references


def synset_name(wordnet: WordNet, synset: Synset) -> str:
    """As NLTK spells it. Offsets would not do, since they differ between builds."""
    lemma = synset.words[0][0].lower()
    return f"{lemma}.{synset.pos}.{wordnet.senses(lemma, synset.pos).index(synset) + 1:02}"


def sense_key(wordnet: WordNet, synset: Synset, word: tuple[str, int]) -> str:
    head = ":"
    if synset.pos == "s":
        similar = next((pos, offset) for symbol, pos, offset in synset.related if symbol == "&")
        head = "{}:{:02}".format(*wordnet.synset(*similar).words[0])
    kind = _TYPES.index(synset.pos) + 1
    return f"{word[0]}%{kind}:{synset.lexicographer_file:02}:{word[1]:02}:{head}".lower()


def _senses(wordnet: WordNet, key: str) -> list[Synset]:
    if named := _WITH_POS.fullmatch(key):
        senses, number = wordnet.senses(named["lemma"], named["pos"]), named["number"]
        return senses[int(number) - 1 : int(number)] if number else senses
    if named := _SENSE_KEY.fullmatch(key):
        key = re.sub(r"\((?:a|p|ip)\)", "", key)
        senses = wordnet.senses(named["lemma"], _TYPES[int(named["type"]) - 1])
        return [s for s in senses if any(sense_key(wordnet, s, word) == key for word in s.words)]

    # Nouns first, as topics mostly are; within that, the word as written before its base forms.
    def senses_of(forms_of: Callable[[str, str], list[str]]) -> list[Synset]:
        forms = ((form, pos) for pos in PARTS_OF_SPEECH for form in forms_of(key, pos))
        return [synset for form, pos in forms for synset in wordnet.senses(form, pos)]

    found = senses_of(lambda word, _: [word]) + senses_of(wordnet.base_forms)
    senses = list(dict.fromkeys(found or senses_of(wordnet.phrase_base_forms)))
    return sorted(senses, key=lambda synset: synset.pos != "n")


def _reference(wordnet: WordNet, name: str, key: str, senses: Sequence[Synset]) -> ReferenceText:
    sense = senses[0]
    chosen, *others = (synset_name(wordnet, synset) for synset in senses)
    related = {_text(wordnet.synset(pos, offset)) for _, pos, offset in sense.related}
    gloss = sense.gloss.split('; "')[0]
    note = None
    is_inflected = not re.search("[.#%]", key) and all(w.lower() != key for w, _ in sense.words)
    if others or is_inflected:
        note = f"{quoted(name)} is read as {chosen}, {quoted(gloss)}"
        note += f", its first sense; the others are {', '.join(others)}" if others else ""
    origin = {"synset": chosen, "gloss": gloss, "other_senses": others}
    return ReferenceText("\n".join([_text(sense), *sorted(related)]), origin, note)


def _text(synset: Synset) -> str:
    return f"{', '.join(word.replace('_', ' ') for word, _ in synset.words)}: {synset.gloss}"


def _suggestions(wordnet: WordNet, key: str) -> list[str]:
    named = _WITH_POS.fullmatch(key) or _SENSE_KEY.fullmatch(key)
    lemma = named["lemma"] if named else key
    if senses := _senses(wordnet, lemma):
        return [synset_name(wordnet, synset) for synset in senses]
    start = lemma[:2].encode(errors="replace")
    lines = (line for pos in PARTS_OF_SPEECH for line in wordnet.index(pos))
    alike = {line.split(b" ")[0].decode() for line in lines if line.startswith(start)}
    close = difflib.get_close_matches(lemma, alike, 3, 0.75)
    return [word.replace("_", " ") for word in close]
