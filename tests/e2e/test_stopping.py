"""Long and endless steps, and what clients do meanwhile."""

import subprocess

import pytest
from harness import PANEL, Mcp, ParaView, WireError, until

ENDLESS = {
    "busy": "while True: pass",
    "sleeping": "import time; time.sleep(1000)",
    "catching": "while True:\n try:\n  while True: pass\n except Exception: pass",
    "catching all": "import time\nwhile True:\n try: time.sleep(100)\n except: pass",
}
ANIMATION = """s = Sphere(); Show(s); scene = GetAnimationScene()
scene.PlayMode = 'Sequence'; scene.NumberOfFrames = {}; scene.Play()"""


@pytest.mark.parametrize("way", ["timeout", "cancel", "button"])
@pytest.mark.parametrize("kind", ENDLESS)
def test_endless_step_is_stopped(paraview, wire, kind, way):
    request = wire.send(
        "execute_python", code="print('began')\n" + ENDLESS[kind], **({"timeout_s": 0.3} if way == "timeout" else {})
    )
    if way != "timeout":
        other = paraview.connect()
        running = other.wait_until_running()
        assert other.call("ping")["ok"]
        if way == "cancel":
            assert other.call("cancel", entry_id=running["entry_id"])["cancelled"]
        else:
            until(lambda: paraview.get(PANEL + "/ParaViewMCPStopStep", "visible"))
            x, y = paraview.ui("centre", PANEL + "/ParaViewMCPStopStep")
            subprocess.run(["xdotool", "mousemove", str(x), str(y), "click", "1"], check=True)
    result = wire.result(request)
    assert (result["ok"], result["stdout"], result["status"]) == (
        False,
        "began\n",
        "timeout" if way == "timeout" else "cancelled",
    )
    assert wire.value("sum(range(4))") == "6"


@pytest.mark.core
def test_filter_is_aborted_and_runs_whole_afterwards(wire):
    wire.run("m = Mandelbrot(WholeExtent=[0, 3000, 0, 3000, 0, 0], MaximumNumberofIterations=5000)")
    assert wire.attempt("m.UpdatePipeline()", timeout_s=0.3)["status"] == "timeout"
    assert (
        wire.value("m.WholeExtent = [0, 9, 0, 9, 0, 0]; m.UpdatePipeline(); m.GetDataInformation().GetNumberOfPoints()")
        == "100"
    )


def test_stopped_filter_is_hidden_so_that_no_render_runs_it(wire):
    wire.run("m = Mandelbrot(); Show(Outline(m)); Show(Sphere())")
    grow = "m.WholeExtent = [0, 3000, 0, 3000, 0, 0]; m.MaximumNumberofIterations = 5000"
    stopped = wire.attempt(grow, timeout_s=0.3)
    assert stopped["status"] == "timeout" and stopped["hints"][0].endswith("again: Outline1")
    assert (
        wire.value("Render(); [GetRepresentation(s).Visibility for s in list(GetSources().values())[1:]]") == "[0, 1]"
    )


@pytest.mark.parametrize(
    "wait",
    [
        "threading.Event().wait()",
        "os.read(os.pipe()[0], 1)",
        "subprocess.run(['sleep', '999'])",
        "os.system('sleep 999')",
    ],
)
def test_blocked_step_is_stopped(wire, wait):
    wire.run("import os, subprocess, threading")
    assert wire.attempt(wait, timeout_s=0.3)["status"] == "timeout"


def test_step_that_is_stopped_while_it_imports_vtk_does_no_harm(home):
    with ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        until(lambda: wire.attempt("import vtk", timeout_s=0.01)["ok"])
        assert wire.value("vtk.vtkSphereSource().GetRadius()") == "0.5"


def test_cancel_does_not_claim_a_call_that_cannot_be_aborted(paraview, wire):
    request = wire.send("execute_python", code="import ctypes; ctypes.CDLL(None).system(b'sleep 4')\nwhile True: pass")
    other = paraview.connect()
    until(lambda: other.wait_until_running()["elapsed_s"] > 0.5)
    answer = other.call("cancel")
    assert not answer["cancelled"] and "cannot be aborted" in answer["reason"]
    assert "cannot be aborted" in other.call("status")["running"]["stopping"]
    assert wire.result(request)["status"] == "cancelled"


def test_cancel_does_not_claim_a_restore(paraview, wire):
    wire.run("p = ProgrammableSource(Script='import time; time.sleep(0.7)'); Show(p)")
    request = wire.send("restore_snapshot", entry_id=wire.run("Delete(p)")["entry_id"])
    other = paraview.connect()
    other.wait_until_running()
    assert not other.call("cancel")["cancelled"] and wire.result(request)["ok"]


def test_pyplot_does_not_wait_for_a_viewer(wire):
    result = wire.run("import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.show(); plt.close()")
    assert "plt.savefig" in result["hints"][0]


@pytest.mark.core
def test_dialog_during_a_step_is_declined_and_reported(paraview, wire):
    wire.run("ColorBy(Show(Wavelet()), ('POINTS', 'RTData')); lut = GetColorTransferFunction('RTData')")
    paraview.ui("invoke", "colorMapEditorDock", slot="show")
    try:
        result = wire.run("lut.InterpretValuesAsCategories = 1")
    finally:
        paraview.ui("invoke", "colorMapEditorDock", slot="hide")
    assert "dialog, which was declined" in result["hints"][0] and wire.value("len(lut.Annotations)") == "0"


