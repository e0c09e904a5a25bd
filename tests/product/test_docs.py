"""The manual's examples run, and print what it says they print. The released ones still run."""

import re
import runpy
import shlex
import shutil

import pytest
from support import EXAMPLES, ROOT

from goldkey.collocations.measures import MEASURES

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
TEXTS |= {
    f"{manual.parent.name}-{page.split()[0]}": page
    for manual in sorted(ROOT.glob("tests/product/released/*/manual.md"))
    for page in manual.read_text("utf-8").split("\n## ")[1:]
}


def examples(page):
    return re.findall(r"(?ms)^```(sh|python|text)\n(.*?)^```", TEXTS[page])


@pytest.mark.parametrize("page", [page for page in TEXTS if examples(page)])
def test_the_examples(page, run, tmp_path, monkeypatch, request):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names, printed = {}, ""
    for language, code in examples(page):
        if re.search("semantic|hybrid|tickets", code):
            request.getfixturevalue("model")
        if "spacy" in code:
            pytest.importorskip("en_core_web_sm")
        if language == "python":
            exec(code, names)
        for line in code.splitlines():
            if language == "text":
                assert line in printed
            elif language == "sh":
                program, *arguments = shlex.split(line, comments=True)
                assert program == "goldkey"
                if "wikipedia" in arguments:
                    arguments += ["--wiki-url", request.getfixturevalue("wiki").url]
                if "wordnet" in arguments:
                    request.getfixturevalue("wordnet")
                # The README's commands each start afresh, as a new user's do.
                printed = run(*arguments, env={} if page == "README.md" else None).stdout


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", PAGES[page].read_text("utf-8")):
        target = PAGES[page].parent / file
        assert target.is_file()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()


def test_the_api_reference_is_current():
    written = runpy.run_path(str(ROOT / "docs/write_api_reference.py"))["reference"]()
    assert TEXTS["api.md"] == written, "run: python dev.py docs"


def test_every_measure_is_in_the_manual():
    manual = PAGES["collocations.md"].read_text("utf-8")
    assert [name for name in MEASURES if f"`{name}`" not in manual] == []
