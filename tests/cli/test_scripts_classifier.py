"""seqgram.Classifier, against seqgram-svm on the same data and against scikit-learn."""

import contextlib
import copy
import gc
import os
import pickle
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pandas
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.svm import SVC

from conftest import ROOT, Seqgram

sys.path.insert(0, str(ROOT / "src/python"))
from seqgram import Classifier, ProgramError, gram, load  # noqa: E402

TOPICS = ["onions butter garlic soup", "keeper goal match team", "comet orbit star moon"]
TEXTS = [" ".join(numpy.roll(topic.split(), turn)[:3]) + " indeed" * (turn > 3)
         for turn in range(8) for topic in TOPICS]
NAMES = ["food", "sport", "sky"]
NEW = ["garlic soup", "a late goal", "the moon"]


@pytest.fixture(autouse=True)
def program(seqgram, monkeypatch):
    monkeypatch.setenv("SEQGRAM", seqgram.path)


@pytest.fixture
def svm(seqgram):
    program = Seqgram(seqgram.folder)
    program.path += "-svm"
    return program


def fitted(names=NAMES, **options):
    rows = [(text, names[place % 3]) for place, text in enumerate(TEXTS) if place % 3 < len(names)]
    return Classifier(**{"order": 1, "cost": 1, "folds": 2, **options}).fit(*zip(*rows))


def workers():
    """The numbers of this process's running children of that name."""
    found = set()
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            found.update(re.findall(rf"^(\d+) \(seqgram-svm\) [^Z] {os.getpid()} ".encode(),
                                    path.read_bytes()))
    return set(map(int, found))


@pytest.mark.parametrize("names", [
    NAMES, [10, 9, -1], ["10", "9"], ["10", "9", "100"], [True, False], [2.0, 1.0],
    ["=a", "b\t\\t", " e\u0301 "]])
def test_labels_come_back_as_they_went_in(names):
    model, new = fitted(names), NEW[:len(names)]
    predicted = model.predict(new).tolist()
    assert repr(predicted) == repr(names)
    assert model.classes_.tolist() == sorted(names)
    probabilities, scores = model.predict_proba(new), model.decision_function(new)
    numpy.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-6)
    assert model.classes_[probabilities.argmax(axis=1)].tolist() == names
    places = (scores > 0).astype(int) if len(names) == 2 else scores.argmax(axis=1)
    assert model.classes_[places].tolist() == names


@pytest.mark.parametrize("names", [["10", "9"], ["10", "9", "100"]])
def test_libsvm_scores_as_svc_does(names):
    rows = [(text, names[place % 3]) for place, text in enumerate(TEXTS) if place % 3 < len(names)]
    texts, labels = zip(*rows)
    theirs = SVC(kernel="precomputed").fit(gram(texts, order=1, normalize=True), labels)
    new = ["garlic soup goal", "moon moon keeper star onions onions onions"]
    numpy.testing.assert_allclose(
        fitted(names, learner="libsvm").decision_function(new),
        theirs.decision_function(gram(new, texts, order=1, normalize=True)), atol=2e-3)


def test_one_model_serves_the_shell_and_python(svm):
    svm.write("t.csv", "label,text\n" + "".join(f"{place % 3},{text}\n"
                                                for place, text in enumerate(TEXTS)))
    svm("train", "-o", "theirs", "t.csv")
    (svm.folder / svm.write("ours", "")).chmod(0o600)
    Classifier().fit(pandas.DataFrame({"text": TEXTS}), [0, 1, 2] * 8).save(svm.folder / "ours")
    assert (svm.folder / "ours").stat().st_mode & 0o777 == 0o600
    model = load(svm.folder / "theirs")
    assert model.predict(NEW).tolist() == [0, 1, 2]
    lines = svm("predict", "--scores", "ours", stdin="\n".join(NEW)).stdout.splitlines()
    assert model.decision_function(NEW).tolist() == numpy.loadtxt(lines)[:, 1:].tolist()


