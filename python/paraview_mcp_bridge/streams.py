"""The standard streams of a step."""

import io
import os
import sys
import tempfile
from typing import IO, Any

from . import system

LIMIT = 1 << 20
HALF = LIMIT // 2 - 64  # Leaves room for the line that says what was cut.


class HeadAndTail:
    """Keeps the two ends of what is written, in bounded memory."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self.total = 0

    def add(self, data: bytes | memoryview) -> None:
        self.total += len(data)
        self.kept += data
        if len(self.kept) > 2 * LIMIT:
            del self.kept[HALF:-HALF]

    def text(self) -> str:
        if self.total <= LIMIT:
            return self.kept.decode(errors="replace")
        head, tail = (part.decode(errors="ignore") for part in (self.kept[:HALF], self.kept[-HALF:]))
        return f"{head}\n[… {self.total - 2 * HALF} bytes cut …]\n{tail}"


class StepOutput(io.RawIOBase):
    """Writes to whichever step is running, so that a logging handler which holds it works in later steps too."""

    def __init__(self, stream: str) -> None:
        self.stream = stream
        self.step: HeadAndTail | None = None
        self.spool: IO[bytes] | None = None  # For other processes, which need a descriptor.
        self.spooled = 0
        self.is_child = False
        system.on_fork(before=self.before_fork, in_child=lambda: setattr(self, "is_child", True))

    def begin(self) -> io.TextIOWrapper:
        self.step = HeadAndTail()
        raw: Any = self
        return io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", newline="\n", write_through=True)

    def end(self) -> str:
        self.drain()
        step, self.step = self.step, None
        if self.spool and self.spooled:
            self.spooled = self.spool.truncate(self.spool.seek(0))
        return step.text() if step else ""

    def before_fork(self) -> None:
        if self.step:
            self.fileno()

    def drain(self) -> None:
        while self.spool and self.step and (data := system.read_at(self.spool, self.spooled, LIMIT)):
            self.spooled += len(data)
            self.step.add(data)

    def fileno(self) -> int:
        self.spool = self.spool or tempfile.TemporaryFile(buffering=0)
        return self.spool.fileno()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        view = memoryview(data).cast("B")
        if self.is_child:
            return os.write(self.fileno(), view)
        if self.step:
            self.drain()
            self.step.add(view)
        elif (outside := getattr(sys, self.stream)) and getattr(outside, "buffer", None) is not self:
            outside.write(view.tobytes().decode(errors="replace"))
        return len(view)

    def close(self) -> None:
        pass


class NoInput(io.StringIO):
    def readline(self, *_: Any) -> Any:
        raise EOFError("a step cannot read input; put the value in the code")
