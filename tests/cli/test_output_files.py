"""Files are replaced whole or not at all, whatever goes wrong."""

import contextlib
import fcntl
import os
import pty
import re
import resource
import select
import signal
import stat
import struct
import subprocess
import time
import zlib

import pytest

import samples

pytestmark = pytest.mark.threads

SMALL, MATRIX = "a b\nc d\n", "1\t0\n0\t1\n"


def shell(seqgram, script, prefix=()):
    return subprocess.run([*prefix, "bash", "-c", script], cwd=seqgram.folder, text=True,
                          timeout=60, capture_output=True,
                          env={**os.environ, "seqgram": seqgram.path})


@contextlib.contextmanager
def unchanged(seqgram):
    before = samples.snapshot(seqgram.folder)
    yield
    assert samples.snapshot(seqgram.folder) == before


@contextlib.contextmanager
def started(seqgram, *arguments, **keywords):
    keywords = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                **keywords}
    with subprocess.Popen([seqgram.path, *arguments], cwd=seqgram.folder, **keywords) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def temporaries(seqgram):
    return list(seqgram.folder.glob(".seqgram-*"))


@pytest.fixture
def endless(seqgram):
    """Arguments for a job that would compute for minutes before its first row."""
    text = samples.lines(1, length=20000, words=4).replace(" ", "")
    seqgram.write("long", "".join(text[i:] for i in range(64)))
    return ["--split=chars", "-n", "12", "--engine=pairwise", "-j", "2", "-N", "long"]


def test_permissions(seqgram):
    out = seqgram.folder / "out"
    seqgram("-o", "out", stdin=SMALL, umask=0o027)
    assert stat.S_IMODE(out.stat().st_mode) == 0o640
    out.chmod(0o604)
    seqgram("-o", "out", stdin="a b\n")
    assert stat.S_IMODE(out.stat().st_mode) == 0o604
    assert samples.snapshot(seqgram.folder) == {"out": b"1\n"}


