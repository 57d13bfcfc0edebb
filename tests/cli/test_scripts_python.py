"""The Python module in src/python, against scikit-learn's n-grams and values worked by hand."""

import csv
import dataclasses
import os
import pickle
import re
import signal
import subprocess
import sys
import tracemalloc

import numpy
import pandas
import pytest
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from conftest import ROOT
from scripting import wrapper

sys.path.insert(0, str(ROOT / "src/python"))
from seqgram import Classifier, Kernel, ProgramError, gram  # noqa: E402
from seqgram._options import View, option_for  # noqa: E402

TEXTS = ["red fox blue owl", "red owl blue fox", "the red fox ran", "the red owl ran"] * 3
LABELS = [0, 1] * 6
NEW = ["a red fox", "a red owl"]
NO_KEYWORDS = set("""unit sentence-end file-labels positive no-labels regression format gzip
    precision nearest explain top dry-run progress help version list-options""".split())


@pytest.fixture(autouse=True)
def program(seqgram, monkeypatch):
    monkeypatch.setenv("SEQGRAM", seqgram.path)


def bigrams():
    return CountVectorizer(ngram_range=(2, 2), token_pattern=r"\S+")


@pytest.mark.parametrize("container", [
    list, iter, numpy.array, lambda texts: pandas.Series(texts, index=range(len(texts), 0, -1)),
    pandas.DataFrame, lambda texts: numpy.array(texts).reshape(-1, 1)])
def test_contiguous_pairs_are_bigram_counts(container):
    counts = bigrams().fit(TEXTS)
    train, test = (counts.transform(texts).toarray() for texts in (TEXTS, NEW))
    assert (gram(container(TEXTS), decay=0) == train @ train.T).all()
    assert (gram(container(NEW), container(TEXTS), decay=0) == test @ train.T).all()


def test_any_string_is_one_document():
    texts = ["a\rb", "", "a\nb\n\nb", "__label__x\0", '"\\', "\ufeffa\u2028\x85",
             "\n\u0303", "\ud800 b"]
    with pytest.warns(UserWarning, match=r"^rows\[1\]: .* check split and stop_words"):
        matrix = gram(texts, ["a", "b"], order=1)
    assert matrix.tolist() == [[1, 1], [0, 0], [1, 2], [0, 0], [0, 0], [1, 0], [0, 0], [0, 1]]


def test_tokens_and_factors():
    assert gram([["a b", "c"], ("a", "b", "c")], order=1).tolist() == [[2, 1], [1, 3]]
    assert gram(numpy.array([[1, 2], [2, 2]]), order=1).tolist() == [[2, 2], [2, 4]]
    tagged = [[("cat", "N"), ("ran", "V")], [("dog", "N"), ("ran", "V")]]
    assert gram(tagged, kernel="factored", weights=numpy.array([1, 2]))[0, 1] == 2 * 3


@pytest.mark.parametrize("rows", [[[text] for text in NEW], numpy.array([NEW, NEW])])
def test_texts_that_pass_for_tokens_get_a_warning(rows):
    with pytest.warns(UserWarning, match="most seem to hold whole texts"):
        gram(rows, order=1)


def test_a_sum_of_views_is_that_of_their_cosines():
    views = [{"kernel": "ngram", "order": 1, "stop_words": ["red"]},
             {"kernel": "ngram", "order": "2-3", "split": "chars"},
             {"order": 1, "stop_words": ["fox", "owl"]}]
    counters = [CountVectorizer(stop_words=["red"], token_pattern=r"\S+"),
                CountVectorizer(analyzer="char", ngram_range=(2, 3)),
                CountVectorizer(stop_words=["fox", "owl"], token_pattern=r"\S+")]
    expected = sum(weight * cosine_similarity(counter.fit_transform(TEXTS + NEW))[-2:, :-2]
                   for weight, counter in zip([1, 2, 3], counters))
    numpy.testing.assert_allclose(gram(NEW, TEXTS, views=views, view_weights=[1, 2, 3]), expected)
    kernel = clone(Kernel(views=views, view_weights=[1, 2, 3], normalize=True)).fit(TEXTS)
    numpy.testing.assert_allclose(kernel.transform(NEW), expected / 6)


