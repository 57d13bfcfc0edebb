"""One random corpus, written in each format and saved in each way, gives the defined matrix."""

import collections
import csv
import gzip
import io
import itertools
import json
import random
import unicodedata
from xml.sax.saxutils import escape, quoteattr

import pytest

WORDS = ["a", "of", "café", "naïve", "Škoda", "œuf", "don't", "x2", "3.5", "Text", "größer"]
MARKS = ["#", "<", ">", "&", "|", '"', ",", ";", "_x", "<s", "#tag", "-"]
KERNEL = ["-k", "factored", "--order-weights", "1,1", "-l", "0.5"]


def draw_corpus(seed, factors, symbols, size=12):
    """Labelled documents, each a list of sentences of tokens."""
    rng = random.Random(seed)

    def sentence():
        return [tuple(rng.choice(symbols) for _ in range(factors))
                for _ in range(rng.randint(2, 5))]

    return [(rng.choice(["pos", "neg", "très"]), [sentence() for _ in range(rng.randint(1, 3))])
            for _ in range(size)]


def tokens_of(sentences):
    return [token for sentence in sentences for token in sentence]


def defined_matrix(corpus):
    def features(tokens):
        counts = collections.Counter(part for token in tokens for part in enumerate(token))
        for (i, first), (j, second) in itertools.combinations(enumerate(tokens), 2):
            for pair in itertools.product(enumerate(first), enumerate(second)):
                counts[pair] += 0.5 ** (j - i - 1)
        return counts

    vectors = [features(tokens_of(sentences)) for _, sentences in corpus]
    return [[sum(value * y[key] for key, value in x.items()) for y in vectors] for x in vectors]


def check(seqgram, corpus, *arguments, labelled=True, warning=None, **keywords):
    run = seqgram(*KERNEL, "-p", "17", "--index", "index", *arguments, **keywords)
    rows = [[float(value) for value in line.split()] for line in run.stdout.splitlines()]
    assert rows == [pytest.approx(row, rel=1e-12) for row in defined_matrix(corpus)]
    index = (seqgram.folder / "index").read_text(encoding="utf-8").splitlines()[1:]
    assert [line.split("\t")[3] for line in index] == [
        label if labelled else "" for label, _ in corpus]
    said = [line for line in run.stderr.splitlines() if "classes:" not in line]
    assert [warning in line for line in said] == [True] if warning else not said


def vertical(corpus, separator="\t"):
    return "".join(
        f"# newdoc\n# label = {label}\n" + "".join(
            "".join(separator.join(token) + "\n" for token in sentence) + "\n"
            for sentence in sentences)
        for label, sentences in corpus)


def workbench(corpus):
    return "<corpus>\n" + "".join(
        f"<text label={quoteattr(label)}>\n<p>\n" + "".join(
            "<s>\n" + "".join("\t".join(token) + "\n" for token in sentence) + "</s>\n"
            for sentence in sentences) + "</p>\n</text>\n"
        for label, sentences in corpus) + "</corpus>\n"


def conllu(corpus):
    def numbered(sentence):
        return [(str(i), *token, "_", "_", "0", "dep", "_", "_")
                for i, token in enumerate(sentence, 1)]

    span = ("1-2", "both", *"_" * 8)
    return vertical([(label, [[span, *numbered(sentence)] for sentence in sentences])
                     for label, sentences in corpus])


def moses(corpus):
    return "".join(
        " ".join("|".join(escape(symbol, {"|": "&#124;", '"': "&quot;"}) for symbol in token)
                 for token in tokens_of(sentences)) + "\n"
        for _, sentences in corpus)


def texts(corpus, between=" "):
    return [(label, between.join(" ".join(word for word, in sentence) + "." for sentence in body))
            for label, body in corpus]


def lines(template):
    return lambda corpus: "".join(template.format(*row) + "\n" for row in texts(corpus))


def spreadsheet(header, order=1, between=", ", **dialect):
    def write(corpus):
        out = io.StringIO()
        rows = [("label", "text"), *((a, f'"{b}"') for a, b in texts(corpus, between))]
        csv.writer(out, lineterminator="\n", **dialect).writerows(
            [header(cell) if not i else cell for cell in row[::order]]
            for i, row in enumerate(rows))
        return out.getvalue()
    return write


