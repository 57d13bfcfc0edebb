"""What would spoil an experiment unseen is said once, with a count."""

import os

import pytest


def only_message(run):
    said = [line for line in run.stderr.splitlines() if "classes:" not in line]
    assert len(said) == 1, said
    return said[0]


@pytest.mark.parametrize("split", ["words", "spaces", "chars"])
@pytest.mark.parametrize("text", [
    "DESC\tDESC:manner how so\nNUM\tNUM:date when\nNUM\twhich year\n",
    "Très bien\tit was très bien.\n-1\tnot so -1\n-1\tno more\n",
])
def test_labels_left_in_the_text(seqgram, split, text):
    message = only_message(seqgram("--split", split, "--lowercase", stdin=text))
    assert "2 documents start or end with their own label" in message


def test_labels_left_in_both_sets_are_said_once(seqgram):
    seqgram.write("train", "x\tx a b\ny\ty c d\n")
    assert "3 documents" in only_message(seqgram("--train=train", stdin="x\tx e f\n"))


@pytest.mark.parametrize("text, split", [
    ("pos\tpossibly so\nneg\tneglected it\n", "words"),
    ("x\t" + "- " * 200 + "x a\n", "spaces"),
    ("A\tACGTA\nC\tCCGTC\n", "chars"),
    ("earn\tearn more\nacq\tbuy it\nacq\tsell it\n", "words"),
    ("+\t+ a b\n-\t- c d\n", "words"),
])
def test_a_label_by_chance_is_no_leak(seqgram, text, split):
    assert "own label" not in seqgram("--split", split, stdin=text).stderr


def test_labels_that_differ_in_case(seqgram):
    message = only_message(seqgram(stdin="neg\ta b\npos\tc d\nPos\te f\nNEG\tg h\n"))
    assert "2 labels differ from another only in case, as 'Pos' from 'pos'" in message


def test_inherited_labels(seqgram):
    text = "# newdoc\n# label = 1\n" + "a\tA\nb\tB\n\n" * 3
    message = only_message(seqgram(stdin=text * 2))
    assert "4 sentences inherit" in message and "--unit=document" in message
    assert seqgram("--unit=document", stdin=text * 2).stderr == ""


def test_one_long_sentence(seqgram):
    text = "a\tNN\n.\tSENT\n" * 60
    message = only_message(seqgram(stdin=text))
    assert "120 tokens" in message and "--sentence-end" in message
    run = seqgram("--sentence-end=SENT", stdin=text)
    assert (len(run.stdout.splitlines()), run.stderr) == (60, "")


def test_a_column_of_underscores(seqgram):
    text = "a\t_\nb\t_\nc\tC\n"
    assert "column 2 is mostly '_' (2 of 3" in only_message(seqgram("-f2", stdin=text))
    assert seqgram("-f1", stdin=text).stderr == ""


def test_stray_bytes_in_two_files(seqgram):
    seqgram.write("one", b"a b\r\nc d e\r\ncaf\xe9 au lait\r\n")
    seqgram.write("two", b"\x93so it\x94 is\n")
    assert "one:3: 3 bytes are not UTF-8" in only_message(seqgram("one", "two"))


@pytest.mark.parametrize("option", ["--labels", "--stop-words"])
def test_stray_bytes_in_a_list(seqgram, option):
    seqgram.write("list", b"caf\xe9\n")
    assert "list:1: 1 byte is not UTF-8" in only_message(seqgram(option, "list", stdin="a b\n"))


@pytest.mark.parametrize("files, arguments, status, message", [
    ({"a": "x\ta b\n", "b": "c d\ne f g\n"}, "a b", 1, "b:1: this document has no label"),
    ({"a": "a b\nc d e\n", "l": "1\n"}, "--labels=l a", 1, "1 label for the 2 documents of INPUT"),
    ({"a": "a b\n", "l": "1\n2\n3\n"}, "--train=a --train-labels=l a", 1,
     "3 labels for the 1 document of TRAIN"),
    ({"a": "a\tb\tc\n", "b": "a\tb\n"}, "--train=a b", 1, "2 columns) differ from those of a"),
    ({"a": "a\tb\tc\n", "b": "a b c\n"}, "--train=a b", 1, "(lines, 1 column) differ"),
    ({"a": ">1\nACGT\n", "b": "ACGT\n"}, "--train=b a", 1, "1 column of characters"),
    ({"a": "a\tb\tc\n", "d/b": "a b"}, "--train=a d", 1, "(files, 1 column) differ"),
    ({"a": "a b\n", "b": "\n"}, "--train=a b", 1, "b: no documents"),
    ({"a": "a b\n", "b": ""}, "--train=b a", 1, "b: no documents"),
    ({"d/.hidden": "a b"}, "d", 1, "d: no documents"),
    ({"a.csv": "a b\nc d\n"}, "a.csv", 1, "-i lines"),
    ({"d/a": "a b"}, "--keep-empty d", 2, "files, which cannot use --keep-empty"),
    ({"a": "a b\n"}, "--train-labels=a a", 2, "--train"),
    ({"a": "a b\n"}, "--labels=a --label-from=x a", 2, "--label-from"),
    ({"a": "a,b\n"}, "--text-from=" + "a," * 64 + "a a", 2, "64"),
    ({}, "- -", 2, "only once"),
    ({}, "--train=-", 2, "only once"),
    ({}, "--labels=/dev/stdin", 2, "only once"),
])
def test_refusals(seqgram, files, arguments, status, message):
    for name, text in files.items():
        seqgram.write(name, text)
    run = seqgram(*arguments.split(), stdin="a b\n", status=status)
    assert message in run.stderr and run.stdout == ""


def test_a_named_pipe_is_read_only_once(seqgram):
    os.mkfifo(seqgram.folder / "pipe")
    assert "only once" in seqgram("--train=pipe", "./pipe", status=2).stderr


OPTIONS = {
    "--split=chars": "lines table jsonl files fasta fastq",
    "--keep-punctuation": "lines table jsonl files",
    "--lowercase": "tokens conllu moses lines table jsonl files",
    "--unit=sentence": "tokens conllu",
    "--sentence-end=x": "tokens",
    "--label-from=x": "tokens conllu table jsonl fasta fastq",
    "--text-from=x": "table jsonl",
    "--id-from=x": "table jsonl",
    "--delimiter=,": "table",
    "--header=no": "table",
    "--keep-empty": "lines moses",
    "--separator=/": "moses",
}


@pytest.mark.parametrize("option", OPTIONS)
def test_an_option_is_used_or_refused(seqgram, option):
    for name in "tokens conllu moses lines table jsonl files fasta fastq".split():
        usable = name in OPTIONS[option].split()
        run = seqgram("-i", name, option, "absent", status=1 if usable else 2)
        assert ("cannot open" if usable else option.split("=")[0]) in run.stderr
