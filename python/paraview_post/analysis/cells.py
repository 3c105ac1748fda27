"""A batch of cells of one shape, with their values, and how it is cut."""

import dataclasses
from typing import Any

import numpy

from .shapes import Shape, simplex

# A batch keeps these beside the fields, under names that no field has.
XYZ = "#xyz"
SIGN = "#sign"  # -1 for a simplex that lies outside the concave cell which it was split from, and is subtracted.
SIDE = "#side"  # -1 for a face whose winding is to be turned round.
NORMAL = "#normal"  # A face's unit normal, kept from before it was cut.
LEVEL = "#level"
SHARE = "#share"  # How much of a cell counts, where an overset mesh covers the rest.

# By the dimension, and by how many corners are below the level: the simplices that remain, or that make up the cut.
# The corners are sorted by level, and a pair of them stands for the point between them where the level is zero.
BELOW = {
    (1, 1): "00 01",
    (2, 1): "00 01 02",
    (2, 2): "00 11 12,00 12 02",
    (3, 1): "00 01 02 03",
    (3, 2): "00 02 03 11,02 03 11 12,03 11 12 13",
    (3, 3): "00 11 22 03,11 22 03 13,22 03 13 23",
}
SECTION = {(2, 1): "01 02", (2, 2): "02 12", (3, 1): "01 02 03", (3, 2): "02 03 12,03 12 13", (3, 3): "03 13 23"}


def cross(a: Any, b: Any) -> Any:
    """Along the first axis."""
    return numpy.stack([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def dot(a: Any, b: Any) -> Any:
    return numpy.einsum("i...,i...->...", a, b)


def unit(vectors: Any) -> Any:
    lengths = numpy.sqrt(dot(vectors, vectors))
    return vectors / numpy.where(lengths > 0, lengths, 1)


@dataclasses.dataclass
class Cells:
    shape: Shape
    values: dict[str, Any]  # Each by component, node and cell. Cell data has one node.

    def __len__(self) -> int:
        return int(self.values[XYZ].shape[2])

    def __getitem__(self, chosen: Any) -> "Cells":
        indices = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        return Cells(self.shape, {name: values.take(indices, axis=2) for name, values in self.values.items()})

    def simplices(self, only_crossed: bool = False) -> "Cells":
        """With `only_crossed`, those that reach from zero or below to above zero in LEVEL."""
        shape, count = self.shape, len(self)
        if shape is simplex(shape.dimension):
            return self
        at_vertices = {name: v if v.shape[1] == 1 else shape.to_vertices @ v for name, v in self.values.items()}
        if only_crossed:
            is_above = (at_vertices[LEVEL][0] > 0)[shape.simplices.T]
            parts, cells = (is_above.any(axis=0) & ~is_above.all(axis=0)).nonzero()
        else:
            parts, cells = numpy.divmod(numpy.arange(len(shape.simplices) * count), count)
        corners = shape.simplices.T[:, parts] * count + cells
        values = {
            name: v.take(cells, axis=2) if v.shape[1] == 1 else v.reshape(len(v), -1).take(corners, axis=1)
            for name, v in at_vertices.items()
        }
        split = Cells(simplex(shape.dimension), values)
        if shape.weights is None:  # A polygon may be concave.
            agreement = dot(split.area_vectors(), self.area_vectors()[:, cells])
            split.values[SIGN] = numpy.where(agreement < 0, -1.0, 1.0)[None, None]
        return split

    def area_vectors(self) -> Any:
        """Of faces, by their corners and their winding."""
        corners = self.values[XYZ][:, self.shape.rim]
        spokes = corners[:, 1:] - corners[:, :1]
        return cross(spokes[:, :-1], spokes[:, 1:]).sum(axis=1) / 2

    def along_edges(self, table: dict[tuple[int, int], str], dimension: int, counts: Any) -> list["Cells"]:
        """The simplices that a table makes of these, each of which has `counts` corners below the level."""
        made = []
        for count in range(1, self.shape.dimension + 1):
            if not len(cells := self[counts == count]):
                continue
            ranked = cells.values[LEVEL][0].argsort(axis=0) * len(cells) + numpy.arange(len(cells))
            pairs = [
                [list(map(int, pair)) for pair in one.split()] for one in table[self.shape.dimension, count].split(",")
            ]
            starts, ends = ranked[numpy.array(pairs).T].reshape(2, dimension + 1, -1)
            low, high = cells.values[LEVEL].take(starts), cells.values[LEVEL].take(ends)
            shares = low / numpy.where(low == high, numpy.inf, low - high)
            values = {}
            for name, v in cells.values.items():
                if v.shape[1] == 1:
                    values[name] = numpy.tile(v, len(pairs))
                else:
                    first = v.reshape(len(v), -1).take(starts, axis=1)
                    values[name] = first + shares * (v.reshape(len(v), -1).take(ends, axis=1) - first)
            made.append(Cells(simplex(dimension), values))
        return made

    def below_level(self, takes_zero: bool) -> list["Cells"]:
        """The part of these simplices in which LEVEL is negative. One that is zero throughout may count too."""
        level = self.values[LEVEL][0]
        lowest, highest = level.min(axis=0), level.max(axis=0)
        whole = self[(highest <= 0) & ((lowest < 0) | takes_zero)]
        return [whole, *self.along_edges(BELOW, self.shape.dimension, (level < 0).sum(axis=0) * (highest > 0))]

    def section(self) -> list["Cells"]:
        """Where LEVEL is zero. A face that lies there belongs to the cell above it."""
        if self.shape.face_edges is None:
            return self.simplices(only_crossed=True).section_of_simplices()
        level = self.values[LEVEL][0]
        starts, ends = (level > 0)[self.shape.face_edges]
        is_crossed = (starts != ends) & ((level.min(axis=0) < 0) | ((level == 0).sum(axis=0) > 2))
        is_warped = is_crossed.all(axis=1).any(axis=0)  # The plane passes through one of its faces twice.
        is_crossed &= ~is_warped
        fans = [self.fans_through(is_crossed)] if is_crossed.any() else []
        return fans + (self[is_warped].simplices(only_crossed=True).section_of_simplices() if is_warped.any() else [])

    def fans_through(self, is_crossed: Any) -> "Cells":
        """A triangle for each face, from the two points where its edges cross the level to the middle of all such."""
        cells, faces, edges = is_crossed.transpose(2, 0, 1).nonzero()
        starts, ends = self.shape.face_edges[:, faces, edges] * len(self) + cells
        low, high = self.values[LEVEL].take(starts), self.values[LEVEL].take(ends)
        shares, firsts = low / (low - high), numpy.diff(cells, prepend=-1).nonzero()[0]
        counts, values = numpy.diff(firsts, append=len(cells)), {}
        for name, v in self.values.items():
            if v.shape[1] == 1:
                values[name] = v.take(cells[::2], axis=2)
            elif name != LEVEL:
                first = v.reshape(len(v), -1).take(starts, axis=1)
                on_edges = first + shares * (v.reshape(len(v), -1).take(ends, axis=1) - first)
                middles = numpy.repeat(numpy.add.reduceat(on_edges, firsts, axis=1) / counts, counts // 2, axis=1)
                values[name] = numpy.stack([on_edges[:, ::2], on_edges[:, 1::2], middles], axis=1)
        return Cells(simplex(2), values)

    def section_of_simplices(self) -> list["Cells"]:
        level, dimension = self.values[LEVEL][0], self.shape.dimension
        counts = (level <= 0).sum(axis=0)
        only_touches = (level.min(axis=0) == 0) & (counts < dimension)
        return self.along_edges(SECTION, dimension - 1, counts * ~only_touches)