def test_a_model_of_conllu_takes_its_lines_as_tuples(svm):
    def words(text):
        return [("1-2", "soup", *"________")] + [
            (str(place + 1), word, word[:3] if place else "_", f"T{len(word)}", *"______")
            for place, word in enumerate(text.split())]

    svm.write("t.conllu", "".join(
        f"# label = {place % 3}\n" + "".join("\t".join(word) + "\n" for word in words(text)) + "\n"
        for place, text in enumerate(TEXTS)))
    svm("train", "-k", "factored", "-n1", "-c1", "--stop-words", svm.write("stop", "goal\n"),
        "-o", "m", "t.conllu")
    lines = svm("predict", "--scores", "m", "t.conllu").stdout.splitlines()
    assert load(svm.folder / "m").decision_function(map(words, TEXTS)).tolist() == (
        numpy.loadtxt(lines)[:, 1:].tolist())


def test_listed_stop_words_reach_every_usual_view_of_words():
    model = Classifier(stop_words=["garlic"]).fit(TEXTS, NAMES * 8)
    features = {line["feature"] for line in model.explain(["onions butter garlic"], top="all")
                if line["view"] in (0, 1)}
    assert "onions butter" in features and not any("garlic" in each for each in features)


def test_a_model_of_fasta_takes_strings(svm):
    svm.write("t.fa", ">1\nAATTGACGTCAT\n>0\nGGGCGCGCCCGG\n>1\nCTTGACGTCAAA\n>0\nCCGCGCGGGGCC\n")
    svm("train", "-k", "gapped-kmer", "-n5", "--mismatches=1", "-c1", "-o", "m", "t.fa")
    assert load(svm.folder / "m").predict(["ttgacgtca", "GCGCGCG"]).tolist() == [1, 0]


def test_dna_is_explained_by_base():
    sequences = ["AATTGACGTCAT", "GGGCGCGCCCGG", "CTTGACGTCAAA", "CCGCGCGGGGCC"]
    model = Classifier(kernel="gkm", order=5, informative=3, mismatches=1, split="chars", cost=1)
    lines = model.fit(sequences, [1, 0, 1, 0]).explain(["TTGACG"], mutations=True)
    assert [(line["position"], line["base"]) for line in lines] == list(enumerate("TTGACG"))
    before, after = model.decision_function(["TTGACG", "TTCACG"])
    assert lines[2]["C"] == pytest.approx(after - before, abs=1e-5)


def test_an_explanation_sums_to_its_score():
    model = fitted([3, 2, 1], order=None,
                   views=[{"order": 1}, {"kernel": "ngram", "order": 4, "split": "chars"}])
    table = pandas.DataFrame(model.explain(NEW, label=3, top=2))
    assert set(table["class"]) == {3} and {table.feature[0], table.feature[1]} == {"garlic", "soup"}
    sums = table.groupby("row").contribution.sum()
    assert sums.index.tolist() == [0, 1, 2] and table.view[0] == 0
    numpy.testing.assert_allclose(sums, model.decision_function(NEW)[:, 2], atol=1e-5)


def test_scikit_learn_can_search_and_cross_validate():
    texts = [f"{first} {second} {row}" for row in range(12)
             for first, second in [("red", "fox"), ("fox", "red")]]
    labels = numpy.array(["a", "b"] * 12)
    search = GridSearchCV(Classifier(decay=0, cost=1), {"order": [1, 2]}, cv=2).fit(texts, labels)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]
    probabilities = cross_val_predict(clone(search.best_estimator_).set_params(cost=[1, 10]),
                                      texts, labels, cv=2, method="predict_proba")
    assert probabilities.argmax(axis=1).tolist() == [0, 1] * 12


def test_a_dev_set_chooses_and_calibrates():
    model = Classifier(order=1, cost=[1, 10], quiet=True)
    model.fit(TEXTS, NAMES * 8, dev=(NEW, ["food"] * 3))
    assert [float(line["score"]) for line in model.candidates_] == pytest.approx([1 / 3] * 2, 1e-3)
    assert model.predict_proba(NEW).shape == (3, 3)


