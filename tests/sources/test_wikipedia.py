import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import local_wiki
import pytest
from support import free_port, is_listening, wait_until

from goldkey import InputError, SourceError, __version__, evaluate_labels
from goldkey.sources import mediawiki

BLAIR = "Tony Blair was British prime minister."


@pytest.fixture
def fetch(wiki, impatient):
    def evaluated(*names, **options):
        options = {"source": "wikipedia", "wiki_url": wiki.url, **options}
        return evaluate_labels([["prime minister"]], list(names), **options)

    return evaluated


def cached(tmp_path):
    return sorted((tmp_path / "cache/wikipedia").glob("*"))


@pytest.mark.parametrize(
    "name", ["Tony Blair", "tony_Blair", "Blair", "anthony Blair", "tony blair"]
)
def test_names_reach_their_page(fetch, name):
    result = fetch(name, "C")
    assert result.texts == {name: BLAIR, "C": "C is a letter."}
    assert result.sources[name] == {
        "page": "Tony Blair",
        "revision": result.sources[name]["revision"],
    }
    assert 0 < result.sources[name]["revision"] < result.sources["C"]["revision"]
    assert any("is read as the page" in note for note in result.notes) == (
        name.lower()[1:5] != "ony_" and name != "Tony Blair"
    )


def test_names_that_need_encoding(fetch):
    texts = fetch("AT&T", "C++", "Cafe\u0301").texts
    assert list(texts.values()) == [
        "AT&T is a company.",
        "C++ is a language.",
        "A café serves coffee.",
    ]


def test_every_bad_name_is_listed_and_none_is_cached(fetch, tmp_path):
    reasons = {
        "C#": "holds '#'",
        "C|Tony Blair": "holds '|'",
        "Nowhere": "has no page",
        "Mercury": "is a disambiguation page; try 'Mercury (planet)'",
        "Blairism": "is only a section of 'Tony Blair'",
        "Loop one": "is a redirect loop",
        "wikipedia:Foo": "leads to another wiki",
        "Abroad": "leads to another wiki",
        "Headless": "has an empty lead",
        "Special:Random": "is no article's title",
        "a%20b": "is no article's title",
    }
    with pytest.raises(InputError) as caught:
        fetch(*reasons)
    for name, reason in reasons.items():
        assert f"'{name}' {reason}" in str(caught.value)
    assert cached(tmp_path) == []


@pytest.mark.parametrize("name", ["Loop one", "wikipedia:Foo"])
def test_a_reply_without_pages(fetch, name):
    with pytest.raises(InputError, match=name):
        fetch(name)


def test_a_bad_name_is_not_suggested_for_itself(fetch):
    with pytest.raises(InputError, match="Mercury \\(planet\\)") as caught:
        fetch("mercury")
    assert "'Mercury'" not in str(caught.value)


def test_a_redirect_that_changes_only_the_first_letter_is_noted(fetch):
    assert "'Kafé' is read as the page 'Café'" in fetch("Kafé").notes


def test_two_names_for_one_page(fetch):
    with pytest.raises(InputError, match="'Tony Blair' is the same page as 'Blair'"):
        fetch("Blair", "Tony Blair")


def test_length_runs_past_the_lead_and_is_cut_locally(fetch, wiki):
    for _ in range(2):
        texts = fetch("Long", "Headless", "Tony Blair", length=2100).texts
        assert texts["Long"].split() == ["word"] * 400 + ["More"] + ["later"] * 15
        assert texts["Headless"].split() == ["Only", "section", "Some", "words."]
        assert texts["Tony Blair"].endswith("He led Labour.")
        assert len(wiki.seen) == 4
    assert fetch("Tony Blair", length=12).texts == {"Tony Blair": "Tony Blair"}
    assert fetch("Tony Blair").texts == {"Tony Blair": BLAIR}


def test_a_reply_that_continues_keeps_its_page_properties(fetch, wiki):
    wiki.faults += ["&exlimit=1"] * 3
    with pytest.raises(InputError, match="1 topic name:\n  'Mercury' is a disambiguation"):
        fetch("C", "Mercury", "Tony Blair")
    assert "excontinue" in wiki.seen[2][1]


