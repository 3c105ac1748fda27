"""Leaves the cells that cover space once: no halo cells, no overset holes, and no cells under an overset mesh."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy

from .blocks import blocks_of, cell_centers, numbers_in, resampled, set_numbers, shallow_copy, with_blocks, with_cells

# Of a cell that an overset mesh partly covers, this array has the share that is left. Integrals weigh by it.
UNCOVERED = "vtkUncoveredShare"
# By the array that marks halo cells, the highest value that a piece's own cells have.
HALO_MARKS = {"ghostRank": -1, "avtGhostZones": 0, "vtkGhostLevels": 0}
CALCULATED, HOLE, LAST_TYPE = 0, 2, 4  # OpenFOAM's cellTypes.


def halo_of(block: Any) -> Any:
    marks = {name: numbers_in(block.GetCellData(), name) for name in HALO_MARKS}
    return next(
        (values > HALO_MARKS[name] for name, values in marks.items() if values is not None), numpy.zeros(0, bool)
    )


def is_overset(block: Any) -> bool:
    types = numbers_in(block.GetCellData(), "cellTypes")
    is_done = block.GetCellData().HasArray(UNCOVERED)
    return types is not None and not is_done and types.min() == CALCULATED < types.max() <= LAST_TYPE


def surplus_in(data: Any) -> str:
    """What would be removed, in words, or ""."""
    blocks = [block for block in blocks_of(data) if block.IsA("vtkDataSet") and block.GetNumberOfCells()]
    if any(map(is_overset, blocks)):
        return "overset holes, and the cells under an overset mesh,"
    return "halo cells" if any(halo_of(block).any() for block in blocks) else ""


def covered_shares(lower: Any, upper: Any) -> Any:
    """By places between each cell's center and its nodes. A cell counts as all covered only if its nodes are too."""
    offsets, nodes = (
        vtk_to_numpy(one) for one in (lower.GetCells().GetOffsetsArray(), lower.GetCells().GetConnectivityArray())
    )
    counts, corners = numpy.diff(offsets), vtk_to_numpy(lower.GetPoints().GetData())[nodes].astype(float)
    centers, bounds = numpy.repeat(cell_centers(lower), counts, axis=0), numpy.array(upper.GetBounds())
    shares = []
    for outwards in (0.3, 0.7, 0.98):
        places = centers + outwards * (corners - centers)
        is_covered = ((places >= bounds[::2]) & (places <= bounds[1::2])).all(axis=1)
        if is_covered.any():
            is_covered[is_covered] = numbers_in(resampled(upper, places[is_covered]), "vtkValidPointMask") != 0
        shares.append(numpy.add.reduceat(is_covered.astype(float), offsets[:-1]) / counts)
    return 0.5 * shares[0] + 0.45 * shares[1] + 0.05 * shares[2]


def without_overset(block: Any) -> Any:
    """Where meshes overlap, that of the higher zone counts, since it is the one that follows the body."""
    live = with_cells(block, numbers_in(block.GetCellData(), "cellTypes") != HOLE)
    zones, left = numbers_in(live.GetCellData(), "zoneID"), numpy.ones(live.GetNumberOfCells())
    for zone in [] if zones is None else numpy.unique(zones)[:-1]:
        left[zones == zone] = 1 - covered_shares(with_cells(live, zones == zone), with_cells(live, zones > zone))
    set_numbers(live.GetCellData(), UNCOVERED, left)
    return with_cells(live, left > 1e-9)


def covering_once(data: Any) -> Any:
    """A block that is no unstructured grid must keep its type, so its halo cells are hidden instead."""

    def of(block: Any) -> Any:
        if not block.IsA("vtkDataSet") or not block.GetNumberOfCells():
            return block
        is_loose = block.IsA("vtkUnstructuredGrid") or data.IsA("vtkCompositeDataSet")
        if (halo := halo_of(block)).any() and not is_loose:
            set_numbers((block := shallow_copy(block)).GetCellData(), "vtkGhostType", halo.astype(numpy.uint8) * 32)
        elif halo.any():
            block = with_cells(block, ~halo)
        return without_overset(block) if is_loose and block.GetNumberOfCells() and is_overset(block) else block

    return with_blocks(data, list(map(of, blocks_of(data))))


def run(algorithm: Any) -> None:
    algorithm.GetOutputDataObject(0).ShallowCopy(covering_once(algorithm.GetInputDataObject(0, 0)))
