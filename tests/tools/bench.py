"""The benchmarks of docs/performance.md. Arguments choose among them by name."""

import functools
import json
import os
import pathlib
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time

import bench_cases
import harness
from harness import Mcp, ParaView, resident_megabytes, until

SLICES = """w = Wavelet(WholeExtent=[-60, 60] * 3); Show(w)
for i in range(9):
    s = Slice(w); s.SliceType.Origin = [10 * i - 40, 0, 0]; ColorBy(Show(s), ('POINTS', 'RTData'))
Render()"""
missed = []


def report(name, value, unit, *, most=None, least=None, detail=""):
    met = (most is None or value <= most) and (least is None or value >= least)
    bound = f"at most {most}" if most is not None else f"at least {least}" if least is not None else "no bound"
    print(f"{'ok  ' if met else 'MISS'} {name}: {value:,.2f} {unit} ({bound}) {detail}", flush=True)
    missed.extend([] if met else [name])


def once(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def median(action, times):
    return statistics.median(once(action) for _ in range(times))


def ratio(name, first, second, most, before_second=lambda: None):
    """Measured call by call in turns, so that the machine's moods meet both alike."""
    pairs = [(once(first), before_second(), once(second))[::2] for _ in range(400)]
    a, b = (statistics.median(column) for column in zip(*pairs))
    report(name, a / b, "x", most=most, detail=f"{a:.2f} ms against {b:.2f} ms")


def stored_bytes(home):
    with sqlite3.connect(home / "history.db") as database:
        pages, free, size = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
        )
        return (pages - free) * size - database.execute("SELECT total(length(data)) FROM pictures").fetchone()[0]


def settled(wire, code):
    wire.run(code)
    time.sleep(2)
    return wire


def server(folder):
    def start():
        with Mcp(folder / "home") as mcp:
            mcp.request("tools/list")
            sizes.append(resident_megabytes(mcp.process.pid))
            times.append((time.perf_counter() - began) * 1000)

    sizes, times = [], []
    for _ in range(21):
        began = time.perf_counter()
        start()
    report("server: start to tools/list", statistics.median(times), "ms", most=30)
    report("server: memory", max(sizes), "MB", most=15)


def snapshots(folder):
    def restore_time(wire, times):
        def timed():
            step = wire.run("FindSource('Slice9').SliceType.Origin = [45, 0, 0]; Render()")
            return once(lambda: (wire.restore(step), wire.run("Render()") if times > 1 else None))

        return statistics.median(timed() for _ in range(times))

    with ParaView(folder / "slow", PARAVIEW_MCP_SNAPSHOTS="smstate") as paraview:
        wire = settled(paraview.connect(), SLICES)
        slow_pass, slow_restore = median(lambda: wire.run("pass"), 3), restore_time(wire, 1)
    with ParaView(folder / "native") as paraview:
        wire = settled(paraview.connect(), SLICES)
        fast_pass = once(lambda: [wire.run("pass") for _ in range(1000)]) / 1000  # The mean, so that repaints count.
        report(
            "pass, against smstate",
            slow_pass / fast_pass,
            "x faster",
            least=500,
            detail=f"{fast_pass:.2f} ms against {slow_pass:,.0f} ms",
        )
        paraview.by_hand("runs = oracle.count_runs(FindSource('Wavelet1'))")
        fast_restore = restore_time(wire, 7)
        report(
            "restore with its render, against smstate without",
            slow_restore / fast_restore,
            "x faster",
            least=25,
            detail=f"{fast_restore:.0f} ms against {slow_restore:,.0f} ms",
        )
        report("upstream filters run again", len(paraview.by_hand("runs")), "times", most=0)
        places = iter(range(41, 60))
        edit = "FindSource('Slice9').SliceType.Origin = [{}, 0, 0]"
        editing = median(lambda: (wire.run(edit.format(next(places))), wire.run("Render()")), 7)
        report("restore, against making that edit", fast_restore / editing, "x", detail=f"against {editing:.0f} ms")
        report("inspection of ten sources", median(lambda: wire.call("inspect_pipeline"), 21), "ms", most=50)
        wire.run("d = GetDisplayProperties(FindSource('Slice9'))")
        before = stored_bytes(paraview.home)
        for number in range(300):
            wire.run(f"d.Ambient = {number / 1000}")
        report("stored for a one-property step", (stored_bytes(paraview.home) - before) / 300, "bytes", most=4096)


