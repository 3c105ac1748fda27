"""Runs in pvpython, for bench.py: measuring unstructured meshes, against the filters that a user would chain.

It takes a kind of cell and a number of cells, and prints a line of JSON for each quantity.
"""

import json
import pathlib
import re
import statistics
import sys
import time

import numpy
import paraview_post as post
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkUnstructuredGrid

# A type, and the cells that a cube is split into, by its corners in a voxel's order.
KINDS = {
    "hexahedra": (12, [[0, 1, 3, 2, 4, 5, 7, 6]]),
    "voxels": (11, [[0, 1, 2, 3, 4, 5, 6, 7]]),
    "tetrahedra": (10, [[0, 1, 3, 7], [0, 3, 2, 7], [0, 2, 6, 7], [0, 6, 4, 7], [0, 4, 5, 7], [0, 5, 1, 7]]),
}


def mesh_of(kind, count):
    cell_type, parts = KINDS[kind]
    side = round((count / len(parts)) ** (1 / 3)) + 1
    ids = numpy.arange(side**3).reshape(side, side, side)[:-1, :-1, :-1].ravel()
    corners = numpy.array([x + side * (y + side * z) for z in (0, 1) for y in (0, 1) for x in (0, 1)])
    xyz = numpy.indices([side] * 3).reshape(3, -1)[::-1].T / (side - 1)
    xyz = xyz if kind == "voxels" else xyz + 0.02 * numpy.sin(5 * xyz[:, [1, 2, 0]])
    points, cells, grid = vtkPoints(), vtkCellArray(), vtkUnstructuredGrid()
    points.SetData(numpy_to_vtk(numpy.ascontiguousarray(xyz, "f4"), deep=True))
    nodes = (ids[:, None] + corners[numpy.ravel(parts)]).ravel()
    offsets = numpy.arange(0, len(nodes) + 1, len(parts[0]))
    cells.SetData(numpy_to_vtkIdTypeArray(offsets, deep=True), numpy_to_vtkIdTypeArray(nodes, deep=True))
    grid.SetPoints(points)
    grid.SetCells(cell_type, cells)
    pressure = numpy_to_vtk((2 + numpy.sin(4 * xyz).sum(axis=1)).astype("f4"), deep=True)
    pressure.SetName("p")
    grid.GetPointData().AddArray(pressure)
    return grid


def as_source(data):
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    source.UpdatePipeline()
    return source


def memory(name):
    return int(re.search(name + r":\s+(\d+)", pathlib.Path("/proc/self/status").read_text())[1])


def seconds_of(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def seconds_of_chain(make):
    """Making the proxies does not count."""
    filters = make()
    seconds = sum(seconds_of(made.UpdatePipeline) for made in filters)
    for made in reversed(filters):
        simple.Delete(made)
    return seconds


def compare(name, ours, make, rounds):
    pairs = [(seconds_of(ours), seconds_of_chain(make)) for _ in range(rounds)]
    print(json.dumps([name, *(statistics.median(column) for column in zip(*pairs))]), flush=True)


def main(kind, count):
    grid, rounds = mesh_of(kind, count), 5 if count < 5e6 else 3
    source = as_source(grid)
    post.measure(simple.Sphere())  # Loads the modules.
    pathlib.Path("/proc/self/clear_refs").write_text("5")  # The peak starts again.
    before = memory("VmRSS")
    post.measure(source, "p")
    print(json.dumps(["memory", memory("VmHWM") - before, grid.GetActualMemorySize()]), flush=True)
    compare("integral", lambda: post.measure(source, "p"), lambda: [simple.IntegrateVariables(source)], rounds)

    def sliced():
        cut = simple.Slice(source)
        cut.SliceType.Origin, cut.SliceType.Normal = [0.503] * 3, [3, 2, 1]
        return [cut, simple.IntegrateVariables(cut)]

    def described():
        return [simple.Histogram(source, SelectInputArray=["POINTS", "p"]), simple.IntegrateVariables(source)]

    compare("plane", lambda: post.measure(source, "p", plane=[0.503] * 3 + [3, 2, 1]), sliced, rounds)
    compare("statistics", lambda: post.statistics(source, "p"), described, rounds)
    wall = simple.ExtractSurface(source)
    wall.UpdatePipeline()

    def pushed():
        normals = (getattr(simple, "SurfaceNormals", None) or simple.GenerateSurfaceNormals)(wall)
        stress = simple.Calculator(normals, Function="-p * Normals")
        return [normals, stress, simple.IntegrateVariables(stress)]

    compare("force", lambda: post.measure(wall, "p", force=True), pushed, rounds)


main(sys.argv[1], float(sys.argv[2]))
