"""Sequences have one spelling, unknowns match nothing, and rows unlike the columns are named."""

import random
import shutil
from pathlib import Path

import pytest
from pytest import approx

from conftest import Seqgram

PROTEIN = "MKLVAACGTACGTTGHHEEDDKRRWYFPQ"


@pytest.fixture
def svm(tmp_path):
    program = Seqgram(tmp_path)
    program.path += "-svm"
    return program


def fasta(*sequences):
    return "".join(f">s{number}\n{each}\n" for number, each in enumerate(sequences))


def sites(count=12):
    generator = random.Random(3)
    return [(n % 2, "".join(generator.choices("ACGT", k=24)) + "TTATGATT" * (n % 2))
            for n in range(count)]


@pytest.mark.parametrize("options, text, shared", [
    ([], fasta("ACNNNN", "GTNNNN"), 0),
    ([], "@a\nACNNNN\n+\nIIIIII\n@b\nGTNNNN\n+\nIIIIII\n", 0),
    (["--alphabet=ACGTN"], fasta("ACNNNN", "GTNNNN"), 16),
    ([], fasta("MKNXXX", "EFNXXX"), 1),
    (["--alphabet=MKEFX"], fasta("MKXXX", "EFXXX"), 9),
    ([], fasta("ACTT", "GGUU"), 4),
    (["--alphabet=ACGTU"], fasta("ACTT", "GGUU"), 0),
    ([], fasta("MKUE", "FLTQ"), 0),
    (["--split=chars"], "A" * 20 + "\n" + "a" * 20 + "\n", 400),
    (["--split=chars", "--alphabet=Aa"], "A" * 20 + "\n" + "a" * 20 + "\n", 0),
    (["--split=chars"], "cut\nTAG\n", 0),
    (["--split=chars", "--reverse-complement"], "aa\nUUU\n", 6),
    (["--reverse-complement"], "1\taa\n0\tUUU\n", 6),
    ([], fasta("ACRN", "GTRN"), 0),
    ([], fasta("GGGGS", "GGS"), 4 * 2 + 1),  # a peptide
    (["--split=chars"], "can\ntang\n", 2),
    (["--split=chars"], "a" * 20 + "b\n" + "c" * 20 + "b\n", 1),
    (["--split=chars"], "X\n" + "THEQUICKBROWNFOXJUMPSOVERTHELAZYDOG" * 2, 2),
])
def test_which_letters_match(seqgram, options, text, shared):
    assert seqgram.matrix("-n1", *options, stdin=text)[0][1] == shared


@pytest.mark.parametrize("layout", [">1\n{}\n", "{}\n", "1\t{}\n", '{{"text": "{}"}}\n'])
@pytest.mark.parametrize("sequences, shared", [
    (["AC" * 9 + "GNRN", "GT" * 9 + "TNRN"], 9),
    (["ACNNNN", "GTNNNN"], 0),
    (["ACR"] + ["GTR"] * 40, 0),
    (["XXK", "XX" + PROTEIN * 2], 4),
])
def test_unknowns_match_nothing_in_any_format(seqgram, layout, sequences, shared):
    text = "".join(map(layout.format, sequences))
    for case in [[], ["--lowercase"]][:1 + (layout[0] != ">")]:
        assert seqgram.matrix("-n1", "--split=chars", *case, stdin=text)[0][1] == shared


@pytest.mark.parametrize("options, layout", [
    (["-k", "gapped-kmer", "-n5", "--reverse-complement"], ">{}\n{}\n"),
    (["-k", "gkm", "-n5"], "{}\t{}\n"),
    (["-n4", "-l0"], ">{}\n{}\n"),
    (["-n4", "-l0", "--split=chars"], "{}\t{}\n"),
    (["-n4", "-l0", "--split=chars", "--lowercase"], "{}\t{}\n"),
])
def test_every_spelling_of_a_sequence_gets_one_answer(seqgram, svm, options, layout):
    svm.write("train", "".join(layout.format(*site) for site in sites()))
    svm("train", "-q", *options, "-c1", "-o", "model", "train")
    dna = "GCTTATGATTACGCA"
    spellings = [dna, dna.lower(), dna.replace("T", "U"), dna.replace("T", "u")]
    for text in "\n".join(spellings) + "\n", fasta(*spellings):
        scores = svm("predict", "--scores", "model", svm.write("rows", text)).stdout.splitlines()
        rows = seqgram.matrix(*options, "--train=train", "rows")
        assert len(scores) == 4 and len(set(scores)) == 1 and scores[0].startswith("1\t")
        assert rows == [rows[0]] * 4 and any(rows[0])

    refused = svm("predict", "model", svm.write("rows", fasta(dna, PROTEIN, dna)), status=1)
    assert refused.stdout == "1\n" and "rows:3: " in refused.stderr and "protein" in refused.stderr
    assert "protein" in seqgram(*options, "--train=train", "rows", status=1).stderr


