"""Sums over a batch of cells, by Gauss quadrature."""

import functools
from typing import Any

import numpy

from .cells import NORMAL, SHARE, SIDE, SIGN, XYZ, Cells, cross, dot, unit

METRES_PER_DEGREE = 6_371_000 * numpy.pi / 180  # On a sphere with the earth's mean radius.
SLIVER = 1e-4  # Rounding can fold a cell that is this much smaller than its neighbours, as a Clip leaves some.


class Quadrature:
    """Its arrays are by component, Gauss point and cell. What is the same throughout a cell has one Gauss point."""

    def __init__(
        self, cells: Cells, is_geographic: bool = False, wall_axis: Any = None, axis: int | None = None
    ) -> None:
        """`wall_axis` is the normal of the plane in which lines lie, and gives them normals of their own.

        With `axis`, each place counts with the circle that it sweeps around that.
        """
        self.cells = cells if cells.shape.weights is not None else cells.simplices()
        self.shape, self.wall_axis = self.cells.shape, wall_axis
        self.tangents = self.slopes(self.cells.values[XYZ], self.shape.is_affine)
        if is_geographic:
            width = METRES_PER_DEGREE * numpy.cos(numpy.radians(self.at_gauss(XYZ)[1]))
            self.tangents = self.tangents * numpy.stack([width, width * 0 + METRES_PER_DEGREE, width * 0 + 1])[:, None]
        self.folded = 0  # Cells that are inside out in one part, and not in another.
        self.scales = self.measure_scales()
        for key in {SIGN, SHARE} & self.cells.values.keys():
            self.scales = self.scales * self.cells.values[key][0]
        if axis is not None:
            self.scales = self.scales * 2 * numpy.pi * numpy.hypot(*numpy.delete(self.at_gauss(XYZ), axis, 0))
        weights = self.shape.weights
        self.sizes = (
            self.scales[0] * weights.sum() if len(self.scales) == 1 else numpy.einsum("q,qn->n", weights, self.scales)
        )

    def slopes(self, values: Any, is_constant: bool) -> Any:
        """By component, parametric axis, Gauss point and cell."""
        matrix = self.shape.to_slopes[:: len(self.shape.weights)] if is_constant else self.shape.to_slopes
        return (matrix @ values).reshape(len(values), self.shape.dimension, -1, values.shape[2])

    def measure_scales(self) -> Any:
        """How much larger each cell is than its reference cell, whichever way round its nodes go."""
        if self.shape.dimension == 1:
            return numpy.sqrt(dot(self.tangents[:, 0], self.tangents[:, 0]))
        if self.shape.dimension == 2:
            self.crossed = cross(self.tangents[:, 0], self.tangents[:, 1])
            if self.crossed.shape[1] > 1:
                agreements = dot(self.crossed, self.crossed[:, :1])
                self.folded = int((agreements.min(axis=0) < -(SLIVER**2) * agreements.max()).sum())
            return numpy.sqrt(dot(self.crossed, self.crossed))
        (a, b, c), (d, e, f), (g, h, i) = self.tangents
        self.determinants = determinants = a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g)
        if determinants.min() >= 0:
            return determinants
        low, high = determinants.min(axis=0), determinants.max(axis=0)
        self.folded = int((numpy.minimum(-low, high) > SLIVER * (high.max() - low.min())).sum())
        return abs(determinants)

    def at_gauss(self, key: str) -> Any:
        values = self.cells.values[key]
        return values if values.shape[1] == 1 else self.shape.to_gauss @ values

    def integral(self, values: Any) -> Any:
        """One number for each component. BLAS would use threads for these sums, which stall on a busy machine."""
        if values.shape[1] == 1:
            return numpy.einsum("cn,n->c", values[:, 0], self.sizes)
        scales = (
            numpy.einsum("cqn,n->cq", values, self.scales[0])
            if len(self.scales) == 1
            else numpy.einsum("cqn,qn->cq", values, self.scales)
        )
        return scales @ self.shape.weights

    @functools.cached_property
    def normals(self) -> Any:
        values = self.cells.values
        if NORMAL in values:
            return values[NORMAL]
        vectors = self.crossed if self.shape.dimension == 2 else cross(self.tangents[:, 0], self.wall_axis)
        return unit(vectors) * values.get(SIGN, 1) * values.get(SIDE, 1)

    def gradients(self, key: str) -> Any:
        """By component, coordinate, Gauss point and cell. They are zero in a cell that has no volume."""
        u, v, w = self.tangents.swapaxes(0, 1)
        inverse = numpy.stack([cross(v, w), cross(w, u), cross(u, v)])
        inverse /= numpy.where(self.determinants == 0, numpy.inf, self.determinants)
        slopes = self.slopes(self.cells.values[key], self.shape.simplices.shape[0] == 1)
        return sum(slopes[:, axis, None] * inverse[axis] for axis in range(3))
