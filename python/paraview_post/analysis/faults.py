"""Finds what is wrong with a data set on which the arithmetic has failed, so that the error can name it."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy

from .pieces import CELLS, POINTS, array_names, leaves, points_of, values_of


def fault_of(leaf: Any) -> str:
    for association, noun in ((POINTS, "points"), (CELLS, "cells")):
        count = leaf.GetNumberOfElements(association)
        for name in array_names(leaf, association):
            if len(values := values_of(leaf, association, name)) != count:
                return f"its array '{name}' has {len(values)} values for {count} {noun}"
    if not leaf.IsA("vtkPointSet"):
        return ""
    if not numpy.isfinite(points_of(leaf)).all():
        return "some of its points have NaN or infinite coordinates"
    is_surface = leaf.IsA("vtkPolyData")
    for cells in (
        [leaf.GetPolys(), leaf.GetLines()]
        if is_surface
        else [leaf.GetCells()]
        if leaf.IsA("vtkUnstructuredGrid")
        else []
    ):
        nodes = (
            vtk_to_numpy(cells.GetConnectivityArray()) if cells and cells.GetNumberOfCells() else numpy.zeros(1, int)
        )
        if nodes.min() < 0 or nodes.max() >= max(1, leaf.GetNumberOfPoints()):
            wrong = nodes.max() if nodes.min() >= 0 else nodes.min()
            return f"a cell names the point {wrong}, and there are {leaf.GetNumberOfPoints()}, counted from 0"
    return ""


def first_fault(data: Any) -> str:
    return next(filter(None, (fault_of(leaf) for _, leaf in leaves(data))), "")
