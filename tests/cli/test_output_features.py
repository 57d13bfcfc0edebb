"""Explicit features, their names, and explanations."""

import numpy
import pytest

import samples

pytestmark = pytest.mark.threads

KERNELS = [
    "-n 3 -l 0.7",
    "--order-weights=1,0,2 --penalty=span",
    "-k combined -n 1,2,3 -w 1,0.5,2",
    "-k combined --normalize-factors",
    "-k factored -w 1,2,3 -l 0.3",
    "-k factored -n 3 --max-gaps=1",
    "-k loose-phrase -n 3 --window=words:4",
    "-k loose-phrase --phrase-weights=2,3 --window=blocks:4 -f 3",
]


@pytest.fixture(params=[[*kernel.split(), *scale] for kernel in KERNELS for scale in ([], ["-N"])],
                ids=" ".join)
def kernel(request, seqgram):
    seqgram.write("train", samples.tagged(12))
    seqgram.write("test", samples.tagged(5, seed=2))
    return request.param


def features(seqgram, *arguments, **keywords):
    text = seqgram("-F", "features", "-p", "17", "--feature-names=names", *arguments, **keywords)
    names = samples.table((seqgram.folder / "names").read_text())
    assert [int(name["number"]) for name in names] == list(range(1, len(names) + 1))
    return samples.vectors(text.stdout, len(names)), [name["feature"] for name in names]


def test_dot_products_are_the_matrix(seqgram, kernel):
    train, names = features(seqgram, *kernel, "train")
    test, test_names = features(seqgram, *kernel, "--train=train", "test")
    assert names == test_names and len(set(names)) == len(names)
    numpy.testing.assert_allclose(train @ train.T, seqgram.matrix(*kernel, "train"), rtol=1e-10)
    numpy.testing.assert_allclose(
        test @ train.T, seqgram.matrix(*kernel, "--train=train", "test"), rtol=1e-10)


@pytest.mark.parametrize("top", ["1", "all"])
def test_shares_add_up_to_the_entry(seqgram, kernel, top):
    job = [*kernel, "--train=train", "test"]
    matrix = numpy.array(seqgram.matrix(*job))
    row, column = numpy.unravel_index(matrix.argmax(), matrix.shape)
    *parts, total = samples.table(
        seqgram(*job, f"--explain={row + 1},{column + 1}", "--top", top, "-p", "17").stdout)
    assert total["rank"] == "total"
    assert float(total["share"]) == pytest.approx(matrix.max(), rel=1e-10)
    assert sum(float(part["share"]) for part in parts) == pytest.approx(matrix.max(), rel=1e-10)
    listed = [float(part["share"]) for part in parts if part["rank"] != "rest"]
    assert listed == sorted(listed, reverse=True)
    assert len(listed) == (len(parts) if top == "all" else 1)


def test_composite_features_are_spelt_out(seqgram):
    run = seqgram("-k", "factored", "-w", "3,1", "--explain=1,2", "-i", "tokens",
                  stdin="the\tD\ncat\tN\n\nthe\tD\ndog\tN\n")
    assert run.stdout == ("rank\tshare\tpercent\tfeature\n1\t3\t75.00\tthe [N]\n"
                          "2\t1\t25.00\t[D] [N]\ntotal\t4\t100.00\t(2 features)\n")


def test_names_belong_to_their_values(seqgram):
    values, names = features(seqgram, "--split=chars", stdin="a t\n")
    assert dict(zip(names, values[0])) == {r"a\x20": 1, r"\x20t": 1, "at": 0.5}


def test_no_symbol_can_pass_for_another_feature(seqgram):
    _, names = features(seqgram, "-k", "factored", "-n", "1", "-i", "tokens",
                        stdin="[x]\tx\tx\n2[x]\ta b\t\x1b\\\n")
    assert sorted(names) == sorted(
        [r"\x5bx\x5d", "2[x]", "[x]", r"2\x5bx\x5d", r"2[a\x20b]", r"[\x1b\\]"])


def test_a_row_with_no_known_feature_is_only_its_label(seqgram):
    run = seqgram("-F", "features", "--train", seqgram.write("train", "1\ta b\n"),
                  stdin="1\tc d\n1\ta b\n")
    assert run.stdout == "1\n1 1:1\n"


def test_explaining_a_zero(seqgram):
    seqgram("--explain=1,2", "-o", "why.png", stdin="a b\nc d\n")
    assert (seqgram.folder / "why.png").read_text().splitlines()[1:] == [
        "total\t0\t0.00\t(0 features)"]


@pytest.mark.parametrize("entry", ["3,1", "1,2"])
def test_explaining_outside_the_matrix(seqgram, entry):
    run = seqgram("--explain", entry, "--train", seqgram.write("train", "a b\n"),
                  stdin="a b\nc d\n", status=2)
    assert "only 2 x 1" in run.stderr
