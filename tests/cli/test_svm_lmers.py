"""Training and scoring by tables of L-mers, against LIBSVM on the matrix."""

import random

import pytest
from pytest import approx

from lmers import fasta
from test_faults import library, sweep, pytestmark as unsanitized  # noqa: F401

TABLE = "a table of L-mers"
GKM = ["-k", "gkm", "-n7", "--informative=4", "--mismatches=2"]
KMERS = ["-k", "gapped-kmer", "-n6", "--mismatches=2"]
MATRIX = "--engine=pairwise"
MOTIFS = ["GATTACA", "CCGGTAC", "TTTGCGA"]


def sites(count, seed, classes=2, length=40, letters="ACGT" * 20 + "N"):
    """Labels and sequences, of which most have their class's motif. The last class is common."""
    generator = random.Random(seed)
    labels = [min(i % (classes + 1), classes - 1) for i in range(count)]
    sequences = ["".join(generator.choices(letters, k=length)) for _ in labels]
    return labels, [each[:9] + MOTIFS[label] * (generator.random() < 0.7) + each[9:]
                    for label, each in zip(labels, sequences)]


def labelled(*arguments, **keywords):
    labels, sequences = sites(*arguments, **keywords)
    return fasta(sequences, labels)


def scores(svm, *arguments, means=None, quantities=False):
    run = svm("predict", "-v", *["--scores"] * (not quantities), *arguments)
    assert means is None or f"scoring from {means}" in run.stderr
    return [float(cell) for line in run.stdout.splitlines()
            for cell in line.split("\t")[1:] or [line]]


def train_on_table(svm, *options):
    """The budget has room for a table and none for a matrix."""
    run = svm("train", "-v", "--memory=20M", *options)
    assert f"by way of {TABLE}" in run.stderr and "by way of a matrix" not in run.stderr
    return run


@pytest.mark.parametrize("options", [
    [*GKM, "-c1"], [*KMERS, "-c10", "--balance"], [*KMERS, "--reverse-complement", "-c0.01"]])
def test_the_table_learns_what_libsvm_does(svm, options):
    svm.write("train.fa", labelled(150, 1) + ">1\nACG\n")
    svm.write("test.fa", labelled(20, 2))
    assert "1 document" in train_on_table(svm, *options, "-o", "table", "train.fa").stderr
    svm("train", *options, MATRIX, "-o", "matrix", "train.fa")
    assert scores(svm, "table", "test.fa") == approx(scores(svm, "matrix", "test.fa"), abs=3e-3)


@pytest.mark.parametrize("held_out", ["--folds=3", "--dev=dev.fa"])
def test_held_out_scores_are_libsvms(svm, held_out):
    svm.write("train.fa", labelled(150, 3))
    svm.write("dev.fa", labelled(30, 4))
    options = [*GKM, "-c0.5", "-c0.5001", "--balance", held_out, "-o", "model", "train.fa"]
    train_on_table(svm, *options, "--predictions=table")
    svm("train", *options, MATRIX, "--predictions=matrix")
    table, matrix = ([float(line.split("\t")[5])
                      for line in (svm.folder / name).read_text().splitlines()[1:]]
                     for name in ("table", "matrix"))
    assert len(table) >= 30 and table == approx(matrix, abs=3e-3)


@pytest.mark.threads
def test_threads_change_no_byte(svm):
    svm.write("train.fa", labelled(2500, 5, length=100, letters="ACGT" * 2000 + "N"))
    svm.write("test.fa", labelled(20, 6))
    options = ["-k", "gkm", "-n9", "--mismatches=2", "--folds=2", "-c0.1"]
    outputs = set()
    for threads in ("-j1", "-j4"):
        run = svm("train", "-v", threads, *options, "-o", "model", "train.fa")
        assert f"by way of {TABLE}" in run.stderr
        explained = svm("explain", threads, "--mutations", "model", "test.fa").stdout
        outputs.add((run.stdout, (svm.folder / "model").read_bytes(), explained))
    assert len(outputs) == 1


def test_a_small_set_goes_to_libsvm_itself(svm):
    run = svm("train", "-v", "-k", "gkm", "-c1", "-o", "model", stdin=labelled(30, 6))
    assert "by way of a matrix" in run.stderr


