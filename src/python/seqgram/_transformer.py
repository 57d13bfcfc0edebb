"""The transformer for scikit-learn."""

from typing import Iterable

try:
    from sklearn.base import BaseEstimator, TransformerMixin  # type: ignore
    from sklearn.utils.validation import check_is_fitted  # type: ignore
except ImportError as error:
    raise ImportError("seqgram.Kernel needs scikit-learn; pip install scikit-learn") from error

from ._documents import Document, as_json_lines
from ._options import Options
from ._program import Matrix, compute


class Kernel(Options, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns documents into rows of kernel values against the documents that it was fitted on.

    It takes the options of `gram`, and goes before an estimator with kernel="precomputed":

        make_pipeline(Kernel(order=3, split="chars", normalize=True), SVC(kernel="precomputed"))
    """

    def fit(self, X: Iterable[Document], y: object = None) -> "Kernel":
        """Keeps a copy of the documents, as the columns."""
        self.columns_ = as_json_lines(X, "X")
        return self

    def transform(self, X: Iterable[Document]) -> Matrix:
        check_is_fitted(self)
        return compute(self, as_json_lines(X, "X"), self.columns_._replace(name="fitted X"))

    def fit_transform(self, X: Iterable[Document], y: object = None) -> Matrix:
        """As `fit` and then `transform`, in about half the time, since the matrix is symmetric."""
        return compute(self, self.fit(X).columns_)
