"""What every command owes its user."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from support import EXAMPLES

import goldkey
from goldkey.tables.files import writing

LABELS = ["labels", EXAMPLES / "clusters.label", EXAMPLES / "topics.gold"]
ROC = ["roc", EXAMPLES / "ranked.txt", "--gold", EXAMPLES / "collocations.txt"]
GOLDKEY = [sys.executable, "-m", "goldkey"]


def test_demo_and_version(run, tmp_path):
    printed = run("demo", "--copy-to", "mine").stdout
    shutil.copytree(tmp_path / "mine", tmp_path, dirs_exist_ok=True)
    steps = re.findall(r"(?m)^\$ goldkey (.*)\n((?:[^$\n].*\n)*)", printed)
    names = {command.split()[0] for command, _ in steps}
    assert names == {"labels", "clusters", "collocations", "roc", "sample"}
    for command, verdict in steps:
        assert verdict or command.startswith("collocations")
        assert verdict in run(*command.split()).stdout
    assert printed.count("\n") <= 60
    assert (tmp_path / "mine/topics.gold").is_file()
    run("demo", "--copy-to", "mine", status=2)
    assert run("--version").stdout == f"goldkey {goldkey.__version__}\n"


@pytest.mark.parametrize(
    "command", ["demo", "labels", "clusters", "roc", "collocations", "describe", "overlap"]
)
def test_help_has_an_example_and_imports_nothing_heavy(run, command):
    done = run(command, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert f"  goldkey {command} " in done.stdout.partition("Example")[2]
    imported = {line.split("|")[-1].strip() for line in done.stderr.split("\n")}
    assert "click" in imported
    assert not imported & {"numpy", "scipy", "polars", "matplotlib", "nltk", "requests", "jinja2"}


@pytest.mark.parametrize("arguments", [[], ["plot"], LABELS[:2], [*ROC, "--at", "ten"]])
def test_bad_usage_shows_the_right_usage(run, arguments):
    assert run(*arguments, status=2).stderr.startswith("Usage: goldkey ")


def test_json_has_the_documented_keys(run):
    labels, roc = (json.loads(run(*command, "--json").stdout) for command in (LABELS, ROC))
    assert labels.keys() >= {"clusters", "topics", "matrix", "mapping", "accuracy", "signature"}
    assert roc.keys() >= {"rankings", "comparisons", "signature"}
    keys = {"name", "items", "positives", "missing_gold", "auc", "auc_ci", "average_precision"}
    assert roc["rankings"][0].keys() >= keys
    assert roc["rankings"][0]["precision_at"] == {"10": 0.7}


def test_every_export_is_reachable_and_results_are_frozen():
    assert all(getattr(goldkey, name) for name in goldkey.__all__)
    with pytest.raises(AttributeError):
        goldkey.text_overlap("a", "a").raw = 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["labels", "absent.label", LABELS[2]], "cannot read absent.label"),
        ([*LABELS, "--scorer", "bleu"], "choose from tfidf, semantic, hybrid"),
        ([*LABELS, "--weight", "nan"], "--weight must be"),
        ([*LABELS, "--encoding", "klingon"], "unknown --encoding"),
        ([*LABELS, "--plot", "a.gif"], ".png, .svg, .pdf"),
        ([*ROC, "--plot", "absent/a.png"], "a folder that exists"),
        ([*ROC, "--plot", "a.png", "--curve", "det"], "choose from roc, pr"),
        (["roc", "."], "cannot read"),
        (["collocations", "absent.txt"], "cannot read absent.txt"),
        (["describe", LABELS[2]], "topics.gold"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run, tmp_path, arguments, message):
    done = run(*arguments, status=2)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])


@pytest.mark.parametrize(
    "arguments",
    [
        ["collocations", "in/a.csv", "-o", "link.csv"],
        ["collocations", "in", "-o", "in/a.csv"],
        ["describe", "in/a.csv", "-o", "in/../in/a.csv"],
        ["roc", "in/a.csv", "--export", "in/a.csv"],
        ["labels", LABELS[1], "in/a.csv", "--save-gold", "in/a.csv"],
    ],
)
def test_an_output_that_is_an_input_is_refused(run, write, tmp_path, arguments):
    (tmp_path / "link.csv").symlink_to(path := write("in/a.csv", "precious"))
    assert "also an input" in run(*arguments, status=2).stderr
    assert path.read_text() == "precious"


@pytest.mark.parametrize(
    "arguments",
    [
        ["collocations", EXAMPLES / "documents.csv", "--min-count", 1, "-o", "old.tsv"],
        [*ROC, "--plot", "old.png"],
        [*LABELS, "--report", "old.html"],
    ],
)
def test_a_full_disk_leaves_the_old_file_whole(run, write, tmp_path, arguments):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    import matplotlib.font_manager  # noqa: F401, so that its cache is made while there is room

    path = write(arguments[-1], "precious")
    done = run(*arguments, status=2, preexec_fn=fill_the_disk, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert "cannot write" in done.stderr
    assert (path.read_text(), list(tmp_path.iterdir())) == ("precious", [path])


def test_ctrl_c_leaves_the_old_file_whole(write, tmp_path):
    path = write("old.tsv", "precious")
    with pytest.raises(KeyboardInterrupt), writing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("precious", [path])


def test_a_library_that_exits_is_no_success():
    code = (
        "import sys, goldkey.labels.overlap as api, goldkey.command as app\n"
        "api.text_overlap = lambda *texts, **settings: sys.exit(3)\n"
        "app.main()"
    )
    assert subprocess.run([sys.executable, "-c", code, "overlap", "a", "b"]).returncode == 3


def test_ctrl_c_ends_the_command_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*GOLDKEY, "collocations", "-"], **pipes) as process:
        process.stdin.write(b"green tea " * 50_000)  # More than a pipe holds: it is being read.
        process.send_signal(signal.SIGINT)
        printed, said = process.communicate()
    assert (printed, said.strip(), process.returncode) == (b"", b"", 130)


@pytest.mark.parametrize(
    "arguments", [LABELS, [*ROC, "--table"], ["collocations", EXAMPLES / "documents.csv"]]
)
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*GOLDKEY, *arguments], stdout=writer, stderr=subprocess.PIPE)
    assert (done.stderr, done.returncode) == (b"", 0)


def test_users_text_stays_text_in_a_terminal(run, write):
    name = "[bold]\x1b[2J"
    outputs = [
        run(
            "labels",
            write("a.label", f"Cluster 0: tea {name}"),
            write("g", f"{name}::: tea"),
            "--explain",
        ),
        run("roc", write("a.tsv", f"item\ttruth\t{name}\n{name}\tY\t1\nb\tN\t2\n"), "--table"),
        run("roc", write("b.txt", f"{name}\nb"), status=2),
    ]
    for done in outputs:
        assert r"[bold]\x1b[2J" in done.stdout + done.stderr
        assert "\x1b" not in done.stdout + done.stderr
