"""Gapped k-mers, both strands, alphabets and TF-IDF, against their definitions."""

import collections
import itertools
import math
import random

import pytest
from pytest import approx
from sklearn.feature_extraction.text import TfidfVectorizer

from test_kernel_values import CHARS, WORDS, zipf_text

KMERS = ["-k", "gapped-kmer", "-n5", "--mismatches=2"]
BOTH = "--reverse-complement"


def draw(seed, letters="ACGTACGTN", lengths=(40, 3, 25, 70, 5)):
    generator = random.Random(seed)
    return ["".join(generator.choices(letters, k=length)) for length in lengths]


def fasta(sequences):
    return "".join(f">s{number}\n{each}\n" for number, each in enumerate(sequences))


def gapped_kmers(sequence, alphabet):
    found = collections.Counter()
    for start in range(len(sequence) - 4):
        for kept in itertools.combinations(range(5), 3):
            letters = tuple(sequence[start + place] for place in kept)
            found[kept, letters] += set(letters) <= set(alphabet)
    return found


def kernel(x, y, options):
    alphabet = "ACGTNR" if "--alphabet=ACGTNR" in options else "ACGT"
    strands = [y, y[::-1].translate(str.maketrans("ACGT", "TGCA"))][:1 + (BOTH in options)]
    ours = gapped_kmers(x, alphabet)
    return sum(ours[feature] * count
               for strand in strands for feature, count in gapped_kmers(strand, alphabet).items())


def cosine(x, y, options):
    scale = math.sqrt(kernel(x, x, options) * kernel(y, y, options))
    return scale and kernel(x, y, options) / scale


VARIANTS = pytest.mark.parametrize("options", [[], ["--alphabet=ACGTNR"], [BOTH]])


@VARIANTS
@pytest.mark.parametrize("engine", ["pairwise", "features"])
def test_gapped_kmers_are_counted(seqgram, options, engine):
    sequences = draw(1)
    assert seqgram.matrix(*KMERS, *options, f"--engine={engine}", stdin=fasta(sequences)) == [
        [kernel(x, y, options) for y in sequences] for x in sequences]


@VARIANTS
def test_settings_and_shards_keep_the_kernel(seqgram, options):
    columns, rows = draw(2), draw(3, "ACGTACGTR")
    seqgram(*KMERS, *options, "-N", "--save-settings=kept", seqgram.write("a.fa", fasta(columns)))
    seqgram.write("b.fa", fasta(rows))
    found = [row for shard in ("1/2", "2/2")
             for row in seqgram.matrix("--settings=kept", f"--shard={shard}", "b.fa")]
    assert found == [approx([cosine(x, y, options) for y in columns], rel=1e-12) for x in rows]


@VARIANTS
def test_features_and_explanations_add_up_to_the_kernel(seqgram, options):
    sequences = draw(4, lengths=(40, 60))
    name = seqgram.write("a.fa", fasta(sequences))
    lines = seqgram(*KMERS, *options, "-F", "features", "-p17", name).stdout.splitlines()
    x, y = (dict(cell.split(":") for cell in line.split()[1:]) for line in lines)
    expected = kernel(*sequences, options)
    assert sum(float(x[key]) * float(y.get(key, 0)) for key in x) == approx(expected, rel=1e-12)
    total = seqgram(*KMERS, *options, "--explain=1,2", name).stdout.splitlines()[-1]
    assert float(total.split("\t")[1]) == expected


def test_only_dna_has_two_strands(seqgram):
    run = seqgram(BOTH, seqgram.write("a.fa", ">a\nACGT\n>b\nMKVLEEFQIL\n"), status=1)
    assert "a.fa:3: " in run.stderr and "is no base" in run.stderr and not run.stdout


def test_letters_mostly_outside_the_alphabet_are_refused(seqgram):
    run = seqgram("--alphabet=ACGT", stdin=">a\nMKVLEEFQILNNNNNNNNNNNNACG\n", status=1)
    assert "not in the alphabet ACGT" in run.stderr


def test_words_have_no_strands(seqgram):
    assert "--split=chars" in seqgram(*WORDS, BOTH, stdin="ACGT GGTA\n", status=2).stderr


def test_runs_of_n_in_what_may_be_dna_are_warned_of_until_an_alphabet_is_given(seqgram):
    masked = f"ACAC{'N' * 50}\n{'N' * 50}GGGG\n"
    assert "--alphabet=ACGT" in seqgram(*CHARS, stdin=masked).stderr
    run = seqgram(*CHARS, "--alphabet=ACGT", stdin=masked)
    assert run.stdout.split()[1] == "0" and not run.stderr


def test_a_self_kernel_below_the_least_double_still_normalises(seqgram):
    """Each has the one feature AC, across a gap."""
    text = "".join(f"A{'N' * gap}C\n" for gap in (600, 900))
    assert seqgram.matrix(*CHARS, "--alphabet=AC", "-N", stdin=text) == [approx([1, 1])] * 2


@pytest.mark.parametrize("kernel_options", [["-n1"], ["-k", "loose-phrase", "-n1"]])
def test_tf_idf_is_that_of_scikit_learn(seqgram, kernel_options):
    text = zipf_text(12, 30)
    vectors = TfidfVectorizer(analyzer=str.split).fit_transform(text.splitlines())
    assert seqgram.matrix(*WORDS, *kernel_options, "--tf-idf", "-N", stdin=text) == [
        approx(list(row), rel=1e-12) for row in (vectors @ vectors.T).toarray()]


@pytest.mark.parametrize("kernel_name", ["subsequence", "combined", "factored", "loose-phrase"])
@pytest.mark.parametrize("sides", [["--explain=1,2"], ["--explain=1,2", "--train=a.txt"]])
def test_an_explanation_has_the_weights_of_all_the_columns(seqgram, kernel_name, sides):
    name = seqgram.write("a.txt", "a b\na c\nd e\n")
    run = seqgram(*WORDS, "-k", kernel_name, "-n1", "--tf-idf", *sides, name)
    shares = [float(line.split("\t")[1]) for line in run.stdout.splitlines()[1:]]
    assert shares == approx([(1 + math.log(4 / 3))**2] * 2)


def test_settings_keep_the_weights_of_the_columns(seqgram):
    seqgram(*WORDS, "-n1", "--tf-idf", "-N", "--save-settings=kept",
            seqgram.write("train.txt", "a b\nb c\n"))
    rare, unseen = 1 + math.log(3 / 2), 1 + math.log(3)
    expected = rare**2 / math.hypot(rare, 1) / math.hypot(rare, unseen)
    assert seqgram.matrix("--settings=kept", seqgram.write("test.txt", "a z\n")) == [
        approx([expected, 0], rel=1e-12)]
