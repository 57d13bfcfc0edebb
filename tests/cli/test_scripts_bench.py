"""scripts/bench checks values and reports. No test looks at its times."""

import pytest

from scripting import script, table_rows, wrapper
from toolkit import bench_timing

TINY = ("--tiny", "--rounds=1")


def test_tiny_run_covers_every_kernel(seqgram):
    run = script(seqgram, "bench", *TINY, "--plot=bench.png")
    rows = table_rows(run.stdout)
    assert {row[1].split()[1] for row in rows[1:10]} == {
        "subsequence", "combined", "factored", "loose-phrase"}
    if bench_timing.has_kernlab():
        assert [row[0] for row in rows[11:]] == ["chars-5", "dna-5"]
    else:
        assert "skipping kernlab" in run.stderr
    assert (seqgram.folder / "bench.png").read_bytes().startswith(b"\x89PNG")


def test_named_corpora(seqgram, root):
    seqgram.write("dna.fa", ">a\nACGTAC\ngtacgt\n>b\nACGTACGG\n")
    run = script(seqgram, "bench", *TINY, "--dna=dna.fa", f"--tagged={root}/data/sentences.tsv",
                 f"--text={root}/data/topics-train.tsv")
    sizes = {row[0]: row[2] for row in table_rows(run.stdout)[1:10]}
    assert len(sizes) == 9 and sizes["dna-5"] == "2 × 10"


def test_wrong_values_stop_the_benchmark(seqgram):
    wrong = wrapper(seqgram, 'if [ "$1" = -k ]; then set -- "$@" --lowercase; fi')
    seqgram.write("cases.tsv", "A\ta\tX\nb\tb\tY\nc\tc\tZ\n\na\ta\tX\nb\tb\tY\nd\td\tZ\n")
    run = script(seqgram, "bench", *TINY, "--tagged=cases.tsv", f"--seqgram={wrong}", status=1)
    assert "factored-2, row 1, column 2: seqgram gives" in run.stderr
    assert not run.stdout


@pytest.mark.parametrize("arguments, message", [
    ("--text=empty", "fewer than two documents"),
    ("--tagged=empty", "fewer than two sentences"),
    ("--text=two --only=dna-5", "no named corpus suits dna-5"),
    ("--plot=nowhere/bench.png", "a folder that exists"),
    ("--seqgram=./absent", "no such program"),
])
def test_refusals(seqgram, arguments, message):
    seqgram.write("empty", "")
    seqgram.write("two", "a b\nc d\n")
    assert message in script(seqgram, "bench", *TINY, *arguments.split(), status=1).stderr