@pytest.mark.parametrize("text", [">1\nAACNNNN\n>0\nGGT\n", "1\tAACNNNN\n0\tGGT\n"])
def test_a_model_keeps_its_default_alphabet(svm, text):
    svm("train", "-n1", "--split=chars", "-c1", "-o", "model", stdin=text)
    scores = svm("predict", "--scores", "model", stdin=fasta("GT", "GTNNNNNNNN")).stdout
    assert len(set(scores.splitlines())) == 1


def test_what_was_stored_keeps_its_meaning(seqgram, svm):
    """Release 1.0.0 made these from ACNNNN and GUUUUN, where N matched N, and U only U."""
    shutil.copytree(Path(__file__).with_name("masked-v2"), seqgram.folder / "old")
    seqgram("--settings=old/settings.txt", "--save-settings=again", stdin=fasta("A"))
    for settings in "old/settings.txt", "again":
        assert seqgram.matrix(f"--settings={settings}", stdin=fasta("NN", "U")) == [[8, 2], [0, 4]]
    # Both documents have the coefficient C = 1 and the norm √18, and there is no offset.
    answer = svm("predict", "--scores", "old/model", stdin=fasta("NN")).stdout.split()
    assert float(answer[1]) == approx((4 - 1) / 18**0.5, abs=1e-6)


def test_a_table_that_was_stored_with_no_alphabet_gets_none(seqgram, svm):
    """These were made from two rows of 20 letters, A and C or G and T, of which two are N."""
    shutil.copytree(Path(__file__).with_name("masked-v3"), seqgram.folder / "old")
    seqgram("--settings=old/settings.txt", "--save-settings=again", stdin="A\n")
    seqgram("-n1", "--split=chars", "--save-settings=new", "old/masked.tsv")
    for settings, shared in ("old/settings.txt", 2), ("again", 2), ("new", 0):
        assert seqgram.matrix(f"--settings={settings}", stdin="aN\n") == [[9 + shared, shared]]
    # Both documents have the coefficient C = 1 and the norm √166, and there is no offset.
    answer = svm("predict", "--scores", "old/model", stdin="AN\n").stdout.split()
    assert float(answer[1]) == approx((11 - 2) / (2 * 166)**0.5, abs=1e-6)


def test_version_4_still_gives_a_table_its_alphabet(seqgram):
    """The first row has nine As and the second none, and their Ns match nothing."""
    shutil.copytree(Path(__file__).with_name("masked-v4"), seqgram.folder / "old")
    assert seqgram.matrix("--settings=old/settings.txt", stdin="aN\n") == [[9, 0]]


@pytest.mark.parametrize("train, rows, message", [
    ("a\tthe cat sat\nb\tthe red van\n", "the cat\nкрасный фургон\nthe van\n",
     "rows:2: 1 of 3 documents, starting here, are mostly in a script"),
    ("".join(f"# label = {n}\nw{n}\tl{n}\tN\nv\tm\tV\n\n" for n in range(2)),
     "w0\tN\tl0\nv\tV\tm\n\n" * 3, "only 0 of 6 tokens from here on have a symbol"),
    (f">0\n{PROTEIN}\n>1\n{PROTEIN[::-1]}W\n", fasta("ACGT" * 10), "look like DNA or RNA"),
])
def test_rows_unlike_the_columns_are_named(seqgram, svm, train, rows, message):
    options = ["-k", "combined", "-n1"]
    svm("train", *options, "-c1", "-o", "model", svm.write("train", train))
    assert message in svm("predict", "model", svm.write("rows", rows)).stderr
    assert message in seqgram(*options, "--train=train", "rows").stderr
    assert "warning" not in svm("predict", "model", "train").stderr


@pytest.mark.parametrize("layout", [">x\n{}\n", "x\t{}\n"])
@pytest.mark.parametrize("row", ["aac gt\n", "sequence\nAACGU\n"])
def test_a_test_matrix_reads_bases_as_predict_does(seqgram, layout, row):
    seqgram.write("train", layout.format("ACGT" * 7))
    options = ["-n2", "-l0", "--split=chars", "--train=train"]
    assert seqgram.matrix(*options, stdin=row) == [[7 + 7 + 7]]  # AC, CG and GT


def test_a_row_of_unknowns_is_not_called_short(seqgram):
    assert "too few letters of the alphabet" in seqgram(stdin=fasta("ACGT", "N" * 30)).stderr
