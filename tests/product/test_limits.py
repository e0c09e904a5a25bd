"""Each stated limit: refused at once above it, and done in bounded memory and time just below."""

import json
import resource

import pytest


@pytest.fixture
def capped(run):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (6 * 2**30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (200,) * 2)

    # Thread stacks count towards the cap, and would make it depend on the machine's cores.
    threads = dict.fromkeys(["POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"], "2")
    return lambda *arguments, **options: run(*arguments, preexec_fn=cap, env=threads, **options)


def test_the_matrixs_cells(capped, write):
    gold = write("gold", "".join(f"T{n}::: w{n} x{n % 50}\n" for n in range(10_000)))

    def labels(count):
        return write("a.label", "".join(f"Cluster {n}: w{n} x{n % 50}\n" for n in range(count)))

    assert "100,000,000 cells" in capped("labels", labels(10_001), gold, status=2).stderr
    assert "best topic: 10,000 of 10,000" in capped("labels", labels(10_000), gold).stdout


def test_a_labels_tokens_on_repetitive_text(capped, write):
    gold = write("gold", "T::: " + "ha " * 300_000)
    assert (
        "1,000 tokens"
        in capped(
            "labels", write("a", "Cluster 0 (Descriptive): " + "ha " * 1001), gold, status=2
        ).stderr
    )
    done = capped(
        "labels",
        write("a", "Cluster 0 (Descriptive): " + "ha " * 1000),
        gold,
        "--scorer=lesk",
        "--json",
        "--weight",
        0,
    )
    assert json.loads(done.stdout)["matrix"] == [[1000**2]]


def test_overlap_on_repetitive_text(capped, write):
    done = capped("overlap", write("a", "x y " * 100_000), write("b", "x x y " * 100_000), "--json")
    assert json.loads(done.stdout)["raw"] == 200_000


@pytest.mark.parametrize(("ngram", "widest"), [(2, 100), (3, 46), (4, 20)])
def test_the_window(capped, write, ngram, widest):
    command = ["collocations", write("a.txt", "x y z " * 3000), "--ngram", ngram, "--window"]
    assert "window" in capped(*command, widest + 1, status=2).stderr
    assert capped(*command, widest).stdout.count("\n") == 1 + 3**ngram


def test_the_number_of_rankings(capped, write, tmp_path):
    rows = (
        ",".join(str((row * n) % 97) for n in range(1, 202)) + f",{row % 2}" for row in range(999)
    )
    path = write("a.csv", "\n".join([",".join(f"s{n}" for n in range(201)) + ",truth", *rows]))
    scores = [f"--score=s{n}" for n in range(201)]
    assert "at most 200" in capped("roc", path, *scores, status=2).stderr
    assert "19,900 pairs" in capped("roc", path, *scores[1:], "--report", "a.html").stdout
    assert (tmp_path / "a.html").stat().st_size < 5e6
