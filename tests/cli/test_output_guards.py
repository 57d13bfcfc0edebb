"""Classes, and the results that LIBSVM would accept in silence and then predict badly from."""

import pytest

import samples


def classify(seqgram, labels, train=None, options=(), **keywords):
    """Labels are split by spaces, and "" gives one document with none."""
    arguments = ["-F", "libsvm", *options]
    sides = [("--train=train", "--train-labels", train), ("in", "--labels", labels)]
    for side, option, names in sides:
        if names is not None:
            name = seqgram.write(side.split("=")[-1], "p q\n" * max(len(names.split()), 1))
            arguments.append(side)
        if names:
            arguments += [option, seqgram.write(name + ".labels", names.replace(" ", "\n"))]
    run = seqgram(*arguments, **keywords)
    return " ".join(line.split()[0] for line in run.stdout.splitlines()), run.stderr


@pytest.mark.parametrize("labels, train, classes, message", [
    ("+1 -1 3.0 1e2", None, "+1 -1 3.0 1e2", ""),
    ("2 5", "", "2 5", ""),
    (" ".join(f"{i}.5" for i in range(30)), None, " ".join(f"{i}.5" for i in range(30)), ""),
    ("b é Z a b", None, "3 4 1 2 3", "classes: Z = 1, a = 2, b = 3, é = 4"),
    ("10 x 9", None, "1 3 2", "classes: 10 = 1, 9 = 2, x = 3"),
    ("nan inf 0x1 1e999", None, "4 3 1 2", "classes: 0x1 = 1, 1e999 = 2, inf = 3, nan = 4"),
    ("c", "c a b", "3", "classes: a = 1, b = 2, c = 3"),
    ("7", "x 7", "1", "classes: 7 = 1, x = 2"),
])
def test_classes(seqgram, labels, train, classes, message):
    assert classify(seqgram, labels, train) == (classes, message and f"seqgram: {message}\n")


@pytest.mark.parametrize("labels, train, classes, warning", [
    ("", None, "0", "no labels were found"),
    ("", "a b", "0", "no labels were found"),
    ("z a m a", "m n", "4 3 1 3",
     "3 of 4 documents have a label that no training document has (a, z)"),
    ("1.1 1.2 2", None, "1.1 1.2 2", "2 of 3 distinct labels, such as 1.1,"),
    ("1 4000000000", None, "1 4000000000", "1 of 2 distinct labels, such as 4000000000,"),
])
def test_label_warnings(seqgram, labels, train, classes, warning):
    written, messages = classify(seqgram, labels, train)
    assert written == classes and warning in messages and messages.count("warning") == 1


@pytest.mark.parametrize("train, cure", [("1 2", "label both sets alike"), ("", "--train-labels")])
def test_names_that_cannot_be_numbered(seqgram, train, cure):
    written, message = classify(seqgram, "1 cat", train, status=1)
    assert written == "" and "in:2: the label 'cat' is a name" in message and cure in message


def test_an_index_has_no_class_for_such_names(seqgram):
    run = seqgram("--train", seqgram.write("train", "1\tp q\n"), "-o", "m", "--index=-",
                  stdin="cat\tp q\n")
    assert [(row["label"], row["class"]) for row in samples.table(run.stdout)] == [("cat", "")]


def test_a_long_label_map_is_cut(seqgram):
    written, message = classify(seqgram, " ".join(f"n{i:03}" for i in range(130)))
    assert written.split() == [str(i) for i in range(1, 131)]
    assert "n099 = 100 and 30 more; --index" in message


@pytest.mark.parametrize("labels, train, positive, classes", [
    ("a b c b", None, "b", "-1 1 -1 1"),
    ("a c", "a b c", "b", "-1 -1"),
    ("+1 2 1", None, "1", "1 -1 1"),
    ("a b", "", "a", "1 -1"),
])
def test_positive(seqgram, labels, train, positive, classes):
    assert classify(seqgram, labels, train, ["--positive", positive]) == (classes, "")


@pytest.mark.parametrize("labels, train, message", [
    ("a b", None, "no document has the positive label 'A'; choose from a, b"),
    ("A", "a b", "no training document has the positive label"),
    ("", None, "have no labels"),
])
def test_positive_must_occur(seqgram, labels, train, message):
    assert message in classify(seqgram, labels, train, ["--positive=A"], status=1)[1]


