"""What C++ lends to this package. PythonBridge fills it in."""

from typing import Callable

#: Arrives ten times a second during a long step.
wake_signal: int
#: Lets the window breathe, and says whether the step must stop.
tick: Callable[[], bool]
#: One of ParaView's writers is about to write this file, and maybe more beside it.
will_write: Callable[[bytes], None]
#: The lines of the second argument that the first may be a misspelling of.
closest: Callable[[str, str], str]
#: Runs a command with parameters in JSON, and gives the reply in JSON.
command: Callable[[str, str], str]
