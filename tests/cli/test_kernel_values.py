"""Worked values, numbers past a double against exact integers, and the planner's budget."""

import functools
import io
import itertools
import random
import re
import subprocess
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from math import comb, fsum, prod

import numpy
import pytest
from pytest import approx

CHARS = ["-i", "lines", "--split=chars"]
WORDS = ["-i", "lines", "--split=spaces"]
ENGINES = ["--engine=pairwise", "--engine=features"]
PAIR = "the\tD\ncat\tN\n\nthe\tD\ndog\tN\n"
SAYINGS = "science is organized knowledge\nwisdom is organized life\n"


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("options, text, value, first_self", [
    (CHARS, "cat\ncar\n", 1, 2.25),
    (CHARS + ["--penalty=span"], "cat\ncar\n", 0.0625, 0.140625),
    (["-i", "tokens", "-k", "combined"], PAIR, 1, 2),
    (["-i", "tokens", "-k", "factored"], PAIR, 2, 4),
    (WORDS + ["-k", "loose-phrase", "--window=words:2"], "a b c\nb a c\n", 4, 5),
    (WORDS + ["-k", "loose-phrase", "-n3", "--window=document"], "a a b\na b b\n", 8, 11),
])
def test_worked_values_are_exact(seqgram, engine, options, text, value, first_self):
    assert seqgram.matrix(*options, engine, stdin=text)[0] == [first_self, value]


@pytest.mark.parametrize("order, value", list(enumerate(
    [0.8487, 0.5798, 0.4785, 0.4389, 0.4057, 0.3692], 1)))
def test_the_example_of_lodhi_et_al(seqgram, order, value):
    matrix = seqgram.matrix(*CHARS, "-N", "-n", order, stdin=SAYINGS)
    assert matrix[0] == [1, approx(value, abs=5e-5)]


def assert_cosines(matrix, kernel, documents):
    with localcontext() as context:
        context.prec = 40
        norms = [Decimal(kernel(x, x)).sqrt() for x in documents]
        for row, x, a in zip(matrix, documents, norms, strict=True):
            exact = [float(Decimal(kernel(x, y)) / a / b) for y, b in zip(documents, norms)]
            assert row == approx(exact, rel=1e-10, abs=1e-250)


def all_phrases(x, y):
    left, right = Counter(x), Counter(y)
    return prod(comb(left[word] + right[word], left[word]) for word in left) - 1


def long_documents():
    rng = random.Random(1)
    first = [f"w{int(2000 ** rng.random())}" for _ in range(10000)]
    return [first, first[:9950] + first[:70], first[:9000], first[:700], first[:5]]


def lines(documents):
    return "".join(" ".join(document) + "\n" for document in documents)


def test_phrases_of_ten_thousand_words_normalise_exactly(seqgram):
    documents = long_documents()
    options = [*WORDS, "-k", "loose-phrase", "-n", "all", "--window=document", "-N"]
    matrix = seqgram.matrix(*options, stdin=lines(documents))
    assert all_phrases(documents[0], documents[0]) > 10 ** 4932 and matrix[0][1] > 1e-30
    assert_cosines(matrix, all_phrases, documents)
    train = seqgram.write("train.txt", lines(documents))
    assert_cosines(seqgram.matrix(*options, "--train", train, train), all_phrases, documents)


def count_subsequences(x, y, order):
    """At lambda = 1, for runs of a's followed by runs of b's."""
    def ways(text, letter, count):
        return comb(text.count(letter), count)
    return sum(ways(x, "a", k) * ways(y, "a", k) * ways(x, "b", order - k) * ways(y, "b", order - k)
               for k in range(order + 1))


@pytest.mark.parametrize("extra", [[], ["--max-gaps=600"]])
def test_high_orders_without_decay_normalise_exactly(seqgram, extra):
    documents = ["a" * 560 + "b" * 3, "a" * 540 + "b" * 5, "a" * 275]
    matrix = seqgram.matrix(*CHARS, "-l1", "-n270", "-N", *extra, stdin="\n".join(documents))
    assert count_subsequences(documents[0], documents[0], 270) > 10 ** 309
    assert_cosines(matrix, lambda x, y: count_subsequences(x, y, 270), documents)


