"""Against a real scheduler and two real workers on loopback."""

import gzip
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from distributed import Client
from support import free_port, is_listening, wait_until

from goldkey import InputError, SourceError, find_collocations

WORDS = ["the", "café", "東京", "😀x", "naïve", "слово", "𐐀𐐁", *(f"é{n}ü" for n in range(60))]


def corpus(words, breaks):
    rng = random.Random(0)
    gaps = rng.choices([" "] * 12 + breaks, k=words)
    return "".join(map(str.__add__, rng.choices(WORDS, k=words), gaps))


@contextmanager
def dask_cluster(folder):
    port, dask = free_port(), [sys.executable, "-m", "dask"]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen(
                [*dask, *arguments, *local], cwd=folder, stderr=subprocess.DEVNULL
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", str(port))
        wait_until(lambda: is_listening(port))
        workers = [
            start("worker", address, "--nthreads=1", "--no-nanny", f"--name={n}") for n in range(2)
        ]
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        yield client, workers


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("dask")) as (client, _):
        yield client


@pytest.mark.parametrize(
    ("breaks", "options"),
    [(["\n", ". "], ["--window", 5]), ([], []), ([], ["--ngram", 3, "--window", 4])],
    ids=["lines", "one line", "one line, trigrams"],
)
def test_the_output_is_byte_for_byte_the_local_one(client, write, run, tmp_path, breaks, options):
    write("corpus.txt", corpus(60_000, breaks))
    command = ["collocations", "corpus.txt", "--measure", "all", *options, "-o"]
    run(*command, "local.tsv")
    run(*command, "cluster.tsv", "--scheduler", client.scheduler.address)
    assert len(local := (tmp_path / "local.tsv").read_bytes()) > 100_000
    assert (tmp_path / "cluster.tsv").read_bytes() == local


def test_a_client_with_mixed_files_texts_or_nothing(client, write, tmp_path):
    text = corpus(20_000, ["\n"])
    write("all/a.txt", text), write("all/b.txt", "café noir"), write("all/c.txt", text)
    write("all/d.gz", gzip.compress(text.encode())), write("all/e.csv", "id,text\n1,the café\n")
    for source in (tmp_path / "all", text.split("\n"), [""]):
        assert find_collocations(source, scheduler=client).table.equals(
            find_collocations(source).table
        )


@pytest.mark.parametrize(
    "options",
    [
        {"relation": "obj", "lemma": True},
        {"relation": "dobj"},
        {"pattern": "ADJ? NOUN"},
        {"node": "food", "pattern": "ADJ|VERB", "min_count": 1, "measure": "all", "lemma": True},
        {"ngram": "1-2", "measure": "all", "reference": ["the food was good", "a good place"]},
    ],
    ids=str,
)
def test_a_treebank_gives_the_local_result_with_its_notes_and_inputs(client, data, options):
    path = data / "ud/en_ewt-ud-dev.conllu"
    local = find_collocations(path, **options)
    assert len(local) > 20 or "no word has the relation 'dobj'" in local.notes[0]
    assert find_collocations(path, scheduler=client, **options).to_dict() == local.to_dict()


def test_an_error_on_a_worker_names_flags_or_parameters_as_the_caller_does(client, write, run):
    path = write("a.txt", b"red wine\n" * 90_000 + b"caf\xe9")
    done = run("collocations", path, "--scheduler", client.scheduler.address, status=2)
    assert "--encoding" in done.stderr
    with pytest.raises(InputError, match="encoding="):
        find_collocations(path, scheduler=client)


def test_a_worker_killed_half_way(write, tmp_path):
    path = write("corpus.txt", corpus(1_500_000, ["\n"]))
    with dask_cluster(tmp_path) as (client, workers), ThreadPoolExecutor() as pool:
        counting = pool.submit(find_collocations, path, window=6, scheduler=client)

        def first_worker_holds_counts():
            held = client.run_on_scheduler(
                lambda dask_scheduler: [
                    str(w.name) for w in dask_scheduler.workers.values() if w.nbytes > 10_000
                ]
            )
            return "0" in held

        wait_until(first_worker_holds_counts)
        workers[0].kill()
        assert not counting.done()
        assert counting.result(timeout=200).table.equals(find_collocations(path, window=6).table)


def test_a_local_cluster(write, run):
    write("corpus.txt", corpus(30_000, ["\n"]))
    done = run("collocations", "corpus.txt", "--scheduler", "local")
    assert done.stdout == run("collocations", "corpus.txt").stdout
    assert "distributed" not in done.stderr


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr("goldkey.collocations.distributed._CONNECT_SECONDS", 0.2)
    with pytest.raises(SourceError, match=r"^cannot reach a Dask scheduler"):
        find_collocations(["a b"], scheduler=f"127.0.0.1:{free_port()}")
