"""Hears the errors and warnings of VTK, which raises nothing."""

import contextlib
import re
from typing import Iterator, NamedTuple

from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow, vtkStringOutputWindow

from .wording import abridged

# ParaView passes on Qt's messages too, which are about its widgets. Only their header starts in lower case.
FROM_QT = re.compile(r"[a-z]+: In ")


class Message(NamedTuple):
    is_error: bool
    text: str


def tidied(text: str) -> str:
    """Without the place in VTK's source and the object's address."""
    lines = text.strip().split("\n")
    return abridged(re.sub(r" ?\((0x)?[0-9A-Fa-f]{8,}\)", "", lines[len(lines) > 1]).strip(), 300)


@contextlib.contextmanager
def listening(quietly: bool = False) -> Iterator[list[Message]]:
    """Gives a list that fills meanwhile. `quietly` keeps the messages from ParaView's window."""
    messages: list[Message] = []
    usual = vtkOutputWindow.GetInstance()
    window = vtkStringOutputWindow() if quietly else usual

    @calldata_type(VTK_STRING)  # type: ignore[misc]
    def hear(_: object, event: str, text: str | bytes) -> None:
        text = text if isinstance(text, str) else text.decode(errors="replace")
        if not FROM_QT.match(text):
            messages.append(Message(event == "ErrorEvent", tidied(text)))

    observers = [window.AddObserver(event, hear) for event in ("ErrorEvent", "WarningEvent")]
    vtkOutputWindow.SetInstance(window)
    try:
        yield messages
    finally:
        vtkOutputWindow.SetInstance(usual)
        for observer in observers:
            window.RemoveObserver(observer)
