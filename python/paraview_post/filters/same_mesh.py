"""Joins blocks that have the same mesh and different fields, as FEniCS and others write them."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy

from .blocks import blocks_of, shallow_copy, with_blocks


def field_names(block: Any) -> set[tuple[int, str]]:
    groups = [block.GetAttributes(association) for association in (0, 1)]
    names = {
        (at, group.GetArrayName(index)) for at, group in enumerate(groups) for index in range(group.GetNumberOfArrays())
    }
    return {(association, name) for association, name in names if name and not name.startswith("vtk")}


def have_one_mesh(a: Any, b: Any) -> bool:
    parts: list[Any] = [lambda one: one.GetPoints().GetData()] * a.IsA("vtkPointSet")
    parts += [lambda one: one.GetCells().GetConnectivityArray()] * a.IsA("vtkUnstructuredGrid")
    return all(numpy.array_equal(vtk_to_numpy(part(a)), vtk_to_numpy(part(b))) for part in parts)


def joined(data: Any) -> Any:
    """Gives the data itself if it has no such blocks. Blocks with a field in common are of other times, and stay."""
    blocks = blocks_of(data)
    firsts: dict[object, int] = {}
    for at, block in enumerate(blocks):
        if len(blocks) > 1 and block.IsA("vtkDataSet") and block.GetNumberOfCells():
            key = block.GetClassName(), block.GetNumberOfPoints(), block.GetNumberOfCells(), block.GetBounds()
            first = firsts.setdefault(key, at)
            if (
                first != at
                and not field_names(block) & field_names(blocks[first])
                and have_one_mesh(block, blocks[first])
            ):
                blocks[first], blocks[at] = shallow_copy(blocks[first]), None
                for association, name in sorted(field_names(block)):
                    blocks[first].GetAttributes(association).AddArray(
                        block.GetAttributes(association).GetAbstractArray(name)
                    )
    return data if all(blocks) else with_blocks(data, blocks)


def run(algorithm: Any) -> None:
    algorithm.GetOutputDataObject(0).ShallowCopy(joined(algorithm.GetInputDataObject(0, 0)))
