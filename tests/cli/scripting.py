"""Helpers for the tests of the Python scripts in scripts/."""

import os
import subprocess
import sys

from conftest import ROOT

sys.path.insert(0, str(ROOT / "scripts"))


def start(seqgram, name, *arguments, environment=(), **keywords):
    return subprocess.Popen(
        [sys.executable, ROOT / "scripts" / name, *map(str, arguments)], cwd=seqgram.folder,
        env={**os.environ, "SEQGRAM": seqgram.path, **dict(environment)}, encoding="utf-8",
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **keywords)


def script(seqgram, name, *arguments, status=0, **keywords):
    """Runs a script in the scratch folder, and asserts its exit status."""
    process = start(seqgram, name, *arguments, **keywords)
    stdout, stderr = process.communicate(timeout=600)
    assert process.returncode == status, stderr
    assert "Traceback" not in stderr
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


def wrapper(seqgram, before):
    """A program that runs the shell code `before`, and then the real seqgram."""
    path = seqgram.folder / "wrapper"
    path.write_text(f'#!/bin/sh\n{before}\nexec "{seqgram.path}" "$@"\n')
    path.chmod(0o755)
    return path


def table_rows(markdown):
    """The cells of every table's lines, but for the rules."""
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in markdown.splitlines()
            if line.startswith("|") and not line.startswith("| ---")]
