"""Scores put on the scales that the probability was fitted to: shared words, and meaning."""

from collections.abc import Collection, Sequence

import numpy as np

from goldkey.arrays import Array, Floats, Ints, in_rows
from goldkey.labels.probability import NOT_CLEAR, NOT_PROBABLE, Terms
from goldkey.labels.scorers.base import Embed, LabelLists
from goldkey.labels.scorers.tfidf import TfIdfIndex

# Narrow subjects, so that a gold is unlikely to hold more than one of them.
_UNRELATED_SUBJECTS = """
knitting yarn needles stitch purl cardigan wool pattern sleeve crochet
plumber faucet drain leak pipe washer sink plunger valve gasket
origami fold paper crane crease flap square pleat corner diagram
beekeeping hive honeycomb swarm drone smoker wax nectar apiary frame
umbrella raincoat puddle drizzle wellingtons hood damp splash gutter soaked
stamp envelope postmark album philately perforation postage tweezers hinge airmail
juggling clubs unicycle clown tightrope circus acrobat trapeze tent ringmaster
laundry detergent ironing rinse stain hamper clothesline starch peg tumble
pottery kiln glaze clay wheel vase earthenware slip firing ceramic
barber haircut razor shampoo comb fringe sideburns clippers salon perm
candle wick tallow lantern flicker snuffer matchstick taper holder soot
locksmith padlock keyhole latch bolt hinge doorknob tumbler chain safe
wallpaper paste roller plaster skirting ladder primer brush ceiling stencil
aquarium goldfish gravel filter guppy tank algae snail pump flakes
crossword clue anagram grid across riddle pencil solver cryptic puzzle
perfume scent cologne musk bottle spray fragrance lavender vial sandalwood
luggage suitcase trolley zipper strap handle tag backpack trunk porter
cobbler shoelace heel sole polish leather boot insole buckle sandal
pillow mattress duvet blanket bedsheet snore quilt pyjamas nap alarm
kite string breeze tail spool ribbon gust spar glide tether
"""
# What `meaning_scale` measures for the model that the probability was fitted with.
_USUAL_GAP = 0.246

# The most that the fit has seen. Beyond these, a cue stays where it is.
MOST_WORDS, _MOST_CHARACTERS, _MOST_DOCUMENTS = 20, 2000, 30


def unrelated_lists(size: int = 10) -> list[list[str]]:
    """Twenty lists of keywords, which show what a score is worth between unrelated things."""
    return [line.split()[:size] for line in _UNRELATED_SUBJECTS.strip().split("\n")]


def meaning_scale(embed: Embed) -> float:
    """The factor that gives a model's cosines the spread of the default model's.

    The spread is how much closer half a list is to its own other half than to those of the rest.
    """
    lists = unrelated_lists()
    firsts = embed.queries([", ".join(words[:5]) for words in lists])
    cosines = firsts @ embed.documents([", ".join(words[5:]) for words in lists]).T
    gap = cosines.diagonal().mean() - cosines.mean()
    # A model that cannot tell these subjects apart may know only other languages. To magnify its
    # cosines for that would make everything clear.
    return float(_USUAL_GAP / gap) if gap > cosines.std() else 1.0


def text_cues(documents: Collection[Sequence[str]]) -> Terms:
    """How much text a topic has, by which the same score means more or less."""
    length = np.median([len(text) for texts in documents for text in texts])
    return {
        "log text length": np.log1p(min(length, _MOST_CHARACTERS)),
        "log texts a topic": np.log(min(np.median(list(map(len, documents))), _MOST_DOCUMENTS)),
    }


class SharedWords:
    """What lists of labels share with each topic. `whole_texts` has one text for each topic."""

    def __init__(
        self, whole_texts: TfIdfIndex, lists: LabelLists, scores: Floats | None = None
    ) -> None:
        """`scores` are those of `whole_texts`, if they are at hand."""
        self._weights = whole_texts.weights(lists)
        tfidf = self._weights.scores() if scores is None else scores.copy()
        self.root_tfidf = np.sqrt(tfidf, out=tfidf)

    def of(self, candidates: Ints, compares_runs: bool = False) -> tuple[Terms, Array]:
        """The candidates' cues, and the most that words alone can give them. In a small gold any
        match stands out, though `comp…` joins computers to compost, and `cup` football to tea."""
        found, words = self._weights.words_found(candidates)
        share = np.divide(found, words.clip(min=1)[:, None], dtype=np.float32)
        ceiling = np.ones(found.shape, np.float32)
        ceiling[(found == 1) & (share < 0.5)] = NOT_CLEAR
        if compares_runs:  # Two runs that find the same topic share more than one word in ten.
            ceiling[(found == 1) & (share < 1 / 9)] = NOT_PROBABLE
        ceiling[found == 0] = NOT_PROBABLE
        return {"root tfidf": in_rows(self.root_tfidf, candidates), "words found": share}, ceiling
