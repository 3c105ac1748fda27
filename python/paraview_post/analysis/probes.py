"""Values at points, along a line, and where a ray meets the data."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import reference, vtkPoints
from vtkmodules.vtkCommonDataModel import (
    VTK_TETRA,
    vtkCellArray,
    vtkPolyData,
    vtkStaticCellLocator,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersCore import vtkAppendFilter, vtkProbeFilter
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter

from ..filters.difference import descends
from . import near_wall, ranks
from .cells import SIGN, XYZ
from .fields import Fields, scalar_of, with_only
from .meshes import PYRAMID, Mesh, cell_types, meshes_of
from .pieces import CELLS, POINTS, add_array, array_names, points_of, through, values_of, with_cells
from .regions import Limit, sides_of_cells

Answer = dict[str, Any]
LINE_PIECES = 1000
REFINEMENTS, PARTS_PER_REFINEMENT = 4, 64
MOST_CROSSINGS = 200
CORRECTIONS = 3


def cells_along(mesh: Mesh, line: list[float], tolerance: float) -> Any:
    """A flag for each cell that the line may pass through."""
    start, end, is_near = numpy.array(line[:3]), numpy.array(line[3:]), True
    for normal in numpy.linalg.svd((end - start)[None])[2]:  # The line is a box with no width.
        high, low = sorted([normal @ start, normal @ end])
        for side in (
            Limit(XYZ, normal, low, tolerance=tolerance),
            Limit(XYZ, normal, high, tolerance=tolerance).mirrored(),
        ):
            is_near = is_near & sides_of_cells(mesh, side)[0]
    return is_near


def tetrahedra_along(mesh: Mesh, is_near: Any) -> Any:
    """Some cells, split as for an integral. VTK interpolates wrongly in polyhedra."""
    parts = [cells.simplices() for cells, _ in mesh.batches(is_near)]
    parts = [part[part.values[SIGN][0, 0] > 0] if SIGN in part.values else part for part in parts]
    grid, points, cells = vtkUnstructuredGrid(), vtkPoints(), vtkCellArray()
    for name in [XYZ, *mesh.point_data, *mesh.cell_data] if parts else ():
        values = numpy.concatenate([part.values[name].T for part in parts])
        add_array(grid, CELLS if name in mesh.cell_data else POINTS, name, values.reshape(-1, values.shape[2]))
    if parts:
        points.SetData(grid.GetPointData().GetArray(XYZ))
        cells.SetData(4, numpy_to_vtkIdTypeArray(numpy.arange(points.GetNumberOfPoints()), deep=True))
        grid.SetPoints(points)
        grid.SetCells(VTK_TETRA, cells)
    return grid


class LeafProber:
    def __init__(self, source: Any, tolerance: float) -> None:
        self.source = source
        if descends(source):
            self.source = source = through(vtkAppendFilter(), source)
        for name in array_names(source, POINTS):  # Whole numbers would be rounded between the points.
            if (values := values_of(source, POINTS, name)).dtype.kind != "f":
                add_array(source, POINTS, name, values.astype(numpy.result_type(values, numpy.float32)))
        # In curved cells, VTK interpolates at a place that is a little off. Interpolating the points tells how far.
        self.is_imprecise = source.IsA("vtkUnstructuredGrid") and cell_types(source).max() > PYRAMID
        if self.is_imprecise:
            add_array(source, POINTS, XYZ, points_of(source).astype(float))
        self.tolerance, self.bounds = tolerance, numpy.array(source.GetBounds())
        # The first walks from the nearest point, which is quick. The second searches the cells, which misses none.
        self.probes = [vtkProbeFilter() for _ in range(2 if source.IsA("vtkPointSet") else 1)]
        for probe in self.probes:
            probe.SetSourceData(source)
            probe.SetComputeTolerance(False)
            probe.SetTolerance(tolerance)
        for probe in self.probes[1:]:
            probe.SetCellLocatorPrototype(vtkStaticCellLocator())

    def probed(self, probe: Any, places: Any, names: list[str]) -> tuple[Any, dict[str, Any]]:
        """Which places are inside, and the values there."""
        points, cloud = vtkPoints(), vtkPolyData()
        points.SetData(numpy_to_vtk(places, deep=True))
        cloud.SetPoints(points)
        result = through(probe, cloud)
        found = {name: values_of(result, POINTS, name) for name in names}
        values = {name: some.reshape(len(places), -1).astype(float) for name, some in found.items() if some is not None}
        return values_of(result, POINTS, "vtkValidPointMask") != 0, values

    def probed_precisely(self, probe: Any, places: Any, names: list[str]) -> tuple[Any, dict[str, Any]]:
        is_inside, best = self.probed(probe, places, names + [XYZ])
        aims = places.copy()
        for _ in range(CORRECTIONS if self.is_imprecise and is_inside.any() else 0):
            errors = numpy.linalg.norm(best[XYZ] - places, axis=1) * is_inside
            if errors.max() <= self.tolerance:
                break
            tried = aims + places - best[XYZ]
            is_found, values = self.probed(probe, tried, list(best))
            is_better = is_found & (numpy.linalg.norm(values[XYZ] - places, axis=1) < errors)
            aims[is_better] = tried[is_better]
            for name in best:
                best[name][is_better] = values[name][is_better]
        return is_inside, best

    def fill(self, places: Any, found: dict[str, Any]) -> None:
        """Sets those of the values that are still NaN."""
        low, high = self.bounds[::2] - self.tolerance, self.bounds[1::2] + self.tolerance
        wanted = ((places >= low) & (places <= high)).all(axis=1).nonzero()[0]
        for probe in self.probes:
            if not len(wanted):
                return
            is_inside, values = self.probed_precisely(probe, places[wanted], list(found))
            for name, known in found.items():
                if name in values:
                    is_new = is_inside & numpy.isnan(known[wanted]).all(axis=1)
                    known[wanted[is_new]] = values[name][is_new]
            wanted = wanted[~is_inside]


class Prober:
    """For places on one line."""

    def __init__(self, data: Any, fields: Fields, line: list[float], tolerance: float, is_geographic: bool) -> None:
        self.reduced_last = {name: field for name, field in fields.items() if field.get("is_reduced_last")}
        self.widths = {
            name: 1 if field["is_reduced"] and name not in self.reduced_last else len(field["columns"])
            for name, field in fields.items()
        }
        self.meshes = meshes = [mesh for leaf in with_cells(data) for mesh in meshes_of(with_only(leaf, fields))]
        patches = [mesh for mesh in meshes if mesh.dimension == 2]
        sources = [
            near_wall.tetrahedra_with_values(mesh, cells_along(mesh, line, tolerance), patches)
            if mesh.dimension == 3 and any(field.get("is_between_cells") for field in fields.values())
            else tetrahedra_along(mesh, cells_along(mesh, line, tolerance))
            if mesh.has_polyhedra
            else mesh.leaf
            for mesh in sorted(meshes, key=lambda mesh: -mesh.dimension)
            if mesh.dimension
        ]
        self.leaves = [LeafProber(source, tolerance) for source in sources if source.GetNumberOfCells()]
        self.shifts = [0, -360, 360] if is_geographic else [0]

    def values_at(self, places: Any) -> dict[str, Any]:
        """By name, place and component. NaN outside the data."""

        def own() -> dict[str, Any]:
            found = {name: numpy.full((len(places), width), numpy.nan) for name, width in self.widths.items()}
            for shift in self.shifts:
                for leaf in self.leaves:
                    leaf.fill(places + [shift, 0, 0], found)
            return found

        found: dict[str, Any]
        found, *others = ranks.together(own)
        for other in others:
            found = {name: numpy.where(numpy.isnan(values), other[name], values) for name, values in found.items()}
        return found | {name: scalar_of(field, found[name].T)[:, None] for name, field in self.reduced_last.items()}


def plain(value: Any) -> Any:
    """A number or a list of them; None if it is missing."""
    return None if numpy.isnan(value).all() else value.tolist() if len(value) > 1 else float(value[0])


def at_point(data: Any, fields: Fields, point: list[float], tolerance: float, is_geographic: bool) -> Answer:
    found = Prober(data, fields, point * 2, tolerance, is_geographic).values_at(numpy.array([point], float))
    return {"arrays": {name: {"value": plain(values[0])} for name, values in found.items()}}


def sign_changes(levels: Any) -> tuple[Any, Any]:
    """The indices between which the sign changes, with nothing but zeros between them."""
    indices = (levels != 0).nonzero()[0]
    changes = (levels[indices[:-1]] * numpy.sign(levels[indices[1:]]) < 0).nonzero()[0]
    return indices[changes], indices[changes + 1]


def shares_in_each_cell(meshes: list[Mesh], line: list[float], tolerance: float) -> Any:
    """Places along the line, from 0 to 1: abreast of each node of the cells that it passes, and between those."""
    start, step = numpy.array(line[:3]), numpy.subtract(line[3:], line[:3])

    def own() -> list[Any]:
        near = (cells for mesh in meshes for cells, _ in mesh.batches(cells_along(mesh, line, tolerance)))
        return [((cells.values[XYZ].T - start) @ step).ravel() / (step @ step or 1) for cells in near]

    nodes = numpy.unique(numpy.concatenate([[], *ranks.chained(own)]).clip(0, 1).round(9))
    return numpy.append(nodes, (nodes[1:] + nodes[:-1]) / 2)


def middle_of_run(values: Any, first: int) -> int:
    """Of the equal values from the first on, so that an extreme of cell data lies in the middle of its cell."""
    return first + (int(numpy.append(values[first:] != values[first], True).argmax()) - 1) // 2


def along_line(
    data: Any,
    fields: Fields,
    line: list[float],
    samples: int,
    crossing: float | None,
    tolerance: float,
    is_geographic: bool,
) -> Answer:
    start, step = (numpy.array(line[:3]), numpy.subtract(line[3:], line[:3]))
    prober = Prober(data, fields, line, tolerance, is_geographic)
    length = float(numpy.linalg.norm(step))

    def values_at(shares: Any) -> dict[str, Any]:
        return prober.values_at(start + shares.reshape(-1, 1) * step)

    def crossings_of(name: str) -> Any:
        shares = numpy.union1d(dense, shares_in_each_cell(prober.meshes, line, tolerance))
        levels = scalar_of(fields[name], values_at(shares)[name].T) - crossing
        before, after = (indices[:MOST_CROSSINGS] for indices in sign_changes(levels))
        low, high, sign = shares[before], shares[after], numpy.sign(levels[before])[:, None]
        for _ in range(REFINEMENTS if len(low) else 0):
            finer = numpy.linspace(low, high, PARTS_PER_REFINEMENT + 1, axis=1)
            has_crossed = ~(
                (scalar_of(fields[name], values_at(finer)[name].T).reshape(finer.shape) - crossing) * sign > 0
            )
            has_crossed[:, 0], has_crossed[:, -1] = False, True
            rows, first = numpy.arange(len(finer)), has_crossed.argmax(axis=1)
            low, high = finer[rows, first - 1], finer[rows, first]
        return (start + high[:, None] * step).tolist()

    asked, dense = numpy.linspace(0, 1, samples), numpy.linspace(0, 1, 2 * LINE_PIECES + 1)
    answer: Answer = {"length": length, "distances": (asked * length).tolist(), "arrays": {}}
    for name, values in values_at(numpy.append(asked, dense)).items():
        middles = values[samples + 1 :: 2]
        middles = middles[numpy.isfinite(middles).all(axis=1)]
        result: Answer = {"values": [plain(value) for value in values[:samples]], "mean": None, "integral": None}
        answer["arrays"][name] = result
        scalars = scalar_of(fields[name], values[samples:].T)
        if len(middles):
            result |= {
                "mean": plain(middles.mean(axis=0)),
                "integral": plain(middles.sum(axis=0) * length / LINE_PIECES),
            }
            result["rms"] = float(numpy.sqrt((scalar_of(fields[name], middles.T) ** 2).mean()))
            for key, first in (("min", numpy.nanargmin(scalars)), ("max", numpy.nanargmax(scalars))):
                index = middle_of_run(scalars, int(first))
                result |= {key: float(scalars[index]), f"{key}_at": (start + dense[index] * step).tolist()}
        if 0 < len(middles) < LINE_PIECES:
            result["length_without_values"] = length * (1 - len(middles) / LINE_PIECES)
        if crossing is not None:
            result["crossings"] = crossings_of(name)
    return answer


def first_hit(data: Any, ray: list[float], width: float) -> list[float]:
    """Nothing if it misses. Only where it meets no surface does it get a width, for lines and points."""

    def hit(leaf: Any, tolerance: float) -> list[float]:
        locator, along, point = vtkStaticCellLocator(), reference(0.0), [0.0] * 3
        locator.SetDataSet(through(vtkDataSetSurfaceFilter(), with_only(leaf, {})))
        if not locator.GetDataSet().GetNumberOfCells():
            return []
        locator.BuildLocator()
        found = locator.IntersectWithLine(ray[:3], ray[3:], tolerance, along, point, [0.0] * 3, reference(0))
        return [float(along), *point] if found else []

    for tolerance in (0, width):
        if hits := [
            found for found in ranks.chained(lambda: [hit(leaf, tolerance) for leaf in with_cells(data)]) if found
        ]:
            return list(min(hits)[1:])
    return []
