"""Reading a corpus back as plain lists."""

import pickle
from collections import Counter

from goldkey.collocations.options import CorpusOptions
from goldkey.collocations.readers.inputs import open_input
from goldkey.corpus.blocks import TokenReader
from goldkey.corpus.vocabulary import BORDER
from goldkey.corpus.words import TokenRules

AS_WRITTEN = TokenRules(keep_case=True)


def open_as_text(path):
    return open_input(path, CorpusOptions(format="text"))


def read_runs(corpus, rules=AS_WRITTEN, share_length=None, **wanted):
    """The unbroken runs of tokens, and the summaries. With a length, as Dask's workers read."""
    corpus.require(rules, **wanted)
    shares = [corpus.parts]
    if share_length:
        shares = pickle.loads(pickle.dumps(corpus.shares(share_length)))
    runs, counts = [[]], Counter()
    for share in shares:
        reader = TokenReader(rules, **wanted)
        for block in reader.blocks(share):
            assert len(block.written()) == len(block.words)
            for token in _tokens(reader, block, wanted.get("tags")):
                runs[-1].append(token) if token else runs.append([])
        counts += reader.counts
    return list(filter(None, runs)), corpus.inputs(counts)


def _tokens(reader, block, tags_wanted):
    """A word; or a tuple of it, its tag if asked, and its head's word and its relation if asked."""
    words, tags, relations = reader.words().to_list(), reader.tags(), reader.relations()
    for place, word in enumerate(block.words):
        token = [words[word]]
        if tags_wanted:
            token.append(tags[block.tags[place]])
        if len(block.heads):
            head = block.heads[place]
            token.append(words[block.words[head]] if head >= 0 else None)
            token.append(relations[block.relations[place]])
        yield None if word <= BORDER else tuple(token) if token[1:] else token[0]
