"""What is the same for all cells of one type: how to integrate over one, and how to split one into simplices.

VTK's cells give their own shape functions, so a higher order needs no code of its own.
"""

import dataclasses
import functools
import itertools
from typing import Any

import numpy
from vtkmodules.vtkCommonDataModel import vtkLine, vtkPixel, vtkTetra, vtkTriangle, vtkVoxel

# A reference cell is a product of simplices, of these dimensions. VTK's pyramid is a cube that is pinched at its top.
LINE, TRIANGLE, SQUARE, TETRAHEDRON, WEDGE, CUBE = (1,), (2,), (1, 1), (3,), (2, 1), (1, 1, 1)
DOMAINS = {
    (1, 0): LINE,
    (2, 3): TRIANGLE,
    (2, 4): SQUARE,
    (3, 6): TETRAHEDRON,
    (3, 9): WEDGE,
    (3, 8): CUBE,
    (3, 12): CUBE,
}
CORNERS: dict[tuple[int, ...], list[Any]] = {
    SQUARE: [[(0, 0), (1, 0), (1, 1), (0, 1)]],
    WEDGE: [[(0, 0, z), (1, 0, z), (0, 1, z)] for z in (0, 1)]
    + [[(*a, 0), (*b, 0), (*b, 1), (*a, 1)] for a, b in itertools.combinations([(0, 0), (1, 0), (0, 1)], 2)],
    CUBE: [
        [(*corner[:axis], side, *corner[axis:]) for corner in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for axis in range(3)
        for side in (0, 1)
    ],
}  # Of each face, in order around it.
# The halves of a simplex. A pair of corners stands for the middle between them.
HALVES = {
    1: "00 01,01 11",
    2: "00 01 02,01 11 12,02 12 22,01 12 02",
    3: "00 01 02 03,01 11 12 13,02 12 22 23,03 13 23 33,01 02 03 13,01 02 12 13,02 03 13 23,02 12 13 23",
}


@dataclasses.dataclass(eq=False)
class Shape:
    dimension: int
    to_vertices: Any  # A matrix from values at the nodes to those at the vertices of its simplices.
    simplices: Any  # Those vertices, by simplex. In a surface, all are wound as the cell is.
    rim: list[int]  # The corners of a face in order around it, or the ends of a line.
    order: int = 1
    weights: Any = None  # Of the Gauss points. None for a shape that is integrated through its simplices.
    to_gauss: Any = None  # A matrix from values at the nodes to those at the Gauss points.
    to_slopes: Any = None  # The same for the derivatives along each parametric axis.
    face_edges: Any = None  # Of a linear volume other than a simplex: the two nodes of each edge of each face.
    is_affine: bool = False  # Then the mapping's derivatives are the same everywhere, and are taken only once.


def gauss_jacobi(count: int, power: int) -> tuple[Any, Any]:
    """Points and weights on [0, 1] for the weight function (1 - x)^power, by the method of Golub and Welsch."""
    k = numpy.arange(1, count)
    s = 2 * k + power
    diagonal = numpy.append(-power / (power + 2), -(power**2) / (s * (s + 2)))
    beside = 2 * k * (k + power) / (s * numpy.sqrt(s**2 - 1.0))
    points, vectors = numpy.linalg.eigh(numpy.diag(diagonal) + numpy.diag(beside, -1))
    return (points + 1) / 2, vectors[0] ** 2 / (power + 1)


def simplex_rule(dimension: int, count: int) -> tuple[Any, Any]:
    """Exact for polynomials up to the degree 2 * count - 1, except that a count of 2 promises only the degree 2."""
    if count == 2 and dimension > 1:
        near = (1 - (dimension + 2) ** -0.5) / (dimension + 1)
        points = near + (dimension + 2) ** -0.5 * numpy.eye(dimension + 1)[:, 1:]
        return points, numpy.full(dimension + 1, 1 / (6 if dimension == 2 else 24))
    along, weights = gauss_jacobi(count, dimension - 1)
    if dimension == 1:
        return along[:, None], weights
    inner, inner_weights = simplex_rule(dimension - 1, max(count, 3))
    points = [[*((1 - height) * point), height] for height in along for point in inner]
    return numpy.array(points), numpy.outer(weights, inner_weights).ravel()


def gauss_rule(domain: tuple[int, ...], count: int) -> tuple[Any, Any]:
    points, weights = zip(*(simplex_rule(dimension, count) for dimension in domain))
    combined = [numpy.concatenate(parts) for parts in itertools.product(*points)]
    return numpy.array(combined), numpy.array([numpy.prod(parts) for parts in itertools.product(*weights)])


def split_domain(domain: tuple[int, ...], halvings: int) -> tuple[Any, Any]:
    """Vertices and simplices. They meet in the centers, so it does not matter how a cell's corners are numbered."""
    dimension = sum(domain)
    if len(domain) == 1:
        simplices = [numpy.eye(dimension + 1)[:, 1:]]
    else:
        faces = [numpy.array(face, float) for face in CORNERS[domain]]
        apex = [numpy.concatenate(faces).mean(axis=0)] if dimension == 3 else []
        simplices = [
            numpy.array([a, b, face.mean(axis=0), *apex])
            for face in faces
            for a, b in zip(face, numpy.roll(face, -1, 0))
        ]
    pairs = numpy.array([[list(map(int, pair)) for pair in half.split()] for half in HALVES[dimension].split(",")])
    corners = numpy.array(simplices)
    for _ in range(halvings):
        corners = corners[:, pairs].mean(axis=3).reshape(-1, dimension + 1, dimension)
    every = corners.reshape(-1, dimension)
    _, firsts, indices = numpy.unique(every.round(9), axis=0, return_index=True, return_inverse=True)
    return every[firsts], indices.reshape(-1, dimension + 1)


def shape_functions(cell: Any, places: Any) -> Any:
    rows = numpy.zeros((len(places), cell.GetNumberOfPoints()))
    for place, row in zip(places.tolist(), rows):
        cell.InterpolateFunctions(place + [0.0] * (3 - len(place)), row)
    return rows


def slopes_of(cell: Any, places: Any) -> Any:
    """By differences, which are exact up to the fourth order. VTK's own derivatives differ in scale between types."""
    step = 2.0**-5

    def difference(offset: Any) -> Any:
        return shape_functions(cell, places + offset) - shape_functions(cell, places - offset)

    axes = step * numpy.eye(places.shape[1])
    return numpy.concatenate([(8 * difference(axis) - difference(2 * axis)) / (12 * step) for axis in axes])


def shape_of(cell: Any, may_be_affine: bool = True) -> Shape:
    dimension, edges = cell.GetCellDimension(), cell.GetNumberOfEdges()
    domain = DOMAINS[dimension, edges]
    order = max([cell.GetEdge(edge).GetNumberOfPoints() for edge in range(edges)] or [cell.GetNumberOfPoints()]) - 1
    is_box = cell.GetCellType() in (vtkPixel().GetCellType(), vtkVoxel().GetCellType())
    is_affine = may_be_affine and order == 1 and (len(domain) == 1 or is_box)
    places, weights = gauss_rule(domain, order + (2 if edges == 8 else 1))
    vertices, simplices = split_domain(domain, 0 if order == 1 else 1 if len(domain) > 1 and dimension == 3 else 2)
    rim = [0, 1, 3, 2] if is_box else list(range(edges if dimension == 2 else 2))
    shape = Shape(dimension, shape_functions(cell, vertices), simplices, rim, order, weights, is_affine=is_affine)
    shape.to_gauss, shape.to_slopes = shape_functions(cell, places), slopes_of(cell, places)
    if order == 1 and domain in (WEDGE, CUBE):  # A triangle gets a fourth edge, of no length.
        faces = numpy.array(
            [shape_functions(cell, numpy.array((face + face[-1:])[:4])).argmax(axis=1) for face in CORNERS[domain]]
        )
        shape.face_edges = numpy.stack([faces, numpy.roll(faces, -1, axis=1)])
    return shape


@functools.cache
def simplex(dimension: int) -> Shape:
    return shape_of((vtkLine, vtkTriangle, vtkTetra)[dimension - 1]())


@functools.cache
def box(dimension: int, is_affine: bool) -> Shape:
    """With its nodes in the order of a structured grid's."""
    return shape_of((vtkLine, vtkPixel, vtkVoxel)[dimension - 1](), is_affine)


@functools.cache
def polygon(count: int) -> Shape:
    corners = numpy.arange(count)
    fan = numpy.column_stack([corners, numpy.roll(corners, -1), numpy.full(count, count)])
    return Shape(2, numpy.vstack([numpy.eye(count), numpy.full(count, 1 / count)]), fan, corners.tolist())
