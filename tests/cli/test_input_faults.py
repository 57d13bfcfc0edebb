"""Input that is damaged, unreadable, binary or endless is refused, and the old output stays."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import resource
import subprocess
import tarfile
import zipfile

import pytest

TEXT = "".join(f"line {i} of the text\n" for i in range(20000)).encode()
PACKED = gzip.compress(TEXT)


def refusal(seqgram, *arguments, **keywords):
    seqgram.write("out/matrix", "earlier")
    run = seqgram("-o", "out/matrix", *arguments, status=1, **keywords)
    assert [path.read_text() for path in (seqgram.folder / "out").iterdir()] == ["earlier"]
    return run.stderr


def archive(opener, add):
    out = io.BytesIO()
    with opener(out) as file:
        add(file)
    return out.getvalue()


DAMAGED = {
    "cut in the header": (PACKED[:5], "cut short"),
    "cut in the data": (PACKED[:len(PACKED) // 2], "cut short"),
    "cut in the trailer": (PACKED[:-1], "cut short"),
    "cut in a later member": (PACKED + PACKED[:1], "cut short"),
    "wrong checksum": (PACKED[:-8] + bytes(4) + PACKED[-4:], "corrupt"),
    "damaged later member": (PACKED + b"?" + PACKED[1:], "corrupt"),
    "gzip twice": (gzip.compress(PACKED), "gzip within gzip"),
    "xlsx": (archive(lambda out: zipfile.ZipFile(out, "w"),
                     lambda file: file.writestr("xl/workbook.xml", "")), "spreadsheet"),
    "tar": (archive(lambda out: tarfile.open(fileobj=out, mode="w:gz"),
                    lambda file: file.addfile(tarfile.TarInfo("a"))), "tar archive"),
    "xls": (bytes.fromhex("d0cf11e0a1b11ae1"), "spreadsheet"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n", "PDF"),
    "bzip2": (bz2.compress(b"a b"), "bzip2"),
    "xz": (lzma.compress(b"a b"), "xz"),
    "late NUL": (TEXT + b"a\0b\n", ":20001: a NUL byte"),
    "unmarked UTF-16": ("a b\n".encode("utf-16-le"), "--encoding=UTF-16LE"),
    "cut UTF-16": ("a b\nc".encode("utf-16")[:-1], ":2: not valid UTF-16"),
    "too many cells": (b"label,text\n" + b"x," * 20000, "over 16384 columns"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_files(seqgram, name):
    content, cause = DAMAGED[name]
    message = refusal(seqgram, seqgram.write("input", content))
    assert message.startswith("seqgram: input:") and cause in message


@pytest.mark.parametrize("arguments", [
    "-i tokens cut", "-i moses cut", "-i files cut", "-i table --delimiter=f cut",
    "--labels=cut fine", "--stop-words=cut fine", "--train=cut fine"])
def test_every_reader_sees_a_late_cut(seqgram, arguments):
    seqgram.write("cut", PACKED[:-9])
    seqgram.write("fine", "a b\n")
    assert "cut short" in refusal(seqgram, *arguments.split())


def test_paths_that_cannot_be_read(seqgram):
    seqgram.write("texts/a", "a b\n")
    assert "absent: cannot open: No such file" in refusal(seqgram, "absent")
    assert "texts: cannot read: Is a directory" in refusal(seqgram, "--labels=texts", "texts/a")


@pytest.mark.parametrize("closed", ["texts/x/a", "texts/x"])
def test_no_permission(seqgram, heed_permissions, closed):
    seqgram.write("texts/x/a", "a b\n")
    (seqgram.folder / closed).chmod(0)
    try:
        message = refusal(seqgram, "texts", preexec_fn=heed_permissions)
    finally:
        (seqgram.folder / closed).chmod(0o700)
    assert "Permission denied" in message


@pytest.mark.parametrize("target, cause", [
    ("..", "loop of links"), ("link", "loop of links"), ("absent", "No such file"),
    ("/dev/null", "neither a file nor a folder")])
def test_links_in_a_folder(seqgram, target, cause):
    seqgram.write("texts/x/a", "a b\n")
    (seqgram.folder / "texts/x/link").symlink_to(target)
    message = refusal(seqgram, "texts")
    assert "texts/x/link" in message and cause in message


def cap_address_space():
    if not os.environ.get("SEQGRAM_SANITIZER"):
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


def feed_without_end(seqgram, start, block, arguments):
    with subprocess.Popen([seqgram.path, *arguments], cwd=seqgram.folder, bufsize=0,
                          stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          preexec_fn=cap_address_space) as process:
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(start)
            for _ in range((4 << 30) // len(block)):
                process.stdin.write(block)
            process.kill()
        message = process.stderr.read().decode()
    assert process.returncode == 1, message
    return message


SPACES = b" " * 999 + b"\n"
ENDLESS = {
    "line": (b"", b"a", "", "longer than 128M, which is the limit"),
    "line in a small budget": (b"", b"a", "--memory=16M", "longer than 4M"),
    "document": (b">1\n", b"ACGT" * 20 + b"\n", "", "over 100000000 tokens"),
    "short lines": (b"", b"a b\n", "--memory=64M", "more than 64M of memory"),
    "empty documents": (b"", b"\n", "--memory=64M -i lines --keep-empty", "64M of memory"),
    "blank lines": (b"", SPACES, "-i lines", "128M of lines with no data"),
    "comments to detect": (b"", b"# note\n", "", "give --input-format"),
    "comments": (b"a\tb\n", b"# " + b"note " * 200 + b"\n", "", "lines with no data"),
    "quoted cell": (b'label,text\nx,"', b"a" + SPACES, "--memory=16M", "close the quote"),
    "sparse text": (b"", b"a" + SPACES * 60, "-i moses --memory=64M", "over 1G of text"),
    "labels": (b"", b"1" + SPACES, "--labels=- fine", "lines with no data"),
    "gzip bomb": (b"", gzip.compress(b"a" * (1 << 20)), "", "longer than 128M"),
    "empty gzip members": (b"", gzip.compress(b"") + bytes(999), "", "next to no text"),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_endless_input(seqgram, name):
    if os.environ.get("SEQGRAM_SANITIZER") and name in ("document", "sparse text"):
        pytest.skip("the sanitizers' own memory and time dwarf the limit")
    start, piece, arguments, cause = ENDLESS[name]
    seqgram.write("fine", "a b\n")
    block = piece * ((1 << 20) // len(piece))
    assert cause in feed_without_end(seqgram, start, block, arguments.split())


def test_dev_zero(seqgram):
    assert "/dev/zero:1: a NUL" in refusal(seqgram, "/dev/zero", preexec_fn=cap_address_space)


@pytest.mark.parametrize("row", ["1\t{}\n", "{}\t1\n", ">1\n{}\n"])
def test_a_genome_on_one_line_is_within_the_limits(seqgram, row):
    genome = row.format("ACGT" * 1500000)
    assert seqgram.matrix("-n1", "--split=chars", "--train", seqgram.write("one", "1\tAC\n"),
                          "--index=index", stdin=genome) == [[3000000]]
    assert "\t1\t1\t6000000\t" in (seqgram.folder / "index").read_text()
