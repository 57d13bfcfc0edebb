"""Mahé and Cancedda's task: tell real sentences from ones with neighbouring words swapped."""

import random
import unicodedata
from typing import Iterable, Optional

from .common import Failure
from .tagged import Sentence

GOOD, BAD = 1, -1
SWAP_PROBABILITY = 0.16
# A sentence like "no no no" has no new order. One that has is swapped long before this many draws.
DRAWS = 200

Example = tuple[int, Sentence]
Wording = tuple[str, ...]


def wording(sentence: Sentence) -> Wording:
    """Two sentences are the same if their words are, whatever their case and tags."""
    return tuple(unicodedata.normalize("NFC", form.casefold()) for form, _, _ in sentence)


def swap_neighbours(sentence: Sentence, generator: random.Random) -> Sentence:
    """Each word moves at most one place, and keeps its lemma and tag."""
    tokens = list(sentence)
    position = 0
    while position + 1 < len(tokens):
        if generator.random() < SWAP_PROBABILITY:
            tokens[position], tokens[position + 1] = tokens[position + 1], tokens[position]
            position += 1
        position += 1
    return tuple(tokens)


def spoil(sentence: Sentence, taken: set[Wording], generator: random.Random) -> Optional[Sentence]:
    """A swapped sentence whose wording is not yet `taken`, and from now on is."""
    for _ in range(DRAWS):
        spoilt = swap_neighbours(sentence, generator)
        if wording(spoilt) not in taken:
            taken.add(wording(spoilt))
            return spoilt
    return None


def draw_examples(corpus: Iterable[Sentence], count: int, lengths: range,
                  seed: int) -> list[Example]:
    """Alternately good and bad examples, each from a different sentence of the corpus."""
    distinct = {wording(sentence): sentence for sentence in corpus if len(sentence) in lengths}
    pool = list(distinct.values())
    generator = random.Random(seed)
    generator.shuffle(pool)
    taken = set(distinct)
    examples: list[Example] = []
    for sentence in pool:
        if len(examples) % 2 == 0:
            examples.append((GOOD, sentence))
        elif spoilt := spoil(sentence, taken, generator):
            examples.append((BAD, spoilt))
        if len(examples) == count:
            return examples
    raise Failure(f"the corpus has {len(examples)} usable distinct sentences of {lengths[0]} to "
                  f"{lengths[-1]} tokens, and {count} are needed; lower --train-size and "
                  "--test-size, or widen --min-length and --max-length")