def fasta(corpus):
    return "".join(
        f">s{i} label={label}\n" + "".join("".join(c for c, in row).lower() + "\n" for row in body)
        for i, (label, body) in enumerate(corpus))


def json_lines(corpus):
    return "".join(json.dumps({"label": label, "text": tokens_of(sentences)}, ensure_ascii=False)
                   + "\n" for label, sentences in corpus)


def fastq(corpus):
    reads = [(label, "".join(c for c, in tokens_of(body))) for label, body in corpus]
    return "".join(f"@r label={label}\n{read}\n+\n{'@' * len(read)}\n" for label, read in reads)


Format = collections.namedtuple("Format", "write factors symbols options labelled",
                                defaults=(1, WORDS, (), True))
BY_DOCUMENT = ("--unit=document",)
FORMATS = {
    "tokens": Format(vertical, 3, WORDS + MARKS, BY_DOCUMENT),
    "one column": Format(vertical, 1, WORDS + MARKS, BY_DOCUMENT),
    "spaced columns": Format(lambda corpus: vertical(corpus, " "), 3, WORDS + MARKS, BY_DOCUMENT),
    "workbench": Format(workbench, 2, WORDS + MARKS, BY_DOCUMENT),
    "conllu": Format(conllu, 3, WORDS + MARKS, BY_DOCUMENT),
    "moses": Format(moses, 3, WORDS + MARKS, labelled=False),
    "lines": Format(lines("{1}"), labelled=False),
    "fasttext": Format(lines("__label__{0} {1}")),
    "label first": Format(lines("{0}\t{1}")),
    "label last": Format(lines("{1}\t{0}")),
    "stray quote": Format(lines('{0}\t"{1}')),
    "one space": Format(lines("{0} {1}"), options=("--delimiter= ",)),
    "csv": Format(spreadsheet(str)),
    "semicolons": Format(spreadsheet(str.upper, -1, delimiter=";")),
    "quoted lines": Format(spreadsheet(str.title, between="\n", quoting=csv.QUOTE_ALL)),
    "quoted tsv": Format(spreadsheet(str, between="\n", delimiter="\t")),
    "titled": Format(lambda corpus: "Reviews, 2020\n\n" + spreadsheet(str)(corpus)),
    "fasta": Format(fasta, 1, "ACGT"),
    "fastq": Format(fastq, 1, "ACGT"),
    "jsonl": Format(json_lines, 3, WORDS + MARKS),
}


def in_members(data):
    cuts = [0, 1, len(data) // 2, len(data) // 2, len(data)]
    return b"".join(gzip.compress(data[a:b]) for a, b in zip(cuts, cuts[1:])) + bytes(9)


SAVINGS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "nfd": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blanks": lambda text: ("\n \n" + text.replace("\n", " \n") + "\n\t\n").encode(),
    "gzip": lambda text: in_members(text.encode()),
}


def draw(name, seed, **keywords):
    form = FORMATS[name]
    corpus = draw_corpus(f"{name} {seed}", form.factors, form.symbols, **keywords)
    return form, corpus, form.write(corpus)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FORMATS)
def test_each_format_saved_each_way(seqgram, name, saving):
    form, corpus, text = draw(name, saving)
    check(seqgram, corpus, *form.options, stdin=SAVINGS[saving](text), labelled=form.labelled,
          warning="Windows-1252" if saving == "windows-1252" else None)


@pytest.mark.parametrize("seed", range(3))
def test_a_folder_is_read_in_byte_order(seqgram, seed):
    corpus = draw_corpus(seed, 1, WORDS)
    names = ["a-b", "a/z", "a0", "B", "é", "a/b/c", "a.txt", "10", "9", "_", "z z", "~"]
    paths = [f"{label}/{name}" for (label, _), name in zip(corpus, names)]
    for path, (_, text) in zip(paths, texts(corpus, "\n")):
        seqgram.write(f"texts/{path}", gzip.compress(text.encode()) if "0" in path else text)
    seqgram.write("texts/.DS_Store", b"\0")
    seqgram.write("texts/pos/.git/config", "hidden")
    ordered = sorted(zip(paths, corpus), key=lambda pair: pair[0].encode())
    check(seqgram, [document for _, document in ordered], "texts/" if seed else "texts")


