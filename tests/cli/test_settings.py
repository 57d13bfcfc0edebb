"""A test matrix made from settings is the one that the training matrix needs, or none at all."""

import gzip
import math
import re
import shlex
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import pytest

import samples


@pytest.fixture
def files(seqgram):
    for name, content in {
        "train.tsv": samples.tagged(8), "more.tsv": samples.tagged(4, seed=3),
        "test.tsv": samples.tagged(3, seed=2), "stop": "W1\n", "vectors": "w2 1 0\nw3 1 1\n",
        "train.txt": samples.lines(4), "test.txt": samples.lines(2, seed=2),
        "labels": "b\na\nc\n\x1b\\ = d\n", "folder/a/1": "p q r", "folder/b/1": "q r s",
        "odd \n=\\#": "a p q\nb q r\n",
    }.items():
        seqgram.write(name, content)


@pytest.mark.parametrize("options, columns, test", [
    ("", ["train.tsv", "more.tsv"], "test.tsv"),
    ("-k factored -n 3 -l 0.3 -w 1,2 -f 1,3 -N --penalty=span --vectors=1=vectors "
     "--stop-words=stop --lowercase --positive=yes", ["train.tsv"], "test.tsv"),
    ("-k combined --order-weights=1,2,3 --normalize-factors --max-gaps=1",
     ["train.tsv"], "test.tsv"),
    ("-k loose-phrase --phrase-weights=2 --window=blocks:3", ["train.tsv"], "test.tsv"),
    ("--split=chars", ["folder/"], "folder"),
    ("-i table --delimiter=' ' --header=no", ["odd \n=\\#"], "odd \n=\\#"),
])
def test_settings_stand_for_the_options(seqgram, files, options, columns, test):
    options = [*shlex.split(options), "-F", "libsvm"]
    seqgram(*options, "--save-settings=saved", *columns)
    long_way = [*options, *[f"--train={name}" for name in columns], test]
    expected = seqgram(*long_way, "--save-settings=second").stdout
    assert seqgram("--settings=saved", "-Flibsvm", "--save-settings=third", test).stdout == expected
    assert seqgram("--settings=saved", *long_way).stdout == expected
    assert len({(seqgram.folder / name).read_bytes() for name in ["saved", "second", "third"]}) == 1


def test_labels_describe_the_input_alone(seqgram, files):
    seqgram("--labels=labels", "--save-settings=saved", "train.txt")
    seqgram.write("test.labels", "c\na\n")
    run = seqgram("--settings=saved", "--labels=test.labels", "-Flibsvm", "test.txt")
    assert [line[0] for line in run.stdout.splitlines()] == ["4", "2"]


@pytest.mark.parametrize("path", ["../data/train", "{}/old/data/train", "../link/train",
                                  "{}/alias/./run/../data/train"])
def test_paths_survive_a_move(seqgram, path):
    top = seqgram.folder
    for name in ["old/data/train", "outside/train"]:
        seqgram.write(name, "a b\nc d\n")
    (top / "old/link").symlink_to(top / "outside")
    (top / "alias").symlink_to("old")
    (top / "old/run/kept").mkdir(parents=True)
    seqgram.folder = top / "old/run"
    seqgram("--save-settings=kept/saved", path.format(top))
    seqgram.folder = top
    (top / "deep").mkdir()
    (top / "old").rename(top / "deep/new")
    (top / "shortcut").symlink_to("deep/new/run/kept/saved")
    assert seqgram("--settings=shortcut", stdin="c d\n").stdout == "0\t1\n"


def test_settings_through_pipes_and_editors(seqgram, files):
    text = seqgram("--save-settings=-", "-o", "/dev/null", "train.txt").stdout
    expected = seqgram("--train=train.txt", "test.txt").stdout
    assert seqgram("--settings=-", "test.txt", stdin=text).stdout == expected
    for content in ["\ufeff" + text.replace("\n", " \r\n\r\n"), gzip.compress(text.encode())]:
        assert seqgram("--settings", seqgram.write("a/b", content), "test.txt").stdout == expected


@pytest.mark.parametrize("script, name", [
    ("tac train.txt > x; mv x train.txt", "train.txt"), ("sort -o labels labels", "labels"),
    ("echo w2 >> stop", "stop"), ("sed -i s/0/1/ vectors", "vectors"), ("rm stop", "stop"),
    ("mv folder/a folder/A", "folder"), ("echo t >> folder/a/1", "folder"),
    ("touch folder/a/2", "folder"),
])
def test_a_changed_file_is_refused(seqgram, files, script, name):
    columns = ["folder"] if name == "folder" else ["--labels=labels", "train.txt"]
    seqgram("-k", "factored", "--vectors=1=vectors", "--stop-words=stop", "--save-settings=saved",
            *columns)
    seqgram.write("folder/.hidden", "no document")
    seqgram("--settings=saved", "test.txt")
    subprocess.run(["bash", "-ec", script], cwd=seqgram.folder, check=True)
    run = seqgram("--settings=saved", "test.txt", status=1)
    assert run.stdout == "" and f"/{name}: " in run.stderr and "saved" in run.stderr


