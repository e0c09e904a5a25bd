import hashlib
import json
import random
import shutil
import zipfile

import nltk
import pytest
from nltk.corpus.reader import WordNetCorpusReader

from goldkey import InputError, SourceError, evaluate_labels, evaluate_ranking
from goldkey.sources import wordnet
from goldkey.sources.wordnet import WordNet
from goldkey.sources.wordnet_phrases import multiword_forms
from goldkey.sources.wordnet_topics import wordnet_references

pytestmark = pytest.mark.usefixtures("wordnet")


def looked_up(*names, **options):
    return evaluate_labels([["x"]], list(names), source="wordnet", **options)


def test_a_person_has_the_gloss_of_their_kind():
    text = looked_up("Tony Blair").texts["Tony Blair"]
    assert "British statesman" in text
    assert "respected leader" in text


@pytest.mark.parametrize(
    ("name", "synset"),
    [
        ("bank", "bank.n.01"),
        ("Bank.n.02", "depository_financial_institution.n.01"),
        ("bank#n#2", "depository_financial_institution.n.01"),
        ("bank#v", "bank.v.01"),
        ("art%1:06:00::", "art.n.01"),
        ("geese", "goose.n.01"),
        ("interest rates", "interest_rate.n.01"),
    ],
)
def test_ways_to_name_a_sense(name, synset):
    assert looked_up(name).sources[name]["synset"] == synset


def test_the_first_sense_is_taken_however_the_others_score():
    result = evaluate_labels([["money", "deposits"]], ["bank"], source="wordnet")
    assert result.sources["bank"]["synset"] == "bank.n.01"
    assert "the others are depository_financial_institution.n.01" in result.notes[0]


def test_unknown_names_are_all_listed():
    with pytest.raises(
        InputError, match=r"(?s)3 topic.*'bank.n.00'.*'bank.n.99'.*try 'bank.n.01'.*'tony blair'"
    ):
        looked_up("Tony Blare", "bank.n.99", "bank.n.00", "tea")


@pytest.mark.filterwarnings("ignore:The multilingual")
def test_names_keys_and_glosses_equal_nltks(wordnet, tmp_path, monkeypatch):
    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            return None

    folder = shutil.copytree(wordnet, tmp_path / "wordnet")
    (folder / "lexnames").write_text("".join(f"{n:02}\tfile{n}\t0\n" for n in range(45)))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    theirs, ours = Reader(str(folder), None), WordNet(wordnet)
    for lemma in random.Random(0).sample(sorted(theirs.all_lemma_names()), 400):
        synset = theirs.synsets(lemma)[-1]
        for name in (synset.name(), synset.lemmas()[-1].key()):
            found = wordnet_references(ours, [name])[name]
            assert found.origin["synset"] == synset.name()
            for related in (
                synset,
                *synset.hypernyms(),
                *synset.hyponyms(),
                *synset.part_meronyms(),
            ):
                assert related.definition()[:15] in found.text


def test_multi_word_entries_as_a_gold_list(wordnet, run, write):
    assert multiword_forms(WordNet(wordnet))["entry"].n_unique() == 64_188
    true = ["interest rates", "interest rate", "gave up", "Hot_Dog", "amici curiae"]
    ranked = write("a.txt", "\n".join([*true, "the dog", "hot tea"]))
    (found,) = json.loads(run("roc", ranked, "--gold", "wordnet", "--json").stdout)["rankings"]
    lines = (line for index in wordnet.glob("index.[anv]*") for line in index.open())
    pairs = {lemma for line in lines if (lemma := line.split(" ")[0]).count("_") == 1}
    assert (found["positives"], found["auc"], found["missing_gold"]) == (5, 1, len(pairs) - 4)
    assert (
        evaluate_ranking(["points of view", "world war is", "dog"], "wordnet").best.positives == 1
    )


@pytest.fixture
def package(wordnet, tmp_path):
    """WordNet packed as NLTK's data package is."""
    with zipfile.ZipFile(path := tmp_path / "wordnet.zip", "w") as archive:
        for file in wordnet.iterdir():
            archive.write(file, f"wordnet/{file.name}")
    return path


def test_the_places_where_the_data_is_looked_for(package, tmp_path, monkeypatch):
    (tmp_path / "nltk/corpora").mkdir(parents=True)
    package.rename(tmp_path / "nltk/corpora/wordnet.zip")
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "nltk"))
    assert "nltk/corpora" in str(wordnet.open_wordnet(None, print).folder)
    assert looked_up("tea").texts == looked_up("tea", wordnet="/usr/share/wordnet").texts
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    with pytest.raises(InputError, match="point WNSEARCHDIR at"):
        looked_up("tea")


def test_absent_data_is_fetched_once(package, tmp_path, monkeypatch):
    content = package.read_bytes()
    unzipped = sum(file.file_size for file in zipfile.ZipFile(package).infolist())
    index = tmp_path / "index.xml"
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk.downloader.Downloader, "DEFAULT_URL", index.as_uri())
    monkeypatch.setattr(wordnet, "usual_places", lambda: [tmp_path / "cache"])
    with pytest.raises(SourceError, match="wordnet-base"):
        looked_up("tea")
    index.write_text(
        f'<nltk_data><packages><package id="wordnet" subdir="corpora" unzip="0" '
        f'url="{package.as_uri()}" size="{len(content)}" unzipped_size="{unzipped}" '
        f'checksum="{hashlib.md5(content).hexdigest()}" '
        f'sha256_checksum="{hashlib.sha256(content).hexdigest()}"/></packages></nltk_data>'
    )
    steps = []
    fetched = looked_up("tea", progress=lambda *step: steps.append(step))
    assert {task for task, _, _ in steps} == {"fetching WordNet (%)"}
    package.unlink()
    assert looked_up("tea").texts == fetched.texts


@pytest.mark.parametrize(
    ("name", "lemma"),
    [
        ("points of view", "point of view"),
        ("computer mice", "computer mouse"),
        ("mothers in law", "mother-in-law"),
        ("gave up", "give up"),
    ],
)
def test_any_word_of_a_phrase_may_be_inflected(name, lemma):
    assert looked_up(name).texts[name] == looked_up(lemma).texts[lemma]


def test_a_zip_whose_folder_has_another_name(wordnet, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "wordnet31.zip", "w") as archive:
        for file in [*wordnet.glob("*.exc"), *wordnet.glob("[di]*.[anv]*")]:
            archive.write(file, f"wordnet31/{file.name}")
    for given in (path, tmp_path):
        assert looked_up("tea", wordnet=given).texts == looked_up("tea").texts