def test_500_leads_take_25_requests_and_a_rerun_none(fetch, wiki):
    names, steps = [f"Topic {n}" for n in range(500)], []
    first = fetch(*names, progress=lambda *step: steps.append(step))
    assert first.texts == {f"Topic {n}": f"The lead of number {n}." for n in range(500)}
    assert steps[-1] == ("fetching pages", 500, 500)
    assert fetch(*names).to_dict() == first.to_dict()
    assert len(wiki.seen) == 25


def test_long_names_are_asked_in_smaller_batches(fetch, wiki):
    with pytest.raises(InputError, match="20 topic names"):
        fetch(*(f"{'茶' * 80} {number}" for number in range(20)))
    asked = [query["titles"][0].split("|") for _, query, _ in wiki.seen if "titles" in query]
    assert list(map(len, asked)) == [8, 8, 4]


def test_manners(wiki, monkeypatch):
    monkeypatch.setenv("GOLDKEY_CONTACT", "me@example.org")
    evaluate_labels(
        [["x"]], [f"Topic {n}" for n in range(41)], source="wikipedia", wiki_url=wiki.url
    )
    times, queries, headers = zip(*wiki.seen, strict=True)
    assert (times[-1] - times[0]) / 2 > 0.25
    assert queries[0]["maxlag"] == ["5"]
    assert headers[0]["User-Agent"].startswith(f"goldkey/{__version__} (me@example.org) requests/")
    assert headers[0]["Accept-Encoding"] == "gzip"


def test_refresh_and_damaged_entries(fetch, wiki, tmp_path):
    fetch("Tony Blair")
    fetch("Tony Blair", refresh=True)
    (entry,) = cached(tmp_path)
    for damage in (b"", entry.read_bytes().replace(b"British", b"Finnish")):
        entry.write_bytes(damage)
        assert fetch("Tony Blair").texts == {"Tony Blair": BLAIR}
    assert len(wiki.seen) == 4


def stall(handler):
    time.sleep(1.5)


def drip(handler):
    handler.answer(200, headers={"Content-Length": 999})
    for _ in range(999):
        handler.wfile.write(b" ")
        time.sleep(0.05)


