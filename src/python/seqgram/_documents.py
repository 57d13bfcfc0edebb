"""Documents as JSON lines, in which any string stays one document."""

import json
import re
import reprlib
from collections.abc import Mapping, Set
from typing import Any, Iterable, NamedTuple, Sequence, Union

import numpy.typing

Symbol = Union[str, int, float]
Document = Union[str, Sequence[Symbol], Sequence[Sequence[Symbol]], numpy.typing.NDArray[Any]]

SURROGATE = re.compile("[\ud800-\udfff]")


class Lines(NamedTuple):
    """What goes down one pipe."""
    name: str  # What the caller knows it as.
    text: bytes


def is_array(value: Any) -> bool:
    return hasattr(value, "ndim") and bool(value.ndim)


def plain(value: Any) -> Any:
    """Turns the arrays and scalars of NumPy and pandas into Python's own."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{reprlib.repr(value)} is not a string or a number")


def as_json_lines(documents: Iterable[Document], name: str) -> Lines:
    # These can be iterated, but would yield letters, keys, column names or no fixed order.
    if isinstance(documents, (str, bytes, Mapping, Set)) or hasattr(documents, "columns"):
        raise TypeError(f"{name} is a {type(documents).__name__}; "
                        "give a list, an array or a Series of documents")
    encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=plain)
    lines = []
    for place, document in enumerate(documents):
        if not (isinstance(document, (str, list, tuple)) or is_array(document)):
            raise ValueError(f"{name}[{place}]: {reprlib.repr(document)} is not a document; "
                             "give a string or a list of tokens, or remove it")
        try:
            line = encoder.encode({"text": document})
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name}[{place}]: bad token: {error}") from None
        lines.append(SURROGATE.sub("\N{REPLACEMENT CHARACTER}", line).encode() + b"\n")
    return Lines(name, b"".join(lines))
