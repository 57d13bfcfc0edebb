"""Hands shards to GNU parallel or to Slurm. `task` is a command that lacks only a shard's number.

A scheduler's exit status is not trusted: the shards on the disk say what was done.
"""

import itertools
import re
import shlex
import subprocess
import time
from pathlib import Path
from typing import Sequence

from . import common
from .common import Failure

SLURM_FILE = "slurm.json"
LONGEST_PAUSE = 60.0  # Seconds.


def as_ranges(numbers: Sequence[int]) -> str:
    """Rising numbers in the form 1-3,7."""
    runs = [[number for _, number in run] for _, run in
            itertools.groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def run_with_parallel(task: Sequence[str], numbers: Sequence[int], jobs: int,
                      extra: Sequence[str]) -> None:
    common.require_program("parallel", "parallel")
    if "GNU parallel" not in common.output_of(["parallel", "--version"]):
        raise Failure("the parallel on the PATH is not GNU parallel; install that one")
    # Whole commands go to standard input, so no brace in a path is taken for a placeholder.
    commands = "".join(shlex.join([*task, str(number)]) + "\0" for number in numbers)
    with subprocess.Popen(["parallel", "--null", f"--jobs={jobs}", *extra],
                          stdin=subprocess.PIPE) as process:
        try:
            process.communicate(commands.encode(errors="surrogateescape"))
        finally:
            process.terminate()
            process.wait()


def is_queued(array: str) -> bool:
    # squeue --jobs would fail on a job that Slurm has forgotten.
    common.require_program("squeue", "slurm-client")
    return array in common.output_of(["squeue", "--noheader", "--all", "--me", "-o", "%F"]).split()


def wait_for_slurm(array: str) -> None:
    """Asks less and less often, to spare a shared controller."""
    pause = 1.0
    while is_queued(array):
        time.sleep(pause)
        pause = min(1.5 * pause, LONGEST_PAUSE)


def check_slurm_is_done(folder: Path) -> None:
    if not (folder / SLURM_FILE).exists():
        return
    array = str(common.read_json(folder / SLURM_FILE).get("job"))
    if is_queued(array):
        raise Failure(f"Slurm job {array} is still at work on {folder}; "
                      f"wait for it, or end it with `scancel {array}`")
    (folder / SLURM_FILE).unlink()


def run_with_slurm(task: Sequence[str], numbers: Sequence[int], limit: str, extra: Sequence[str],
                   folder: Path, wait: bool) -> None:
    """`limit` is empty, or %N for at most N tasks at once."""
    common.require_program("sbatch", "slurm-client")
    logs = folder.absolute() / "logs"
    logs.mkdir(exist_ok=True)
    command = ["sbatch", "--parsable", "--job-name=seqgram", f"--array={as_ranges(numbers)}{limit}",
               f"--output={str(logs).replace('%', '%%')}/%a.log", *extra,
               f'--wrap=exec {shlex.join(task)} "$SLURM_ARRAY_TASK_ID"']
    answer = re.search(r"^\d+", common.output_of(command), re.MULTILINE)
    if not answer:
        raise Failure("sbatch printed no job number; check the options given with --pass")
    common.write_json(folder / SLURM_FILE, {"job": answer[0]})
    common.note(f"submitted Slurm job {answer[0]}; its messages go to {folder / 'logs'}")
    if wait:
        wait_for_slurm(answer[0])
        (folder / SLURM_FILE).unlink()
