"""Chooses the parts of an OpenFOAM case that a question is really about, and says where an answer was measured."""

from typing import Any

from . import parts, reader_checks
from .errors import require
from .numbers import shortened
from .source import Source
from .wording import counted, listed

Answer = dict[str, Any]
WALLS = ("wall", "mappedWall")
# Nothing flows through these, and no body lies behind them.
CONSTRAINTS = ("empty", "wedge", "symmetry", "symmetryPlane")
COUPLED = ("cyclic", "cyclicAMI", "cyclicACMI", "cyclicSlip", "nonConformalCyclic", "overset")
ADDING_ARRAYS = ("Calculator", "PythonCalculator", "PassThrough")
KEEPING_FACES = (*ADDING_ARRAYS, "Clip", "Threshold", "DataSetSurfaceFilter", "MergeBlocks", "CellDataToPointData")


def has_only(source: Source, filters: tuple[str, ...]) -> bool:
    return all(proxy.GetXMLName() in filters for proxy in list(source.upstream())[:-1])


def region_of(part: str) -> str:
    return part.rpartition("/")[0]


class Place:
    """`part` is what has to be loaded. `patches` and `volumes` are what is measured, if it is all of a known kind."""

    def __init__(self, source: Source, params: Answer) -> None:
        given = [params["part"]] if isinstance(params["part"], str) else list(params["part"] or [])
        self.case, self.types = source.case, source.case.get("parts", {})
        self.part = [] if set(given) == set(self.case.get("whole", [])) else given
        self.patches: list[str] = list(self.case.get("whole", []))
        self.volumes: list[str] = []
        self.is_whole = has_only(source, ADDING_ARRAYS) and params["minus"] is None
        self.is_between_cells = False  # A probe interpolates between the cells and the boundary.
        self.basis: list[str] = []
        if reader_checks.is_from_openfoam(source) and self.types:
            source.in_scene.UpdatePipelineInformation()
            offers = parts.offers_of(source.reader)
            self.sort(given or [name for name, offer in offers.items() if offer.is_loaded])
            if has_only(source, KEEPING_FACES) and params["minus"] is None:
                self.narrow(params, bool(given))

    def sort(self, names: list[str]) -> None:
        """Into patches and volumes. A zone or a cloud of parcels is neither, and leaves the place as it was given."""
        for name in names:
            found = [part for part in self.types if name in (part, part.rpartition("/")[2])]
            groups = self.case["groups"].items()
            found = found or [
                part
                for part, some in groups
                if name.rpartition("/")[2] in some and region_of(name) in ("", region_of(part))
            ]
            if not found and self.part:
                self.patches, self.volumes = [], []
                return
            self.volumes += [part for part in found if self.types[part] == "volume"]
            self.patches += [part for part in found if self.types[part] != "volume" and part not in self.patches]

    def patches_around(self, *kinds: str, but: tuple[str, ...] = ()) -> list[str]:
        regions = ["" if volume == "internalMesh" else volume for volume in self.volumes]
        own = [part for part in self.case["groups"] if region_of(part) in regions]
        return [part for part in own if (self.types[part] in kinds or not kinds) and self.types[part] not in but]

    def take(self, patches: list[str], reason: str) -> None:
        if self.volumes or patches != self.patches:
            self.part, self.patches, self.volumes = patches, patches, []
            self.basis.append(reason)

    def narrow(self, params: Answer, is_given: bool) -> None:
        array = (
            params["array"][0] if isinstance(params["array"], list) and len(params["array"]) == 1 else params["array"]
        )
        on_walls = self.case["wall_fields"].get(array, []) if isinstance(array, str) else []
        if params["force"] and self.volumes:
            walls = [part for part in self.patches if self.types[part] in WALLS] or self.patches_around(*WALLS)
            walls = [part for part in walls if array in self.case["fields"].get(region_of(part), [])] or walls
            if walls:
                self.take(walls, "The force is that on the walls, with their own values.")
        elif params["force"] and self.patches:
            real = [part for part in self.patches if self.types[part] not in CONSTRAINTS]
            require(real, f"{listed(self.patches)} only bounds the model, and carries no force")
            self.take(real, "Symmetry planes and the sides of a wedge or a 2D slab carry no force.")
        elif on_walls and self.volumes:
            chosen = [part for part in self.patches if part in on_walls] or [
                part for part in self.patches_around() if part in on_walls
            ]
            if chosen:
                self.take(chosen, f"{array} lives on the boundary, and is measured there.")
        elif self.volumes and self.is_whole and params["association"] in (None, "any"):
            self.is_between_cells = params["point"] is not None or params["line"] is not None
            if self.is_between_cells:
                self.part = self.volumes + self.patches_around(but=("empty", "wedge", *COUPLED))

    def load_cells_too(self) -> None:
        self.part = [*dict.fromkeys(region_of(part) or "internalMesh" for part in self.patches), *self.patches]


def when(source: Source, times: list[float]) -> str:
    if len(times) > 1:
        return f"{counted(len(times), 'time')} from {times[0]:g} to {times[-1]:g}"
    if (time := source.present()) is None:
        return f"t = {source.case['time']:g}" if "time" in source.case else ""
    date, last = source.date_of(time), source.times[-1]
    return (date or f"t = {time:g}") + (
        " (last)" if time == last else f" (the last is {source.date_of(last) or format(last, 'g')})"
    )


def cuts_of(box: list[float], bounds: list[float]) -> list[str]:
    """The sides of a box that leave out a part of the data, such as "y < 0.02"."""
    return [
        f"{'xyz'[at // 2]} {'><'[at % 2]} {side:g}"
        for at, (side, end) in enumerate(zip(box, bounds))
        if (side < end if at % 2 else side > end)
    ]


def in_words(source: Source, names: list[str], place: Answer, size: str, times: list[float]) -> str:
    """Such as "cylinder, 48 faces, t = 106 (last)"."""
    numbers = {key: shortened(place.get(key), 6) for key in ("point", "line", "plane", "box")}
    is_filtered = source.in_scene is not source.reader and not has_only(source, (*ADDING_ARRAYS, "ProgrammableFilter"))
    words = [listed(names, 6) + f" in {source.name}" * is_filtered if names else f"all of {source.name}"]
    if numbers["point"]:
        words.append(f"at {numbers['point']}")
    if numbers["line"]:
        words.append(f"from {numbers['line'][:3]} to {numbers['line'][3:]}")
    if numbers["plane"]:
        words.append(f"plane through {numbers['plane'][:3]} with the normal {numbers['plane'][3:]}")
    if words[1:] or numbers["box"] or place.get("where"):
        words[0] = words[0].removeprefix("all of ")
    where = f"({place['where']})" if numbers["box"] and place.get("where") else place.get("where")
    if limits := [*cuts_of(numbers["box"] or [], source.information.GetBounds()), *filter(None, [where])]:
        words.append("only where " + " and ".join(limits))
    return ", ".join(filter(None, [*words, size, when(source, times)]))
