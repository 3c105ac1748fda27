"""Sums over the cells of one process's share of a data set, and values at points in it."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import reference, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPlane, vtkPolyData, vtkStaticCellLocator
from vtkmodules.vtkFiltersCore import vtkCutter, vtkProbeFilter
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter

from .pieces import CELLS, POINTS, coordinates, ghosts, is_axis_aligned, values_of

Arrays = dict[str, int]  # Their associations, by name.
Sums = dict[str, Any]
SIMPLICES = {3: 10, 2: 5, 1: 3}  # VTK's cell types, by dimension.


def through(algorithm: Any, data: Any) -> Any:
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutput()


def with_only(leaf: Any, arrays: Arrays) -> Any:
    """Filters would carry all the others along."""
    copy = leaf.NewInstance()
    copy.CopyStructure(leaf)
    for association in (POINTS, CELLS):
        for name in [name for name in arrays if arrays[name] == association] + ["vtkGhostType", "vtkValidPointMask"]:
            if array := leaf.GetAttributes(association).GetArray(name):
                copy.GetAttributes(association).AddArray(array)
    return copy


def cut(leaf: Any, plane: list[float], side: int) -> Any:
    shape, cutter = vtkPlane(), vtkCutter()
    shape.SetOrigin(plane[:3])
    shape.SetNormal([side * part for part in plane[3:]])
    cutter.SetCutFunction(shape)
    cutter.SetOutputPointsPrecision(cutter.DOUBLE_PRECISION)
    return through(cutter, leaf)


def cell_types(grid: Any) -> Any:
    try:
        return vtk_to_numpy(grid.GetCellTypes())
    except TypeError:  # Before 6.1 it needs an argument. Since then, the older call can give None.
        return vtk_to_numpy(grid.GetCellTypesArray())


def dimension_of(leaf: Any) -> int:
    if not leaf.GetNumberOfCells():
        return 0
    if leaf.IsA("vtkPolyData"):
        return 2 if leaf.GetNumberOfPolys() + leaf.GetNumberOfStrips() else 1 if leaf.GetNumberOfLines() else 0
    if leaf.IsA("vtkUnstructuredGrid"):
        firsts = numpy.unique(cell_types(leaf), return_index=True)[1]
        return int(max(leaf.GetCell(int(index)).GetCellDimension() for index in firsts))
    return int(leaf.GetDataDimension() if hasattr(leaf, "GetDataDimension") else leaf.GetCell(0).GetCellDimension())


def grid_sums(leaf: Any, name: str, association: int) -> Sums | None:
    """The quick way for a whole image or rectilinear grid, whose weights are products of those along its axes."""
    values = values_of(leaf, association, name)
    if values is None or not is_axis_aligned(leaf) or any(ghosts(leaf, kind) is not None for kind in (POINTS, CELLS)):
        return None
    size = 1.0
    for along in coordinates(leaf):
        steps = abs(numpy.diff(along)) if len(along) > 1 else numpy.ones(1)
        on_points = association == POINTS and len(along) > 1
        weights = numpy.convolve(steps, [0.5, 0.5]) if on_points else steps
        values = numpy.einsum("ij...,j->i...", values.reshape(-1, len(weights), *values.shape[1:]), weights)
        size *= steps.sum()
    is_whole = numpy.isfinite(values).all() and values_of(leaf, POINTS, "vtkValidPointMask") is None
    return {"size": size, "weight": size, "integral": values[0].tolist()} if is_whole else None


class Mesh:
    """The cells of one dimension as simplices, over which a linear field's integral is exact."""

    def __init__(self, leaf: Any, dimension: int) -> None:
        self.grid = grid = through(vtkDataSetTriangleFilter(), leaf)
        self.cells = numpy.zeros(0, int)
        self.corners, self.sizes, self.normals = numpy.zeros((0, dimension + 1), int), numpy.zeros(0), None
        if not grid.GetNumberOfCells():
            return
        chosen = cell_types(grid) == SIMPLICES[dimension]
        if (copies := ghosts(grid, CELLS)) is not None:
            chosen &= ~copies
        self.cells = chosen.nonzero()[0]
        starts = vtk_to_numpy(grid.GetCells().GetOffsetsArray())[self.cells]
        self.corners = vtk_to_numpy(grid.GetCells().GetConnectivityArray())[starts[:, None] + range(dimension + 1)]
        points = vtk_to_numpy(grid.GetPoints().GetData()).astype(float)
        edges = [points[self.corners[:, k]] - points[self.corners[:, 0]] for k in range(1, dimension + 1)]
        if dimension == 3:
            self.sizes = abs(numpy.einsum("ij,ij->i", numpy.cross(edges[0], edges[1]), edges[2])) / 6
        else:
            self.normals = numpy.cross(*edges) / 2 if dimension == 2 else None  # As long as the triangle is large.
            self.sizes = numpy.linalg.norm(edges[0] if self.normals is None else self.normals, axis=1)

    def at_corners(self, name: str, association: int) -> Any:
        """By cell, corner and component; NaN where it is missing."""
        values = values_of(self.grid, association, name)
        if values is None:
            return None
        values = values.reshape(len(values), -1).astype(float)
        if association == CELLS:
            return values[self.cells][:, None].repeat(self.corners.shape[1], axis=1)
        if (valid := values_of(self.grid, POINTS, "vtkValidPointMask")) is not None:
            values[valid == 0] = numpy.nan
        return values[self.corners]

    def sums(self, name: str, association: int, weight: Arrays, normal: Any = None) -> Sums | None:
        values = self.at_corners(name, association)
        factors = self.at_corners(*next(iter(weight.items()))) if weight else numpy.ones(1)
        if values is None or factors is None:
            return None
        count = self.corners.shape[1]
        means, weights = values.mean(axis=1), self.sizes
        if weight:  # The exact mean of the product of two linear fields.
            means = (factors.sum(axis=1) * values.sum(axis=1) + (factors * values).sum(axis=1)) / (count * (count + 1))
            weights = self.sizes * factors.mean(axis=(1, 2))
        known = numpy.isfinite(means).all(axis=1)
        integral = self.sizes[known] @ means[known]
        sums = {"size": self.sizes[known].sum(), "weight": weights[known].sum(), "unknown": self.sizes[~known].sum()}
        if len(integral) == 3 and normal is not None:
            sums["flux"] = integral @ normal
        elif len(integral) == 3 and self.normals is not None:
            sums |= {"flux": (means[known] * self.normals[known]).sum(), "facing": self.normals.sum(axis=0).tolist()}
        return sums | {"integral": integral.tolist() if len(integral) > 1 else integral[0]}


