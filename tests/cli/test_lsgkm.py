"""LS-GKM's model files, and explanations by base, against the definitions."""

import gzip
import itertools
import random
import re
import subprocess

import numpy as np
import pytest
from pytest import approx

from lmers import Kernel, fasta, gkm_weights, mask_counts, twin
from test_svm_lmers import GKM, KMERS, MATRIX, labelled, scores

GENERATOR = random.Random(1)
SUPPORT = [((-1) ** (i >= 3) * GENERATOR.random(),
            "".join(GENERATOR.choices("ACGT" * 4 + "N", k=18))) for i in range(5)]
RHO = 0.25
SCORED = ["ACGTTGCANAGGCTTA", "GGATCCATTACAGTCA", "ACG"]
CUT = Kernel(gkm_weights(4, 2, 2))


def model_text(**changes):
    header = {"svm_type": "c_svc", "kernel_type": "gkm_esttrunc", "L": 4, "k": 2, "d": 2,
              "norc": None, "nr_class": 2, "total_sv": 5, "rho": RHO, "label": "1 -1",
              "nr_sv": "3 2", **changes}
    return "".join([*(f"{key} {value}\n" for key, value in header.items() if value is not None),
                    "SV\n", *(f"{weight!r} {each}\n" for weight, each in SUPPORT)])


def score(x, kernel=CUT):
    return sum(a * kernel(x, y) * kernel.scale(y) for a, y in SUPPORT) * kernel.scale(x) - RHO


def mutate(x, position, base):
    return x[:position] + base + x[position + 1:]


def share(x, position, base):
    return CUT.scale(x) * sum(a * CUT.scale(y) * CUT.share(mutate(x, position, base), y, position)
                              for a, y in SUPPORT)


def change(x, position, base):
    return score(mutate(x, position, base)) - score(x)


def table(run):
    return [line.split("\t") for line in run.stdout.splitlines()]


@pytest.fixture(autouse=True)
def files(svm):
    svm.write("model", model_text())
    svm.write("x.fa", fasta(SCORED))


@pytest.mark.parametrize("changes, kernel, sign", [
    ({}, CUT, 1),
    ({"kernel_type": "gkm_cnt", "d": 1, "norc": 0}, Kernel(mask_counts(4, 2, 1)), 1),
    ({"kernel_type": "gkm_estfull"}, Kernel(gkm_weights(4, 2, 2, cut=False)), 1),
    ({"norc": 1}, Kernel(gkm_weights(4, 2, 2), both_strands=False), 1),
    ({"label": "0 1"}, CUT, -1),
    ({"svm_type": "epsilon_svr", "label": None, "nr_sv": None}, CUT, 1)])
def test_each_kind_of_model_gives_its_scores(svm, changes, kernel, sign):
    svm.write("model", model_text(**changes))
    wanted = approx([sign * score(x, kernel) for x in SCORED], abs=1e-6)
    for engine in ([], [MATRIX]):
        assert scores(svm, *engine, "model", "x.fa", quantities="svm_type" in changes) == wanted


def test_a_model_may_be_gzipped_piped_or_saved_on_windows(svm):
    wanted = svm("predict", "--scores", "model", "x.fa").stdout
    assert [line.split()[0] for line in wanted.splitlines()] == [
        "1" if score(x) > 0 else "-1" for x in SCORED]
    windows = "\ufeff" + model_text().replace("\n", "\r\n") + "\r\n"
    for content in (gzip.compress(model_text().encode()), windows):
        assert svm("predict", "--scores", "-", "x.fa", stdin=content).stdout == wanted