@pytest.mark.parametrize("option, cause", [
    ("-n3", "contradicts saved, which has 2"), ("-l0.25", "which has 0.50"),
    ("-kfactored", "which has subsequence"), ("--train=more.tsv", "contradicts"),
    ("--train=more.tsv --train=train.tsv", "contradicts"), ("-N", "made without this option"),
    ("--lowercase", "made without"), ("--positive=yes", "made without"),
    ("--train-labels=labels", "made without"),
])
def test_another_option_is_refused(seqgram, files, option, cause):
    seqgram("-l0.50", "--save-settings=saved", "train.tsv", "more.tsv")
    seqgram("--settings=saved", "-l.5", "-n2", "test.tsv")
    assert cause in seqgram("--settings=saved", *option.split(), "test.tsv", status=2).stderr


@pytest.mark.parametrize("arguments", ["", "--train=- test.txt", "--stop-words=/dev/null test.txt"])
def test_columns_from_a_pipe_cannot_be_saved(seqgram, files, arguments):
    run = seqgram("--save-settings=saved", *arguments.split(), stdin="a b\n", status=2)
    assert "pipe or device" in run.stderr and not (seqgram.folder / "saved").exists()


@pytest.mark.parametrize("old, new, message", [
    ("settings 4", "settings 5", "version 5, and the newest known here is 4; use a newer"),
    ("settings 4", "settings x", ":1: the format version is missing"),
    ("seqgram settings", "#!/bin/sh", "not a settings file"),
    ("order = 2", "order = \0", ":4: a NUL byte"),
    ("order = 2", "output = stop", ":4: this line is not a setting"),
    ("order = 2", "normalize = no", ":4: this line is not a setting"),
    ("order = 2", "$(touch ran)", ":4: this line is not a setting"),
    ("order = 2", "order = 2\norder = 3", ":5: this setting is repeated"),
    ("order = 2", "order = two", "saved: --order=two: expected"),
    ("order = 2", "order = \\q", "backslash"),
    ("order = 2", "order = 2\\x00", "backslash"),
    ("checksum", "#", "followed by one checksum"),
    ("documents", "#", "columns are not described"),
    ("documents = 8", "documents = 9", "had 9 documents"),
    ("tokens = ", "tokens = 1", "but now read as 8 and"),
    ("= yes", "= maybe", "classes differ"),
    ("file 1", "file 2", "not a setting"),
    ("1 input-format", "1 order", "not a setting"),
    ("= tokens", "= words", "saved: --input-format=words: unknown"),
    ("class 2", "class 3", "not a setting"),
    ("end\n", "end\nnormalize\n", "after the line 'end'"),
])
def test_a_damaged_file_is_refused(seqgram, files, old, new, message):
    seqgram("--save-settings=saved", "train.tsv")
    seqgram.write("saved", (seqgram.folder / "saved").read_text().replace(old, new, 1))
    before = samples.snapshot(seqgram.folder)
    run = seqgram("--settings=saved", "test.tsv", status=1)
    assert message in run.stderr
    assert samples.snapshot(seqgram.folder) == before


def test_a_cut_file_is_refused(seqgram, files):
    seqgram("--save-settings=saved", "-N", "train.tsv")
    whole = (seqgram.folder / "saved").read_bytes()
    cuts = [whole[:length] for length in range(0, len(whole) - 1, 5)]
    for cut in [*cuts, gzip.compress(whole)[:-3]]:
        run = seqgram("--settings", seqgram.write("cut", cut), "test.tsv", status=1)
        assert run.stderr.startswith("seqgram: cut:")


@pytest.mark.parametrize("path", ["missing", ".", "/dev/zero"])
def test_no_settings_file(seqgram, path):
    assert seqgram("--settings", path, status=1).stderr.startswith(f"seqgram: {path}:")


def test_the_checksum_is_crc32(seqgram, files):
    seqgram("--save-settings=saved", "folder")
    crc = zlib.crc32(b"a/1\0p q r\0b/1\0q r s\0")
    assert f"checksum = crc32 {crc:08x}, 10 bytes\n" in (seqgram.folder / "saved").read_text()


@pytest.mark.parametrize("version, norms", [(1, [1, 1]), (2, [2.25, 3.5625])])
def test_every_version_still_opens(seqgram, version, norms):
    """Never change the files in these folders: users hold files like them, which must work."""
    shutil.copytree(Path(__file__).with_name(f"settings-v{version}"), seqgram.folder / "old")
    run = seqgram("--settings=old/settings.txt", "-F", "libsvm", stdin="word\tCa-t\n")
    # Without the hyphen, "cat" shares "ca" with "car", and "at" and "ct" with "cart" as well.
    # Only version 2 is normalised, and "cat" has the norm of "car".
    values = [share / math.sqrt(norms[0] * norm) for share, norm in zip([1, 1.625], norms)]
    assert run.stdout == "2 0:1 1:{:.9g} 2:{:.9g} 3:0\n".format(*values)
    assert "warning" not in run.stderr


