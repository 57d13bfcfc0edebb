"""Seeded corpora, and readers for what the program writes."""

import os
import random

import numpy

TAGS = ["DT", "NN", "VB", "JJ", "IN"]


def lines(count, length=8, words=12, seed=1, labels=None):
    """Plain text, or a table if `labels` is given to cycle through."""
    rng = random.Random(seed)
    rows = [" ".join(f"w{rng.randrange(words)}" for _ in range(length)) for _ in range(count)]
    if labels:
        rows = [f"{labels[i % len(labels)]}\t{row}" for i, row in enumerate(rows)]
    return "".join(row + "\n" for row in rows)


def tagged(count, seed=1):
    """Labelled sentences of form, lemma and tag."""
    rng = random.Random(seed)
    text = ""
    for i in range(count):
        text += f"# label = {'yes' if i % 2 else 'no'}\n"
        for _ in range(rng.randint(3, 9)):
            word = rng.randrange(14)
            text += f"w{word}\tl{word // 2}\t{rng.choice(TAGS)}\n"
        text += "\n"
    return text


def table(text):
    """A tab-separated table with a header, as a dictionary for each line."""
    header, *rows = [line.split("\t") for line in text.split("\n")[:-1]]
    assert all(len(row) == len(header) for row in rows)
    return [dict(zip(header, row)) for row in rows]


def vectors(text, width):
    """The rows of `--format=features` as a dense array."""
    rows = numpy.zeros((text.count("\n"), width))
    for row, line in zip(rows, text.splitlines()):
        pairs = [item.split(":") for item in line.split(" ")[1:]]
        numbers = [int(number) for number, _ in pairs]
        assert numbers == sorted(set(numbers)) and 0 not in numbers
        row[[number - 1 for number in numbers]] = [float(value) for _, value in pairs]
    return rows


def snapshot(folder):
    """Every file under a folder, hidden ones too, with its content."""
    files = {}
    for parent, _, names in os.walk(folder):  # pathlib would take longer than a run does
        for path in (os.path.join(parent, name) for name in names):
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    files[path[len(str(folder)) + 1:]] = file.read()
    return files