def test_a_copy_needs_no_file_and_no_process(seqgram):
    stop_words = seqgram.folder / seqgram.write("stop", "garlic\n")
    model = fitted(stop_words=stop_words)
    before = model.decision_function(NEW)
    pickled = pickle.dumps(model)
    stop_words.unlink()
    for other in (pickle.loads(pickled), copy.deepcopy(model)):
        assert (other.decision_function(NEW) == before).all()


def test_one_process_answers_until_the_model_goes():
    gc.collect()
    others, model = workers(), fitted()
    model.predict(NEW)
    [worker] = workers() - others
    with pytest.warns(UserWarning, match="^an earlier X: only .* which verbose shows"):
        assert model.predict(["", "a\nb " * 50000 + "goal"])[1] == "sport"
    with pytest.raises(ValueError, match=r"^X\[1\]: token 2 has 2 factors"):
        model.predict(["soup", ["one", ["two", "factors"]]])
    assert worker not in workers() and model.predict(NEW).tolist() == NAMES
    [worker] = workers() - others
    os.kill(worker, signal.SIGTERM)
    os.waitid(os.P_PID, worker, os.WEXITED | os.WNOWAIT)
    assert model.predict(NEW).tolist() == NAMES
    del model
    gc.collect()
    assert workers() <= others


def test_many_models_keep_few_processes():
    model = fitted()
    copies = [copy.deepcopy(model) for _ in range(12)]
    assert all(each.predict(NEW).tolist() == NAMES for each in copies + copies[:1])
    assert len(workers()) == 8


def test_threads_get_their_own_answers():
    model = fitted()
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda row: model.predict([NEW[row % 3]])[0], range(300)))
    assert answers == NAMES * 100


def test_a_fork_has_its_own_process():
    model = fitted()
    model.predict(NEW)
    before = workers()
    with model.model_.turn:  # As if another thread were predicting.
        if not (child := os.fork()):
            try:
                os._exit(model.predict(NEW).tolist() != NAMES or len(workers() - before) != 1)
            finally:
                os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert model.predict(NEW).tolist() == NAMES and workers() == before


def test_a_large_batch_is_reviewed():
    with pytest.warns(UserWarning, match=r"^X\[3\]: .* share no feature") as caught:
        assert fitted().predict((NEW + ["zzz"]) * 100)[:3].tolist() == NAMES
    assert caught[0].filename == __file__


@pytest.mark.parametrize("action, kind, message", [
    (lambda: Classifier().predict(NEW), NotFittedError, "not fitted"),
    (lambda: Classifier().fit(NEW, [1, 2]), ValueError, "3 documents, but 2 labels"),
    (lambda: Classifier().fit(NEW, ["a", None, "b"]), ValueError, "y[1]: None is not a class"),
    (lambda: Classifier().fit(NEW, [1, 2, 2.5]), ValueError, "y[2]: 2.5 is not a class"),
    (lambda: fitted(["1", "01", "2"], quiet=True), ValueError, "cannot tell the class"),
    (lambda: fitted(cost=-1), ValueError, "cost=-1: "),
    (lambda: fitted(folds=None).predict_proba(NEW), ValueError, "folds"),
    (lambda: fitted().predict([]), ValueError, "X: no documents"),
    (lambda: fitted().explain(NEW, label="rain"), ValueError, "label='rain': no such class"),
    (lambda: fitted().save("/absent/m"), FileNotFoundError, "/absent/m"),
    (lambda: load(ROOT / "README.md"), ValueError, "README.md: "),
])
def test_errors_are_in_the_callers_terms(action, kind, message):
    with pytest.raises(kind, match=re.escape(message)):
        action()


def test_a_missing_program(seqgram, monkeypatch):
    (seqgram.folder / "seqgram").symlink_to(seqgram.path)
    monkeypatch.setenv("SEQGRAM", str(seqgram.folder / "seqgram"))
    with pytest.raises(ProgramError, match="seqgram-svm is no program"):
        fitted()
