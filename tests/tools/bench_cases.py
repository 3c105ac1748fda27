"""`run_cases` against one pvpython that loops over the same cases with the same code."""

import contextlib
import pathlib
import subprocess
import threading
import time

import cylinder
import harness

AROUND = 1080  # Points around the cylinder, for 233,000 cells.
TASK = """flow = XMLUnstructuredGridReader(FileName='{case}/flow.vtu')
vortex = Gradient(flow, ScalarArray=['POINTS', 'U'], ComputeVorticity=1, ComputeGradient=0)
post.result('suction', post.measure(flow, 'p', where='y > 0')['mean'], 'Pa')
post.result('vorticity', post.measure(vortex, 'Vorticity')['rms'], '1/s')
"""
LOOP = """from paraview.simple import *
import paraview_post as post
for case in {cases}:
    exec({task!r}.format(case=case))
    Delete(vortex); Delete(flow)
"""
ONE_THREAD = {"VTK_SMP_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def megabytes_with_children(pid):
    with contextlib.suppress(OSError, TypeError):  # It may have just ended.
        threads = pathlib.Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for thread in threads for child in thread.read_text().split()]
        return harness.resident_megabytes(pid) + sum(map(megabytes_with_children, children))
    return 0


def timed_study(paraview, wire, cases, output):
    """Gives the seconds, and the most memory that ParaView and its workers held together."""
    sizes, done = [], threading.Event()

    def watch():
        while not done.wait(0.25):
            sizes.append(megabytes_with_children(paraview.pid))

    threading.Thread(target=watch).start()
    start = time.perf_counter()
    result = wire.call("run_cases", cases=list(map(str, cases)), output=str(output))
    done.set()
    assert all(case["status"] == "ok" for case in result["cases"]) and result["ok"], result
    return time.perf_counter() - start, max(sizes, default=0)


def cases(folder, report):
    runs = cylinder.write(folder / "runs", f"write_run(runs / 'run_0', 10, 10, around={AROUND})")
    many = [runs / f"run_{number}" for number in range(400)]
    for case in many[1:]:
        case.mkdir()
        (case / "flow.vtu").hardlink_to(many[0] / "flow.vtu")
    (folder / "loop.py").write_text(LOOP.format(cases=list(map(str, many[:40])), task=TASK))
    variables = harness.environment(
        folder / "plain", PYTHONPATH=f"{harness.BUILD}/lib/paraview-mcp/python", **ONE_THREAD
    )
    start = time.perf_counter()
    subprocess.run(["pvpython", "--dr", "--no-mpi", folder / "loop.py"], env=variables, check=True, capture_output=True)
    loop = time.perf_counter() - start

    with harness.ParaView(folder / "home", **ONE_THREAD) as paraview:
        wire = paraview.connect()
        wire.socket.settimeout(None)
        wire.run(TASK.format(case=many[0]), fresh=True)
        first, memory = timed_study(paraview, wire, many[:40], folder / "study")
        report(
            "40 cases: a loop in pvpython, against run_cases",
            loop / first,
            "x",
            least=1.5,
            detail=f"{loop:.1f} s against {first:.1f} s",
        )
        again, _ = timed_study(paraview, wire, many[:40], folder / "study")
        report("the same again, against the first run", 100 * again / first, "%", most=5, detail=f"{again:.2f} s")
        large, large_memory = timed_study(paraview, wire, many, folder / "large")
        report("400 cases, against 40", large / first, "x", most=11, detail=f"{large:.0f} s")
        report(
            "their memory",
            large_memory / memory,
            "x",
            most=1.15,
            detail=f"{large_memory:.0f} MB against {memory:.0f} MB",
        )
