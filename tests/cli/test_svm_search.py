"""How training compares candidates, and what it says of them."""

import collections
import gzip
import os
import random
import re
import shlex
import subprocess

import numpy
import pytest
from sklearn import metrics
from sklearn.svm import SVR

from conftest import ROOT
from test_svm import PETS, SENTENCES, TOPICS, dna, labelled_texts, table

THREE = labelled_texts(90, 1, lambda kind, _: "abc"[kind])


def held_out(svm, *options, **keywords):
    run = svm("train", *options, "--predictions=held", "-o", "model", **keywords)
    header, *rows = [line.split("\t") for line in (svm.folder / "held").read_text().splitlines()]
    assert header == "row id label predicted probability score fold".split()
    return run, [dict(zip(header, row)) for row in rows]


def noise(count, seed=1):
    draw = random.Random(seed)
    return [" ".join(f"w{draw.randrange(300)}" for _ in range(8)) for _ in range(count)]


def test_cross_validation_holds_documents_out(seqgram, svm):
    """With a fold for each document, the folds do not depend on how they are dealt."""
    svm.write("train", labelled_texts(12, 1, lambda kind, draw: round(kind + draw.random(), 2)))
    matrix = numpy.array(seqgram.matrix("-N", "-n1", "train"))
    labels = numpy.loadtxt(svm.folder / "train", usecols=0)
    rows = table(svm(*"train --regression --learner=libsvm -n1 -c.1 -c5 --folds=12".split(),
                     "-o", "model", "train"))
    for score, deviation, cost, *_ in rows[1:]:
        machine = SVR(kernel="precomputed", C=float(cost) * labels.std(), epsilon=labels.std() / 10)
        errors = [abs(labels[~kept] - machine.fit(matrix[kept][:, kept], labels[kept])
                      .predict(matrix[~kept][:, kept])) for kept in ~numpy.eye(12, dtype=bool)]
        assert [float(score), float(deviation)] == pytest.approx(
            [numpy.mean(errors), numpy.std(errors, ddof=1)], abs=3e-3)
    assert float(rows[1][0]) < float(rows[2][0])


@pytest.mark.parametrize("options", ["--bayes=0.3 --balance", "--engine=pairwise",
                                     "--learner=libsvm"])
def test_a_fold_and_a_dev_file_get_the_answers_of_a_model_without_them(svm, options):
    options = ["-kngram", "-c2", *options.split()]
    run, rows = held_out(svm, *options, stdin=THREE)
    assert [row["row"] for row in rows] == [str(number + 1) for number in range(90)]
    accuracies = [numpy.mean([row["label"] == row["predicted"] for row in rows
                              if row["fold"] == fold]) for fold in "12345"]
    assert table(run)[1][:2] == [f"{numpy.mean(accuracies):.4f}",
                                 f"{numpy.std(accuracies, ddof=1):.4f}"]

    for name, wanted in [("rest", False), ("fold", True)]:
        svm.write(name, "".join(line for line, row in zip(THREE.splitlines(True), rows)
                                if (row["fold"] == "2") == wanted))
    svm("train", *options, "-o", "plain", "rest")
    want = table(svm("predict", "--scores", "plain", "fold"))
    run, dev = held_out(svm, *options, "--dev=fold", "rest")
    assert table(run)[1][:2] == [f"{accuracies[1]:.4f}", "NA"]
    for got in (dev, [row for row in rows if row["fold"] == "2"]):
        assert [row["predicted"] for row in got] == [row[0] for row in want]
        if "--learner=libsvm" not in options:
            assert [float(row["score"]) for row in got] == pytest.approx(
                [max(map(float, row[1:])) for row in want], abs=1e-3)
    likeliest = table(svm("predict", "--top=1", "--scores", "model", "fold"))
    assert [float(row[1]) for row in likeliest] == pytest.approx(
        [float(row["probability"]) for row in dev], abs=1e-3)
    assert numpy.array([row[2:] for row in likeliest], float) == pytest.approx(
        numpy.array([row[1:] for row in want], float), abs=1e-3)


@pytest.mark.parametrize("metric, measure", [
    ("macro-f1", lambda truth, answers, _: metrics.f1_score(truth, answers, average="macro")),
    ("auc", lambda truth, _, scores: metrics.roc_auc_score(truth, numpy.array(scores, float)))])
