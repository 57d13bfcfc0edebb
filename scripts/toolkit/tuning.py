"""Cross-validation on a training matrix, through the LIBSVM inside scikit-learn.

svm-train would parse the whole matrix again for every C, which takes longer than training.
"""

import random
from pathlib import Path
from typing import Iterator, Sequence

from .common import Failure


def require_scikit_learn() -> None:
    try:
        import sklearn  # type: ignore # noqa: F401
    except ImportError as error:
        raise Failure("this Python lacks scikit-learn; install it (Debian: python3-sklearn), "
                      "or run the script with a Python that has it") from error


def deal_folds(labels: Sequence[int], folds: int, seed: int) -> list[int]:
    """Each row's fold. Every class is spread evenly, however rare it is."""
    rows = list(range(len(labels)))
    random.Random(seed).shuffle(rows)
    rows.sort(key=lambda row: labels[row])
    fold_of = [0] * len(rows)
    for place, row in enumerate(rows):
        fold_of[row] = place % folds
    return fold_of


def held_out_hits(matrix: Path, labels: Sequence[int], fold_of: Sequence[int],
                  costs: Sequence[float]) -> Iterator[tuple[float, int]]:
    """Yields, for each fold and each C, that C and the count of held-out rows predicted right."""
    import numpy
    from sklearn.svm import SVC  # type: ignore

    gram = numpy.load(matrix, mmap_mode="r")
    if gram.shape != (len(labels), len(labels)):
        raise Failure(f"seqgram read {gram.shape[0]} documents where {len(labels)} were written; "
                      "look for markup among the tokens")
    classes, folds = numpy.array(labels), numpy.array(fold_of)
    for fold in sorted(set(fold_of)):
        kept, held = folds != fold, folds == fold
        training, testing = gram[numpy.ix_(kept, kept)], gram[numpy.ix_(held, kept)]
        for cost in costs:
            model = SVC(kernel="precomputed", C=cost).fit(training, classes[kept])
            yield cost, int((model.predict(testing) == classes[held]).sum())


def predict(training: Path, labels: Sequence[int], cost: float, testing: Path) -> list[int]:
    import numpy
    from sklearn.svm import SVC

    model = SVC(kernel="precomputed", C=cost).fit(numpy.load(training, mmap_mode="r"), labels)
    return [int(label) for label in model.predict(numpy.load(testing, mmap_mode="r"))]
