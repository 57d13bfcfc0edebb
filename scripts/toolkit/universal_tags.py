"""Merges Penn Treebank tags into the 12 classes of Petrov, Das and McDonald's "A Universal
Part-of-Speech Tagset"."""

from typing import Iterable

from .common import Failure
from .tagged import Sentence

PUNCTUATION = "."
# HYPH, NFP, ADD, AFX, GW and XX joined the Penn tags after that paper.
MEMBERS = {
    "NOUN": "NN NNS NNP NNPS",
    "VERB": "MD VB VBD VBG VBN VBP VBZ",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ WP WP$",
    "DET": "DT EX PDT WDT",
    "ADP": "IN",
    "NUM": "CD",
    "CONJ": "CC",
    "PRT": "POS RP TO",
    "X": "FW LS SYM UH ADD AFX GW XX",
    PUNCTUATION: "-LRB- -RRB- HYPH NFP",
}
CLASS_OF = {tag: name for name, tags in MEMBERS.items() for tag in tags.split()}


def universal_class(tag: str) -> str:
    if tag in CLASS_OF:
        return CLASS_OF[tag]
    if not any(character.isalnum() for character in tag):
        return PUNCTUATION
    raise Failure(f"{tag!r} is not a Penn Treebank tag; choose another column with --columns, "
                  "or leave out --tag-set")


def merge(sentences: Iterable[Sentence]) -> list[Sentence]:
    return [tuple((form, lemma, universal_class(tag)) for form, lemma, tag in sentence)
            for sentence in sentences]
