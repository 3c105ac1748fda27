"""Runs in pvpython, for bench.py: opening, and measuring at all times, against ParaView's readers and a plain loop.

It takes a folder, and prints a line of JSON for each pair of times.
"""

import json
import pathlib
import statistics
import sys
import time

import paraview_post as post
from paraview import simple


def seconds_of(action):
    start = time.perf_counter()
    action()
    seconds = time.perf_counter() - start
    for _, source in sorted(simple.GetSources().items(), key=lambda entry: -int(entry[0][1])):
        simple.Delete(source)
    return seconds


def compare(name, ours, theirs, rounds):
    pairs = [(seconds_of(ours), seconds_of(theirs)) for _ in range(rounds)]
    print(json.dumps([name, *(statistics.median(column) for column in zip(*pairs))]), flush=True)


def save_mesh(file, side):
    mesh = simple.Tetrahedralize(simple.Wavelet(WholeExtent=[0, side] * 3))
    seconds_of(lambda: simple.SaveData(str(file), mesh))


def opening(folder, side):
    for name, reader in (("mesh.vtu", "XMLUnstructuredGridReader"), ("mesh.e", "IOSSReader")):
        save_mesh(file := str(folder / name), side)
        plain = lambda: getattr(simple, reader)(FileName=[file]).UpdatePipeline()  # noqa: E731
        compare(f"post.open of {5 * side**3:,} cells in {name}, against its reader", lambda: post.open(file), plain, 5)


def series_of(folder, count):
    entries = "".join(f'<DataSet timestep="{step}" file="step_{step % 2}.vtu"/>' for step in range(count))
    (file := folder / f"{count}.pvd").write_text(
        f'<VTKFile type="Collection"><Collection>{entries}</Collection></VTKFile>'
    )
    return str(file)


def loop(file, make_filter):
    reader = simple.PVDReader(FileName=file)
    last = make_filter(reader)
    for step in reader.TimestepValues:
        last.UpdatePipeline(step)
        simple.servermanager.Fetch(last)


def all_times(folder, side):
    for step in range(2):
        save_mesh(folder / f"step_{step}.vtu", side)
    few, many, size = series_of(folder, 200), series_of(folder, 2000), f"{5 * side**3:,} cells"
    for name, ask, make_filter in (
        ("over_time", lambda file: post.measure(post.open(file), "RTData", over_time=True), simple.IntegrateVariables),
        ("time='all'", lambda file: post.values(post.open(file), "RTData", time="all"), lambda reader: reader),
    ):
        compare(f"{name} on {size}, against a plain loop", lambda: ask(few), lambda: loop(few, make_filter), 3)
        if side < 20:
            compare(f"{name} on {size}, 2,000 steps against 200", lambda: ask(many), lambda: ask(few), 3)


def main(folder):
    post.measure(simple.Sphere())  # Loads the modules.
    opening(folder, 59)
    opening(folder, 126)
    all_times(folder, 16)
    all_times(folder, 35)


main(pathlib.Path(sys.argv[1]))