def rendering(folder):
    def cpu_seconds():
        fields = pathlib.Path(f"/proc/{paraview.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def cost(edit, **options):
        """The CPU time until ParaView is idle again, against that of the code."""
        start = cpu_seconds()
        own = float(wire.run(f"t = process_time(); {edit}; Render(); process_time() - t", **options)["value"])
        time.sleep(1.5)
        return (cpu_seconds() - start) / own

    scene = """from time import process_time
w = Wavelet(WholeExtent=[-70, 70] * 3); Show(w); c = Contour(w, Isosurfaces=[120, 150, 180], ComputeScalars=1)
d = Show(c); ColorBy(d, ('POINTS', 'RTData')); d.SetScalarBarVisibility(GetActiveView(), True); ResetCamera()"""
    with ParaView(folder / "home") as paraview:
        wire = settled(paraview.connect(), scene)
        for name, edit in (("color", "d.Ambient += 0.01"), ("isovalue", "c.Isosurfaces[0] += 1")):
            for options, most in (({}, 1.2 if name == "color" else 1.3), ({"screenshot": True}, 2.2)):
                title = f"an edit of a heavy contour's {name}{' with a screenshot' * bool(options)}, against its code"
                report(title, statistics.median(cost(edit, **options) for _ in range(5)), "x", most=most)


def figures(folder):
    scene = """from time import perf_counter
c = Contour(Wavelet(WholeExtent=[-70, 70] * 3), Isosurfaces=[120, 150, 180], ComputeScalars=1); v = GetActiveView()
d = Show(c); ColorBy(d, ('POINTS', 'RTData')); d.SetScalarBarVisibility(v, True); v.CameraPosition = [3, 2, 4]
ResetCamera(); size = list(post.figure('first.png', v).canvas.get_width_height())"""
    calls = "post.figure('a.png', v)", "SaveScreenshot('b.png', v, ImageResolution=[side // 4 * 4 for side in size])"
    with ParaView(folder / "home") as paraview:
        wire = settled(paraview.connect(), scene)
        pairs = [[once(functools.partial(wire.run, call + "; None")) for call in calls] for _ in range(5)]
        ours, theirs = (statistics.median(column) for column in zip(*pairs))
        detail = f"{ours:.0f} ms against {theirs:.0f} ms"
        report("post.figure, against SaveScreenshot at its size", ours / theirs, "x", most=1.5, detail=detail)


def movies(folder):
    scene = """v = GetActiveView(); d = Show(Wavelet(WholeExtent=[-40, 40] * 3), Representation='Surface')
ColorBy(d, ('POINTS', 'RTData')); v.CameraPosition = [3, 2, 4]; ResetCamera()
post.movie('first.gif', v, orbit=True, frames=2); size = list(__import__('PIL.Image').Image.open('first.gif').size)
scene = GetAnimationScene(); scene.PlayMode, scene.NumberOfFrames = 'Sequence', 72"""
    calls = (
        "post.movie('a.mp4', v, orbit=True)",
        "SaveAnimation('b.png', v, ImageResolution=[n // 4 * 4 for n in size])",
    )
    with ParaView(folder / "home") as paraview:
        wire = settled(paraview.connect(), scene)
        ours, theirs = (median(functools.partial(wire.run, call), 3) for call in calls)
        detail = f"{ours:.0f} ms against {theirs:.0f} ms"
        report("post.movie of 72 frames, against SaveAnimation", ours / theirs, "x", most=1.3, detail=detail)


def states(folder):
    case = shutil.copytree(harness.SOURCE / "tests/fixtures/runs/step", folder / "case")
    for time_folder in (case / f"0.{number:04}1" for number in range(1000)):
        time_folder.mkdir()
        for name in range(20):
            (time_folder / f"field{name}").write_text("0")
    with ParaView(folder / "home") as paraview:
        wire = paraview.connect()
        wire.run(f"case = post.open('{case}')")
        for step in range(10):
            wire.run(f"for n in range(10): post.measure(case, 'p', point=[0.1, 0.03, 0.005], name=f'p{step}{{n}}')")
        time.sleep(3)
        assert [one["state"] for one in wire.call("get_results")["results"]] == ["current"] * 100
        ours = median(lambda: wire.call("get_results"), 21)
        for words, most in (([], None), (["-size", "+0"], 2)):
            find = median(lambda: subprocess.run(["find", case, *words], stdout=subprocess.DEVNULL), 21)
            name = f"states of 100 results on 20,000 files, against find {' '.join(words)}"
            report(name, ours / find, "x", most=most, detail=f"{ours:.0f} ms against {find:.0f} ms")


def meshes(folder):
    script = harness.SOURCE / "tests/tools/bench_measuring.py"
    variables = harness.environment(folder / "home", PYTHONPATH=f"{harness.BUILD}/lib/paraview-mcp/python")
    for count in (10**6, 10**7):
        for kind in ("hexahedra", "tetrahedra", "voxels"):
            lines = subprocess.check_output(["pvpython", "--dr", "--no-mpi", script, kind, str(count)], env=variables)
            for name, ours, theirs in map(json.loads, lines.splitlines()):
                most = 0.5 if name == "memory" else 1 if (name, kind) == ("integral", "hexahedra") else 2
                against = "the mesh's" if name == "memory" else "ParaView's filters"
                detail = (
                    f"{ours:,} kB against {theirs:,} kB" if name == "memory" else f"{ours:.3f} s against {theirs:.3f} s"
                )
                report(f"{name} of {count:,} {kind}, against {against}", ours / theirs, "x", most=most, detail=detail)


def variants(folder):
    def directly():
        for level in levels:
            wire.run(f"c.Isosurfaces = [{level}]", screenshot=True)

    def as_variants():
        wire.call("try_variants", code="c.Isosurfaces = [level]", variable="level", values=levels)

    levels = list(range(120, 200, 10))
    scene = "w = Wavelet(WholeExtent=[-50, 50] * 3); w.UpdatePipeline(); c = Contour(w); Show(c); ResetCamera()"
    with ParaView(folder / "home") as paraview:
        wire = settled(paraview.connect(), scene)
        paraview.by_hand("runs = oracle.count_runs(FindSource('Wavelet1'))")
        direct, tried = (statistics.median(each) for each in zip(*[(once(directly), once(as_variants)) for _ in "123"]))
        detail = f"{tried:,.0f} ms against {direct:,.0f} ms"
        report("eight variants, against those edits with their pictures", tried / direct, "x", most=1.3, detail=detail)
        report("upstream filters that they run", len(paraview.by_hand("runs")), "times", most=0)


def opening(folder):
    library = harness.BUILD / "lib/paraview-mcp/python"
    command = ["pvpython", "--dr", "--no-mpi", harness.SOURCE / "tests/tools/bench_opening.py", folder]
    output = subprocess.check_output(
        command, env=harness.environment(folder / "home", PYTHONPATH=str(library)), text=True
    )
    for name, ours, theirs in map(json.loads, output.splitlines()):
        most = 1.2 if name.startswith("post.open") else 11 if name.endswith("200") else 1.3
        report(name, ours / theirs, "x", most=most, detail=f"{ours:.2f} s against {theirs:.2f} s")


def measuring(folder):
    with ParaView(folder / "home") as paraview:
        wire = settled(paraview.connect(), "w = Wavelet(WholeExtent=[0, 215] * 3); w.UpdatePipeline()")
        wire.run("k = Calculator(w, ResultArrayName='k', Function='exp(RTData / 8)'); k.UpdatePipeline()")
        for kind, source, array in (("floats", "Wavelet1", "RTData"), ("skewed doubles", "Calculator1", "k")):
            code = f"""import time; h = Histogram(FindSource({source!r}), SelectInputArray=['POINTS', {array!r}])
t = time.perf_counter(); h.UpdatePipeline(); t = time.perf_counter() - t; Delete(h); t * 1000"""
            theirs = statistics.median(float(wire.value(code)) for _ in range(5))
            ours = median(lambda: wire.call("array_statistics", source=source, array=array), 5)
            detail = f"{ours:.0f} ms against {theirs:.0f} ms"
            report(f"statistics of 10^7 {kind}, against Histogram", ours / theirs, "x", most=3, detail=detail)


def tables(folder):
    def peak_megabytes():
        return int(re.search(r"VmHWM:\s+(\d+)", pathlib.Path(f"/proc/{paraview.pid}/status").read_text())[1]) / 1024

    for megabytes in (5, 50):
        file = folder / f"{megabytes}.dat"
        row = "{0} {1:.6E} {1:.6E} {1:.6E}\n".format
        file.write_text("# t u v w\n" + "".join(row(i, i / 7) for i in range(megabytes * 10**6 // 46)))
        with ParaView(folder / f"home{megabytes}", "--headless") as paraview:
            wire = settled(paraview.connect(), "CSVReader")
            before = peak_megabytes()
            # The property is wrong, so that the step ends before ParaView reads what we have cleaned.
            ours = once(lambda: wire.call("open_data", path=str(file), properties={"Nothing": 0}))
            cleaning = peak_megabytes() - before
            whole = once(lambda: wire.call("open_data", path=str(file)))
            with_read = (peak_megabytes() - before) / megabytes
            detail = f"{ours:,.0f} ms; with ParaView's read, {with_read:.1f}x and {whole:,.0f} ms"
            title = f"memory to clean a table of {megabytes} MB, against its size"
            report(title, cleaning / megabytes, "x", most=5, detail=detail)


def scaling(folder):
    with ParaView(folder / "small") as small, ParaView(folder / "large") as large:
        one, many = settled(small.connect(), "Show(Sphere())"), large.connect()
        settled(many, "Show(Sphere())")
        for _ in range(10_000):
            many.run("pass")
        time.sleep(2)

        def keep_short():
            if one.call("get_history", limit=1)["total"] >= 20:
                one.call("reset_session")

        passes = [functools.partial(wire.run, "pass") for wire in (many, one)]
        ratio("pass at 10,000 entries, against about 10", *passes, most=1.2, before_second=keep_short)
        settled(many, "for i in range(99): Show(Sphere(Center=[i, 0, 0]))")
        ratio("pass with 100 sources, against 1", *passes, most=2)


def panel(folder):
    with ParaView(folder / "home") as paraview:
        wire = settled(paraview.connect(), "s = Sphere(); Show(s)")
        lines = [f"print('Line {n} of the sphere, whose radius is now', s.Radius * {n} / 7, 9**13)" for n in range(29)]
        settled(wire, "\n".join(["s.Radius = 2", *lines]))  # 30 lines, and 2 KB of output.
        paraview.ui("invoke", "ParaViewMCPDock", slot="hide")
        with sqlite3.connect(paraview.home / "history.db") as database:  # 50,000 copies of that step.
            names = [row[1] for row in database.execute("PRAGMA table_info(steps)")]
            columns = ", ".join(name for name in names if name not in ("id", "parent", "picture"))
            numbers = "WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)"
            database.execute(
                f"""INSERT INTO steps(id, parent, picture, {columns})
                {numbers} SELECT i, i - 1, 3 + i % 1000, {columns} FROM n, steps WHERE id = 2"""
            )
            copies = database.execute(  # More than the panel keeps at hand.
                f"""INSERT INTO pictures {numbers} SELECT i, data FROM n, pictures
                WHERE i < 1003 AND id = (SELECT picture FROM steps WHERE id = 2)"""
            )
            assert copies.rowcount == 1000
            database.execute("UPDATE steps SET request = 1 + id / 10 WHERE id > 2")
        wire.restore({"entry_id": 50_000}, "after")
        with sqlite3.connect(paraview.home / "history.db") as database:  # It is indexed while ParaView is idle.
            query = "SELECT up_to >= 49000 FROM indexed"
            indexing = once(lambda: until(lambda: database.execute(query).fetchone()[0], 900))
        report("panel: indexing all that in the background", indexing / 1000, "s")
        time.sleep(1)
        before = resident_megabytes(paraview.pid)
        report("panel: opening on 50,000 steps", paraview.ui("time_click", "ParaViewMCPButton"), "ms", most=200)
        for pixels in (60, 700):
            frames = sorted(paraview.ui("time_scrolling", "@popup/StepList", pixels=pixels))
            report(f"panel: a frame, scrolling {pixels} px (95th percentile)", frames[189], "ms", most=16)
        wire.call("reset_session")  # What is searched for is now in another recording.
        searches = [
            paraview.ui("time_search", "@popup/HistoryView", text=text)
            for text in ("radius", "nowhere", "sphere now", "s")
        ]
        report("panel: slowest of four searches", max(searches), "ms", most=100)
        report("panel: memory", resident_megabytes(paraview.pid) - before, "MB", most=50)


def data_size(folder):
    with (
        harness.pvserver(folder / "a") as (small_port, _),
        harness.pvserver(folder / "b") as (large_port, _),
        ParaView(folder / "a", arguments=[f"--url=cs://127.0.0.1:{small_port}"]) as small,
        ParaView(folder / "b", arguments=[f"--url=cs://127.0.0.1:{large_port}"]) as large,
    ):
        scene = "w = Wavelet(WholeExtent=[0, {}] * 3); d = Show(w); Render()"
        few, many = settled(small.connect(), scene.format(21)), settled(large.connect(), scene.format(464))
        for name, action in (
            ("snapshot", lambda wire: wire.call("verify_snapshot")),
            ("inspection", lambda wire: wire.call("inspect_pipeline")),
        ):
            title = f"{name} on {harness.RANKS} ranks, 10^8 points against 10^4"
            ratio(title, lambda: action(many), lambda: action(few), most=1.2)
        log = folder / "runs"
        script = f"open({str(log)!r}, 'a').write('.')"
        many.run(f"p = ProgrammableFilter(w, Script={script!r}); d = Show(p); Render()")
        before = log.read_text()
        many.run("d.AmbientColor = [1, 0, 0]; Render()")
        many.call("undo")
        many.run("Render()")
        report("filters run by undoing a color change there", len(log.read_text()) - len(before), "times", most=0)


def stopping(folder):
    with ParaView(folder / "home") as paraview:
        wire, other, waits = paraview.connect(), paraview.connect(), []
        for code in (
            "while True: pass",
            "import time; time.sleep(99)",
            "import time\nwhile True:\n try: time.sleep(99)\n except: pass",
        ):
            request = wire.send("execute_python", code=code)
            other.wait_until_running()
            waits.append(once(lambda: (other.call("cancel"), wire.result(request))))
            request = wire.send("execute_python", code=code)
            until(lambda: paraview.get("ParaViewMCPStopStep", "visible"))
            click = ["xdotool", "mousemove", *map(str, paraview.ui("centre", "ParaViewMCPStopStep")), "click", "1"]
            waits.append(once(lambda: (subprocess.run(click, check=True), wire.result(request))))
        report("slowest stop, by cancel or by the button", max(waits), "ms", most=1000)


def soak(folder):
    def command(wire, index):
        kind = index % 50
        if index % 250 == 0:
            return wire.call("capture_screenshot", width=64, height=48)
        if index % 250 == 20:
            return wire.run("Delete(Cone())")
        if kind == 1:
            return wire.call("undo")
        if kind < 8:
            return wire.call("inspect_pipeline")
        if kind < 12:
            return wire.call("get_history", limit=5)
        if kind < 16:
            return wire.attempt("1 / 0")
        return wire.run(f"s.Radius = {index + 1}" if kind < 20 else f"print('x' * 500); {index}")

    def work(number, count):
        wire = paraview.connect(client=f"soak{number}", session=os.urandom(4).hex())
        for index in range(count):
            answered.append(command(wire, index) is not None)

    def phase(count):
        threads = [threading.Thread(target=work, args=(number, count)) for number in range(4)]
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
        return resident_megabytes(paraview.pid)

    answered = []
    with ParaView(folder / "home") as paraview:
        wire = paraview.connect()
        wire.run("import builtins; builtins.s = Sphere(); Show(s)")
        wire.call("reset_session")  # So that no undo takes the sphere away.
        warm = phase(250)
        answered.clear()
        report("soak: growth over 10,000 commands", phase(2500) - warm, "MB", most=50)
        report("soak: replies lost", 10_000 - sum(answered), "", most=0)


def growth(folder):
    with ParaView(folder / "home") as paraview:
        wire = settled(paraview.connect(), "import time; s = Sphere()")

        def saving(count, extension):
            """The milliseconds of the whole command, and of what follows its code."""
            target = tempfile.mkdtemp(dir=folder)
            code = f"t = time.monotonic()\nfor i in range({count}): SaveData(f'{target}/out_{{i}}.{extension}', s)\n"
            own = []
            whole = once(lambda: own.append(float(wire.value(code + "time.monotonic() - t")) * 1000))
            return whole, whole - own[0]

        for extension in ("vtp", "pvtp"):
            before = [saving(200, extension) for _ in range(3)]
            many = saving(2000, extension)
            few = list(map(statistics.mean, zip(*before, *(saving(200, extension) for _ in range(3)))))
            for part, name, most in ((0, f"2,000 .{extension} files into one folder", 12), (1, "after the code", None)):
                detail = f"{many[part]:,.0f} ms against {few[part]:,.0f} ms"
                report(name + ", against 200", many[part] / few[part], "x", most=most, detail=detail)


def restoring(folder):
    scene = "w{0} = Wavelet(WholeExtent=[-30, 30] * 3, Maximum={0}); k{0} = Clip(w{0}); d{0} = Show(k{0})"
    with ParaView(folder / "home") as paraview:
        wire, sizes = paraview.connect(), []
        for index in range(30):
            step = wire.run(scene.format(index + 1))
            deletion = wire.run(f"Delete(k{index + 1}); Delete(w{index + 1})")
            wire.restore(step, "after")
            wire.restore(deletion, "after")
            if index in (4, 29):
                time.sleep(2)
                sizes.append(resident_megabytes(paraview.pid))
        detail = f"{sizes[1]:.0f} MB against {sizes[0]:.0f} MB"
        report("memory after restoring 30 scenes, against 5", sizes[1] / sizes[0], "x", most=1.3, detail=detail)


def cases(folder):
    bench_cases.cases(folder, report)


def main():
    functions = (server, snapshots, rendering, variants, measuring, tables, scaling, growth, restoring, panel)
    functions += (figures, movies, states, meshes, opening, cases, data_size, stopping, soak)
    benchmarks = {function.__name__: function for function in functions}
    if unknown := set(sys.argv[1:]) - set(benchmarks):
        sys.exit(f"unknown benchmark {', '.join(unknown)}; choose from {', '.join(benchmarks)}")
    with harness.desktop():
        for name in sys.argv[1:] or benchmarks:
            with tempfile.TemporaryDirectory() as folder:
                benchmarks[name](pathlib.Path(folder))
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)


main()
