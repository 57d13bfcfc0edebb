"""Keywords as the program's options, and its options as keywords. The program checks the values."""

import os
import re
from dataclasses import dataclass, fields
from typing import Any, Collection, Iterable, Iterator, Mapping, Optional, Sequence, Union

import numpy
import numpy.typing

FileName = Union[str, "os.PathLike[str]"]

OPTION = re.compile(r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)(?:=([^\s;]*?)(?=[:,]? |;|$))?")
NUMBERS = re.compile(r"[-+\d.e,]+")


@dataclass(repr=False, eq=False)
class Options:
    """The options of seqgram(1) that apply to documents in memory. None leaves the default."""
    kernel: Optional[str] = None
    order: Union[int, str, Sequence[int], None] = None
    decay: Optional[float] = None
    penalty: Optional[str] = None
    order_weights: Optional[Sequence[float]] = None
    factors: Union[int, Sequence[int], None] = None
    weights: Optional[Sequence[float]] = None
    window: Optional[str] = None
    phrase_weights: Optional[Sequence[float]] = None
    normalize: bool = False
    normalize_factors: bool = False
    vectors: Union[str, Mapping[int, FileName], None] = None
    max_gaps: Optional[int] = None
    mismatches: Optional[int] = None
    reverse_complement: bool = False
    alphabet: Optional[str] = None
    tf_idf: bool = False
    split: Optional[str] = None
    keep_punctuation: bool = False
    lowercase: bool = False
    stop_words: Union[FileName, Collection[str], None] = None
    dtype: numpy.typing.DTypeLike = None
    threads: Optional[int] = None
    memory: Union[int, str, None] = None
    shard: Optional[str] = None
    engine: Optional[str] = None
    isa: Optional[str] = None
    quiet: bool = False
    verbose: bool = False


def option_for(keyword: str) -> str:
    return "lambda" if keyword == "decay" else keyword.replace("_", "-")


KEYWORDS = {option_for(field.name): field.name for field in fields(Options)}


def spell(value: Any) -> str:
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    return str(value)


def listed_stop_words(options: Options) -> Optional[Collection[str]]:
    """None if there are none, or if they are in a file."""
    words = options.stop_words
    if words is None or isinstance(words, (str, bytes, os.PathLike)):
        return None
    # An iterator would be empty at a Kernel's second use.
    if not isinstance(words, Collection):
        raise TypeError(f"stop_words is a {type(words).__name__}; give a path, a list or a set")
    return words


def as_arguments(options: Options) -> Iterator[str]:
    """All but listed stop words, which need a pipe."""
    for field in fields(Options):
        option, value = f"--{option_for(field.name)}", getattr(options, field.name)
        if value is None or (field.name == "stop_words" and listed_stop_words(options) is not None):
            continue
        if field.default is False:
            yield from [option] if value else []
        elif isinstance(value, Mapping):
            yield from (f"{option}={factor}={spell(path)}" for factor, path in value.items())
        else:
            yield f"{option}={numpy.dtype(value).name if field.name == 'dtype' else spell(value)}"


def with_keywords(message: str) -> str:
    def as_keyword(match: "re.Match[str]") -> str:
        keyword, value = KEYWORDS.get(match[1]), match[2]
        if not keyword or value is None:
            return keyword or match[0]
        if not NUMBERS.fullmatch(value):
            return f"{keyword}={value!r}"
        return f"{keyword}=[{value}]" if "," in value else f"{keyword}={value}"

    # The input's format is not the caller's to choose.
    return OPTION.sub(as_keyword, re.sub(r", or [^,;]*--input-format[^,;]*", "", message))
