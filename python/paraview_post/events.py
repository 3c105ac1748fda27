"""What a host, such as the ParaView MCP plugin, may ask to be told. It replaces these functions."""

from typing import Any, Callable

# Takes the task and how much of it is done, from 0 to 1. It may raise an exception to stop the work.
progress: Callable[[str, float], None] = lambda task, fraction: None
# Takes the proxy of a view that is about to be drawn into a figure.
view_drawn: Callable[[Any], None] = lambda view: None
# Takes the proxies of sources whose data has just been read.
data_used: Callable[[list[Any]], None] = lambda sources: None
# Takes the answer of `measure` or `statistics`.
answered: Callable[[dict[str, Any]], None] = lambda answer: None


def print_result(name: str, value: Any, unit: str, question: dict[str, Any] | None, sources: list[Any]) -> None:
    print(f"{name} = {value} {unit}".rstrip())


# Takes a result's name, value and unit. For a measurement, it also takes its parameters and its sources' proxies.
named: Callable[[str, Any, str, dict[str, Any] | None, list[Any]], None] = print_result