def test_access_lists_are_kept(seqgram):
    """One more user may read, and the group may not, though the mode's bits for it say so."""
    entries = [(1, 6, -1), (2, 4, 12345), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    rights = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    listed, plain = (seqgram.folder / seqgram.write(name, "") for name in ["listed", "plain"])
    try:
        os.setxattr(listed, "system.posix_acl_access", rights)
    except OSError:
        pytest.skip("this file system has no access control lists")
    os.setxattr(seqgram.folder, "system.posix_acl_default", rights)
    seqgram("-o", "listed", "--index=plain", stdin=SMALL)
    assert os.getxattr(listed, "system.posix_acl_access") == rights
    assert "system.posix_acl_access" not in os.listxattr(plain)


@pytest.mark.parametrize("exists", [True, False])
def test_links_keep_their_targets(seqgram, exists):
    seqgram.write("b/target" if exists else "b/other", "earlier")
    (seqgram.folder / "a").mkdir()
    (seqgram.folder / "a/link").symlink_to("../b/second")
    (seqgram.folder / "b/second").symlink_to(seqgram.folder / "b/target")
    seqgram("-o", "a/link", stdin=SMALL)
    assert (seqgram.folder / "b/target").read_text() == MATRIX
    assert (seqgram.folder / "a/link").is_symlink() and (seqgram.folder / "b/second").is_symlink()


def test_the_longest_name_and_a_stale_temporary(seqgram):
    name = "n" * 255
    shell(seqgram, f"echo stale > .seqgram-$$-0.part; exec $seqgram -o {name} <<< 'a b'")
    assert sorted(samples.snapshot(seqgram.folder).values()) == [b"1\n", b"stale\n"]


@pytest.mark.parametrize("script", [
    "$seqgram -o /dev/stdout in >> out", "$seqgram -o /dev/fd/5 in 5>> out",
    "ln -s /dev/stdout link; $seqgram -o link in >> out",
    "mkfifo pipe; cat pipe >> out & $seqgram -o pipe in; wait; test -p pipe",
])
def test_descriptors_and_pipes_are_written_directly(seqgram, script):
    seqgram.write("in", SMALL)
    seqgram.write("out", "earlier\n")
    assert shell(seqgram, script).returncode == 0
    assert (seqgram.folder / "out").read_text() == "earlier\n" + MATRIX


def test_a_non_blocking_pipe_loses_nothing(seqgram):
    seqgram.write("in", samples.lines(700))
    run = seqgram("-N", "in", preexec_fn=lambda: os.set_blocking(1, False))
    assert run.stdout == seqgram("-N", "in").stdout


@pytest.mark.parametrize("arguments", [
    "-o in in", "-o ./link in", "-o in link", "-o hard in", "-o in < in", "in >> in",
    "--index=in in", "--save-settings=in in", "-F features --feature-names=in in",
    "--train=other -o other in", "--labels=other -o other in", "--stop-words=other -o other in",
    "--train=in --train-labels=other -o other in", "-k factored --vectors=1=other -o other in",
    "-o folder/a/text folder", "--train=folder -o folder/a/text in",
    "--settings=settings -o settings other", "--settings=settings -o in other",
])
def test_an_input_is_never_an_output(seqgram, arguments):
    for name in ["in", "other", "folder/a/text"]:
        seqgram.write(name, SMALL)
    (seqgram.folder / "link").symlink_to("in")
    os.link(seqgram.folder / "in", seqgram.folder / "hard")
    seqgram("--save-settings=settings", "in")
    with unchanged(seqgram):
        run = shell(seqgram, f"$seqgram {arguments}")
    assert run.returncode == 2 and "also an input" in run.stderr


@pytest.mark.parametrize("arguments", [
    "-o new --index=./new", "-o old --save-settings=old", "--index=-", "--index=old >> old",
    "-o link --index=new",
])
def test_outputs_need_their_own_files(seqgram, arguments):
    seqgram.write("old", "earlier")
    (seqgram.folder / "link").symlink_to("new")
    with unchanged(seqgram):
        run = shell(seqgram, f"$seqgram {arguments} missing")
    assert run.returncode == 2 and "give each its own file" in run.stderr


@pytest.mark.parametrize("path, warned", [
    ("texts/out", True), ("texts/.out", False), ("texts-out", False), ("texts/../out", False)])
def test_an_output_among_the_documents(seqgram, path, warned):
    seqgram.write("texts/1", "a b")
    assert ("a later run would read it" in seqgram("-o", path, "texts/").stderr) == warned


@pytest.mark.parametrize("option", ["--output", "--index"])
@pytest.mark.parametrize("path, cause", [
    ("missing/out", "create its folder"), ("locked", "Is a directory"),
    ("locked/new", "Permission denied"), ("locked/old", "cannot create a file in its folder"),
    ("read-only", "Permission denied"), ("loop", "Too many levels"),
    ("read-only/out", "Not a directory"), ("/dev/fd/77", "Bad file descriptor"),
    pytest.param("n" * 5000, "too long", id="long"),
])
def test_unwritable_outputs_are_found_before_the_input_is_read(
        seqgram, heed_permissions, option, path, cause):
    seqgram.write("locked/old", "earlier")
    (seqgram.folder / "locked").chmod(0o555)
    (seqgram.folder / seqgram.write("read-only", "earlier")).chmod(0o444)
    (seqgram.folder / "loop").symlink_to("loop")
    with unchanged(seqgram):
        run = seqgram(option, path, "no-input", status=1, preexec_fn=heed_permissions)
    assert run.stderr.startswith(f"seqgram: {path}: ") and cause in run.stderr


@pytest.fixture
def earlier(seqgram):
    """Arguments that name three outputs, of which two exist."""
    return ["-o", seqgram.write("out", "earlier"), "--index", seqgram.write("index", "earlier"),
            "--save-settings=settings"]


def test_bad_input_replaces_nothing(seqgram, earlier):
    seqgram.write("in", b"\x1f\x8b\x08cut")
    with unchanged(seqgram):
        seqgram(*earlier, "in", status=1)


def test_a_file_size_limit(seqgram, earlier):
    seqgram.write("in", samples.lines(300))
    with unchanged(seqgram):
        run = seqgram(*earlier, "in", status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99999, 99999)))
    assert "out: cannot write: File too large; raise" in run.stderr


