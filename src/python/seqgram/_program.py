"""Runs the seqgram program through pipes."""

import os
import re
import shutil
import subprocess
import sys
import warnings
from contextlib import ExitStack
from io import BufferedReader, FileIO
from typing import Any, Optional, cast

import numpy
import numpy.lib.format
import numpy.typing

from ._documents import Lines
from ._options import Options, as_arguments, listed_stop_words, with_keywords
from ._pipes import Output, open_pipe

Matrix = numpy.typing.NDArray[numpy.floating[Any]]

HOW_TO_GET_IT = ("in seqgram's source folder, run `meson setup build && meson install -C build`, "
                 "or set $SEQGRAM to the program's path")
# Only options that this module knows are passed, so a program that lacks one is older than it.
TOO_OLD = re.compile(r"--input-format=jsonl: unknown value|[a-z_]+: unknown option")
WARNING = "warning: "


class ProgramError(RuntimeError):
    """The seqgram program is missing or too old, or it ended without saying why."""


def find_program() -> str:
    named = os.environ.get("SEQGRAM")
    found = shutil.which(named or "seqgram")
    if not found:
        cause = f"$SEQGRAM is {named!r}, which is no program" if named else (
            "the seqgram program is not on the PATH")
        raise ProgramError(f"{cause}; {HOW_TO_GET_IT}")
    return found


def read_matrix(stream: BufferedReader) -> Optional[Matrix]:
    """Reads straight into the array, which numpy.load cannot do from a pipe. None if it is cut."""
    npy: Any = numpy.lib.format
    try:
        npy.read_magic(stream)
        shape, _, dtype = npy.read_array_header_1_0(stream)
    except ValueError:
        return None
    matrix: Matrix = numpy.empty(shape, dtype)
    return matrix if stream.readinto(matrix.data) == matrix.nbytes else None


def in_callers_terms(message: str, names: dict[str, str]) -> str:
    """Pipes get the names of arguments, and lines become indices."""
    def as_argument(match: "re.Match[str]") -> str:
        return names.get(match[1], match[1]) + (f"[{int(match[2]) - 1}]" if match[2] else "")

    message = message.removeprefix("seqgram: ")
    return with_keywords(re.sub(r"(/dev/fd/\d+)(?::(\d+))?", as_argument, message))


def run(program: str, arguments: list[str],
        inputs: dict[str, Lines]) -> tuple[int, Optional[Matrix], list[str]]:
    """Returns the exit status, the matrix and the messages. Each input's key precedes its path."""
    with ExitStack() as stack:
        pipes = [open_pipe(stack) for _ in inputs]
        descriptors = [reading.fileno() for reading, _ in pipes]
        names = {f"/dev/fd/{number}": lines.name
                 for number, lines in zip(descriptors, inputs.values())}
        process = stack.enter_context(subprocess.Popen(
            [program, *arguments, *(option + path for option, path in zip(inputs, names))],
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            pass_fds=descriptors, bufsize=0))
        try:
            for reading, _ in pipes:
                reading.close()
            output = Output(
                cast(FileIO, process.stdout), cast(FileIO, process.stderr),
                {writing: lines.text for (_, writing), lines in zip(pipes, inputs.values())})
            matrix = read_matrix(BufferedReader(output))
            said = output.hang_up().split("\n")
            process.wait()
        finally:
            # After Ctrl-C too. The program writes no file, so it has nothing to clean up.
            process.kill()
            process.wait()
    return process.returncode, matrix, [in_callers_terms(line, names) for line in said if line]


def compute(options: Options, rows: Lines, columns: Optional[Lines] = None) -> Matrix:
    inputs = {"": rows}
    if columns is not None:
        inputs["--train="] = columns
    stop_words = listed_stop_words(options)
    if stop_words is not None and len(stop_words) > 0:
        inputs["--stop-words="] = Lines("stop_words", "\n".join(stop_words).encode())
    program = find_program()
    status, matrix, messages = run(
        program, ["--input-format=jsonl", "--format=npy", *as_arguments(options)], inputs)
    cause = messages.pop() if status > 0 and messages else ""
    for message in messages:
        if message.startswith(WARNING):
            warnings.warn(message.removeprefix(WARNING), stacklevel=3)
        elif options.verbose:
            print(message, file=sys.stderr)
    if status == 0 and matrix is not None:
        return matrix
    if TOO_OLD.match(cause):
        raise ProgramError(f"{program} is too old for this module; {HOW_TO_GET_IT}")
    if status in (1, 2) and cause:
        raise ValueError(cause)
    how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
    raise ProgramError(f"{program} {how}, and gave no matrix" + (f": {cause}" if cause else ""))
