"""Gzip output is at most 15% larger than that of zlib's level 1, plus 1% of the plain size."""

import gzip

import pytest

import samples


def assert_packs_well(seqgram, job):
    plain, packed = (seqgram(*job, *packing, binary=True).stdout for packing in ([], ["-z"]))
    assert gzip.decompress(packed) == plain
    assert len(packed) <= 1.15 * len(gzip.compress(plain, 1)) + 0.01 * len(plain)


@pytest.mark.parametrize("format", ["dense", "libsvm", "npy"])
@pytest.mark.parametrize("options", [
    "-k factored -N", "-n3 -N", "-n5 -N", "-l0", "-l0 -N", "-n4 -l0 -N", "-f3 -l1", "-n1 -N"])
def test_gzip_is_about_as_small_as_zlib_makes_it(seqgram, root, format, options):
    job = ["-F", format, *options.split(), root / "data/sentences.tsv"]
    assert_packs_well(seqgram, ["--shard=1/20", *job])
    assert_packs_well(seqgram, job)


@pytest.mark.parametrize("options", [
    "-f3 -N -p1", "-f3 -N -p2", "-f3 -N -p4 -F libsvm", "-f3 -N -p17 -F csv",
    "-F features --max-gaps=1", "-k factored -N -F features --max-gaps=2"])
def test_gzip_is_as_small_at_any_precision_and_for_features(seqgram, root, options):
    assert_packs_well(seqgram, [*options.split(), "--shard=1/4", root / "data/sentences.tsv"])


@pytest.mark.parametrize("format", ["dense", "libsvm", "npy"])
@pytest.mark.parametrize("columns", [1, 10, 500])
def test_gzip_finds_rows_that_repeat(seqgram, format, columns):
    seqgram.write("train", samples.lines(columns, length=30, labels="ab"))
    rows = samples.lines(600, length=30, seed=2, labels="ab").splitlines(True)
    seqgram.write("in", "".join(row * (1 + number % 2) for number, row in enumerate(rows)))
    assert_packs_well(seqgram, ["-F", format, "-N", "--train=train", "in"])


@pytest.mark.parametrize("options", ["-n1 -N", "-n2 -l0", "-n2 -l0 -N", "-n4 -N"])
@pytest.mark.parametrize("columns", [3000, 12000])
def test_gzip_packs_wide_rows_of_many_zeros(seqgram, options, columns):
    seqgram.write("train", samples.lines(columns, length=8, labels="ab"))
    seqgram.write("in", samples.lines(60, length=8, seed=2, labels="ab"))
    assert_packs_well(seqgram, ["-F", "libsvm", *options.split(), "--train=train", "in"])