@pytest.mark.parametrize("setup, cause", [
    ("true", "No space left on device"), ("mount --bind out out", "a mount point")])
def test_on_a_small_disk(seqgram, setup, cause):
    seqgram.write("in", samples.lines(300))
    mount = "mkdir -p disk && mount -t tmpfs -o size=64k none disk"
    if shell(seqgram, f"unshare -rm bash -c '{mount}'").returncode:
        pytest.skip("this system lets no test mount a file system of its own")
    run = shell(seqgram, f"{mount} && cd disk && echo earlier > out && {setup}; "
                "$seqgram -o out ../in; echo $?; ls -A; cat out", prefix=["unshare", "-rm"])
    assert run.stdout == "1\nout\nearlier\n" and cause in run.stderr


@pytest.mark.parametrize("arguments", [
    "in > /dev/full", "-o /dev/full --index=index in", "-o out --index=/dev/full in", "in >&-",
    "--help > /dev/full", "--dry-run in > /dev/full",
])
def test_a_failed_write_is_reported(seqgram, earlier, arguments):
    seqgram.write("in", SMALL)
    with unchanged(seqgram):
        run = shell(seqgram, f"$seqgram {arguments}")
    assert run.returncode == 1 and "cannot write" in run.stderr


def test_messages_never_land_in_the_output(seqgram):
    assert shell(seqgram, "echo a | $seqgram -o out 2>&- >&-").returncode == 0
    assert (seqgram.folder / "out").read_text() == "0\n"


def test_a_failed_run_writes_no_gzip_trailer(seqgram):
    seqgram.write("in", SMALL)
    run = seqgram("-z", "--save-settings=/dev/full", "in", status=1, binary=True)
    member = zlib.decompressobj(wbits=31)
    assert member.decompress(run.stdout).decode() == MATRIX and not member.eof


FATAL = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
RARE = [signal.SIGVTALRM, signal.SIGPROF, signal.SIGPWR, signal.SIGRTMIN + 1, signal.SIGRTMAX]


def default_signals():
    for number in FATAL + RARE:
        signal.signal(number, signal.SIG_DFL)


def cpu_ticks(process):
    with open(f"/proc/{process.pid}/stat") as status:
        return int(status.read().rsplit(")")[1].split()[11])


@pytest.mark.parametrize("number", [*FATAL, signal.SIGKILL])
def test_a_signal_stops_a_computation(seqgram, earlier, endless, number):
    with unchanged(seqgram), started(seqgram, *earlier, *endless,
                                     preexec_fn=default_signals) as process:
        wait_for(lambda: len(temporaries(seqgram)) == 3 and cpu_ticks(process) > 20)
        process.send_signal(number)
        assert process.wait(60) == -number
        for path in temporaries(seqgram) if number == signal.SIGKILL else []:
            path.unlink()


@pytest.mark.parametrize("number", RARE)
def test_a_rare_signal_leaves_no_temporary_file(seqgram, number):
    with unchanged(seqgram), started(seqgram, "-o", "out", preexec_fn=default_signals) as process:
        wait_for(lambda: temporaries(seqgram))
        process.send_signal(number)
        process.stdin.close()
        assert process.wait(60) == -number