def test_an_inner_level_may_overflow_alone(seqgram):
    matrix = seqgram.matrix(*CHARS, "-l1", "-n538", "--engine=pairwise",
                            stdin="a" * 540 + "\n" + "a" * 539)
    assert comb(540, 270) ** 2 > 10 ** 309
    assert matrix[0] == approx([comb(540, 2) ** 2, comb(540, 2) * 539], rel=1e-10)


def test_a_raw_overflow_names_the_document(seqgram):
    options = [*WORDS, "-k", "loose-phrase", "-n", "all", "--window=document"]
    long, *_, short = long_documents()
    name = seqgram.write("long.txt", lines([short, long]))
    run = seqgram(*options, name, status=1)
    assert run.stdout == ""
    assert re.search(r"long.txt:2: .*beyond a double.*--normalize", run.stderr)
    run = seqgram(*options, "--train", name, name, status=1)
    assert re.search(r"long.txt:2: .*long.txt:2 .*beyond a double", run.stderr)


def test_normalised_factors_may_not_add_up_past_a_double(seqgram):
    name = seqgram.write("pair.tsv", PAIR)
    run = seqgram("-k", "combined", "--normalize-factors", "-w", "1e308,1e308",
                  "--train", name, name, status=1)
    assert "beyond a double" in run.stderr


def test_the_span_penalty_normalises_where_it_underflows(seqgram):
    matrix = seqgram.matrix(*CHARS, "-N", "-l", "1e-200", "--penalty=span", stdin="cat\ncar\n")
    assert matrix == [[1, approx(0.5)], [approx(0.5), 1]]


def test_a_self_kernel_of_rounding_residue_is_zero(seqgram):
    vectors = seqgram.write("three.vec", f"a 1 0\nb -0.5 {0.75 ** 0.5}\nc -0.5 {-0.75 ** 0.5}\n")
    matrix = seqgram.matrix(*WORDS, "-k", "factored", "-n1", "-N", f"--vectors=1={vectors}",
                            stdin="a b c\na b\n")
    assert matrix == [[0, 0], [0, 1]]


def zipf_text(documents, length, words=3000):
    rng = random.Random(2)
    return lines([[str(int(words ** rng.random())) for _ in range(length)]
                  for _ in range(documents)])


def test_verbose_says_what_was_chosen_and_why(seqgram):
    run = seqgram(*WORDS, "-v", "--dry-run", "-n4", stdin=zipf_text(50, 200))
    assert len(re.findall(r"engine \w+ \([\w ]+\): chosen; .* for ", run.stderr)) == 1
    assert re.search(r"engine features \(index\): (slower|too large)", run.stderr)


def test_every_budget_gives_the_same_values_or_a_refusal(seqgram):
    """Each document comes twice, so the index is larger than its sample suggests."""
    name = seqgram.write("twice.txt", zipf_text(400, 40, 10 ** 6) * 2)
    rows = ["-p", "6", "-l", "0.7", *WORDS, "-v", name]
    expected = seqgram(*rows, "--engine=pairwise").stdout
    outcomes = set()
    for megabytes in range(8, 44, 2):
        for engine in "auto", "features":
            run = subprocess.run(
                [seqgram.path, *rows, f"--memory={megabytes}M", f"--engine={engine}"],
                capture_output=True, text=True, cwd=seqgram.folder)
            if run.returncode:
                assert run.returncode == 1 and "--memory" in run.stderr and not run.stdout
            else:
                assert run.stdout == expected
            outcomes.add((engine, run.returncode))
    assert len(outcomes) == 4


def test_too_many_shared_phrases_to_explain_is_an_error(seqgram):
    text = lines([long_documents()[0][:80]] * 2)
    run = seqgram(*WORDS, "-k", "loose-phrase", "-n", "all", "--window=document", "--explain=1,2",
                  "--top=all", "--memory=32M", stdin=text, status=1)
    assert "too many features" in run.stderr


def test_millions_of_like_terms_keep_the_error_bound(seqgram):
    length, decay = 5_000_000, Fraction(9, 10)
    frequency = sum((length - 1 - gaps) * decay ** gaps for gaps in range(3))
    name = seqgram.write("run.txt", "A" * length)
    options = [*CHARS, "-l0.9", "--max-gaps=2", name]
    assert seqgram.matrix(*options) == [[approx(float(frequency ** 2), rel=1e-13)]]
    row = seqgram(*options, "-p17", "-F", "features").stdout
    assert float(row.split(":")[1]) == approx(float(frequency), rel=1e-13)


