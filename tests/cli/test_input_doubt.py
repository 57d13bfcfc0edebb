"""Files that could pass for something else are read as meant, or get a message."""

import pytest

TEXTS = ["the film was good", "a dull and long one", "it was a fine day", "we did not like it"]
ROWS = [("pos" if i % 2 else "neg", f"{TEXTS[i % 4]} w{i}") for i in range(24)]


def table(pattern, rows=ROWS):
    return "".join(pattern.format(i=i, label=label, text=text) + "\n"
                   for i, (label, text) in enumerate(rows))


def labels_and_lengths(seqgram, *arguments, **keywords):
    run = seqgram("-n1", "--index=-", "-o/dev/null", *arguments, **keywords)
    assert run.stderr == ""
    rows = [line.split("\t") for line in run.stdout.splitlines()[1:]]
    return [(row[3], int(row[5])) for row in rows]


@pytest.mark.parametrize("delimiter", ",;|")
@pytest.mark.parametrize("blank", ["", ",,", "</s>"])
def test_tokens_with_another_delimiter(seqgram, delimiter, blank):
    text = f"the,the,DT\ncats,cat,NNS\n{blank}\na,a,DT\ndog,dog,NN\n".replace(",", delimiter)
    assert f"'{delimiter}' between its columns" in seqgram(stdin=text, status=1).stderr


@pytest.mark.parametrize("pattern", [
    "{i},{label},{text}", '"{label}","a title","{text}"', "{label},{text}, too", "1;{text}",
    "{text}, too,{label}", "{label}|{text}", "{label}, {text}", "{i},{text}",
])
def test_a_bare_table_is_not_taken_for_lines(seqgram, pattern):
    assert "table or lines" in seqgram(stdin=table(pattern), status=1).stderr
    assert len(seqgram.matrix("-i", "lines", stdin=table(pattern))) == len(ROWS)


def test_a_short_test_set_that_lost_its_header(seqgram):
    seqgram.write("train", "label,text\n" + table("{label},{text}"))
    assert "table or lines" in seqgram("--train=train", stdin="pos,a b\n", status=1).stderr
    assert labels_and_lengths(seqgram, "--train=train", stdin="well, a b\n") == [("", 3)]