def test_clients_come_and_go_during_an_animation(paraview, wire):
    leaver = paraview.connect(session="leaver")
    request = leaver.send("execute_python", code=ANIMATION.format(20_000))
    wire.wait_until_running()
    leaver.close()
    later = [wire.send("execute_python", code=f"{number}") for number in range(3)]
    returner = paraview.connect(session="leaver")
    returner.send("execute_python", request, code=ANIMATION.format(20_000))
    until(lambda: returner.call("status")["running"]["elapsed_s"] > 2)
    assert returner.call("cancel", request_id=request)["cancelled"]
    assert returner.result(request)["status"] == "cancelled"
    assert [wire.result(identifier)["value"] for identifier in later] == ["0", "1", "2"]
    assert wire.sources() == ["Sphere1"]


def test_retry_gets_the_first_reply(paraview, wire):
    wire.run("n = 0")
    first = paraview.connect()
    request = first.send("execute_python", code="n += 1; n")
    reply = first.result(request)
    second = paraview.connect()
    assert second.result(second.send("execute_python", request, code="n += 1; n")) == reply
    assert wire.value("n") == "1"


def test_command_waits_for_a_modal_dialog(paraview, wire):
    paraview.menu("menu_File", "Load State")
    until(lambda: paraview.get("@dialog", "visible"))
    request = wire.send("execute_python", code="1")
    other = paraview.connect()
    until(lambda: "dialog" in other.call("status").get("waiting_for", ""))
    withdrawn = other.send("execute_python", code="2")
    other.send("cancel", request_id=withdrawn)
    assert "CANCELLED" in {other.read().get("error", {}).get("code") for _ in range(2)}
    paraview.answer("Cancel")
    assert wire.result(request)["value"] == "1"


@pytest.mark.core
def test_mcp_passes_progress_on_then_offers_to_wait_or_cancel(paraview, wire):
    with Mcp(paraview.home, "--patience", "1.5") as mcp:
        text = mcp.text("execute_paraview_code", code="import time; time.sleep(2.5); 'done'")
        assert "still running, step " in text and "still running" in mcp.notifications[0]["params"]["message"]
        assert "Value: 'done'" in until(lambda: "No result" not in (text := mcp.text("wait_for_step")) and text)

        mcp.text("execute_paraview_code", code=ENDLESS["busy"])
        assert "not started" in mcp.text("execute_paraview_code", code="'second'")
        assert "Cancelled" in mcp.call("wait_for_step", cancel=True)["text"]
        assert "Value: 'third'" in mcp.text("execute_paraview_code", code="'third'")
        assert "Value: 'second'" in mcp.text("wait_for_step")


def test_basic_tools_bring_a_late_result_with_the_next_reply(paraview):
    with Mcp(paraview.home, "--patience", "1", "--tools", "basic") as mcp:
        assert "next call waits" in mcp.text("execute_paraview_code", code="import time; time.sleep(1.5); 'done'")
        assert "Value: 'done'" in until(lambda: "No result" not in (text := mcp.text("get_pipeline_info")) and text)


def test_mcp_cancellation_stops_the_step_and_gets_no_response(wire, mcp):
    call = mcp.send("tools/call", name="execute_paraview_code", arguments={"code": ENDLESS["sleeping"]})
    wire.wait_until_running()
    mcp.send("notifications/cancelled", requestId=call)
    assert "Value: 2" in mcp.text("execute_paraview_code", code="2")
    assert wire.history()[0]["status"] == "cancelled"


@pytest.mark.core
def test_analyst_limits_agents(paraview, wire):
    def allow(text):
        paraview.ui("set", PANEL + "/Agents", name="currentText", value=text)

    step = wire.run("Sphere()")
    try:
        allow("do nothing (paused)")
        with pytest.raises(WireError, match="paused"):
            wire.sources()
        allow("only look")
        assert wire.sources() == ["Sphere1"]
        with pytest.raises(WireError, match="read-only"):
            wire.run("Cone()")

        allow("run what I approve")
        for button, status in (("Decline", "error"), ("Approve", "success")):
            wire.send("execute_python", code=f"Cone()  # <b>{button}</b>")
            until(lambda: paraview.get(PANEL + "/Code to approve", "plainText") == f"Cone()  # <b>{button}</b>")
            assert paraview.connect().sources() == ["Sphere1"]
            paraview.click(f"{PANEL}/{button}")
            assert wire.read()["status"] == status

        allow("run steps")
        paraview.ui("set", PANEL + "/AgentsMayRestore", name="checked", value=False)
        with pytest.raises(WireError, match="does not let agents restore"):
            wire.restore(step)
        with pytest.raises(WireError, match="only the analyst"):
            wire.call("verify_recipe", name="any")
    finally:
        allow("run steps")
        paraview.ui("set", PANEL + "/AgentsMayRestore", name="checked", value=True)


@pytest.mark.core
def test_real_click_on_stop_reaches_a_running_filter(paraview, wire):
    wire.run("m = Mandelbrot(WholeExtent=[0, 4000, 0, 4000, 0, 0], MaximumNumberofIterations=5000)")
    request = wire.send("execute_python", code="m.UpdatePipeline()")
    other = paraview.connect()
    until(lambda: (other.call("status")["running"] or {}).get("progress"))
    until(lambda: paraview.get("ParaViewMCPStop", "enabled"))
    paraview.use_pointer("ParaViewMCPStop")
    assert wire.result(request)["status"] == "cancelled"
