"""The files in data/ are what data/README.md says they are."""

import pytest

from conftest import ROOT

DATA = ROOT / "data"


def sentences(name):
    return [block.splitlines() for block in (DATA / name).read_text().split("\n\n")]


@pytest.mark.parametrize("name, rows", [
    ("sentences", 400), ("sentences-train", 300), ("sentences-test", 100),
    ("topics-train", 80), ("topics-test", 40),
])
def test_a_sample_is_read_without_a_warning(seqgram, name, rows):
    run = seqgram(DATA / f"{name}.tsv")
    assert (len(run.stdout.splitlines()), run.stderr) == (rows, "")


def test_each_sentence_is_used_once_and_labelled_truly():
    originals = {tuple(sorted(tokens)): tokens for tokens in sentences("sentences.tsv")}
    for label, *tokens in sentences("sentences-train.tsv") + sentences("sentences-test.tsv"):
        original = originals.pop(tuple(sorted(tokens)))
        assert label == ("# label = 1" if tokens == original else "# label = -1")
    assert not originals


def test_no_document_repeats_or_names_its_topic():
    rows = [line.split("\t") for part in ("train", "test")
            for line in (DATA / f"topics-{part}.tsv").read_text().splitlines()]
    assert len({text for _, text in rows}) == len(rows)
    assert [text for topic, text in rows if topic in text.lower()] == []


@pytest.mark.parametrize("name, share", [("positive", 1), ("negative", 0)])
def test_the_motif_is_in_the_positive_sequences(name, share):
    def holds(sequence, site):
        return any(sum(a != b for a, b in zip(sequence[start:], site)) <= 1
                   for start in range(len(sequence) - len(site) + 1))

    sequences = (DATA / f"dna-{name}.fa").read_text().splitlines()[1::2]
    found = [holds(each, "GATTCCGTAGCA") or holds(each, "TGCTACGGAATC") for each in sequences]
    assert {len(each) for each in sequences} == {100} and len(found) == 150
    assert sum(found) / 150 == pytest.approx(share, abs=0.01)