def test_a_pickle_does_not_change_with_a_file(seqgram):
    stop_words = seqgram.folder / seqgram.write("stop", "red\n")
    vectors = seqgram.folder / seqgram.write("v", "fox 3 4\nowl 4 3\n")
    pickles = [pickle.dumps(Kernel(order=1, **options).fit(["red fox"])) for options in (
        {"stop_words": stop_words}, {"kernel": "factored", "vectors": {1: vectors}})]
    seqgram.write("stop", "fox\n")
    assert pickle.loads(pickles[0]).transform(["red red fox"]) == 1
    assert pickle.loads(pickles[1]).transform(["owl"]) == pytest.approx(24 / 25)
    seqgram.write("v", "fox 3 4\nowl 3 4\n")
    with pytest.raises(ValueError, match="v: changed since fit"):
        pickle.loads(pickles[1]).transform(["owl"])


def test_the_columns_have_names():
    kernel = Kernel(order=1).set_output(transform="pandas").fit(NEW)
    table = kernel.transform(pandas.Series(["a fox"]))
    assert table.to_dict("records") == [{"kernel0": 2, "kernel1": 1}]


def test_options_that_name_files(seqgram):
    for words in (["b", "c"], {"c", "b"}, seqgram.folder / seqgram.write("stop", "b\nc\n")):
        assert gram(["a b c d"], order=1, stop_words=words) == 2
    assert gram(["a b"], order=1, stop_words=[]) == 2
    vectors = {1: seqgram.folder / seqgram.write("v", "cat 3 4\ndog 4 3\n")}
    assert gram(["cat", "dog"], kernel="factored", order=1, vectors=vectors)[0, 1] == (
        pytest.approx(24 / 25))


def test_the_matrix_is_held_once():
    tracemalloc.start()
    matrix = gram(TEXTS * 100, dtype=numpy.float32)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert matrix.dtype == numpy.float32 and matrix.flags.writeable and peak < 1.2 * matrix.nbytes


@pytest.mark.parametrize("arguments, options, kind, message", [
    ([["a b", None]], {}, ValueError, "rows[1]: None is not a document"),
    ([NEW, pandas.Series(["a b", numpy.nan])], {}, ValueError, "columns[1]: nan is not"),
    ([pandas.Series(["a", None], dtype="string")], {}, ValueError, "rows[1]: <NA> is not"),
    ([[["a", numpy.nan]]], {}, ValueError, "rows[0]: bad token"),
    ([NEW, [["a"], [("a", "N")]]], {}, ValueError, "columns[1]: token 1 has 2 factors"),
    ([[]], {}, ValueError, "rows: no documents"),
    (["a text"], {}, TypeError, "rows is a str"),
    ([pandas.DataFrame({"text": NEW, "id": NEW})], {}, TypeError, "rows is a DataFrame"),
    ([numpy.array([["a b"], [None]])], {}, ValueError, "rows[1]: None is not a document"),
    ([NEW], {"views": [{"order": 1}], "order": 1}, ValueError, "order belongs to a view"),
    ([NEW], {"views": [{"normalize": True}]}, TypeError, "views[0]: 'normalize' is no keyword"),
    ([NEW], {"views": [{"order": 1}, {}]}, ValueError, "views[1] is empty"),
    ([NEW], {"views": {"order": 1}}, TypeError, "views must be a list"),
    ([NEW], {"views": [{"order": 1}, {"kernel": "ngram", "decay": 0}]}, ValueError, "views[1]"),
    ([TEXTS * 999], {"decay": 2}, ValueError, "decay=2: expected a number from 0 to 1"),
    ([NEW], {"weights": [1, 2]}, ValueError, "weights=[1,2]: the subsequence kernel cannot"),
    ([NEW], {"split": "char"}, ValueError, "split='char': unknown value"),
    ([NEW], {"stop_words": iter(["a"])}, TypeError, "stop_words is a list_iterator; give"),
    ([NEW], {"output": "file"}, TypeError, "'output'"),
])
def test_errors_are_in_the_callers_terms(arguments, options, kind, message):
    with pytest.raises(kind, match=re.escape(message)):
        gram(*arguments, **options)


@pytest.mark.parametrize("before, message", [
    ("echo 'seqgram: --input-format=jsonl: unknown value' >&2; exit 2", "too old.*meson install"),
    ("echo 'seqgram: --tf-idf: unknown option' >&2; exit 2", "too old"),
    ("kill -9 $$", "killed by signal 9"),
    ('[ "$CUT" ] || { CUT=1 "$0" "$@" | head -c 150; exit 0; }', "gave no result"),
])
def test_an_old_or_dying_program(seqgram, monkeypatch, before, message):
    monkeypatch.setenv("SEQGRAM", str(wrapper(seqgram, before)))
    with pytest.raises(ProgramError, match=message):
        gram(NEW)