@pytest.mark.parametrize("text, message", [
    (model_text(kernel_type="gkmrbf", gamma=2), "model:2: LS-GKM's RBF kernel (gkmrbf, -t 3)"),
    (model_text(kernel_type="wgkm", M=50, H=50), "centre-weighted kernel (wgkm, -t 4)"),
    (model_text(kernel_type="wgkmrbf"), "centre-weighted RBF kernel (wgkmrbf, -t 5)"),
    (model_text(kernel_type="precomputed"), "svm-predict"),
    (model_text(svm_type="one_class"), "model:1: svm_type is 'one_class'"),
    (model_text(L=13), "model:3: L is '13'"),
    (model_text(k=None), "has no k"),
    (model_text(nr_class=3), "nr_class is '3'"),
    (model_text(rho="nan"), "rho is 'nan'"),
    (model_text(nr_sv="3 3"), "add up to total_sv"),
    (model_text(colour="red"), "'colour' is no key"),
    (model_text(total_sv=6, nr_sv="3 3"), "5 whole lines for its 6 support vectors"),
    (model_text(total_sv=4, nr_sv="2 2"), "more than the header's 4"),
    (model_text()[:-4], "model:16: the model is cut short, with 4 whole lines for its 5"),
    (model_text()[:50], "cut short in its header"),
    (model_text().replace(SUPPORT[1][1], "1:0.5"), "model:13: expected a coefficient")],
    ids=lambda value: value[-20:])
def test_other_files_are_refused_by_name(svm, text, message):
    svm.write("model", text)
    run = svm("predict", "model", "x.fa", status=1)
    assert message in run.stderr and not run.stdout


@pytest.mark.parametrize("options, value", [([], share), (["--mutations"], change)])
def test_bases_are_explained(svm, options, value):
    run = svm("explain", *options, "model", "x.fa")
    header, *rows = table(run)
    places = [(row, x, i) for row, x in enumerate(SCORED) for i in range(len(x))]
    assert header == "row id position base contribution A C G T".split()
    assert "speaks for the class 1\n" in run.stderr
    assert [row[:4] for row in rows] == [
        [str(row + 1), f"s{row}", str(i + 1), x[i]] for row, x, i in places]
    found = np.array([row[4:] for row in rows], float)
    assert found == approx(np.array([[share(x, i, x[i]), *(value(x, i, base) for base in "ACGT")]
                                     for _, x, i in places]), abs=1e-6)

    run = svm("explain", *options, "--class=-1", "-o", "out.npy", "model", "x.fa")
    assert "speaks for the class -1\n" in run.stderr and "differ in length" in run.stderr
    array = np.load(svm.folder / "out.npy")
    assert array.shape == (3, 4, 16) and not array[2, :, 3:].any()
    assert np.array([array[row, :, i] for row, _, i in places]) == approx(-found[:, 1:], abs=1e-6)


def test_many_sequences_keep_their_own_values(svm):
    """More than a batch of the reader, and more than a window."""
    svm("explain", "-o", "few.npy", "model", stdin=fasta(SCORED))
    svm("explain", "-o", "many.npy", "model", stdin=fasta(SCORED * 1500))
    few, many = (np.load(svm.folder / name) for name in ("few.npy", "many.npy"))
    assert (many == np.tile(few, (1500, 1, 1))).all()
    values = [[row[2:] for row in table(svm("explain", "model", stdin=fasta(SCORED * count)))[1:]]
              for count in (1, 700)]
    assert values[1] == values[0] * 700