FAULTS = {
    "429": lambda handler: handler.answer(429, headers={"Retry-After": 0}),
    "503": lambda handler: handler.answer(503),
    "maxlag": "&maxlag=-2",
    "stall": stall,
    "drip": drip,
    "cut": lambda handler: handler.answer(200, b'{"query":', {"Content-Length": 999}),
    "dropped": lambda handler: None,
    "html": lambda handler: handler.answer(200, b"<html>Our servers are down</html>"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_outlasted_and_a_lasting_one_is_an_error(
    fetch, wiki, tmp_path, monkeypatch, fault
):
    if fault in ("stall", "drip"):
        monkeypatch.setattr(mediawiki, "REPLY_SECONDS", 0.3)
    wiki.faults += [FAULTS[fault]] * 5
    with pytest.raises(SourceError, match="5 times; run again later"):
        fetch("Tony Blair")
    assert cached(tmp_path) == []
    wiki.faults += [FAULTS[fault]]
    assert fetch("Tony Blair").texts == {"Tony Blair": BLAIR}


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_honoured_up_to_a_limit(fetch, wiki, status):
    wiki.faults += [
        lambda handler, s=s: handler.answer(status, headers={"Retry-After": s}) for s in (1, 999)
    ]
    with pytest.raises(SourceError, match="asks for 999 s"):
        fetch("Tony Blair")
    assert [later[0] - first[0] >= 1 for first, later in pairwise(wiki.seen)] == [True]


def test_an_interrupted_run_resumes(fetch, wiki):
    names = [f"Topic {n}" for n in range(40)]
    wiki.faults += [None, lambda handler: handler.answer(404)]
    with pytest.raises(SourceError, match="HTTP 404"):
        fetch(*names)
    assert len(fetch(*names).texts) == 40
    assert len(wiki.seen) == 3


def test_a_wiki_without_textextracts(fetch, wiki):
    wiki.faults += ["&bare=1"]
    with pytest.raises(SourceError, match="TextExtracts"):
        fetch("Tony Blair")


def test_two_runs_at_once_share_the_cache(wiki, run, write, tmp_path):
    files = (
        write("a.label", "Cluster 0: lead"),
        write("gold", "\n".join(f"Topic {n}" for n in range(60))),
    )

    def evaluated(_):
        return run(
            "labels", *files, "--source", "wikipedia", "--wiki-url", wiki.url, "--json", env={}
        ).stdout

    with ThreadPoolExecutor() as pool:
        outputs = list(pool.map(evaluated, range(2)))
    requests = len(wiki.seen)
    assert outputs == [evaluated(None)] * 2
    assert (len(wiki.seen), len(cached(tmp_path))) == (requests, 60)


def test_an_unreachable_wiki_exits_with_1_and_shows_no_password(run, write):
    url = f"http://me:secret@127.0.0.1:{free_port()}/api.php"
    files = write("a.label", "Cluster 0: x"), write("gold", "Tea")
    message = run("labels", *files, "--source", "wikipedia", "--wiki-url", url, status=1).stderr
    assert "cannot reach" in message
    assert "secret" not in message


def test_editions():
    assert mediawiki.api_address(None, "zh-min-nan") == "https://zh-min-nan.wikipedia.org/w/api.php"
    with pytest.raises(InputError, match="no Wikipedia code"):
        mediawiki.api_address(None, "de/x")


def test_a_saved_gold_gives_the_same_matrix_offline(fetch, tmp_path):
    online = fetch("Odd text", "Tony Blair", save_gold=tmp_path / "saved.gold")
    offline = evaluate_labels([["prime minister"]], tmp_path / "saved.gold")
    assert ":::" in online.texts["Odd text"]
    assert (offline.texts, offline.matrix.tolist()) == (online.texts, online.matrix.tolist())


@pytest.mark.parametrize("source", ["user", "wikipedia", "wordnet"])
@pytest.mark.parametrize("mapping", ["direct", "many-to-one"])
def test_tvs_with_each_mapping_and_source(data, wiki, wordnet, run, source, mapping):
    gold = {"direct": "TVSMapping.txt", "many-to-one": "TVSTopic.txt"}
    if source == "user":
        gold = {"direct": "TVSMappingUserData.txt", "many-to-one": "TVSUserData.txt"}
    files = data / "senseclusters/TVS.label", data / "senseclusters" / gold[mapping]
    url = wiki.url if source == "wikipedia" else None
    printed = run("labels", *files, "--source", source, *["--wiki-url", url] * bool(url), "--json")
    result = evaluate_labels(*files, source=source, wiki_url=url)
    assert json.loads(printed.stdout) | {"notes": []} == result.to_dict() | {"notes": []}
    assert f"mapping:{mapping}" in result.signature
    assert result.mapping["2"] == "Saddam Hussein"


def test_wikimedia_without_a_contact_is_said_first_and_asked_slowly(wiki, impatient, monkeypatch):
    monkeypatch.setattr(mediawiki, "_WIKIMEDIA", re.compile("127.0.0.1"))
    monkeypatch.setattr(mediawiki, "ANONYMOUS_REQUESTS", 2)
    monkeypatch.setattr(mediawiki, "MINUTE_SECONDS", 1.5)
    said = []
    evaluate_labels(
        [["x"]],
        [f"Topic {number}" for number in range(60)],
        source="wikipedia",
        wiki_url=wiki.url,
        progress=lambda task, *_: said.append((task, len(wiki.seen))),
    )
    assert "contact=" in said[0][0]
    assert said[0][1] == 0
    assert wiki.seen[2][0] - wiki.seen[0][0] > 1.2


def test_chinese_pages_come_in_the_script_of_the_names(tmp_path, impatient):
    if not local_wiki.is_installed():
        pytest.skip(local_wiki.INSTALL)
    with local_wiki.serving({"數學": "數學研究数量與结构。"}, tmp_path, port := free_port(), "zh"):
        wait_until(lambda: is_listening(port))
        options = {"source": "wikipedia", "wiki_url": f"http://127.0.0.1:{port}/api.php"}
        for language, name, text in [
            ("zh", "数学", "数学研究数量与结构。"),
            ("zh", "數學", "數學研究數量與結構。"),
            ("zh-cn", "數學", "数学研究数量与结构。"),
        ]:
            result = evaluate_labels([["x"]], [name], language=language, scorer="lesk", **options)
            assert result.texts == {name: text}
    assert mediawiki.api_address(None, "zh-tw") == "https://zh.wikipedia.org/w/api.php"
    assert mediawiki.api_address(None, "zh-yue") == "https://zh-yue.wikipedia.org/w/api.php"
