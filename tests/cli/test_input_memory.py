"""Whichever allocation fails in a reader, the result is right or the message says why not."""

import gzip
import itertools
import os
import re
import subprocess

import pytest
from test_faults import library  # noqa: F401 (a fixture)

pytestmark = pytest.mark.skipif(bool(os.environ.get("SEQGRAM_SANITIZER")),
                                reason="a sanitizer has its own allocator")

LONG = "E\u0301" * 200
JOBS = {
    "csv": (f'Title\nid,Éte,label\n1,"a ""b""\n{LONG}",x\n2,c d. e,y\n', "--text-from=éte"),
    "tsv": (f"x\t{LONG} a\ny\tb c\n", "--split=chars --lowercase"),
    "tokens": (f'<doc id="1" label="x">\n{LONG}\tA\n.\t.\n</doc>\n# newdoc\n# label = y\nb\tB\n',
               "--unit=document --sentence-end=. --stop-words=list --lowercase"),
    "conllu": (f"# sent_id = 1\n1\t{LONG}\tb\tX\t_\t_\t0\troot\t_\t_\n", "--labels=list"),
    "moses": (f"&amp;|{LONG} a|b\n", "-k factored --vectors=1=vectors"),
    "lines": (b"__label__x caf\xe9, au lait\n", ""),
    "fasta": (gzip.compress(b">s label=x\nACGT\n"), ""),
    "jsonl": (f'{{"text": [["{LONG}", 1], ["a", 2]], "label": "x"}}\n', "-k factored"),
    "quotes": ("label\ttext\n" + f"x\t{'a' * 999}\n" * 70 + 'y\t"b\nc"\n', ""),
    "bytes": (f"a  {LONG}\n\nb\n".encode("utf-16"), "-i files --split=bytes --lowercase"),
}


@pytest.mark.parametrize("name", JOBS)
def test_each_allocation_fails_in_turn(seqgram, library, name):  # noqa: F811
    content, options = JOBS[name]
    seqgram.write("list", "É\n")
    seqgram.write("vectors", "a 1 2\n& 2 1\nE\u0301 1 1\n")
    arguments = ["-j1", "-n1", *options.split(), seqgram.write("input", content)]
    right, mark, refusals = seqgram(*arguments).stdout, seqgram.folder / "mark", 0
    for number in itertools.count(1):
        environment = dict(os.environ, LD_PRELOAD=str(library), FAIL_KIND="memory",
                           FAIL_AT=str(number), FAIL_MARK=str(mark))
        run = subprocess.run([seqgram.path, *arguments], cwd=seqgram.folder, env=environment,
                             capture_output=True, text=True)
        if not mark.exists():
            break
        mark.unlink()
        if run.returncode == 0:
            assert run.stdout == right, number
        else:
            assert run.returncode == 1 and re.search("memory|thread", run.stderr), run.stderr
            refusals += 1
    assert refusals > 20
