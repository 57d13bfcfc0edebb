"""Reads a tagged corpus as sentences of (surface form, lemma, tag), and writes one for seqgram."""

import re
from pathlib import Path
from typing import Iterable, Iterator, Optional, Sequence

from .common import Failure, read_lines

Token = tuple[str, str, str]
Sentence = tuple[Token, ...]
Row = tuple[int, list[str]]  # A line number and a token's columns; no columns end a sentence.

CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
MARKUP = re.compile(r"</?[A-Za-z?!][^\t]*>")
COMMENT = re.compile(r"# ?(newdoc|newpar|[\w.]+ =( |$))")


def is_conllu(lines: Sequence[str]) -> bool:
    rows = [line.split("\t") for line in lines[:1000] if line and not line.startswith("#")]
    return bool(rows) and all(len(row) == 10 and CONLLU_ID.fullmatch(row[0]) for row in rows)


def is_moses(lines: Sequence[str]) -> bool:
    tokens = [token for line in lines[:1000] for token in line.split()]
    return bool(tokens) and all("|" in token for token in tokens)


def moses_rows(lines: Sequence[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        yield from ((number, token.split("|")) for token in line.split())
        yield number, []


def vertical_rows(lines: Sequence[str], conllu: bool) -> Iterator[Row]:
    separator = "\t" if any("\t" in line for line in lines) else None
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if not line or line == "</s>" or line.startswith("-DOCSTART-"):
            yield number, []
        elif conllu:
            if line.partition("\t")[0].isdecimal():
                yield number, line.split("\t")
        elif not (MARKUP.fullmatch(line) or COMMENT.match(line)
                  or (separator and line.startswith("#") and separator not in line)):
            yield number, line.split(separator)


def read_sentences(path: Path, columns: Optional[Sequence[int]] = None) -> list[Sentence]:
    """Reads a token a line, CoNLL-U or Moses. `columns` count from 1."""
    lines = read_lines(path)
    conllu = is_conllu(lines)
    columns = columns or ((2, 3, 4) if conllu else (1, 2, 3))
    missing_lemma = "_" if conllu else "<unknown>"
    rows = moses_rows(lines) if is_moses(lines) else vertical_rows(lines, conllu)
    sentences: list[list[Token]] = [[]]
    for number, fields in rows:
        if not fields:
            sentences.append([])
            continue
        if len(fields) < max(columns) or not all(fields[column - 1] for column in columns):
            raise Failure(f"{path}:{number}: expected a form, a lemma and a tag in columns "
                          f"{','.join(map(str, columns))}; give a tagged corpus")
        form, lemma, tag = (fields[column - 1] for column in columns)
        sentences[-1].append((form, form if lemma == missing_lemma else lemma, tag))
    return [tuple(sentence) for sentence in sentences if sentence]


def as_tokens(examples: Iterable[tuple[int, Sequence[Sequence[str]]]]) -> str:
    """Labelled sentences in seqgram's `tokens` format."""
    return "".join(
        f"# label = {label}\n" + "".join("\t".join(token) + "\n" for token in sentence) + "\n"
        for label, sentence in examples)
