"""Keywords as the programs' options. The programs check the values.

A test holds these fields to `--list-options`. None leaves an option's default.
"""

import os
import re
from dataclasses import dataclass, fields
from typing import Any, Collection, Iterable, Iterator, Mapping, Optional, Sequence, Union

import numpy
import numpy.typing

from ._process import Argument, Piped

FileName = Union[str, "os.PathLike[str]"]

ALTERNATIVES = {"learner", "cost", "bayes"}  # A list gives the option once for each value.


@dataclass(repr=False, eq=False)
class View:
    """A kernel, and how its tokens are cut."""
    kernel: Optional[str] = None
    order: Union[int, str, Sequence[int], None] = None
    decay: Optional[float] = None
    penalty: Optional[str] = None
    order_weights: Optional[Sequence[float]] = None
    factors: Union[int, Sequence[int], None] = None
    weights: Optional[Sequence[float]] = None
    window: Optional[str] = None
    phrase_weights: Optional[Sequence[float]] = None
    normalize_factors: bool = False
    vectors: Union[str, Mapping[int, FileName], None] = None
    max_gaps: Optional[int] = None
    mismatches: Optional[int] = None
    informative: Optional[int] = None
    counts: Optional[str] = None
    mark_ends: bool = False
    reverse_complement: bool = False
    alphabet: Optional[str] = None
    tf_idf: bool = False
    split: Optional[str] = None
    keep_punctuation: bool = False
    lowercase: bool = False
    stop_words: Union[FileName, Collection[str], None] = None


@dataclass(repr=False, eq=False)
class Views(View):
    """One view, or else a sum of several."""
    views: Optional[Sequence[Mapping[str, Any]]] = None
    view_weights: Optional[Sequence[float]] = None


@dataclass(repr=False, eq=False)
class RunOptions:
    threads: Optional[int] = None
    memory: Union[int, str, None] = None
    engine: Optional[str] = None
    isa: Optional[str] = None
    quiet: bool = False
    verbose: bool = False


@dataclass(repr=False, eq=False)
class MatrixOptions(RunOptions, Views):
    """The options of seqgram(1) that apply to documents in memory."""
    normalize: bool = False
    dtype: Optional[numpy.typing.DTypeLike] = None
    shard: Optional[str] = None


@dataclass(repr=False, eq=False)
class TrainingOptions(RunOptions, Views):
    """Those of seqgram-svm train."""
    learner: Union[str, Sequence[str], None] = None
    cost: Union[float, Sequence[float], None] = None
    bayes: Union[float, Sequence[float], None] = None
    folds: Optional[int] = None
    seed: Optional[int] = None
    metric: Optional[str] = None
    balance: bool = False


def option_for(keyword: str) -> str:
    return {"decay": "lambda", "views": "plus"}.get(keyword, keyword.replace("_", "-"))


def keywords_of(options: Any) -> list[str]:
    return [field.name for field in fields(options)]


VIEW_KEYWORDS = keywords_of(View)
SWITCHES = {field.name for field in (*fields(MatrixOptions), *fields(TrainingOptions))
            if field.default is False}
KEYWORDS = {option_for(keyword): keyword
            for keyword in (*keywords_of(MatrixOptions), *keywords_of(TrainingOptions), "dev",
                            "top", "mutations")}


def is_path(value: Any) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def spell(value: Any) -> str:
    if is_path(value):
        return os.fsdecode(value)
    return ",".join(map(str, value)) if isinstance(value, Iterable) else str(value)


def stop_words_argument(words: Any, kept: Mapping[str, bytes]) -> Iterator[Argument]:
    option = "--stop-words="
    if is_path(words):
        path = spell(words)
        yield Piped(option, path, kept[path]) if path in kept else option + path
    elif not isinstance(words, Collection):  # An iterator would be empty at its second use.
        raise TypeError(f"stop_words is a {type(words).__name__}; give a path, a list or a set")
    elif len(words) > 0:
        yield Piped(option, "stop_words", "\n".join(words).encode())


def thread_limit() -> Optional[str]:
    """This is how joblib shares the CPUs among scikit-learn's `n_jobs`."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return limit if re.fullmatch("[1-9][0-9]{0,2}", limit) else None


def arguments_for(options: object, keywords: Iterable[str],
                  kept: Mapping[str, bytes]) -> Iterator[Argument]:
    for keyword in keywords:
        value = getattr(options, keyword)
        if value is None and keyword == "threads":
            value = thread_limit()
        if value is None or value is False and keyword in SWITCHES:
            continue
        option = f"--{option_for(keyword)}"
        if keyword in SWITCHES:
            yield from [option] if value else []
        elif keyword == "stop_words":
            yield from stop_words_argument(value, kept)
        elif isinstance(value, Mapping):
            yield from (f"{option}={factor}={spell(path)}" for factor, path in value.items())
        elif keyword in ALTERNATIVES:
            yield from (f"{option}={each}" for each in numpy.ravel(value))
        else:
            yield f"{option}={numpy.dtype(value).name if keyword == 'dtype' else spell(value)}"


def views_of(options: Views) -> list[View]:
    if options.views is None:
        return [options]
    if not isinstance(options.views, (list, tuple)) or not options.views or not all(
            isinstance(view, Mapping) for view in options.views):
        raise TypeError("views must be a list of one or more dicts of keywords")
    for keyword in VIEW_KEYWORDS:
        if any(arguments_for(options, [keyword], {})):
            raise ValueError(f"{keyword} belongs to a view; with views, give it in each that "
                             "needs it")
    for place, view in enumerate(options.views):
        if not view:
            raise ValueError(f"views[{place}] is empty; name its kernel, or remove it")
        for keyword in view.keys() - VIEW_KEYWORDS:
            raise TypeError(f"views[{place}]: {keyword!r} is no keyword of a view"
                            + "; give it beside views" * (keyword in keywords_of(options)))
    return [View(**view) for view in options.views]


def as_arguments(options: Views, kept: Optional[Mapping[str, bytes]] = None) -> list[Argument]:
    """`kept` has the contents that stand in for files of stop words."""
    shared = [keyword for keyword in keywords_of(options)
              if keyword not in (*VIEW_KEYWORDS, "views")]
    arguments = list(arguments_for(options, shared, {}))
    for place, view in enumerate(views_of(options)):
        arguments += ["--plus"] * (place > 0)
        arguments += arguments_for(view, VIEW_KEYWORDS, kept or {})
    return arguments