def test_a_sequence_on_a_pipe_is_explained_at_once(svm):
    with subprocess.Popen([svm.path, "explain", "-q", "model"], cwd=svm.folder, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        print(SCORED[1], file=process.stdin, flush=True)
        lines = [process.stdout.readline() for _ in range(len(SCORED[1]) + 1)]
    assert sum(float(line.split("\t")[4]) for line in lines[1:]) == approx(
        score(SCORED[1]) + RHO, abs=1e-5)


@pytest.mark.parametrize("options", [
    [*GKM, "--regression"], [*KMERS, "--learner=one-vs-rest"], [*GKM, "--positive=1"]])
def test_contributions_sum_to_the_score_less_that_of_nothing(svm, options):
    text = labelled(40, 1, 3).replace(">1", ">1000" if "--regression" in options else ">1")
    svm("train", *options, "-c1", MATRIX, "-o", "own", stdin=text)
    svm.write("y.fa", fasta(["TTGATTACAGGT", "TACCGGTACNT", "CTTTGCGAC", "A"]))
    answers = table(svm("predict", *["--scores"] * ("--regression" not in options), "own", "y.fa"))
    rows = table(svm("explain", "own", "y.fa"))[1:]
    for number, answer in enumerate(answers):
        column = 1 + int(answer[0]) if len(answer) > 2 else -1
        assert sum(float(row[4]) for row in rows if row[0] == str(number + 1)) == approx(
            float(answer[column]) - float(answers[-1][column]), rel=1e-5, abs=1e-5)
    chosen = ["--class=2"] * (len(answers[0]) > 2)
    lmer, value = table(svm("weights", *chosen, "own"))[77]
    alone = table(svm("predict", *["--scores"] * (len(answers[0]) > 1), "own", stdin=lmer))
    assert float(value) == approx(float(alone[0][-1]), rel=1e-5, abs=1e-5)
    if chosen:
        assert "give --class" in svm("weights", "own", status=2).stderr


def test_the_page_draws_letters_as_tall_as_their_contributions(svm):
    x = SCORED[0]
    svm("explain", "-o", "page.html", "model", stdin=fasta([x], ["<b>&"]))
    page = (svm.folder / "page.html").read_text()
    assert "<b>&" not in page and "<script" not in page and f">{x}</text>" in page
    axis = float(re.search(r"y1=([\d.]+)", page)[1])
    heights = np.zeros(len(x))
    for letter, size, left, top in re.findall(r"href=#(.) .*\(0.1 0 0 (\S+) (\d+) (\S+)\)", page):
        assert letter == x[int(left) // 10]
        heights[int(left) // 10] = float(size) * (1 if float(top) < axis else -1)
    shares = np.array([share(x, i, base) for i, base in enumerate(x)])
    assert heights / abs(heights).max() == approx(shares / abs(shares).max(), abs=0.01)


@pytest.mark.parametrize("norc", [0, 1])
def test_weights_are_the_scores_of_all_lmers(svm, norc):
    svm.write("model", model_text(norc=norc))
    kernel = Kernel(CUT.h, both_strands=not norc)
    lmers = [u for u in map("".join, itertools.product("ACGT", repeat=4)) if norc or u <= twin(u)]
    run = svm("weights", "model")
    assert "speaks for the class 1\n" in run.stderr
    assert [(u, float(value)) for u, value in table(run)] == [
        (u, approx(score(u, kernel), abs=1e-6)) for u in lmers]


def test_what_cannot_be_explained_by_base_is_refused(svm):
    assert "--top" in svm("explain", "--top=3", "model", "x.fa", status=2).stderr
    assert "--top" in svm("weights", "--top=3", "model", status=2).stderr
    svm.write("large", model_text(L=12))
    assert "raise --memory" in svm("weights", "--memory=64M", "large", status=1).stderr
    svm("train", "-k", "gkm", "-n13", "-c1", "-o", "long", stdin=labelled(10, 1))
    assert "order up to 12" in svm("explain", "long", "x.fa", status=1).stderr
    svm("train", "-n1", "-c1", "-o", "text", stdin="a\tred cat\nb\told van\n")
    assert "by feature" in svm("explain", "--mutations", "text", "x.fa", status=2).stderr


@pytest.mark.parametrize("command, name, warned", [
    ("explain", "x.npz", True), ("explain", "x.png", True), ("predict", "x.npy", True),
    ("explain", "x.csv", True), ("explain", "x.tsv", False),
    ("explain", "x.npy", False), ("explain", "x.html", False), ("predict", "x.csv", False)])
def test_a_name_that_promises_another_format(svm, command, name, warned):
    assert ("promises" in svm(command, "-o", name, "model", "x.fa").stderr) == warned


@pytest.mark.parametrize("command, length", [("predict", 16000), ("explain --mutations", 3000)])
def test_the_tables_of_a_long_sequence_count_towards_the_budget(svm, command, length):
    svm.write("model", model_text(L=11, k=7, d=1))
    svm.write("long.fa", fasta(["N" + "".join(random.Random(2).choices("ACGT", k=length))] * 2))

    def needed(memory):
        refusal = svm(*command.split(), f"--memory={memory}", "model", "long.fa",
                      status=1).stderr
        return re.search(r"(\w+) [^:]* needs about (\w+)", refusal).groups()

    cause, memory = needed("70M" if command == "predict" else "140M")
    assert cause == "normalising"
    assert (svm(*command.split(), f"--memory={memory}", "-j2", "model", "long.fa").stdout
            == svm(*command.split(), "model", "long.fa").stdout)