def test_the_metrics_are_those_of_scikit_learn(svm, metric, measure):
    svm.write("dev", labelled_texts(50, 2, lambda kind, _: "abc"[kind]))
    run, rows = held_out(svm, "-n1", "--positive=a", f"--metric={metric}", "--dev=dev", stdin=THREE)
    columns = [[row[key] for row in rows] for key in ("label", "predicted", "score")]
    assert table(run)[1][0] == f"{measure(*columns):.4f}"


@pytest.mark.parametrize("dev, message", [
    ("my cat\nred van\n", "dev: the documents have no labels"),
    ("label\ttext\ndog\tmy cat\n", "dev: no label is one of training's"),
    ("# label = pet\ncats\tcat\tNNS\n\n", "factors")])
def test_a_dev_file_that_cannot_serve_is_refused(svm, dev, message):
    run = svm("train", f"--dev={svm.write('dev', dev)}", "-o", "model", stdin=PETS, status=1)
    assert message in run.stderr and not (svm.folder / "model").exists()


def test_a_class_that_only_the_dev_file_has_counts_as_wrong(svm):
    svm.write("dev", "pet\tmy cat\nzoo\tthe cat\n")
    run, rows = held_out(svm, "-n1", "-c1", "--dev=dev", stdin=PETS)
    assert table(run)[1][0] == "0.5000" and "dev:2: 1 of 2" in run.stderr
    assert [row["label"] for row in rows] == ["pet", "zoo"]
    assert "zoo" not in svm("predict", "--describe", "model").stdout


def test_a_dev_file_that_repeats_the_training_set_gets_a_warning(svm):
    svm.write("dev", "pet\tthe cat sat\ncar\tmy van\n")
    run = svm("train", "-n1", "-c1", "--dev=dev", "-o", "model", stdin=PETS)
    assert "dev: 1 of 2 documents are in the training set too" in run.stderr


def test_a_dev_file_of_one_class_has_no_area(svm):
    svm.write("dev", "pet\tmy cat\npet\tmy dog\n")
    run = svm("train", "--metric=auc", "--dev=dev", "-o", "model", stdin=PETS, status=1)
    assert "no AUC" in run.stderr


def test_a_cost_that_does_not_converge_is_left_out(svm):
    svm.write("dev", "pet\tmy cat\ncar\tmy van\n")
    options = "train -n1 -c1e9 --dev=dev -o model".split()
    run = svm(*options, "-c1", stdin=PETS + "car\tthe cat sat\n")
    assert [row[2] for row in table(run)[1:]] == ["1"] and "the cost 1e+09" in run.stderr
    run = svm(*options, stdin=PETS + "car\tthe cat sat\n", status=1)
    assert "does not converge" in run.stderr


def test_the_budget_that_a_refusal_states_serves(svm):
    svm.write("train", "".join(f"c{i % 300}\t{words}\n" for i, words in enumerate(noise(900))))
    options = "train -n1 -n2 --folds=2 -o model train".split()
    need = re.search(r"needs about (\d+M) of", svm(*options, "--memory=9M", status=1).stderr)[1]
    assert len(table(svm(*options, f"--memory={need}"))) == 1 + 2 * 3


def test_folds_keep_the_classes_in_proportion(svm):
    text = "".join(f"{'aaab'[i % 4]}\t{words}\n" for i, words in enumerate(noise(20)))
    _, rows = held_out(svm, "-n1", "-c1", stdin=text)
    assert collections.Counter((row["fold"], row["label"]) for row in rows) == {
        (fold, label): size for fold in "12345" for label, size in [("a", 3), ("b", 1)]}
    assert held_out(svm, "-n1", "-c1", "--seed=2", stdin=text)[1] != rows


def test_copies_share_a_fold_whatever_their_labels_and_case(svm):
    draw = random.Random(1)
    copies = noise(30) * 2 + [words.upper() for words in noise(30)]
    _, rows = held_out(svm, stdin="".join(f"{draw.choice('ab')}\t{words}\n" for words in copies))
    folds = [row["fold"] for row in rows]
    assert folds == folds[:30] * 3 and len(set(folds)) == 5


def test_both_strands_share_a_fold(svm):
    other = re.sub("[ACGTN]+", lambda match: match[0][::-1].translate(
        str.maketrans("ACGT", "TGCA")), dna(20, 1))
    _, rows = held_out(svm, "-n3", "--reverse-complement", stdin=dna(20, 1) + other)
    folds = [row["fold"] for row in rows]
    assert folds == folds[:20] * 2 and len(set(folds)) == 5