def genome(length, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=length)) + "\n"


def test_genomes_share_more_features_than_one_subtotal_holds(seqgram):
    first = genome(150_000).strip()
    documents = [first, first[50_000:] + first[:40_000]]
    x, y = (Counter(text[i:i + 20] for i in range(len(text) - 19)) for text in documents)
    name = seqgram.write("genomes.txt", "\n".join(documents))
    run = seqgram(*CHARS, "-n20", "-l0", "-v", "--memory=128M", name)
    assert "features (index): chosen" in run.stderr
    assert int(run.stdout.split()[1]) == sum(count * y[gram] for gram, count in x.items())


@pytest.mark.parametrize("options", [["-n8", "-F", "features"], ["-n6", "--max-gaps=5"]])
def test_a_small_alphabet_bounds_the_features(seqgram, options):
    name = seqgram.write("genomes.txt", genome(200_000) * 8)
    assert "shape: 8" in seqgram(*CHARS, *options, "--memory=512M", "--dry-run", name).stdout


def test_a_deep_walk_has_room_when_the_budget_does(seqgram):
    train = seqgram.write("train.txt", "0 1 2 3 4 5")
    row = " ".join(map(str, range(60)))
    run = seqgram(*WORDS, "-n6", "-F", "features", "--train", train, stdin=row)
    assert run.stdout == "0 1:1\n"


def test_idle_threads_take_no_memory_from_an_explanation(seqgram):
    options = [*CHARS, "-n4", "--explain=1,2", "--memory=128M"]
    text = genome(100_000) + genome(100_000, 1)
    many, one = (seqgram(*options, "-j", threads, stdin=text).stdout for threads in (64, 1))
    assert many == one


def test_a_long_column_needs_no_scratch(seqgram):
    train = seqgram.write("genome.txt", "A" * 300_000)
    matrix = seqgram.matrix(*CHARS, "-n12", "-l1", "--engine=pairwise", "--memory=32M",
                            "--train", train, stdin="A" * 13)
    assert matrix == [[approx(13 * comb(300_000, 12), rel=1e-10)]]


@pytest.mark.threads
def test_one_row_against_many_short_columns_fits_a_small_budget(seqgram):
    train = seqgram.write("train.txt", "a b c\n" * 100_000)
    matrix = seqgram.matrix(*WORDS, "--max-gaps=1", "--memory=128M", "--train", train, stdin="a c")
    assert matrix == [[0.5] * 100_000]


@pytest.mark.parametrize("options, message", [
    (["-k", "factored", "-w", "1,2,3"], "--weights lists 3, but the input has 2 factors"),
    (["-k", "combined", "-n", "1,2,3"], "--order lists 3, but the input has 2 factors"),
])
def test_lists_must_fit_the_factors(seqgram, options, message):
    assert message in seqgram("-i", "tokens", *options, stdin=PAIR, status=2).stderr


@pytest.mark.parametrize("options, message", [
    (["-F", "features"], "a feature of this document is beyond a double"),
    (["--explain=1,1"], "a shared feature is beyond a double"),
])
def test_a_single_feature_past_a_double_is_an_error(seqgram, options, message):
    phrases = ["-i", "lines", "--split=chars", "-k", "loose-phrase", "--window=document", "-nall"]
    run = seqgram(*phrases, "-N", *options, stdin="a" * 1100, status=1)
    assert message in run.stderr and run.stdout == ""


def test_a_scaled_feature_past_a_double_is_an_error(seqgram):
    run = seqgram(*CHARS, "-k", "factored", "-w", "1e300", "-n3", "-F", "features", stdin="cat",
                  status=1)
    assert "a feature of this document is beyond a double" in run.stderr


def test_a_long_row_fits_a_budget_too_small_for_its_paths(seqgram):
    words = [f"w{i}" for i in range(1000)]
    train = seqgram.write("train.txt", "w5 w7 w9 w11\n" + "makes lanes slow " * 1000)
    run = seqgram(*WORDS, "-n3", "-l1", "-p17", "-v", "--engine=pairwise", "--memory=20M",
                  "--train", train, stdin=" ".join(words * 100))
    assert "(matches): chosen" in run.stderr
    # Each of 4 triples lies in any 3 of the 100 repeats, which may coincide.
    assert run.stdout == f"{4 * comb(102, 3)}\t0\n"