def leaf_sums(leaf: Any, dimension: int, arrays: Arrays, weight: Arrays, normal: Any) -> dict[str, Sums]:
    leaf = with_only(leaf, arrays | weight)
    mesh: Mesh | None = None
    boundary: Mesh | None = None
    found = {}
    for name, association in arrays.items():
        values = values_of(leaf, association, name)
        if values is None:
            continue
        is_vector = values.shape[1:] == (3,)
        sums = None if weight or (is_vector and dimension < 3) else grid_sums(leaf, name, association)
        if sums is None:
            mesh = mesh or Mesh(leaf, dimension)
            sums = mesh.sums(name, association, weight, normal)
        if sums and is_vector and dimension == 3:
            boundary = boundary or Mesh(through(vtkDataSetSurfaceFilter(), leaf), 2)
            sums["flux"] = (boundary.sums(name, association, weight) or {}).get("flux", 0.0)
        if sums:
            found[name] = sums
    return found


def hit(leaf: Any, ray: list[float], tolerance: float) -> list[float]:
    """How far along the ray it first meets the surface, and where. Nothing if it does not."""
    locator, along, point = vtkStaticCellLocator(), reference(0.0), [0.0] * 3
    locator.SetDataSet(through(vtkDataSetSurfaceFilter(), with_only(leaf, {})))
    if not locator.GetDataSet().GetNumberOfCells():
        return []
    locator.BuildLocator()
    found = locator.IntersectWithLine(ray[:3], ray[3:], tolerance, along, point, [0.0] * 3, reference(0))
    return [float(along), *point] if found else []


def probe(leaf: Any, arrays: Arrays, places: list[list[float]], tolerance: float) -> dict[str, list[Any]]:
    """None for a place outside."""
    points, cloud, prober = vtkPoints(), vtkPolyData(), vtkProbeFilter()
    points.SetData(numpy_to_vtk(numpy.array(places, float), deep=True))
    cloud.SetPoints(points)
    source = with_only(leaf, arrays)
    mask = source.GetPointData().GetArray("vtkValidPointMask")
    if mask:  # It is probed like any other, under a name that the prober does not use itself.
        source.GetPointData().RemoveArray("vtkValidPointMask")
        known = numpy_to_vtk(vtk_to_numpy(mask).astype(float), deep=True)
        known.SetName("vtkKnown")
        source.GetPointData().AddArray(known)
    prober.SetSourceData(source)
    prober.SetComputeTolerance(False)
    prober.SetTolerance(tolerance)
    result = through(prober, cloud)
    inside = values_of(result, POINTS, "vtkValidPointMask") != 0
    if mask and inside.any():
        inside &= values_of(result, POINTS, "vtkKnown") > 0.999
    found = {name: values_of(result, POINTS, name) for name in arrays}
    return {
        name: [value if is_inside else None for value, is_inside in zip(values.tolist(), inside)]
        for name, values in found.items()
        if values is not None
    }
