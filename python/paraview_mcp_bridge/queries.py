"""The engine's questions about data, which `paraview_post` answers. A source comes as a proxy's id and a port."""

from typing import Any

import paraview_post as post
from paraview import servermanager
from paraview_post.naming import Arrays
from paraview_post.numbers import shortened
from paraview_post.quantities import QUANTITIES
from paraview_post.source import Source

from . import results

Answer = dict[str, Any]
Address = list[int]
MOST_ARRAYS = 24


def port_at(address: Address) -> tuple[Any, int]:
    return servermanager.ActiveConnection.Session.GetRemoteObject(address[0]), address[1]


def whole_numbers(params: Answer) -> Answer:
    """The wire takes 20.0 for 20."""
    names = ("bins", "samples", "component")
    return {name: int(value) if name in names and isinstance(value, float) else value for name, value in params.items()}


def in_words(answer: Answer) -> str:
    """Such as "mean 3.2, min 0, max 7", for the history."""
    own = [
        f"{one.name} {shortened(answer[one.name], 7)}"
        for one in QUANTITIES
        if one.name in answer and (one.is_asked or one.is_main)
    ]
    return ", ".join(own + [f"{array}: {in_words(part)}" for array, part in answer.get("arrays", {}).items()])


def measure(source: Address, minus: Address | None = None, **params: Any) -> Answer:
    results.begin("")
    answer = post.measure(port_at(source), minus=minus and port_at(minus), **whole_numbers(params))
    return answer | {"in_words": in_words(answer)}


def statistics(source: Address, **params: Any) -> Answer:
    return post.statistics(port_at(source), **whole_numbers(params))


def percentiles(source: Address, array: str, association: int, component: int) -> list[float]:
    data = Source(port_at(source))
    field = Arrays(data).field(
        array, ["cells" if association else "points"], "magnitude" if component < 0 else component
    )
    return list(data.ask("statistics", field=field, bins=1).get("percentiles", []))


def fingerprint_of_points(source: Address) -> str:
    data = Source(port_at(source))
    data.go_to(data.now)
    return str(data.ask("fingerprint_of_points"))


def first_hit(source: Address, ray: list[float], width: float) -> list[float]:
    return list(Source(port_at(source)).ask("first_hit", ray=ray, width=width))


def first_values(source: Address, association: int) -> Answer:
    values = Source(port_at(source)).ask("first_values", association=association, count=3)
    return {name: shortened(values[name], 7) for name in list(values)[:MOST_ARRAYS]}
