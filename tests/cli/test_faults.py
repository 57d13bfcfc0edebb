"""Each allocation, thread, write and close failing in turn.

A run must then either give the right bytes, or say why not and leave every file as it was.
"""

import gzip
import itertools
import os
import subprocess
from pathlib import Path

import pytest

import samples

pytestmark = pytest.mark.skipif("SEQGRAM_SANITIZER" in os.environ,
                                reason="sanitizers replace the allocator")

JOBS = {
    "pairwise": "-k factored --engine=pairwise -N -o out.svm.gz --index=side train.tsv",
    "features": "-k combined -n 1,2,3 --engine=features -o out.npy --train=train.tsv test.tsv",
    "phrases": "-k loose-phrase -n 3 --engine=pairwise --window=blocks:4 -o out.png table.csv",
    "windows": "-k loose-phrase --engine=features --shard=1/2 --progress -q -o out table.csv",
    "vectors": "-k factored --vectors=1=vectors --stop-words=stop -o out test.tsv",
    "rows": "-k factored --max-gaps=1 -F features --feature-names=side -o out test.tsv",
    "ngrams": "-k ngram --tf-idf --plus -k ngram --split=chars -N -o out table.csv",
    "ngram rows": "-k ngram --counts=intersection --plus -n1 --tf-idf -F features -o out table.csv",
    "explain": "-k combined --explain=1,2 --top=2 -o out test.tsv",
    "wide": "-k loose-phrase -n all --window=document -N -o out long.txt",
    "save": "--lowercase --save-settings=side -F libsvm --positive=a -o out folder",
    "load": "--settings=settings -o out.csv --labels=labels lines.gz",
    "blocks": "-o out.gz many.txt",
    "nearest": "-n1 --nearest=2 -o out table.csv",
}
# LIBSVM does not check its own allocations, so it is left out.
SVM_JOBS = {
    "features": "train -kngram -c1 --bayes=1 --folds=2 --predictions=side -o out table.csv",
    "matrix": "train -n1 --tf-idf -c1 --engine=pairwise -o out table.csv",
    "predict": "predict --top=2 --ids --confusion=side -o out model table.csv",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("preload") / "fail_nth.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-O2", "-D_GNU_SOURCE", "-o", path,
                    Path(__file__).with_name("fail_nth.c"), "-ldl"], check=True)
    return path


@pytest.fixture
def inputs(seqgram):
    for name, content in {
        "train.tsv": samples.tagged(9),
        "test.tsv": samples.tagged(4, seed=2),
        "table.csv": "label,text\n" + samples.lines(6, labels="ab").replace("\t", ","),
        "vectors": "w1 1 0\nw2 1 1\n",
        "stop": "w3\n",
        "long.txt": samples.lines(2, length=600, words=2),
        "many.txt": samples.lines(300, length=3),
        "folder/a/1": "Cafe\u0301 au lait",
        "folder/b/1": "Café noir",
        "lines.gz": gzip.compress(samples.lines(2).encode()),
        "labels": "a\nb\n",
    }.items():
        seqgram.write(name, content)
    seqgram("--save-settings=settings", "table.csv")


def sweep(seqgram, library, job, kind):
    """Yields the message of each run that fails."""
    folder, mark = seqgram.folder, library.with_name("mark")
    command = [seqgram.path, *job.split(), "-j", "2"]
    inputs = samples.snapshot(folder)
    seqgram(*command[1:])
    right = samples.snapshot(folder)
    outputs = set(right) - set(inputs)
    for number in itertools.count(1):
        for name in outputs:
            seqgram.write(name, "earlier")
        mark.unlink(missing_ok=True)
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, env={
            **os.environ, "LD_PRELOAD": str(library), "FAIL_KIND": kind, "FAIL_AT": str(number),
            "FAIL_MARK": str(mark)})
        assert run.returncode in (0, 1), (number, run.stderr)
        expected = {**inputs, **dict.fromkeys(outputs, b"earlier")} if run.returncode else right
        assert samples.snapshot(folder) == expected, (number, run.stderr)
        if run.returncode:
            yield run.stderr.splitlines()[-1]
        if not mark.exists():
            return
        assert run.returncode or kind == "memory", number


@pytest.mark.parametrize("job", JOBS)
def test_each_allocation_and_thread_failing(seqgram, library, inputs, job):
    messages = list(sweep(seqgram, library, JOBS[job], "memory"))
    assert len(messages) > 20
    assert [text for text in messages if "memory" not in text and "thread" not in text] == []


@pytest.mark.parametrize("job", sorted(set(JOBS) - {"windows", "vectors", "wide", "load"}))
def test_each_write_and_close_failing(seqgram, library, inputs, job):
    messages = list(sweep(seqgram, library, JOBS[job], "output"))
    assert len(messages) >= 2
    assert all("cannot write: No space left on device; free" in text for text in messages)


@pytest.mark.parametrize("job", SVM_JOBS)
def test_each_allocation_and_write_of_learning_failing(svm, library, inputs, job):
    svm("train", "-kngram", "--folds=2", "-o", "model", "table.csv")
    messages = list(sweep(svm, library, SVM_JOBS[job], "memory"))
    assert len(messages) > 20
    assert [text for text in messages if "memory" not in text and "thread" not in text] == []
    assert list(sweep(svm, library, SVM_JOBS[job], "output"))