@pytest.mark.parametrize("classes, options", [
    (2, GKM), (3, [*GKM, "--learner=libsvm"]), (3, KMERS), (3, [*GKM, "--regression"]),
    (2, ["-k", "gapped-kmer", "-n2", "--mismatches=1"])])
def test_the_table_scores_as_the_support_documents_do(svm, classes, options):
    svm("train", *options, "-c1", MATRIX, "-o", "model", stdin=labelled(40, 7, classes))
    svm.write("test.fa", fasta(sites(6, 8)[1] + ["A", "NNNNNNNNNN", "acguNNNNtgcaRGATTACA"]))
    quantities = "--regression" in options
    wanted = scores(svm, MATRIX, "model", "test.fa", means="support", quantities=quantities)
    for isa in ("auto", "baseline"):
        found = scores(svm, f"--isa={isa}", "model", "test.fa", means=TABLE, quantities=quantities)
        assert found == approx(wanted, abs=1e-5)


@pytest.mark.parametrize("options", [[], [*KMERS, "--engine=features"], [*KMERS, MATRIX]])
def test_three_classes_are_explained_by_base(svm, options):
    svm("train", *options, "-c1", "-o", "model", stdin=labelled(24, 7, 3, length=12))
    svm.write("test.fa", fasta(["TTCCGGTACGATTACA", "ACG"]))
    run = svm("explain", "--class=1", "model", "test.fa")
    assert "test.fa:3: 1 of 2 documents, starting here, share no feature" in run.stderr
    _, score, _, _, bias, _ = scores(svm, "model", "test.fa")
    assert score != bias and sum(
        float(line.split("\t")[4]) for line in run.stdout.splitlines()[1:]
    ) == approx(score - bias, abs=1e-5)


def test_features_and_the_matrix_find_the_same_support(svm):
    svm.write("train.fa", labelled(40, 7, 3))
    for engine in "features", "pairwise":
        svm("train", *KMERS, f"--engine={engine}", "-c1", "-o", engine, "train.fa")
    assert scores(svm, "features", "train.fa", means=TABLE) == approx(
        scores(svm, "pairwise", "train.fa"), abs=1e-3)


@pytest.mark.parametrize("letters, case, means", [
    ("ACG", [], TABLE), ("ACG", ["--lowercase"], TABLE), ("ACGN", [], "support documents")])
def test_n_matches_n_where_there_is_no_alphabet(svm, letters, case, means):
    lines = "".join(f"{label}\t{each}\n" for label, each in zip(*sites(30, 9, letters=letters)))
    lines = lines.replace("T", "A")  # With all four bases, there would be one.
    svm("train", *KMERS, *case, "--split=chars", "-c1", "-o", "model", stdin=lines)
    svm.write("test.txt", "GATTACAGG\nNNNNNNNNGATTACA\nCCGGTACTT\nACNNGTACNNGT\n")
    assert scores(svm, "model", "test.txt", means=means) == approx(
        scores(svm, MATRIX, "model", "test.txt"), abs=1e-5)
    if means == TABLE:
        assert "test.txt:2: " in svm("explain", "model", "test.txt", status=1).stderr


@unsanitized
@pytest.mark.parametrize("job", [
    "train --memory=20M -kgkm -n4 --mismatches=1 -c1 -o out train.fa",
    "explain --mutations -o out lsgkm test.fa", "explain -o out.npy lsgkm test.fa",
    "explain -o out.html lsgkm test.fa", "weights -o out lsgkm"])
def test_each_allocation_failing(svm, library, job):  # noqa: F811
    svm.write("train.fa", labelled(6, 1, length=6) + ">1\nACGNTAC\n")
    svm.write("test.fa", fasta(["ACGTNACGT", "ACGTTGCA"]))
    svm.write("lsgkm", "svm_type c_svc\nkernel_type gkm_cnt\nL 3\nk 2\nd 1\nnr_class 2\n"
              "total_sv 2\nrho 0\nlabel 1 -1\nnr_sv 1 1\nSV\n1 ACGNT\n-1 GGATC\n")
    messages = list(sweep(svm, library, job, "memory"))
    assert len(messages) > 20
    assert [text for text in messages if "memory" not in text and "thread" not in text] == []