@pytest.mark.parametrize("learner", ["one-vs-rest", "libsvm"])
def test_a_small_class_is_always_in_training(svm, learner):
    rare = "rain\twind hail\n" * 6 + "snow\tice frost\nsnow\tice sleet\n"
    run, rows = held_out(svm, "-n1", f"--learner={learner}", stdin=THREE + rare)
    assert "'rain' has 1 distinct document" in run.stderr and "2 of 5 classes" in run.stderr
    assert {row["label"] for row in rows} == set("abc")
    assert svm("predict", "model", stdin="hail\n").stdout == "rain\n"


@pytest.mark.parametrize("text, warning", [
    (PETS, "so 2 are used"), ("pet\tmy cat\ncar\tred van\n", "the first is taken"),
    ("pet\tmy cat\n" + "".join(f"car\tred van {i}\n" for i in range(9)), "the first is taken")])
def test_a_tiny_set_is_learnt_with_a_warning(svm, text, warning):
    assert warning in svm("train", "-o", "model", stdin=text).stderr
    assert svm("predict", "model", stdin="my cat\nred van\n").stdout == "pet\ncar\n"


def test_a_large_set_runs_only_some_folds_unless_asked(svm):
    svm.write("train", labelled_texts(16000, 1, lambda kind, _: kind > 0))
    assert "running 2 of 5 folds" in svm("train", "-v", "-n1", "--dry-run", "train").stderr
    assert "running" not in svm("train", "-v", "-n1", "--dry-run", "--folds=5", "train").stderr


def test_one_strand_must_win_clearly(svm):
    """Where the classes differ only in their strand, it does."""
    def winner(text):
        run = svm("train", "-kgapped-kmer", "-kgkm", "-n6", "--mismatches=1", "-o", "m", stdin=text)
        return table(run)[1][3].split()[0]

    assert winner(dna(40, 1, "GATTACAGG")) == "--kernel=gkm"
    assert winner(dna(40, 1, "GATTACAGG").replace("GATTACAGGN", "x").replace(
        "N", "CCTGTAATC").replace("x", "GATTACAGG")) == "--kernel=gapped-kmer"


@pytest.mark.parametrize("label_of, options, warning", [
    (lambda i: "ok" if i % 10 else "bad", [], "always answering the largest class, 'ok'"),
    (lambda i: i % 7, ["--regression"], "always answering the mean"),
    (lambda i: i % 2 if i % 9 else "NaN", [], "standard input:1: the label 'NaN' looks like"),
    (lambda i: "ab"[i % 2] if i != 4 else "?", [], "standard input:5: the label '?' looks like")])
def test_doubtful_training_gets_a_warning(svm, label_of, options, warning):
    text = "".join(f"{label_of(i)}\t{words}\n" for i, words in enumerate(noise(80)))
    assert warning in svm("train", *options, "-o", "model", stdin=text).stderr


def test_sound_training_gets_no_warning(svm):
    text = TOPICS[0].read_text().replace("cooking\t", "none\t")
    assert svm("train", "-o", "model", stdin=text).stderr == ""


@pytest.mark.threads
@pytest.mark.parametrize("options", [[], ["-n1", "-n2", "--engine=pairwise", "--balance",
                                          "--learner=libsvm", "--learner=one-vs-rest"]])
def test_the_search_is_the_same_on_any_threads_and_from_a_pipe(svm, options):
    one = svm("train", *options, "-j1", "-o", "one", TOPICS[0])
    three = svm("train", *options, "-j3", "--progress", "-o", "three",
                stdin=gzip.compress(TOPICS[0].read_bytes()))
    assert one.stdout == three.stdout and "100%" in three.stderr
    assert (svm.folder / "one").read_bytes() == (svm.folder / "three").read_bytes()
    scores = [float(row[0]) for row in table(one)[1:]]
    assert scores == sorted(scores, reverse=True) and len(set(scores)) > 1

    best = shlex.split(" ".join(table(one)[1][3:]))
    svm("train", *best, *options[2:3], "-o", "best", TOPICS[0])
    assert (svm("predict", "--scores", "-j3", "one", stdin=TOPICS[1].read_text() * 30).stdout ==
            svm("predict", "--scores", "-j1", "best", TOPICS[1]).stdout * 30)