@pytest.mark.parametrize("name", ["tokens", "conllu", "csv"])
def test_a_folder_of_one_format(seqgram, name):
    form, corpus, _ = draw(name, "folder")
    seqgram.write("parts/1", form.write(corpus[:5]))
    seqgram.write("parts/2", form.write(corpus[5:]))
    check(seqgram, corpus, "-i", name.replace("csv", "table"), *form.options, "parts")


@pytest.mark.parametrize("saving", ["clean", "crlf", "utf-16", "gzip"])
@pytest.mark.parametrize("name", ["tokens", "label first", "quoted lines", "quoted tsv"])
def test_a_file_longer_than_the_preview(seqgram, name, saving):
    form, corpus, text = draw(name, "long", size=6000)
    seqgram.write("all", SAVINGS[saving](text))
    seqgram.write("few", form.write(corpus[:3]))
    seqgram(*form.options, "--train", "few", "--index", "index", "all")
    index = (seqgram.folder / "index").read_text(encoding="utf-8").splitlines()[1:]
    assert [tuple(line.split("\t")[3:6:2]) for line in index] == [
        (label, str(len(tokens_of(sentences)))) for label, sentences in corpus]


@pytest.mark.parametrize("offset", range(65531, 65537))
def test_characters_and_line_ends_across_chunks(seqgram, offset):
    for tail in ["𝄞\nb\n", "é\nb\n", "c\r\nb\r\n", "c\r\r\nb"]:
        run = seqgram("-n1", "-i", "lines", "--keep-empty", "--split=chars",
                      stdin=" " * offset + tail)
        assert (run.stdout.split(), run.stderr) == (["1", "0", "0", "1"], "")


@pytest.mark.parametrize("blanks, options", [(70000, []), (1 << 21, ["--delimiter=tab"])])
def test_a_table_below_many_blank_lines(seqgram, blanks, options):
    text = "\n" * blanks + "x\ta b\ny\tb c\n"
    assert seqgram.matrix("-n1", *options, stdin=text) == [[2, 1], [1, 2]]


def test_label_files_and_stop_words(seqgram):
    form, corpus, text = draw("lines", "lists")
    seqgram.write("labels", "".join(f"{label} \r\n" for label, _ in corpus).encode("utf-16"))
    seqgram.write("stop", unicodedata.normalize("NFD", "# a comment\nOF\n\nCAFÉ x2\n"))
    kept = [(label, [[(word.casefold(),) for word, in tokens_of(sentences)
                      if word not in ("of", "café", "x2")]]) for label, sentences in corpus]
    check(seqgram, kept, "--lowercase", "--stop-words=stop", "--labels=labels",
          "--encoding=UTF-16BE", stdin=text.encode("utf-16-be"))


def test_stop_words_go_by_the_form_whatever_the_factors(seqgram):
    seqgram.write("stop", "the\n")
    text = "the\tD\ncat\tthe\n\nthe\tD\n\ndog\tthe\n"
    assert seqgram.matrix("-n1", "-f2", "--stop-words=stop", stdin=text) == [
        [1, 0, 1], [0, 0, 0], [1, 0, 1]]


def test_train_and_input_may_differ_in_format(seqgram):
    seqgram.write("train.csv", "kind,body\nx,a b\ny,b c\n")
    options = ["-n1", "--train=train.csv", "--text-from=body", "--label-from=kind"]
    assert seqgram.matrix(*options, stdin="a b b\n") == [[3, 2]]
    assert seqgram.matrix(*options, stdin="id,body\n1,a b b\n") == [[3, 2]]


@pytest.mark.parametrize("name, text, chosen", [
    ("x.CSV.gz", "x,a b\ny,c d\n", "table"),
    ("x.vrt", "a b\nc d\n", "tokens"),
    ("x.fa", ">a\n0110\n", "fasta"),
    ("x.txt", "a b\nc d\n", "lines"),
    ("x.csv", ">a\nACGT\n", "fasta"),
])
def test_the_name_counts_only_after_the_content(seqgram, name, text, chosen):
    assert f"read as {chosen}" in seqgram("-v", seqgram.write(name, text)).stderr
