"""A score is the sum of its features' contributions, in the table and on the page."""

import html.parser
import math
import re
import select
import subprocess

import numpy
import pytest
from pytest import approx

import samples
from conftest import ROOT, Seqgram

TOPICS = ROOT / "data/topics-train.tsv"
TEXTS = "Simmer THE onions, then the striker\n\nzzz\nthe sun and the soil\n"
# Two documents with nothing in common, and C = 1: each has the dual weight a = 2/3, as
# a (1 + 1/2C) = 1, and the biases cancel. So a feature's weight is a times its value.
APART = "no\tbad bad film\nyes\tgood\n"


@pytest.fixture
def svm(tmp_path):
    program = Seqgram(tmp_path)
    program.path += "-svm"
    return program


def rows(run):
    header, *lines = (line.split("\t") for line in run.stdout.splitlines())
    assert all(len(line) == len(header) for line in lines)
    return [dict(zip(header, line)) for line in lines]


def totals(lines):
    sums = {}
    for line in lines:
        sums[line["row"]] = sums.get(line["row"], 0) + float(line["contribution"])
    return list(sums.values())


@pytest.mark.parametrize("options", [
    "", "-c1 -n2 --tf-idf --lowercase", "-c1 -k loose-phrase -n3",
    "-c1 -n3 --split=chars --engine=pairwise",
    "-c1 -k ngram --counts=intersection --mark-ends --plus -k gapped-kmer -n4 --split=bytes "
    "--plus -n1 --view-weights=1,3,0"])
def test_lines_sum_to_each_score(svm, options):
    svm("train", *options.split(), "-o", "model", TOPICS)
    answers = [line.split("\t")
               for line in svm("predict", "--scores", "model", stdin=TEXTS).stdout.splitlines()]
    scores = numpy.array([line[1:] for line in answers], float)
    lines = rows(svm("explain", "--top=3", "model", stdin=TEXTS))
    assert totals(lines) == approx(scores.max(axis=1), abs=1e-5)
    assert [line["class"] for line in lines if line["feature"] == "(bias)"] == [
        line[0] for line in answers]
    everything = rows(svm("explain", "--top=all", "--class=cooking", "model", stdin=TEXTS))
    assert totals(everything) == approx(scores[:, 1], abs=1e-5)
    assert {line["contribution"] for line in everything if line["feature"] == "(rest)"} == {"0"}
    sizes = [abs(float(line["contribution"]))
             for line in everything if line["row"] == "1" and line["view"]]
    first = rows(svm("explain", "--top=3", "--class=cooking", "model", stdin=TEXTS))[:3]
    assert sizes == sorted(sizes, reverse=True) and first == everything[:3]


@pytest.mark.parametrize("learner", ["one-vs-rest", "libsvm"])
def test_two_classes_and_factors(svm, learner):
    svm("train", "-k", "factored", "-c1", f"--learner={learner}", "-o", "model",
        svm.write("in", samples.tagged(12)))
    scores = [float(line.split("\t")[1])
              for line in svm("predict", "--scores", "model", "in").stdout.splitlines()]
    assert totals(rows(svm("explain", "model", "in"))) == approx(numpy.abs(scores), abs=1e-5)
    assert totals(rows(svm("explain", "--class=yes", "model", "in"))) == approx(scores, abs=1e-5)


@pytest.mark.parametrize("learner", ["one-vs-rest", "libsvm"])
def test_a_quantity_is_explained_in_its_unit(svm, learner):
    svm("train", "--regression", "-n1", "-c1", f"--learner={learner}", "-o", "model",
        stdin="1000100\tbig house\n1000900\tsmall flat\n1000400\tbig flat\n")
    values = [*map(float, svm("predict", "model", stdin="big\nsmall flat\n").stdout.split())]
    assert totals(rows(svm("explain", "model", stdin="big\nsmall flat\n"))) == approx(
        values, abs=1e-3)
    assert {line["feature"] for line in rows(svm("weights", "model"))} == {
        "big", "house", "small", "flat"}
    svm("explain", "-o", "page.html", "model", stdin="big\nsmall flat\n")
    assert [*map(float, re.findall(r"<b><bdi>(.*?)<", (svm.folder / "page.html").read_text()))
            ] == approx(values, abs=1e-3)


def test_a_view_of_no_weight_needs_no_features(svm):
    svm("train", "-k", "factored", "-n1", "--vectors=1=" + svm.write("v", "good 1 0\nbad 0 1\n"),
        "--plus", "-n1", "--view-weights=0,1", "-c1", "-o", "model", stdin=APART)
    assert totals(rows(svm("explain", "model", stdin="good\n"))) == approx([2 / 3], abs=1e-3)


def test_weights_and_contributions_by_hand(svm):
    svm("train", "-n1", "-c1", "-o", "model", stdin=APART)
    assert [(line["class"], line["rank"], line["feature"], float(line["weight"]))
            for line in rows(svm("weights", "model"))] == [
        ("no", "1", "bad", approx(2 / 3 * 2 / 5**0.5, abs=0.03)),
        ("no", "2", "film", approx(2 / 3 / 5**0.5, abs=0.03)),
        ("yes", "1", "good", approx(2 / 3, abs=0.03))]
    weight = float(rows(svm("weights", "--class=yes", "--top=1", "model"))[0]["weight"])
    line = rows(svm("explain", "model", stdin='{"id": "=a", "text": "good new"}\n'))[0]
    assert (line["id"], line["feature"]) == ("\\x3da", "good")
    assert float(line["contribution"]) == approx(weight / math.sqrt(2), abs=1e-6)


