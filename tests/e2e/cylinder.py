"""Studies of potential flow past a spinning cylinder, whose lift is rho * U * Gamma."""

import subprocess

from harness import PATIENCE, SOURCE, environment

RHO = 1.2
# By the case's name: U, Gamma, the radius, and the number of points around it.
RUNS = {
    "run_1": (10, 10, 0.5, 120),
    "run_2": (20, 5, 0.5, 160),
    "run_10": (5, -8, 1.0, 200),
    "truncated": (10, 20, 0.5, 120),
    "diverged": (10, 20, 0.5, 120),
    "renamed": (10, 25, 0.5, 120),
    "series": (10, 30, 0.5, 120),
}
SPOILING = """
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader
def edit(file, change):
    reader, writer = vtkXMLUnstructuredGridReader(), vtkXMLUnstructuredGridWriter()
    reader.SetFileName(str(file)); reader.Update()
    change(reader.GetOutput().GetPointData().GetArray('p'))
    writer.SetFileName(str(file)); writer.SetInputData(reader.GetOutput()); writer.Write()
for name in ('flow.vtu', 'wall.vtu'):
    edit(runs / 'diverged' / name, lambda p: p.SetValue(7, float('nan')))
    edit(runs / 'renamed' / name, lambda p: p.SetName('pressure'))
    file = runs / 'truncated' / name
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
for step, gamma in enumerate((0, 15, 30)):
    write_run(runs / 'series', 10, gamma, 0.5, 120)
    for name in ('flow', 'wall'):
        (runs / 'series' / f'{name}.vtu').rename(runs / 'series' / f'{name}_{step}.vtu')
"""


def lift_of(name):
    return RHO * RUNS[name][0] * RUNS[name][1]


def write(folder, code):
    """Runs code that has `write_run`, and `runs` for the folder."""
    script = folder.parent / "make_runs.py"
    script.write_text(f"{(SOURCE / 'server/demo/make_runs.py').read_text()}\nruns = pathlib.Path('{folder}')\n{code}")
    command = ["pvpython", "--dr", "--no-mpi", script]
    subprocess.run(command, env=environment(folder.parent / "maker"), check=True, timeout=PATIENCE)
    return folder


def write_all(folder):
    return write(folder, f"for name, run in {RUNS}.items(): write_run(runs / name, *run)\n{SPOILING}")


def measure_lift(wire, case, **params):
    """The task without a figure. It reads U from a side file."""
    assert wire.call("open_data", path=f"{case}/wall.vtu", fresh=True, show=False, **params)["ok"]
    wire.run(f"import json\nwith open('{case}/inflow.json') as file: inflow = json.load(file)")
    return wire.run(
        "lift = post.result('lift', post.measure(reader, 'p', force=True)['force'][1], 'N/m')\n"
        "post.result('Gamma', lift / inflow['rho'] / inflow['U'], 'm²/s')"
    )


def draw_pressure(wire, case, file):
    assert wire.call("open_data", path=f"{case}/flow.vtu")["ok"]
    return wire.run(f"SaveScreenshot('{file}', ImageResolution=[240, 180])")