def test_a_table_that_cannot_be_written_leaves_the_old_model(svm):
    svm.write("model", "old")
    command = [svm.path, "train", "-n1", "-c1", "-o", "model", svm.write("pets", PETS)]
    with open("/dev/full", "w") as full:
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, cwd=svm.folder)
    assert run.returncode == 1 and (svm.folder / "model").read_text() == "old"

    reader, writer = os.pipe()  # But a reader who has left costs no model.
    os.close(reader)
    assert subprocess.run(command, stdout=writer, cwd=svm.folder).returncode == -13
    os.close(writer)
    assert svm("predict", "model", stdin="cat\n").stdout == "pet\n"


def kernels(svm, *arguments, **keywords):
    rows = table(svm("train", "--dry-run", *arguments, **keywords))[1:]
    return [re.sub(" --normalize|^--normalize ", "", options) for _, options in rows]


def test_an_option_joins_the_kernels_that_can_use_it(svm):
    assert kernels(svm, "-ksubsequence", "-kloose-phrase", "-kcombined", "-l.1", "-l0.10", "-l.2",
                   "--window=document", "-f1,3", SENTENCES[1]) == [
        "--kernel=subsequence --lambda=.1", "--kernel=subsequence --lambda=.2",
        "--kernel=loose-phrase --window=document",
        "--kernel=combined --lambda=.1 --factors=1,3",
        "--kernel=combined --lambda=.2 --factors=1,3"]
    assert kernels(svm, "--split=words", "--split=chars", "--keep-punctuation",
                   "--stop-words", svm.write("stop", "a\n"), TOPICS[1]) == [
        "--split=words --keep-punctuation --stop-words=stop", "--split=chars"]


def test_stop_words_reach_no_usual_view_of_characters(svm):
    views = [view for options in kernels(svm, "--stop-words", svm.write("stop", "a\n"), TOPICS[1])
             for view in options.split("--plus")]
    assert {("chars" in view, "--stop-words" in view) for view in views} == {
        (True, False), (False, True)}


def test_piped_stop_words_reach_every_way_of_cutting(svm):
    """Only a stop word tells the classes apart, so without it no candidate can."""
    svm.write("in", "".join(f"a\tthe w{n}\nb\tw{n}\n" for n in range(10)))
    run = svm(*"train -n1 -c1 --split=words --split=spaces --stop-words=/dev/stdin".split(),
              "-o", "model", "in", stdin="the\n")
    assert [row[0] for row in table(run)[1:]] == ["0.5000", "0.5000"]


def test_the_usual_candidates_are_those_of_the_manual(svm):
    def views(options):
        implied = {"--lowercase", "--keep-punctuation", "--factors=3", "--factors=TAGS"}
        return [set(view.split()) - implied for view in options.split("--plus")]

    manual = (ROOT / "man/seqgram-svm.1").read_text().replace("\\-", "-").replace("\n  --", " --")
    manual = manual.replace("--plus N ", "--plus --kernel=ngram --counts=log ").replace(
        "\nN ", "\n--kernel=ngram --counts=log ")
    plain, words, factors, bases, other = (re.findall(r"^--.*", body, re.M) for body in re.findall(
        r"^\.TP\n.*\n\.nf\n((?:--.*\n)+)\.fi", manual, re.M))
    proteins = dna(10, 1).replace("C", "L").replace("G", "E")
    bare_dna = re.sub(r">(\d)\n", r"\1\t", dna(10, 1))
    bare_proteins = "".join(f"{i % 2}\t{'ACDEFGHIKLMNPQRSTVWY'[i:] * 3}\n" for i in range(10))
    for text, listed in [(TOPICS[1].read_text(), plain + words), (dna(10, 1), bases),
                         (bare_dna, bases), (proteins, other), (bare_proteins, other),
                         (SENTENCES[1].read_text(), words + factors)]:
        tried = [each.replace(" --split=chars", "") if text in (bare_dna, bare_proteins) else each
                 for each in kernels(svm, stdin=text)]
        assert list(map(views, tried)) == list(map(views, listed))


def test_a_slow_usual_candidate_is_skipped_with_a_word(svm):
    draw = random.Random(1)
    svm.write("long", "".join(
        f">{i % 2}\n{''.join(draw.choices('ACDEFGHIKLMNPQRSTVWY', k=30000))}\n" for i in range(10)))
    run = svm("train", "--dry-run", "--engine=pairwise", "--isa=baseline", "long")
    skipped = re.findall(r"skipping (.*), whose matrix", run.stderr)
    assert skipped and table(run)[1:] and not any(each in run.stdout for each in skipped)
