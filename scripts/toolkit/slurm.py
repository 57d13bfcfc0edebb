"""Hands shards to Slurm as job arrays, and keeps their numbers in the folder until they end.

Slurm's exit codes are not trusted: the shards on the disk say what was done.
"""

import itertools
import os
import re
import shlex
import time
from pathlib import Path
from typing import Optional, Sequence

from . import common
from .common import Failure

RECORD = "slurm.json"
LONGEST_PAUSE = 60.0  # Seconds.
DEFAULT_MAX_ARRAY_SIZE = 1001
ENDED = {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY",
         "PREEMPTED", "REVOKED", "TIMEOUT"}
# These would hide our jobs from squeue, make sbatch block, or turn one job into an array.
MISLEADING_VARIABLES = re.compile(r"SQUEUE_.*|SBATCH_WAIT|SBATCH_ARRAY_INX")


def ask(*command: str) -> str:
    common.require_program(command[0], "slurm-client")
    return common.output_of(command, {name: value for name, value in os.environ.items()
                                      if not MISLEADING_VARIABLES.fullmatch(name)})


def longest_array() -> int:
    """Indices start from 1 here, and must stay below MaxArraySize."""
    try:
        configuration = ask("scontrol", "show", "config")
    except Failure:
        configuration = ""
    size = re.search(r"^MaxArraySize\s*=\s*(\d+)", configuration, re.MULTILINE)
    tasks = re.search(r"\bmax_array_tasks=(\d+)", configuration)
    longest = (int(size[1]) if size else DEFAULT_MAX_ARRAY_SIZE) - 1
    if longest < 1:
        raise Failure("this cluster allows no job arrays; leave out --slurm, and run this command "
                      "inside one job")
    return min(longest, int(tasks[1])) if tasks else longest


def unfinished(folder: Path) -> list[str]:
    """Those of the folder's jobs that Slurm may yet run. Once there are none, it forgets them."""
    if not (folder / RECORD).exists():
        return []
    record = common.read_json(folder / RECORD)
    cluster = [f"--clusters={record['cluster']}"] if record.get("cluster") else []
    # --jobs would fail on a job that Slurm has forgotten, and the default states leave some out.
    queue = ask("squeue", "--noheader", "--all", "--me", "--states=all", *cluster, "-o", "%F %T")
    live = {words[0] for words in map(str.split, queue.splitlines())
            if words and words[-1] not in ENDED}
    jobs = [job for job in str(record.get("job")).split() if job in live]
    if not jobs:
        (folder / RECORD).unlink()
    return jobs


def check_is_done(folder: Path) -> None:
    if jobs := unfinished(folder):
        raise Failure(f"Slurm job {jobs[0]} is still at work on {folder}; "
                      f"wait for it, or end it with `scancel {' '.join(jobs)}`")


def wait(folder: Path) -> None:
    """Asks less and less often, to spare a shared controller."""
    pause = 1.0
    while unfinished(folder):
        time.sleep(pause)
        pause = min(1.5 * pause, LONGEST_PAUSE)


def submit(folder: Path, first: Optional[Sequence[str]], task: Sequence[str],
           numbers: Sequence[int], at_once: Optional[int], extra: Sequence[str]) -> None:
    """Queues the command `first`, if any, and after it `task` with each of the rising `numbers`."""
    logs = folder.absolute() / "logs"
    logs.mkdir(exist_ok=True)
    jobs: list[str] = []

    def sbatch(script: str, log: str, *options: str) -> str:
        answer = re.search(r"^(\d+)(?:;(\S+))?", ask(
            "sbatch", "--parsable", "--job-name=seqgram",
            f"--output={str(logs).replace('%', '%%')}/{log}.log", *extra, *options,
            f"--wrap=exec {script}"), re.MULTILINE)
        if not answer:
            raise Failure("sbatch printed no job number; check the options given with --pass")
        jobs.append(answer[1])
        common.write_json(folder / RECORD, {"job": " ".join(jobs), "cluster": answer[2]})
        common.note(f"submitted Slurm job {answer[1]}; its messages go to {folder / 'logs'}")
        return answer[1]

    size = longest_array()
    after = [f"afterok:{sbatch(shlex.join(first), 'fit')}"] if first else []
    previous: list[str] = []
    for offset, run in itertools.groupby(numbers, key=lambda number: (number - 1) // size * size):
        indices = common.as_ranges([number - offset for number in run])
        options = [f"--array={indices}" + (f"%{at_once}" if at_once else "")]
        if after or previous:
            options += [f"--dependency={','.join(after + previous)}", "--kill-on-invalid-dep=yes"]
        array = sbatch(f'{shlex.join(task)} "$((SLURM_ARRAY_TASK_ID + {offset}))"',
                       f"{offset}+%a" if offset else "%a", *options)
        # Slurm limits each array by itself, so they must take turns.
        previous = [f"afterany:{array}"] if at_once else []
