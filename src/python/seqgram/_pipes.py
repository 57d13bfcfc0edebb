"""Serves all of a program's pipes from the calling thread.

A helper thread that Ctrl-C catches as it starts is never joined, and can crash the interpreter.
"""

import fcntl
import os
import selectors
from contextlib import ExitStack
from io import FileIO, RawIOBase
from typing import Any, Mapping

PIPE_BYTES = 1 << 16
SIGNAL_CHECK_SECONDS = 0.2  # a signal that comes just before a wait does not end it


def open_pipe(stack: ExitStack) -> tuple[FileIO, FileIO]:
    """The reading end avoids descriptors 0 to 2, which joblib's workers may have closed."""
    reading, writing = os.pipe()
    with FileIO(reading, "r"):
        writer = stack.enter_context(FileIO(writing, "w"))
        moved = fcntl.fcntl(reading, fcntl.F_DUPFD_CLOEXEC, 3)
    return stack.enter_context(FileIO(moved, "r")), writer


class Output(RawIOBase):
    """A program's output. The wait for it feeds the inputs and collects the messages."""

    def __init__(self, output: FileIO, errors: FileIO, inputs: Mapping[FileIO, bytes]) -> None:
        self.output, self.errors, self.said = output, errors, bytearray()
        self.unsent = {pipe: memoryview(text) for pipe, text in inputs.items()}
        self.selector = selectors.PollSelector()
        for pipe in (output, errors):
            self.selector.register(pipe, selectors.EVENT_READ, pipe)
        for pipe in inputs:
            os.set_blocking(pipe.fileno(), False)
            self.selector.register(pipe, selectors.EVENT_WRITE, pipe)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            for key, _ in self.selector.select(SIGNAL_CHECK_SECONDS):
                if key.data is self.output:
                    return self.output.readinto(buffer) or 0
                if not (self.listen() if key.data is self.errors else self.feed(key.data)):
                    self.selector.unregister(key.fd)

    def listen(self) -> bool:
        """False at the end of the messages."""
        more = self.errors.read(PIPE_BYTES)
        self.said += more
        return bool(more)

    def feed(self, pipe: FileIO) -> bool:
        """False once the pipe is closed."""
        try:
            self.unsent[pipe] = self.unsent[pipe][pipe.write(self.unsent[pipe]) or 0:]
            if self.unsent[pipe]:
                return True
        except BrokenPipeError:
            pass  # A program that stops reading will say why.
        pipe.close()
        return False

    def hang_up(self) -> str:
        """Returns all the messages."""
        for pipe in (self.output, *self.unsent):
            pipe.close()
        return (self.said + self.errors.readall()).decode(errors="replace")
