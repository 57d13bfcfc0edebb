"""The loader of word vectors. At order 1, documents of one word give their cosines."""

import gzip
import math

import pytest

GLOVE = "a 3 4\nunused 1 1\n. . . 2 2\nb -4e0 3.0\nc 0 .5 \n"
COSINES = [[1, 0, 0.8], [0, 1, 0.6], [0.8, 0.6, 1]]


def run(seqgram, vectors, *options, words="a b c", factor="1", **keywords):
    seqgram.write("vectors", vectors)
    text = "".join(f"{word}\tX\n\n" for word in words.split())
    return seqgram("-k", "factored", "-n1", "-f1", "-p17", f"--vectors={factor}=vectors", *options,
                   stdin=text, **keywords)


def check(result, expected):
    rows = [[float(value) for value in line.split()] for line in result.stdout.splitlines()]
    assert rows == [pytest.approx(row, abs=1e-14) for row in expected]


@pytest.mark.parametrize("vectors", [
    GLOVE, "5 2\n" + GLOVE, gzip.compress(GLOVE.encode()), GLOVE.replace("\n", "\r\n\r\n"),
    GLOVE.replace(" ", "\t").encode("utf-16"), GLOVE + "a 1 0\n",
    "4 2\n" + GLOVE, GLOVE + "  1 2\n\ufeff 2 1\n",
    "a 3e307 4e307\nb -4e-320 3e-320\nc 0 1e-400\n",
], ids="glove word2vec gzip crlf utf-16 repeated uncounted blank extreme".split())
def test_layouts(seqgram, vectors):
    result = run(seqgram, vectors)
    check(result, COSINES)
    assert result.stderr == ""


def test_a_first_word_that_is_a_number(seqgram):
    check(run(seqgram, "7 2\na -1\n", words="7 a"), [[1, -1], [-1, 1]])


def test_missing_and_zero_vectors_match_only_themselves(seqgram):
    check(run(seqgram, "a 1 0\nb 0 0\n"), [[1, 0, 0], [0, 1, 0], [0, 0, 1]])


def test_words_are_normalised_and_their_own_spelling_wins(seqgram):
    vectors = "A 0 1\na 1 0\nE\u0301 1 1\nÉ 0 1\n"
    cosine = math.sqrt(0.5)
    check(run(seqgram, vectors, "--lowercase", words="A é"), [[1, cosine], [cosine, 1]])


def test_a_conllu_factor_by_name(seqgram):
    seqgram.write("vectors", GLOVE)
    text = "".join(f"1\tw\t{lemma}\tX\t_\t_\t0\troot\t_\t_\n\n" for lemma in "abc")
    check(seqgram("-k", "factored", "-n1", "-p17", "-w0,1,0", "--vectors=lemma=vectors",
                  stdin=text), COSINES)


@pytest.mark.parametrize("vectors, count", [("a 1 0\n", 1), ("z 1 0\n", 0)])
def test_few_symbols_have_a_vector(seqgram, vectors, count):
    result = run(seqgram, vectors)
    check(result, [[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    assert f"only {count} of the 3 symbols" in result.stderr


@pytest.mark.parametrize("vectors, message", [
    ("a 1 2\nz nan 1\n", "vectors:2: 'nan' is not a finite number"),
    ("a 1 2\nb 1 -inf\n", "vectors:2: '-inf'"),
    ("a 1 1e999\n", "vectors:1: '1e999'"),
    ("a 1,5 2\n", "vectors:1: '1,5'"),
    ("a 0x1 2\n", "vectors:1: '0x1'"),
    ("a 1 2\nz 1\n", "vectors:2: 1 number, but the vectors have 2"),
    ("a 1 2\nz 1 2 3\n", "vectors:2: 3 numbers"),
    ("a 1 2\nb 1 2 nan\n", "vectors:2:"),
    ("a 1 2\nb 1 x 2 3\n", "vectors:2:"),
    ("3 2\na 1 2\n", "1 vectors, but the first line promises 3"),
    ("", "no vectors"),
    ("a\nb\n", "no vectors"),
    (b"1 2\na \0\0\x80?\0\0\0\0\n", "binary"),
])
def test_bad_files(seqgram, vectors, message):
    assert message in run(seqgram, vectors, status=1).stderr


@pytest.mark.parametrize("factor, options, message", [
    ("2", [], "not a chosen factor"),
    ("form", [], "'form' is no factor"),
    ("", [], "FACTOR=FILE"),
    ("1", ["--vectors=1=vectors"], "twice"),
])
def test_bad_factors(seqgram, factor, options, message):
    assert message in run(seqgram, GLOVE, *options, factor=factor, status=2).stderr
