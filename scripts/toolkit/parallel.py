"""Hands tasks to GNU parallel.

Its exit status is not trusted: the shards on the disk say what was done.
"""

import shlex
import subprocess
from typing import Sequence

from . import common
from .common import Failure


def run(tasks: Sequence[Sequence[str]], jobs: int, extra: Sequence[str]) -> None:
    common.require_program("parallel", "parallel")
    if "GNU parallel" not in common.output_of(["parallel", "--version"]):
        raise Failure("the parallel on the PATH is not GNU parallel; install that one")
    # Whole commands go to standard input, so no brace in a path is taken for a placeholder.
    commands = "".join(shlex.join(task) + "\0" for task in tasks)
    with subprocess.Popen(["parallel", "--null", f"--jobs={jobs}", *extra],
                          stdin=subprocess.PIPE) as process:
        try:
            process.communicate(commands.encode(errors="surrogateescape"))
        finally:
            process.terminate()
            process.wait()