def test_a_sum_over_many_words_does_not_drift(seqgram):
    """After a frequent word, the rare ones all round the same way. An error that grew in step with
    them would pass the bound at two million, so a tenth as many get a twentieth of it."""
    line = "a " * 190000 + " ".join(map(str, range(200000))) + "\n"
    matrix = seqgram.matrix(*WORDS, "-n1", "--order-weights=0.3", "--engine=pairwise", "-p17",
                            stdin=2 * line)
    assert list(matrix[0]) == approx(2 * [0.3 * (190000**2 + 200000)], rel=5e-12)


@pytest.mark.parametrize("decay, weights, files", [
    (0.7, [0, 1], ["long", "--train=short"]),
    (0.7, [0, 1], ["short", "--train=long", "--engine=pairwise"]),
    (0, [0.3, 0.7], ["long", "--train=short"]),
])
def test_the_lanes_do_not_drift_along_a_repeat(seqgram, decay, weights, files):
    """Without subtotals the error passes the bound at ten million repeats."""
    count = 1_000_000
    seqgram.write("long", "ab" * count)
    seqgram.write("short", "ab")
    pairs = fsum((count - k) * decay ** (2 * k) for k in range(200))
    run = seqgram(*CHARS, f"-l{decay}", "--order-weights=" + ",".join(map(str, weights)), "-p17",
                  "-v", *files)
    assert "(lanes): chosen" in run.stderr
    assert float(run.stdout) == approx(weights[0] * 2 * count + weights[1] * pairs, rel=8e-13)


@pytest.mark.parametrize("order, shape", [(2, "square"), (3, "shard"), (2, "rectangle")])
def test_vectors_on_many_documents_are_products_of_embedded_subsequences(seqgram, order, shape):
    """With over a band on each side the tiles are turned, and the rectangle's take two chunks."""
    rng = numpy.random.default_rng(order)
    vectors, tags = rng.uniform(0.1, 1, (40, 3)).round(3), numpy.eye(2)
    seqgram.write("vectors", "".join(f"w{w} {a} {b} {c}\n" for w, (a, b, c) in enumerate(vectors)))
    units = vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)

    def features(name, count):
        documents = [rng.integers(0, [40, 2], (rng.integers(1, 8), 2)) for _ in range(count)]
        seqgram.write(name, "\n".join("".join(f"w{w}\tt{t}\n" for w, t in d) for d in documents))
        rows = numpy.zeros((count, 5 ** order))
        for row, document in zip(rows, documents):
            tokens = [numpy.concatenate([units[w], 2 * tags[t]]) for w, t in document]
            for places in itertools.combinations(range(len(tokens)), order):
                product = functools.reduce(numpy.multiply.outer, (tokens[i] for i in places))
                row += 0.7 ** (places[-1] - places[0] + 1 - order) * product.ravel()
        return rows

    rows = columns = features("rows", 600)
    options = ["--shard=2/2"] if shape == "shard" else []
    if shape == "rectangle":
        columns, options = features("columns", 2100), ["--train=columns"]
    run = seqgram("-kfactored", f"-n{order}", "-l0.7", "-w1,4", "--vectors=1=vectors", "-Fnpy",
                  "-v", "--input-format=tokens", *options, "rows", binary=True)
    assert "in turned tiles" in run.stderr
    matrix = numpy.load(io.BytesIO(run.stdout))
    rows = rows[-len(matrix):] if shape == "shard" else rows
    numpy.testing.assert_allclose(matrix, rows @ columns.T, rtol=1e-12)


def test_tiles_are_not_turned_beyond_the_budget(seqgram):
    """No column has a vector, so the table of cosines is empty, and fits any budget."""
    seqgram.write("vectors", "a 1 0\nb 1 1\n")
    seqgram.write("columns", "".join(f"c d x{n} y{n} z{n} c d\n" for n in range(3000)))
    rows = "".join(f"a b r{n} s{n} t{n} c d\n" for n in range(300))
    run = seqgram("-kfactored", "-l0", "--vectors=1=vectors", "--memory=11M", "-Fnpy", "-ilines",
                  "--train=columns", seqgram.write("rows", rows), binary=True)
    assert numpy.array_equal(numpy.load(io.BytesIO(run.stdout)), numpy.full((300, 3000), 2))