@pytest.mark.parametrize("options, text, place, cure", [
    ([], "a b\nc\nd e\nf\n", "in:2: 2 of 4", "a lower --order, or --split=chars\n"),
    ([], "ACGT\nGGTA\n", "in:1: 2 of 2", "each is a single token, so try --split=chars"),
    (["--split=chars"], "ab\nc\n", "in:2: 1 of 2", "try a lower --order\n"),
    (["--keep-empty"], "a b\n\nc d\n", "in:2: 1 of 3", "they have no tokens"),
])
def test_documents_with_no_features_keep_their_rows(seqgram, options, text, place, cure):
    run = seqgram("-N", "-i", "lines", *options, seqgram.write("in", text))
    assert place in run.stderr and cure in run.stderr and run.stderr.count("\n") == 1
    assert run.stdout.splitlines()[1].split() == ["0"] * text.count("\n")


@pytest.mark.parametrize("format", ["libsvm", "features"])
def test_tiny_values(seqgram, format):
    job = ["--penalty=span", "-l", "0.1", seqgram.write("in", "1\ta b\n2\tc d\n")]
    assert "only 0.0001, so" in seqgram("-F", format, *job).stderr
    assert seqgram("-F", format, "-N", *job).stderr == seqgram(*job).stderr == ""


def test_values_beyond_a_float(seqgram):
    seqgram.write("in", "1\ta b\n2\tc c\n")
    job = ["--order-weights=1e38", "in"]
    square = seqgram("-F", "libsvm", *job, status=1)
    assert square.stdout == "" and "in:2: 1 of 2 documents" in square.stderr
    test = seqgram("-F", "libsvm", "--train=in", *job, status=1)
    assert "in:2: " in test.stderr and "--normalize" in test.stderr
    assert seqgram(*job).stdout == "2e+38\t0\n0\t4e+38\n"
    assert seqgram("-F", "libsvm", "-N", *job).stdout == "1 0:1 1:1 2:0\n2 0:2 1:0 2:1\n"


def test_a_shard_checks_values_off_its_diagonal(seqgram):
    seqgram.write("in", "1\ta a a b\n2\ta a a a\n")  # the first row is 10 and 12 times the weight
    run = seqgram("-F", "libsvm", "--order-weights=3e37", "--shard=1/2", "in", status=1)
    assert "in:1: this document has a kernel value above 3.4e38" in run.stderr


@pytest.mark.parametrize("name", ["sentences-train.tsv", "topics-train.tsv"])
def test_clean_input_gets_no_warning(seqgram, root, name):
    assert "warning" not in seqgram("-F", "libsvm", root / "data" / name).stderr


@pytest.mark.parametrize("options, warned", [
    ("-o m.npz", True), ("-o m.Parquet.gz", True), ("-F features -o m.npy", True),
    ("-F dense -o m.csv", True), ("--explain=1,1 -o m.png", True),
    ("-F features -o m.svm", False), ("-F npy -o m.txt", False), ("-o a.npz/m", False),
])
def test_a_name_that_promises_another_format(seqgram, options, warned):
    seqgram.write("a.npz/other", "")
    assert ("promises" in seqgram(*options.split(), stdin="1\ta b\n").stderr) == warned


def test_cells_are_no_formulas(seqgram):
    text = "id,label,text\n@a,-1,=b -2\n-3,+x,-2\n"
    options = ["--split=spaces", "--order-weights=1,1", "--", seqgram.write("-f", text)]
    seqgram("-Ffeatures", "--index=index", "--feature-names=names", *options)
    index, names = (samples.table((seqgram.folder / name).read_text())
                    for name in ["index", "names"])
    assert [(row["source"], row["id"], row["label"]) for row in index] == [
        (r"\x2df:2", r"\x40a", "-1"), (r"\x2df:3", "-3", r"\x2bx")]
    shares = samples.table(seqgram("--explain=1,1", *options).stdout)[:-1]
    for table in names, shares:
        assert {row["feature"] for row in table} == {r"\x3db", "-2", r"\x3db -2"}


@pytest.mark.parametrize("count, warned", [(46340, False), (46341, True)])
def test_too_many_weights_for_liblinear(seqgram, count, warned):
    """46,341 is the least number whose square passes 2^31."""
    text = "".join(f"c{i}\tw{i} w{i}\n" for i in range(count))
    assert ("2^31 weights" in seqgram("-n1", "-Ffeatures", stdin=text).stderr) == warned
