"""Ordinary Python works in a step as it does in pvpython, and what goes wrong there stays there."""

import socket
import sqlite3

import pytest
from harness import ParaView, cli

NO_HEAVY_DATA = """<Xdmf Version="3.0"><Domain><Grid><Topology TopologyType="Triangle" NumberOfElements="1">
<DataItem Dimensions="1 3" NumberType="Int" Format="HDF">gone.h5:/cells</DataItem></Topology>
<Geometry GeometryType="XYZ">
<DataItem Dimensions="3 3" Format="HDF">gone.h5:/points</DataItem></Geometry></Grid></Domain></Xdmf>"""


def test_pool_maps_a_function_of_the_step(wire):
    wire.run("import __main__; __main__.square = 'as a Python Calculator leaves it'")
    code = "import multiprocessing\ndef square(x): print(x); return x * x\n"
    code += "with multiprocessing.Pool(2) as pool: squares = pool.map(square, [3])\nsquares"
    result = wire.run(code, timeout_s=30)
    assert (result["value"], result["stdout"]) == ("[9]", "3\n")


def test_class_of_an_earlier_step_is_pickled(wire):
    wire.run("import pickle\nclass Point: x = 1")
    assert wire.value("pickle.loads(pickle.dumps(Point())).x") == "1"


@pytest.mark.parametrize("end, code", [("sys.exit(3)", "3"), ("pass", "0"), ("1 / 0", "1")])
def test_forked_child_ends_with_the_code(wire, end, code):
    wire.run(f"import os, sys\nif not (child := os.fork()): {end}")
    assert wire.value("os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])") == code
    assert [entry["status"] for entry in wire.history()] == ["ok", "ok"]


def test_forked_child_keeps_neither_the_port_nor_the_recording(home, tmp_path):
    with ParaView(home, "--headless") as paraview:
        wait = f"[time.sleep(0.1) for _ in range(600) if not os.path.exists({str(tmp_path / 'done')!r})]"
        child = f"os.setsid(); os.close(1); {wait}"
        paraview.connect().run(f"import os, time\nif not os.fork(): {child}\nelse: time.sleep(0.5)")
        paraview.kill()
        try:
            socket.create_server(("127.0.0.1", paraview.port)).close()
            assert "running" not in cli(home, "history", "--recordings").stdout
        finally:
            (tmp_path / "done").touch()


def test_logging_works_in_later_steps(wire):
    wire.run("import logging; log = logging.Logger('mine'); log.addHandler(logging.StreamHandler())")
    assert wire.run("log.warning('later')")["stderr"] == "later\n"


@pytest.mark.core
def test_output_of_other_programs_is_the_steps_and_in_order(wire):
    code = "import os, subprocess, sys; print(1); subprocess.run(['echo', '2'], stdout=sys.stdout); print(3); "
    assert wire.run(code + "print(os.system('echo 4; exit 2'))")["stdout"] == "1\n2\n3\n4\n512\n"


@pytest.mark.parametrize("call", ["poll(None, 0, 450)", "usleep(450000)"])
def test_wait_in_a_c_library_is_not_cut_short(wire, call):
    assert wire.value(f"import ctypes; ctypes.CDLL(None).{call}") == "0"


@pytest.mark.parametrize("call", ["Sphere()", "Render()", "setattr(ball, 'Radius', 2)", "ball.UpdatePipeline()"])
def test_paraview_refuses_another_thread(wire, call):
    wire.run("from concurrent.futures import ThreadPoolExecutor; ball = Sphere()")
    result = wire.attempt(f"ThreadPoolExecutor().submit(lambda: {call}).result()")
    assert "main thread" in result["error"] and result["changes"] == []


@pytest.mark.parametrize(
    "code",
    [
        "class A:\n def __dir__(self): raise ValueError\nBox(); A().nope",
        "import signal, time; Box(); signal.setitimer(signal.ITIMER_REAL, 0.2); 1 / 0",
    ],
    ids=["explaining it raises", "an alarm is left"],
)
def test_failed_step_ends_and_keeps_its_edit(wire, code):
    assert wire.attempt(code)["changes"][0]["text"] == "added Box1"
    wire.run("import time; time.sleep(0.4)")
    assert [(entry["client"], entry["status"]) for entry in wire.history()] == [("tester", "error"), ("tester", "ok")]


def test_empty_list_passes_our_checks(wire):
    assert "own checks" not in str(wire.run("Contour(Input=Wavelet(), Isosurfaces=[])")["hints"])


@pytest.mark.core
def test_star_import_works_after_a_plugin_and_a_reconnect(wire, tmp_path):
    (tmp_path / "pebble.xml").write_text(
        """<ServerManagerConfiguration><ProxyGroup name="sources"><SourceProxy name="Pebble" class="vtkSphereSource"/>
</ProxyGroup></ServerManagerConfiguration>"""
    )
    wire.run(f"LoadPlugin({str(tmp_path / 'pebble.xml')!r}, ns=globals())")
    wire.run("Disconnect()")
    assert wire.value("from paraview.simple import *\nSphere()") == "<Sphere 'Sphere1'>"


@pytest.mark.core
def test_python_works_after_a_cxx_exception_has_gone_through_it(paraview, wire, tmp_path):
    (tmp_path / "light.xdmf").write_text(NO_HEAVY_DATA)
    wire.run("ball = Sphere()")
    result = wire.attempt(f"print('so far'); Show(Xdmf3ReaderS(FileName=[{str(tmp_path / 'light.xdmf')!r}]))")
    assert "C++ exception" in result["error"] and result["rolled_back"] and result["stdout"] == "so far\n"
    assert wire.value("import gc; gc.collect(); Show(ball); Render(); ball.Radius") == "0.5"
    assert "ZeroDivisionError" in wire.attempt("1 / 0")["traceback"] and paraview.by_hand("len(GetSources())") == 1


def test_step_that_closes_the_database_does_not_cost_the_log(paraview, wire):
    wire.run(f"import glob; [open(file, 'rb').close() for file in glob.glob({str(paraview.home / 'history.db*')!r})]")
    cli(paraview.home, "history")
    step = wire.run("Sphere()")
    database = sqlite3.connect(paraview.home / "history.db")
    assert database.execute("SELECT max(id) FROM steps").fetchone() == (step["entry_id"],)


@pytest.mark.core
def test_patched_builtin_does_not_become_a_method(paraview, wire):
    code = "import os, pickle, time\nclass Clock: wait, run = time.sleep, os.system\n"
    code += "Clock().wait(0), Clock().run('true'), pickle.loads(pickle.dumps(time.sleep)) is time.sleep"
    assert wire.value(code) == "(None, 0, True)" and paraview.by_hand(code) == [None, 0, True]


def test_analysts_own_thread_may_call_paraview(paraview):
    code = "import threading; s = Sphere(); got = []; t = threading.Thread(target=lambda: got.append(s.Radius))"
    assert paraview.by_hand(code + "; t.start(); t.join(); got") == [0.5]


@pytest.mark.core
def test_select_cells_is_refused_with_a_call_that_works(wire):
    error = wire.attempt("s = Sphere(); Show(s); SelectCells(query='id < 7', proxy=s)")["error"]
    wire.run(error.split("`")[1])
    assert wire.call("inspect_pipeline")["selections"][0]["count"] == 7
