"""A sum of views is the weighted sum of the matrices that they give apart, wherever it is used."""

import shlex

import numpy
import pytest
from pytest import approx

import samples

TEXT = "x\tThe cat sat.\ny\ta CAT ran, the end\nx\tsat\ny\tthe the cat\nx\t?\n"
SUMS = {
    "text": (TEXT, ["-n1 --lowercase --stop-words=stop --tf-idf", "--split=chars -n3",
                    "-k loose-phrase --keep-punctuation", "--split=bytes -k gapped-kmer -n3"]),
    "tagged": (samples.tagged(6), ["-k combined --normalize-factors -w 1,0,2", "-f3 -n3",
                                   "-k factored -f 1,3 --max-gaps=1", "-k combined -n 1,2,9"]),
    "dna": (">1\nACGTTGCANA\n>0\nTTGCAC\n>1\nAC\n",
            ["-k gapped-kmer -n4 --reverse-complement", "-n2", "--alphabet=ACN", "-n1"]),
}
WEIGHTS = [2, 0.5, 1, 3]


def joined(views):
    return shlex.split(" --plus ".join(views)) + ["--view-weights=" + ",".join(map(str, WEIGHTS))]


@pytest.fixture(params=SUMS)
def case(request, seqgram):
    """The options of a sum, its text, and its matrix from the views' own."""
    text, views = SUMS[request.param]
    seqgram.write("stop", "the\n")
    seqgram.write("in", text)
    apart = [numpy.array(seqgram.matrix(*view.split(), "-N", "in")) for view in views]
    return joined(views), text, sum(weight * each for weight, each in zip(WEIGHTS, apart))


def normalised(matrix):
    roots = numpy.sqrt(numpy.diag(matrix))
    return matrix / numpy.maximum(numpy.outer(roots, roots), 1e-300)


def test_a_sum_from_one_pass_over_a_pipe(seqgram, case):
    options, text, matrix = case
    assert seqgram.matrix(*options, stdin=text) == approx(matrix, rel=1e-12)
    assert seqgram.matrix("-N", *options, stdin=text) == approx(normalised(matrix), rel=1e-12)


def test_settings_and_shards_keep_the_views(seqgram, case):
    options, text, matrix = case
    seqgram(*options, "-N", "--save-settings=saved", "in")
    shards = [seqgram.matrix("--settings=saved", f"--shard={part}/2", *again, stdin=text)
              for part, again in [(1, []), (2, options)]]
    assert shards[0] + shards[1] == approx(normalised(matrix), rel=1e-12)
    assert "edited" not in seqgram("--settings=saved", "in").stderr
    assert "has 4" in seqgram("--settings=saved", "-n1", "--plus", "-n1", "in", status=2).stderr


def test_features_and_explanations_add_up_to_the_sum(seqgram, case):
    options, _, matrix = case
    lines = seqgram(*options, "-F", "features", "-p17", "in").stdout.splitlines()
    rows = [dict(cell.split(":") for cell in line.split()[1:]) for line in lines]
    assert [[sum(float(x[key]) * float(y.get(key, 0)) for key in x) for y in rows]
            for x in rows] == approx(matrix, rel=1e-12)
    *shares, total = [float(line.split("\t")[1]) for line in seqgram(
        *options, "--explain=1,2", "--top=all", "-p17", "in").stdout.splitlines()[1:]]
    assert [sum(shares), total] == approx([matrix[0][1]] * 2, rel=1e-12)


def test_a_view_of_weight_0_adds_nothing(seqgram):
    assert seqgram.matrix("-n1", "--plus", "--split=chars", "--view-weights=1,0", stdin=TEXT) == \
        approx(numpy.array(seqgram.matrix("-n1", "-N", stdin=TEXT)))


@pytest.mark.parametrize("options, message", [
    ("-n1 --plus -k ngram -l 0.1", "view 2: --lambda=0.1: the ngram kernel cannot use this"),
    ("--mark-ends --plus -k ngram", "view 1: --mark-ends: the subsequence kernel cannot"),
    ("-n1 --plus -n2 --view-weights=1", "view 2 has no weight"),
    ("-n1 --plus -n2 --view-weights=1,2,3", "view 3 is not among them"),
    ("-n1 --plus -n2 --view-weights=0,0", "make a weight positive"),
    ("-n1 --view-weights=2", "there is only one view"),
    ("-n1 --plus -N --plus -n2", "view 2: it has no options"),
    ("--plus -n1", "view 1: it has no options"),
    ("-n1" + " --plus -n1" * 16, "view 17 is one more than the limit"),
    ("-n1 --plus -n1 -n2", "view 2: --order is given as both"),
    ("-n1 --plus -k combined -w 1,2", "view 2: --weights lists 2"),
    ("-n1 --plus -n2 --plus -f2", "view 3: standard input: '2' is no factor"),
    ("-n1 --plus --alphabet=ab --split=words",
     "view 2: standard input: --alphabet needs a token for each"),
    ("-n1 --plus --split=chars -i conllu", "view 2: the input format conllu cannot use --split"),
    ("-n1 --plus -k ngram -n 3-2", "view 2: --order=3-2: expected a length"),
    ("-n1 --plus --stop-words=stop -o stop", "this output is also an input"),
    (f"-k combined -f {'1,' * 63}1 --plus -n1", "view 2: with each factor"),
])
def test_a_bad_view_is_named(seqgram, options, message):
    seqgram.write("stop", "the\n")
    assert message in seqgram(*options.split(), stdin=TEXT, status=2).stderr