def test_no_full_pipe_stalls_the_others(seqgram, monkeypatch):
    monkeypatch.setenv("SEQGRAM", str(wrapper(seqgram, "seq 99999 >&2")))
    words = [f"stop{number}" for number in range(20000)]
    assert gram(["a " * 50000], ["a b " * 50000], order=1, stop_words=words) == 50000 ** 2


def test_a_missing_program(monkeypatch, tmp_path):
    monkeypatch.delenv("SEQGRAM")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ProgramError, match="not on the PATH.*meson install"):
        gram(NEW)


def test_ctrl_c_ends_the_program_and_scikit_learn_is_optional(seqgram):
    seqgram.write("sklearn.py", "raise ImportError")
    stalling = wrapper(seqgram, "echo $$ >pid; head -c 1 \"$3\"; kill -INT $PPID; exec sleep 600")
    run = subprocess.run(
        [sys.executable, "-c", "import signal; from seqgram import *\n"
         "signal.signal(signal.SIGINT, signal.default_int_handler); gram(['a b ' * 99999])"],
        cwd=seqgram.folder, capture_output=True, timeout=300,
        env={**os.environ, "SEQGRAM": str(stalling), "PYTHONPATH": str(ROOT / "src/python")})
    assert run.returncode == -signal.SIGINT, run.stderr
    with pytest.raises(ProcessLookupError):
        os.kill(int((seqgram.folder / "pid").read_text()), 0)


@pytest.mark.parametrize("kind, command", [(Kernel, []), (Classifier, ["train"])])
def test_the_keywords_are_the_programs_options(seqgram, kind, command):
    """All but those that concern files, the terminal, or output that is no array."""
    seqgram.path += "-svm" * len(command)
    listed = csv.DictReader(seqgram(*command, "--list-options").stdout.splitlines(), delimiter="\t")
    options = {row["name"]: (bool(row["value"]), set(row["traits"].split(","))) for row in listed}
    if kind is Classifier:
        del options["normalize"]  # It always does.
    of_views = {name for name, (_, traits) in options.items() if "view" in traits}
    assert of_views == {option_for(field.name) for field in dataclasses.fields(View)}
    keywords = {option_for(field.name): field.default is None for field in dataclasses.fields(kind)}
    assert {**keywords, "plus": False} == {
        name: takes_value for name, (takes_value, traits) in options.items()
        if name in of_views or not (traits & {"layout", "reads", "writes"} or name in NO_KEYWORDS)}


@pytest.mark.parametrize("learner, method", [
    (SVC, "decision_function"), (KernelRidge, "predict"), (KernelPCA, "transform")])
def test_a_pipeline_agrees_with_one_on_bigrams(learner, method):
    ours = clone(make_pipeline(Kernel(decay=0), learner(kernel="precomputed"))).fit(TEXTS, LABELS)
    theirs = make_pipeline(bigrams(), learner(kernel="linear")).fit(TEXTS, LABELS)
    ours = pickle.loads(pickle.dumps(ours))
    numpy.testing.assert_allclose(
        abs(getattr(ours, method)(NEW)), abs(getattr(theirs, method)(NEW)), atol=1e-6)


def test_a_search_finds_the_order_that_tells_the_classes_apart():
    pipeline = make_pipeline(Kernel(decay=0, normalize=True), SVC(kernel="precomputed"))
    search = GridSearchCV(pipeline, {"kernel__order": [1, 2]}, cv=2, n_jobs=2)
    search.fit(pandas.Series(TEXTS[:2] * 6), LABELS)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]


@pytest.mark.parametrize("limit, threads, wanted", [
    ("3", None, ["--threads=3"]), ("3", 2, ["--threads=2"]), ("4,2", None, [])])
def test_joblibs_limit_is_the_default_of_threads(seqgram, monkeypatch, limit, threads, wanted):
    monkeypatch.setenv("SEQGRAM", str(wrapper(seqgram, f'echo "$@" > {seqgram.folder}/said')))
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    gram(NEW, threads=threads)
    assert re.findall(r"--threads=\S+", (seqgram.folder / "said").read_text()) == wanted


def test_fit_transform_is_one_square_job(seqgram, monkeypatch):
    monkeypatch.setenv("SEQGRAM", str(wrapper(seqgram, 'case "$*" in *--train*) exit 1; esac')))
    with pytest.raises(NotFittedError):
        Kernel().transform(NEW)
    assert Kernel(order=1).fit_transform(iter(NEW)).tolist() == [[3, 2], [2, 3]]
