"""The usual way to compare texts by their n-grams: scikit-learn's counts and a SciPy product."""

import importlib.util
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from . import bench_corpora, bench_timing, common


@dataclass(frozen=True)
class Ngrams:
    name: str
    split: str
    shortest: int
    longest: int

    def seqgram_options(self) -> list[str]:
        weights = ["0"] * (self.shortest - 1) + ["1"] * (self.longest - self.shortest + 1)
        return ["-l", "0", f"--order-weights={','.join(weights)}"]


@dataclass(frozen=True)
class NgramTiming:
    """In seconds."""
    ngrams: Ngrams
    documents: int
    mean_length: float
    scikit_learn: float
    seqgram: float


def has_scikit_learn() -> bool:
    return importlib.util.find_spec("sklearn") is not None


def time_scikit_learn(ngrams: Ngrams, texts: Sequence[str], matrix: Path) -> float:
    """Writes the cosines as npy. Importing and reading are free."""
    import numpy
    from sklearn.feature_extraction.text import CountVectorizer  # type: ignore
    from sklearn.preprocessing import normalize  # type: ignore

    tokens = {"analyzer": "char"} if ngrams.split == "chars" else {"token_pattern": r"\S+"}
    counter = CountVectorizer(ngram_range=(ngrams.shortest, ngrams.longest), lowercase=False,
                              dtype=numpy.float64, **tokens)
    matrix.unlink(missing_ok=True)
    start = time.perf_counter()
    rows = normalize(counter.fit_transform(texts), copy=False)
    numpy.save(matrix, (rows @ rows.T).toarray())
    return time.perf_counter() - start


def measure(bench: bench_timing.Bench, ngrams: Ngrams,
            texts: Sequence[str]) -> Optional[NgramTiming]:
    import numpy

    corpus = bench_corpora.of_texts(texts, ngrams.split)
    if max(map(len, corpus.documents)) < ngrams.shortest:
        common.note(f"skipping {ngrams.name}, since no document is long enough")
        return None
    common.write_text(bench.text, corpus.text)
    theirs = bench.scratch / "scikit-learn.npy"
    rounds = [(time_scikit_learn(ngrams, texts, theirs),
               bench.time_seqgram(ngrams.seqgram_options(), corpus, 1, "npy"))
              for _ in range(bench.rounds)]
    bench_timing.check_agreement(
        numpy.load(bench.matrix).ravel().tolist(), numpy.load(theirs).ravel().tolist(),
        "scikit-learn", f"{ngrams.name}, rows end to end")
    scikit_learn, seqgram = (min(times) for times in zip(*rounds))
    return NgramTiming(ngrams, len(texts), corpus.mean_length(), scikit_learn, seqgram)
