"""Without a window, with several ParaViews, and on ParaView's parallel servers."""

import os
import re
import signal

import pytest
from harness import MPIEXEC, RANKS, Mcp, ParaView, image, pvserver, until


def exercise(wire, folder):
    """All that must work wherever the data is."""
    built = wire.run(
        "w = Wavelet(); p = ProcessIdScalars(w) if 'ProcessIdScalars' in dir() else ProcessIds(w); "
        "c = Contour(p, ContourBy='RTData', Isosurfaces=[150]); d = Show(c); ResetCamera()"
    )
    assert built["hints"] == []
    output = wire.call("inspect_pipeline", source=wire.sources()[1])["sources"][0]["outputs"][0]
    assert 8000 <= output["cells"] <= 8800  # With the ghost cells, as ParaView's Information panel counts.
    assert output["arrays"]["points"]["RTData"] == [37.3531, 276.829] and [0, 1] in output["arrays"]["points"].values()
    assert wire.call("array_statistics", source="Wavelet1", array="RTData")["count"] >= 9261

    before = wire.call("capture_screenshot", width=200, height=150)
    assert len(set(image(before).getdata())) > 20
    assert wire.restore(wire.run("d.DiffuseColor = [1, 0, 0]; c.Isosurfaces = [99]; Show(Clip(c))"))["exact"]
    assert wire.call("capture_screenshot", width=200, height=150)["image_data"] == before["image_data"]

    failure = wire.run("Show(XMLPolyDataReader(FileName=['nope.vtp']))")
    assert "no file" in failure["hints"][0] and "nope.vtp" in str(failure["messages"])
    wire.call("undo")
    # A relative name, which only the data server's folder resolves.
    wire.run("SaveData('contour.pvtp', c)")
    wire.call("open_data", path="contour.pvtp")
    deletion = wire.run("Delete(reader)")
    (folder / "moved").mkdir()
    for path in list(folder.glob("contour*")):
        path.rename(folder / "moved" / path.name)
    [missing] = wire.call("restore_snapshot", entry_id=deletion["entry_id"])["missing_files"]
    assert wire.restore(deletion, relocate={missing: missing.replace("contour", "moved/contour")})["exact"]


@pytest.mark.mpi
@pytest.mark.core
def test_parallel_batch_and_its_recording_in_the_window(home):
    with ParaView(home, "--headless", "--program", MPIEXEC + " pvbatch") as batch:
        wire = batch.connect()
        assert "libQt5Widgets" not in open(f"/proc/{batch.pid}/maps").read().replace("Qt6", "Qt5")
        exercise(wire, home.parent)
        last = wire.run("Sphere(Radius=5)", title="Made without a window")
    with ParaView(home) as paraview:
        paraview.menu("ParaViewMCPPanel/More", "Recordings")
        until(lambda: paraview.ui("choose_row", "@dialog/Recordings", row=1) or True)
        paraview.answer("ShowSteps")
        until(lambda: paraview.rows()[-1]["title"] == "Made without a window")
        wire = paraview.connect()
        assert wire.restore(last, "after")["exact"]
        assert wire.value("FindSource('Sphere1').Radius") == "5.0"
        assert len(set(image(wire.call("capture_screenshot", width=200, height=150)).getdata())) > 20


@pytest.mark.mpi
@pytest.mark.core
def test_window_on_a_parallel_server_which_then_dies(home, tmp_path):
    folder = tmp_path / "on the server"
    folder.mkdir()
    with (
        pvserver(home, folder=folder) as (port, server),
        ParaView(home, arguments=[f"--url=cs://127.0.0.1:{port}"]) as paraview,
    ):
        wire = paraview.connect()
        exercise(wire, folder)
        raised = wire.run("Show(ProgrammableFilter(w, Script='raise KeyError(7)'))")
        assert "KeyError" in raised["hints"][0]
        kept = wire.run("Sphere()")
        server.send_signal(signal.SIGTERM)
        server.wait(30)
    with ParaView(home, "--headless") as paraview:
        assert paraview.connect().history(scope="all", limit=1)[0]["id"] == kept["entry_id"]


@pytest.mark.parametrize("by", ["step", "analyst"])
def test_connecting_to_a_server_later(paraview, wire, by):
    local = wire.run("Show(Sphere())")
    with pvserver(paraview.home) as (port, _):
        connect = f"Connect('127.0.0.1', {port})"
        wire.run(connect) if by == "step" else paraview.by_hand(connect)
        assert wire.value("servermanager.ActiveConnection.GetNumberOfDataPartitions()") == str(RANKS)
        assert wire.restore(local, "after")["exact"]
        assert wire.call("inspect_pipeline")["sources"][0]["outputs"][0]["cells"] == 96
        wire.run("Disconnect()")


@pytest.mark.core
def test_server_starts_and_ends_a_headless_paraview(home):
    with Mcp(home, "--start-headless") as mcp:
        assert not (home / "instances").exists()
        pid = int(
            re.search(
                r"Value: (\d+)", mcp.text("execute_paraview_code", code="import os; Show(Sphere()); os.getpid()")
            )[1]
        )
        assert image(mcp.call("get_screenshot", width=64, height=48)["content"][1]).size == (64, 48)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_agent_chooses_among_paraviews_that_share_a_history(home):
    with ParaView(home, "--headless") as older, ParaView(home, "--headless") as newer, Mcp(home) as mcp:
        assert f"the newest, pid {newer.pid}" in mcp.text("execute_paraview_code", code="Cone()")
        assert f"pid {older.pid}" in mcp.text("select_paraview")
        newer.kill()
        assert "select_paraview" in mcp.call("execute_paraview_code", code="Box()")["text"]
        assert older.connect().sources() == []
        mcp.text("select_paraview", pid=older.pid)
        mcp.text("restore", action="after", step=1)
        assert older.connect().sources() == ["Cone1"]
