"""The benchmark's corpora: seeded Zipf text, or the user's files, already cut into tokens."""

import itertools
import random
import re
import unicodedata
from array import array
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from . import common, tagged
from .common import Failure

Document = Sequence[Sequence[str]]  # Tokens, each with a symbol for every factor.

VOCABULARY = 30_000
TAGS = 45
# Lemma r has the chance 1 / (r + offset), and tag t the chance 1 / t.
ZIPF_OFFSET = 2.7
LETTERS = "etaoinshrdlcumwfgypbvkjxqz"
ENDINGS = ("", "", "", "s", "ed", "ing")
UNINFLECTED = 100  # The commonest lemmas stand for function words.


@dataclass(frozen=True)
class Corpus:
    documents: Sequence[Document]
    input_options: tuple[str, ...]
    text: str  # As seqgram reads it with those options.

    def mean_length(self) -> float:
        return sum(map(len, self.documents)) / len(self.documents)

    def as_integers(self) -> bytes:
        """As textbook.c reads it."""
        numbers = {base: number for number, base in enumerate("ACGT")}
        body = array("I")
        for document in self.documents:
            body.append(len(document))
            body.extend(numbers.setdefault(symbol, len(numbers))
                        for factor in zip(*document) for symbol in factor)
        header = array("I", [len(self.documents), len(self.documents[0][0]), len(numbers)])
        return (header + body).tobytes()


def of_sentences(sentences: Sequence[tagged.Sentence]) -> Corpus:
    composed = [[[unicodedata.normalize("NFC", symbol) for symbol in token] for token in sentence]
                for sentence in sentences]
    return Corpus(composed, ("--input-format=tokens",),
                  tagged.as_tokens((1, sentence) for sentence in composed))


def of_texts(texts: Sequence[str], split: str) -> Corpus:
    """`split` is `spaces` or `chars`."""
    documents = [[(token,) for token in (text.split() if split == "spaces" else text)]
                 for text in texts]
    return Corpus(documents, ("--input-format=lines", f"--split={split}"),
                  "".join(f"__label__1 {text}\n" for text in texts))


class ZipfLanguage:
    """Made-up words with Zipf's frequencies, drawn independently of each other."""

    def __init__(self, seed: int) -> None:
        self.generator = random.Random(seed)
        ranks = range(1, VOCABULARY + 1)
        self.cumulative = list(itertools.accumulate(1 / (rank + ZIPF_OFFSET) for rank in ranks))
        self.lemmas = [self.spell(2 + rank.bit_length() // 3) for rank in ranks]
        self.tags = self.generator.choices(
            range(TAGS), [1 / rank for rank in range(1, TAGS + 1)], k=VOCABULARY)

    def spell(self, length: int) -> str:
        chances = [1 / (place + ZIPF_OFFSET) for place in range(len(LETTERS))]
        return "".join(self.generator.choices(LETTERS, chances, k=length))

    def token(self, rank: int) -> tagged.Token:
        ending = self.generator.choice(ENDINGS) if rank >= UNINFLECTED else ""
        return self.lemmas[rank] + ending, self.lemmas[rank], f"T{self.tags[rank]}"

    def sentence(self, shortest: int, longest: int) -> tagged.Sentence:
        """Its length follows a triangular law that leans to the short end."""
        length = round(self.generator.triangular(shortest, longest, shortest))
        ranks = self.generator.choices(range(VOCABULARY), cum_weights=self.cumulative, k=length)
        return tuple(map(self.token, ranks))

    def sentences(self, count: int) -> list[tagged.Sentence]:
        return [self.sentence(10, 60) for _ in range(count)]

    def texts(self, count: int) -> list[str]:
        return [" ".join(form for form, _, _ in self.sentence(20, 350)) for _ in range(count)]

    def dna(self, count: int) -> list[str]:
        return ["".join(self.generator.choices("ACGT", k=100)) for _ in range(count)]


def first(count: int, documents: list[str], path: Path) -> list[str]:
    kept = [document for document in documents if document][:count]
    if len(kept) < 2:
        raise Failure(f"{path}: holds fewer than two documents; name a larger corpus")
    return kept


def read_texts(path: Path, count: int) -> list[str]:
    """Each line after its last tab, as lower-case words with one space between them."""
    lines = (unicodedata.normalize("NFC", line.rpartition("\t")[2].lower())
             for line in common.read_lines(path))
    return first(count, [" ".join(re.findall(r"[^\W_]+", line)) for line in lines], path)


def read_dna(path: Path, count: int) -> list[str]:
    """FASTA records, or each line after its last tab."""
    lines = common.read_lines(path)
    if any(line.startswith(">") for line in lines):
        records = re.split(r"^>.*$", "\n".join(lines), flags=re.MULTILINE)[1:]
    else:
        records = [line.rpartition("\t")[2] for line in lines]
    return first(count, [re.sub(r"[^A-Z]", "", record.upper()) for record in records], path)