def test_version_3_still_opens(seqgram):
    """The words "cat" and "car" differ, and share two of their three letters."""
    shutil.copytree(Path(__file__).with_name("settings-v3"), seqgram.folder / "old")
    run = seqgram("--settings=old/settings.txt", "-p17", stdin="Cat\n")
    assert [*map(float, run.stdout.split())] == pytest.approx([(3 * 0 + 2 / 3) / 4, 1])
    assert not run.stderr


def test_the_plan_is_saved_for_each_file(seqgram):
    seqgram("--file-labels=p,n", "--save-settings=saved", seqgram.write("a", "b c\tx\n"),
            seqgram.write("b", "c d\n"))
    text = (seqgram.folder / "saved").read_text()
    assert "file 1 text-from = 1\n" in text and "file 2 input-format = lines\n" in text
    run = seqgram("--settings=saved", "--split=words", "-n2", "-Flibsvm", stdin="c d\tn\n")
    assert run.stdout == "1 0:1 1:0 2:1\n" and "auto" not in text


@pytest.mark.parametrize("options, text, rows", [
    ("", "y b b\n", [[2, 2]]),
    ("-i lines", "b b\n", [[2, 2]]),
    ("--keep-empty", "\nb b\n", [[0, 0], [2, 2]]),
    ("--delimiter=, --header=yes", "k,v\ny,B b\n", [[2, 2]]),
    ("--text-from=v", '{"v": "b é"}\n', [[1, 2]]),
    ("-i lines --encoding=latin1", b"\xe9\n", [[0, 1]]),
])
def test_input_may_have_a_layout_of_its_own(seqgram, options, text, rows):
    seqgram("-n1", "--lowercase", "-i", "auto" if "text" in options else "table", "--delimiter= ",
            "--save-settings=saved", seqgram.write("train", "x a b\ny b é\n"))
    assert seqgram.matrix("--settings=saved", *options.split(), stdin=text) == rows
    seqgram("--settings=saved", *options.split(), "--save-settings=again", stdin=text)
    assert (seqgram.folder / "again").read_text() == (seqgram.folder / "saved").read_text()


@pytest.fixture
def normalised(seqgram):
    """Settings whose columns have the norms 2.25 and 3.5625."""
    seqgram("-N", "--split=chars", "--save-settings=saved", seqgram.write("train", "car\ncart\n"))
    return (seqgram.folder / "saved").read_text()


def test_saved_norms_are_what_is_used(seqgram, normalised):
    """With its checksum made to fit, a norm four times as great halves its column."""
    head = normalised.replace("norm = 2.25", "norm = 9").split("norms-checksum")[0]
    entries = [line.partition(" = ") for line in head.splitlines()[2:]]
    summed = "".join(f"{key}\0{'' if key == 'train' else value}\0" for key, _, value in entries)
    columns = struct.pack("7I", 0, 1, 2, 0, 1, 2, 3) + struct.pack("4Q", 3, 0, 7, 0)
    crc = zlib.crc32(summed.encode() + columns)
    seqgram.write("saved", f"{head}norms-checksum = crc32 {crc:08x}\nend\n")
    assert seqgram.matrix("--settings=saved", "--shard=2/2", stdin="cat\ncar\n")[0][0] == 0.5


@pytest.mark.parametrize("old, new, decay, warned", [
    ("\n", "\r\n# a note\r\n", 0.5, False), ("= train", "= ./train", 0.5, False),
    ("lambda = 0.5", "lambda = 1", 1, True), ("norm = 2.25", "norm = 2.26", 0.5, True),
    ("norm = 2.25\n", "", 0.5, True), ("norm = 2.25", "norm = x", 0.5, True),
    ("norms-checksum", "# ", 0.5, True), ("end\n", "max-gaps = 0\nend\n", 0, True),
])
def test_edited_settings_give_no_wrong_norm(seqgram, normalised, old, new, decay, warned):
    seqgram.write("saved", normalised.replace(old, new))
    run = seqgram("--settings=saved", stdin="car\n")
    car, cart = 2 + decay**2, 3 + 2 * decay**2 + decay**4
    assert [*map(float, run.stdout.split())] == pytest.approx([1, math.sqrt(car / cart)])
    assert ("norms are computed again" in run.stderr) == warned


def test_norms_beyond_a_double_are_saved_exactly(seqgram):
    options = ["-N", "-kcombined", "--normalize-factors", "-n300", "-l1", "-f1,1", "--split=chars"]
    seqgram(*options, "--save-settings=saved", seqgram.write("train", "a" * 700 + "\n"))
    assert len(re.findall(r"^norm = \S+ \d+$", (seqgram.folder / "saved").read_text(), re.M)) == 2
    assert seqgram.matrix("--settings=saved", stdin="a" * 301) == [[pytest.approx(1, rel=1e-12)]]
