"""Gram matrices of texts and sequences, computed by the seqgram program.

`gram` returns a matrix, and `Kernel` is a transformer for scikit-learn.
"""

from typing import TYPE_CHECKING, Any, Iterable, Optional

from ._documents import Document, as_json_lines
from ._options import Options
from ._program import Matrix, ProgramError, compute

if TYPE_CHECKING:
    from ._transformer import Kernel as Kernel  # noqa: F401

# Kernel is left out so that `import *` works without scikit-learn.
__all__ = ["Document", "ProgramError", "gram"]


def gram(rows: Iterable[Document], columns: Optional[Iterable[Document]] = None,
         **options: Any) -> Matrix:
    """The kernel of each document of `rows` with each of `columns`, by default `rows` again.

    A document is a string, a list of tokens, or a list of tuples of factors. The options are the
    long ones of seqgram(1) with underscores, and `decay` for --lambda:

        gram(["cat", "cart"], split="chars", order=2, decay=0.5, normalize=True)

    Raises ValueError for bad documents or options, and ProgramError if seqgram cannot run.
    """
    if columns is None or columns is rows:
        return compute(Options(**options), as_json_lines(rows, "rows"))
    return compute(Options(**options), as_json_lines(rows, "rows"),
                   as_json_lines(columns, "columns"))


if not TYPE_CHECKING:
    def __getattr__(name: str) -> Any:
        """Imports scikit-learn, which is slow and optional, only for those who use it."""
        if name != "Kernel":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _transformer
        return _transformer.Kernel