def test_a_signal_ignored_from_the_start_stays_ignored(seqgram):
    with started(seqgram, "-o", "out",
                 preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as process:
        wait_for(lambda: temporaries(seqgram))
        process.send_signal(signal.SIGHUP)
        process.communicate(SMALL.encode(), timeout=60)
    assert samples.snapshot(seqgram.folder) == {"out": MATRIX.encode()}


@pytest.mark.parametrize("inherited", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_pipe_stops_a_computation(seqgram, endless, inherited):
    with unchanged(seqgram), started(
            seqgram, "-q", "--index=index", *endless,
            preexec_fn=lambda: signal.signal(signal.SIGPIPE, inherited)) as process:
        wait_for(lambda: cpu_ticks(process) > 20)
        process.stdout.close()
        assert process.wait(60) == -signal.SIGPIPE and process.stderr.read() == b""


def test_a_closed_pipe_stops_writing(seqgram):
    seqgram.write("in", "a b\n" * 3000)
    run = shell(seqgram, "$seqgram in | head -c 4; echo ${PIPESTATUS[0]}")
    assert (run.stdout, run.stderr) == ("1\t1\t141\n", "")


def test_a_reader_may_leave_once_it_has_every_row(seqgram):
    seqgram.write("in", SMALL)
    reader, writer = os.pipe()
    with contextlib.suppress(PermissionError):  # then the program may not enlarge it either
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 1 << 20)  # or the program would make room in it
    os.set_blocking(writer, False)
    with contextlib.suppress(BlockingIOError):
        while True:  # a full pipe holds the program back after its last row
            os.write(writer, bytes(4096))
    with started(seqgram, "-qFfeatures", "--index=/dev/stderr", "in", stderr=writer) as process:
        os.close(writer)
        assert process.stdout.readline() and process.stdout.readline()
        process.stdout.close()
        with open(reader, "rb") as index:
            assert index.read().endswith(b"\t2\t1\n")
        assert process.wait(60) == 0


@contextlib.contextmanager
def terminal():
    screen, device = pty.openpty()
    with open(screen, "rb"), open(device, "wb"):
        yield device


@pytest.mark.parametrize("option", ["-z", "-Fnpy", "-Fpng"])
def test_binary_output_spares_the_terminal(seqgram, option):
    with terminal() as device, started(seqgram, option, stdout=device) as process:
        assert b"is a terminal" in process.communicate(b"a b\n")[1] and process.returncode == 2


def test_waiting_for_the_keyboard_is_explained(seqgram):
    with terminal() as device, started(seqgram, stdin=device) as process:
        assert b"end with Ctrl-D" in process.stderr.readline()


@pytest.mark.parametrize("options, on_terminal, progress, ending", [
    ([], True, rb"\rseqgram: \[[# ]{30}\] \d+%, [\d.]+ \w+ left", rb"\r +\r$"),
    (["--progress"], True, rb"\] \d+%, [\d.]+ \w+ left", rb"\r +\rseqgram: 100%, done in"),
    (["--progress", "-q"], False, rb"seqgram: \d+%, [\d.]+ \w+ left\n", rb"100%, done in"),
])
def test_progress(seqgram, options, on_terminal, progress, ending):
    """The job lasts as long as it must, because its output is read slowly until progress shows."""
    seqgram.write("in", samples.lines(3000, length=3))
    screen, device = pty.openpty() if on_terminal else os.pipe()
    with open(screen, "rb", buffering=0) as reader, started(
            seqgram, *options, "-F", "npy", "in", stderr=device) as process:
        text = b""
        while not re.search(progress, text):
            assert process.stdout.read(1 << 18), text
            if select.select([reader], [], [], 0.1)[0]:
                text += reader.read(4096)
        process.stdout.read()
        assert process.wait(60) == 0
        while select.select([reader], [], [], 0.2)[0]:
            text += reader.read(4096)
    os.close(device)
    assert re.search(ending, text) and (b"\r" in text) == on_terminal


@pytest.mark.parametrize("spare", range(5))
def test_running_out_of_descriptors(seqgram, spare):
    seqgram.write("in", SMALL)
    with unchanged(seqgram):
        run = shell(seqgram, f"ulimit -n {4 + spare}; $seqgram --index=index --save-settings=s "
                    "-F features --feature-names=names in")
    assert run.returncode == 1 and "Too many open files" in run.stderr


@pytest.mark.parametrize("path", ["missing", "private", "folder"])
def test_columns_that_cannot_be_read_for_settings(seqgram, heed_permissions, path):
    for name in ["private", "folder/private"]:
        (seqgram.folder / seqgram.write(name, SMALL)).chmod(0)
    run = seqgram("--save-settings=saved", path, status=1, preexec_fn=heed_permissions)
    assert "cannot read" in run.stderr and not (seqgram.folder / "saved").exists()
