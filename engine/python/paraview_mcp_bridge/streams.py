"""The standard streams of a step."""

import io
from typing import Any

LIMIT = 1 << 20
HALF = LIMIT // 2 - 64  # Leaves room for the line that says what was cut.


class HeadAndTail(io.RawIOBase):
    """Keeps the two ends of what is written, in bounded memory. Closing it does nothing."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self.total = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        view = memoryview(data).cast("B")
        self.total += len(view)
        self.kept += view
        if len(self.kept) > 2 * LIMIT:
            del self.kept[HALF:-HALF]
        return len(view)

    def close(self) -> None:
        pass

    def text(self) -> str:
        if self.total <= LIMIT:
            return self.kept.decode(errors="replace")
        head, tail = (part.decode(errors="ignore") for part in (self.kept[:HALF], self.kept[-HALF:]))
        return f"{head}\n[… {self.total - 2 * HALF} bytes cut …]\n{tail}"


def text_stream(sink: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(sink, encoding="utf-8", errors="backslashreplace", newline="\n", write_through=True)


class NoInput(io.StringIO):
    def readline(self, *_: Any) -> Any:
        raise EOFError("a step cannot read input; put the value in the code")
