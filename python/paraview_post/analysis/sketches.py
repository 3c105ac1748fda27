"""Small amounts of geometry, from which a picture shows where in a model something was measured."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkFeatureEdges, vtkQuadricClustering, vtkStaticCleanPolyData, vtkTriangleFilter
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkFiltersHybrid import vtkPolyDataSilhouette

from . import ranks
from .cells import XYZ, Cells
from .fields import with_only
from .pieces import POINTS, leaves, points_of, through, with_cells

MOST_SHAPES, MOST_DOTS, MOST_SEGMENTS = 2500, 1200, 6000
MOST_FACES_OUTLINED = 200_000


def spread(count: int, most: int) -> Any:
    """Gives indices that follow no rows of a grid, as every nth would."""
    return numpy.arange(count) if count <= most else numpy.random.default_rng(0).integers(count, size=most)


class Marks:
    """Holds the cells that a measurement adds up, or for a volume or many cells, a sample of their centers."""

    def __init__(self) -> None:
        self.batches: list[Cells] = []
        self.dots = [numpy.zeros((0, 4))]  # Each has a random rank, and then its coordinates.
        self.count, self.is_complete, self.random = 0, True, numpy.random.default_rng(0)

    def add(self, cells: Cells) -> None:
        self.count += len(cells)
        self.is_complete &= self.count <= MOST_SHAPES and cells.shape.dimension in (1, 2)
        self.batches = [*self.batches, Cells(cells.shape, {XYZ: cells.values[XYZ]})] if self.is_complete else []
        order = self.random.random(len(cells))
        chosen = (order * self.count < MOST_DOTS).nonzero()[0]
        self.dots.append(numpy.column_stack([order[chosen], cells.values[XYZ][:, :, chosen].mean(axis=1).T]))

    def shapes(self) -> Any:
        """Gives the coordinates by shape and corner. A shape is a dot, a segment or a triangle."""
        parts = ranks.gather(self)
        whole = [cells.simplices().values[XYZ].T for part in parts for cells in part.batches]
        if whole and all(part.is_complete for part in parts) and sum(map(len, whole)) <= 2 * MOST_SHAPES:
            return numpy.concatenate(whole)
        dots = numpy.concatenate([some for part in parts for some in part.dots])
        return dots[dots[:, 0].argsort()[:MOST_DOTS], None, 1:]

    def __reduce__(self) -> Any:
        """VTK's cells cannot be sent to another rank, so only the dots are."""
        return Marks, (), {"dots": self.dots, "is_complete": False}


def some_points(data: Any) -> Any:
    """Gives dots that stand for all of the data."""

    def own() -> list[Any]:
        blocks = [leaf for _, leaf in leaves(data) if leaf.GetNumberOfElements(POINTS)]
        return [points_of(leaf, spread(leaf.GetNumberOfPoints(), MOST_DOTS // len(blocks) + 1)) for leaf in blocks]

    return numpy.concatenate([numpy.zeros((0, 3)), *ranks.chained(own)])[:, None]


def segments_in(lines: Any) -> Any:
    if not lines.GetNumberOfLines():
        return numpy.zeros((0, 2, 3))
    return points_of(lines)[vtk_to_numpy(lines.GetLines().GetConnectivityArray())].reshape(-1, 2, 3)


def outline(data: Any, sight: list[float]) -> Any:
    """Gives the segments of a line drawing: the sharp and open edges, and the silhouette from one direction."""

    def of(leaf: Any) -> list[Any]:
        surface = through(vtkTriangleFilter(), through(vtkDataSetSurfaceFilter(), with_only(leaf, {})))
        if surface.GetNumberOfCells() > MOST_FACES_OUTLINED:
            (coarser := vtkQuadricClustering()).SetNumberOfDivisions(200, 200, 200)
            coarser.UseInputPointsOn()
            surface = through(coarser, surface)
        surface = through(vtkStaticCleanPolyData(), surface)
        if not surface.GetNumberOfPolys():
            return [segments_in(surface)]
        edges, silhouette = vtkFeatureEdges(), vtkPolyDataSilhouette()
        edges.ColoringOff()
        edges.NonManifoldEdgesOff()
        silhouette.SetDirectionToSpecifiedVector()
        silhouette.SetVector(sight)
        silhouette.SetEnableFeatureAngle(0)
        is_slab = numpy.count_nonzero(sight) == 1  # Its side faces lie along the sight, and have no silhouette.
        return [segments_in(through(one, surface)) for one in (edges, *[silhouette] * (not is_slab))]

    found = ranks.chained(lambda: [segments for leaf in with_cells(data) for segments in of(leaf)])
    segments = numpy.concatenate([numpy.zeros((0, 2, 3)), *found])
    return segments[spread(len(segments), MOST_SEGMENTS)]