@pytest.mark.parametrize("options, text, spelt", [
    ("-k ngram -n4 --split=chars", "she sat", {"she␣", "he s", "e sa", "␣sat"}),
    ("-k ngram -n2 --mark-ends", "a b", {"⟨ a", "a b", "b ⟩"}),
    ("-k ngram -n2 --split=bytes", "é", {"é"}),
    ("-k ngram -n1 --split=spaces --counts=intersection", "a a", {"a", "a #2"}),
    ("-n1 --split=spaces", '=1+1 "q \x1b[2J', {"\\x3d1+1", "\\x22q", "\\x1b[2J"}),
    ("-k gapped-kmer -n3 --mismatches=1 --split=chars", "abc", {"ab.", "a.c", ".bc"}),
])
def test_features_are_spelt_for_people(svm, options, text, spelt):
    svm("train", *options.split(), "-c1", "-o", "model", stdin=f"x\t{text}\ny\tzzzzz zzzz\n")
    assert {line["feature"] for line in rows(svm("weights", "--class=x", "model"))} == spelt


class Page(html.parser.HTMLParser):
    """Its tags, and each document as pairs of a piece of text and its shade."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.documents, self.shade, self.inside = set(), [], 0, False
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}
        kind = dict(attributes).get("class", "")
        if kind == "text":
            self.inside = True
            self.documents.append([])
        self.shade = int(kind[1:]) * (-1 if tag == "u" else 1) if re.match(r"s\d", kind) else 0

    def handle_endtag(self, tag):
        self.shade, self.inside = 0, self.inside and tag != "p"

    def handle_data(self, data):
        if self.inside:
            self.documents[-1].append((data, self.shade))


@pytest.mark.parametrize("options, train, text, shaded", [
    ("-k ngram -n1 --lowercase --stop-words=stop", "x\the he\ny\tno no\n", "The HE, no!",
     [("The ", 0), ("HE", 8), (", ", 0), ("no", -8), ("!", 0)]),
    ("-n2 -l0.001", "x\ta b\ny\tc d\n", "a z z a b",
     [("a z z ", 0), ("a", 8), (" ", 0), ("b", 8)]),
    ("-k loose-phrase --phrase-weights=0,1", "x\t好 看\ny\t很 差\n", "看好了",
     [("看好", 8), ("了", 0)]),
    ("-k ngram -n2 --split=chars --lowercase", "x\tss\ny\tجد\n", "aß جدً",
     [("a", 0), ("ß", 8), (" ", 0), ("جدً", -4)]),
    ("-f2 -n1 --stop-words=stop", "# label = x\na\tN\n\n# label = y\nb\tV\n",
     "the\tD\ncats\tN\nrun\tV\n", [("the ", 0), ("cats", 8), (" ", 0), ("run", -8)]),
])
def test_the_page_shades_the_text_as_it_was_written(svm, options, train, text, shaded):
    svm.write("stop", "the\n")
    svm("train", *options.split(), "-c1", "--learner=libsvm", "-o", "model", stdin=train)
    svm("explain", "--class=x", "-o", "page.html", "model", svm.write("in", text + "\n"))
    assert Page(svm.folder / "page.html").documents == [shaded]


def test_the_page_keeps_text_as_text(svm):
    nasty = "</p><script>alert('x')</script> <img src=//a> &amp; \u202e"
    svm("train", "--split=spaces", "-n1", "--folds=2", "-c1", "-o", "<m>", "-i", "table",
        stdin="".join(f"<a href=b>\t{nasty} {n}\nplain\tother {n}\n" for n in range(4)))
    svm("explain", "-o", "page.html", "<m>", "-i", "lines", stdin=nasty + "\n")
    page = Page(svm.folder / "page.html")
    assert not page.tags & {"script", "img", "a", "src", "href", "link", "m"}
    assert "".join(text for text, _ in page.documents[0]) == nasty[:-1] + "\\xe2\\x80\\xae"
    chance = svm("predict", "--top=1", "<m>", "-i", "lines", stdin=nasty + "\n").stdout.split()[-1]
    assert f"probability {float(chance):.2f}" in (svm.folder / "page.html").read_text()


def test_a_pipe_is_explained_as_it_comes(svm):
    svm("train", "-n1", "-c1", "-o", "model", stdin=APART)
    with subprocess.Popen([svm.path, "explain", "model"], cwd=svm.folder, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0) as run:
        run.stdin.write(b"good\n")
        assert select.select([run.stdout], [], [], 60)[0] and b"(bias)" in run.stdout.read(4096)


@pytest.mark.parametrize("training, command, status, message", [
    ("", "explain --class=Cookin model in", 2, "did you mean cooking, "),
    ("", "weights --class=ball model", 2, "did you mean football, "),
    ("", "explain -o in model in", 2, "also an input"),
    ("", "weights -o model model", 2, "also an input"),
    ("", "explain -o a.npy model in", 2, "this is for bases"),
    ("", "weights -o a.html model", 2, "as a table"),
    ("", "weights model in", 2, "reads no documents"),
    ("", "explain --top=0 model in", 2, "from 1, or all"),
    ("--learner=libsvm", "explain model in", 1, "--learner=one-vs-rest"),
    ("-k factored --vectors=1=vectors", "weights model", 1, "without --vectors"),
])
def test_what_cannot_be_explained_is_refused(svm, training, command, status, message):
    svm.write("vectors", "the 1 0\nof 1 1\n")
    svm("train", "-n1", "-c1", *training.split(), "-o", "model", TOPICS)
    svm.write("in", TEXTS)
    before = samples.snapshot(svm.folder)
    run = svm(*command.split(), status=status)
    assert message in run.stderr and not run.stdout and samples.snapshot(svm.folder) == before
