"""Scores of predictions, as fractions, and the half-widths of their 95% intervals."""

import math
import random
from collections import Counter
from statistics import NormalDist, fmean, stdev
from typing import Callable, Sequence

Labels = Sequence[int]
Score = Callable[[Labels, Labels], float]

Z_95 = NormalDist().inv_cdf(0.975)
RESAMPLES = 1000


def hits(truth: Labels, predicted: Labels) -> list[int]:
    return [int(true == guess) for true, guess in zip(truth, predicted)]


def accuracy(truth: Labels, predicted: Labels) -> float:
    return fmean(hits(truth, predicted))


def macro_f1(truth: Labels, predicted: Labels) -> float:
    """The mean F1 of the classes that occur in `truth`."""
    actual, guessed = Counter(truth), Counter(predicted)
    right = Counter(true for true, guess in zip(truth, predicted) if true == guess)
    return fmean(2 * right[label] / (actual[label] + guessed[label]) for label in actual)


def margin_of_mean(values: Sequence[float]) -> float:
    return Z_95 * stdev(values) / math.sqrt(len(values))


def mcnemar(truth: Labels, first: Labels, second: Labels) -> float:
    """The exact two-sided p-value that two classifiers are equally often right."""
    outcomes = Counter(zip(hits(truth, first), hits(truth, second)))
    fewer, more = sorted((outcomes[1, 0], outcomes[0, 1]))
    tail = sum(math.comb(fewer + more, count) for count in range(fewer + 1))
    return min(1.0, 2 * tail / (1 << (fewer + more)))


def bootstrap(score: Score, truth: Labels, predicted: Labels, seed: int) -> list[float]:
    """The score on resampled test sets. One seed draws the same sets, which pairs classifiers."""
    generator = random.Random(seed)
    draws = (generator.choices(range(len(truth)), k=len(truth)) for _ in range(RESAMPLES))
    return [score([truth[i] for i in draw], [predicted[i] for i in draw]) for draw in draws]


def margin_of_bootstrap(replicates: Sequence[float]) -> float:
    return Z_95 * stdev(replicates)


def percent(value: float, margin: float, signed: bool = False) -> str:
    return f"{100 * value:{'+' if signed else ''}.1f} ± {100 * margin:.1f}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
