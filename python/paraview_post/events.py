"""What a host, such as the ParaView MCP plugin, may ask to be told. It replaces these functions."""

from typing import Any, Callable

# Takes the task and how much of it is done, from 0 to 1. It may raise an exception to stop the work.
progress: Callable[[str, float], None] = lambda task, fraction: None
# Takes the proxy of a view that is about to be drawn into a figure.
view_drawn: Callable[[Any], None] = lambda view: None
