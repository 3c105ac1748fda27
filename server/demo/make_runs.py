"""Writes runs of potential flow past a spinning cylinder, as a solver would. The lift of each is rho * U * Gamma."""

import json
import pathlib

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import VTK_LINE, VTK_QUAD, vtkUnstructuredGrid
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridWriter

RHO = 1.2


def write_run(folder: pathlib.Path, speed: float, gamma: float, radius: float = 0.5, around: int = 240) -> None:
    """Writes the field as flow.vtu, the cylinder's wall as wall.vtu, and the free stream as inflow.json."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "inflow.json").write_text(json.dumps({"U": speed, "rho": RHO}))
    for name, rings in (("flow.vtu", around // 5), ("wall.vtu", 1)):
        z = np.outer(radius * np.geomspace(1, 4, rings), np.exp(2j * np.pi * np.arange(around) / around)).ravel()
        velocity = np.conj(speed * (1 - radius**2 / z**2) + 1j * gamma / (2 * np.pi * z))
        points, grid = vtkPoints(), vtkUnstructuredGrid()
        points.SetData(numpy_to_vtk(np.column_stack([z.real, z.imag, 0 * z.real]), deep=True))
        grid.SetPoints(points)
        for here in range(max(rings - 1, 1) * around):
            beside = here + 1 if (here + 1) % around else here + 1 - around
            corners = [here, beside] if rings == 1 else [here, here + around, beside + around, beside]
            grid.InsertNextCell(VTK_LINE if rings == 1 else VTK_QUAD, len(corners), corners)
        pressure = RHO / 2 * (speed**2 - abs(velocity) ** 2)
        for key, values in (("p", pressure), ("U", np.column_stack([velocity.real, velocity.imag, 0 * z.real]))):
            array = numpy_to_vtk(values, deep=True)
            array.SetName(key)
            grid.GetPointData().AddArray(array)
        writer = vtkXMLUnstructuredGridWriter()
        writer.SetFileName(str(folder / name))
        writer.SetInputData(grid)
        writer.Write()


def write_runs(folder: pathlib.Path) -> None:
    """The last run stopped while it was writing its field. Beside the runs, the first is written on three meshes."""
    for number in range(1, 6):
        write_run(folder / f"spin_{number}", speed=10, gamma=10 * number)
    for name, around in (("coarse", 30), ("medium", 60), ("fine", 120)):
        write_run(folder.with_name("meshes") / name, speed=10, gamma=10, around=around)
    cut_short = folder / "spin_5" / "flow.vtu"
    cut_short.write_bytes(cut_short.read_bytes()[:100_000])
