"""A smaller budget costs passes, and what is said of a budget is true."""

import random
import re

import pytest
from pytest import approx

from test_kernel_values import CHARS, WORDS, genome, zipf_text


def plan_of(seqgram, *options, **keywords):
    run = seqgram(*options, "--dry-run", **keywords)
    return dict(line.split(": ", 1) for line in run.stdout.splitlines()), run.stderr


def stated_need(seqgram, options):
    run = seqgram(*options, "--memory=7M", status=1)
    return int(re.search(r"needs about (\d+)M of memory, and the budget is 7M", run.stderr)[1])


def test_features_that_cannot_be_numbered_are_refused_with_an_estimate(seqgram):
    run = seqgram(*WORDS, "-F", "features", "-n9", "--memory=64M", stdin=zipf_text(50, 200),
                  status=1)
    assert re.search(r"needs (about|over) [\d.e+]+[MGTP] of memory, and the budget is 64M",
                     run.stderr)


@pytest.mark.parametrize("options, cure", [(["--engine=features", "-n9"], "leave out --engine"),
                                           (["--max-gaps=150", "-n9"], "--max-gaps")])
def test_features_that_could_never_be_listed_are_refused(seqgram, options, cure):
    run = seqgram(*WORDS, *options, stdin=zipf_text(50, 200), status=1)
    assert re.search(r"up to [\d.e+]+ features a document", run.stderr) and cure in run.stderr


def test_a_gap_limit_is_not_refused_for_the_size_of_its_index(seqgram):
    plan, _ = plan_of(seqgram, *WORDS, "--max-gaps=30", "-n5", "--memory=64M",
                      stdin=zipf_text(50, 200))
    assert "features (index)" in plan["engine"] and "in parts" in plan["engine"]


def test_one_letter_of_one_pair_may_outgrow_the_budget(seqgram):
    """Twins share every feature, so their normalised kernel is 1."""
    options = [*CHARS, "-N", "-n12", "--max-gaps=2", seqgram.write("twins.txt", genome(20_000) * 2)]
    matrix = seqgram.matrix(*options, f"--memory={stated_need(seqgram, options)}M")
    assert matrix[0][1] == approx(1, rel=1e-12)


@pytest.mark.parametrize("kernel", [
    ["-n3"], ["-n3", "--max-gaps=3"], ["--engine=features"], ["--explain=1,2"],
    ["-k", "loose-phrase", "--window=words:9"], ["-k", "loose-phrase", "--window=document", "-n4"],
])
def test_a_refusal_states_the_least_budget_that_serves(seqgram, kernel):
    options = [*WORDS, "-N", "-p6", "-l0.7" if "-k" not in kernel else "-N", *kernel,
               seqgram.write("text.txt", zipf_text(120, 60))]
    need = stated_need(seqgram, options)
    assert seqgram(*options, f"--memory={need}M").stdout == seqgram(*options).stdout
    seqgram(*options, f"--memory={need - 2}M", status=1)


def deceptive_text(short_count, length):
    """A sample meets only the short documents, and takes the long ones to be as repetitive."""
    long = " ".join(map(str, range(length))) + "\n"
    return ("a " * 30 + "\n") * short_count + long * 2 + "a\n"


@pytest.mark.threads
@pytest.mark.parametrize("text, kernel, megabytes", [
    (deceptive_text(200, 2500), ["-l0", "--order-weights=" + ",".join("1" * 30)], 18),
    (deceptive_text(1000, 4000), ["-N", "-l1", "--max-gaps=150"], 24),
], ids=["n-grams", "pairs"])
def test_an_index_that_outgrows_its_estimate_goes_on_in_parts(seqgram, text, kernel, megabytes):
    options = [*WORDS, *kernel, seqgram.write("deceptive.txt", text)]
    run = seqgram(*options, "-v", f"--memory={megabytes}M")
    assert "features (index): chosen" in run.stderr
    assert run.stdout == seqgram(*options, "-q").stdout


def test_a_budget_that_slows_the_job_gets_one_warning_with_a_better_one(seqgram):
    name = seqgram.write("text.txt", zipf_text(1500, 150))
    options = [*WORDS, "-k", "loose-phrase", "-n3", "--window=words:20", name]
    _, messages = plan_of(seqgram, *options, "--memory=16M")
    (better,) = re.findall(r"warning: a budget of 16M .* (--memory=\w+) would be", messages)
    assert "features (index)" in plan_of(seqgram, *options, better)[0]["engine"]
    assert "budget" not in plan_of(seqgram, *options, "--memory=4G")[1]


def test_stray_letters_add_no_features(seqgram):
    rng = random.Random(0)
    clean = "".join("".join(rng.choices("ACGT", k=300)) + "\n" for _ in range(200))
    _, messages = plan_of(seqgram, *CHARS, "-n6", "-v", stdin="NRY" + clean)
    assert re.search(r"\(spectrum\): chosen; .* 4.1e\+03 possible features", messages)


def test_a_small_alphabet_needs_no_room_for_large_boxes(seqgram):
    options = [*CHARS, "-n2", "-p6", seqgram.write("dna.txt", genome(400) * 75)]
    tight = seqgram(*options, "--engine=features", "--memory=9M")
    assert tight.stdout == seqgram(*options, "--engine=pairwise").stdout
