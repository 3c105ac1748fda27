"""How the analyst stays in control: modes, approval, Stop, and their own work in hand."""

import subprocess

import pytest
from harness import LIST, PANEL, WireError, until

FOREVER = "import time\nwhile True: time.sleep(0.01)"


@pytest.fixture
def mode(paraview):
    def choose(text):
        paraview.ui("set", PANEL + "/Agents", name="currentText", value=text)

    yield choose
    choose("run steps")


def asked(paraview):
    until(lambda: paraview.get(PANEL + "/Approval", "visible"))
    return paraview.get(PANEL + "/ApprovalTitle") + "\n" + paraview.get(PANEL + "/What is asked", "plainText")


def test_toolbar_shows_the_mode(paraview, mode):
    for text, shown in (("do nothing (paused)", "MCP: paused"), ("only look", "MCP: read-only"), ("run steps", "MCP")):
        mode(text)
        until(lambda: paraview.get("ParaViewMCPButton") == shown)


@pytest.mark.core
def test_approval_shows_title_request_and_risky_lines(paraview, wire, mode):
    mode("run what I approve")
    code = "import os  # os.system\nos.system('true')"
    request = wire.send("execute_python", code=code, title="Tidy", request="Clean up")
    assert asked(paraview).splitlines() == ["tester asks: Tidy", "For: “Clean up”", "Line 2 runs a program."]
    paraview.click(PANEL + "/Approve")
    assert wire.result(request)["ok"]


def test_restore_is_put_in_words_and_the_reason_for_declining_is_kept(paraview, wire, mode):
    step = wire.run("Sphere()", title="Ball")
    mode("run what I approve")
    request = wire.send("restore_snapshot", entry_id=step["entry_id"])
    assert f"Take the scene to before step #{step['entry_id']}, “Ball” by tester" in asked(paraview)
    paraview.ui("type", PANEL + "/Reason", text="I still need it")
    paraview.click(PANEL + "/Decline")
    with pytest.raises(WireError, match="declined this step: I still need it"):
        wire.result(request)
    assert "I still need it" in wire.history(scope="all")[-1]["result"]["error"]


@pytest.mark.core
def test_only_outside_effects_are_asked_about(paraview, wire, mode, tmp_path):
    mode("ask before outside effects")
    wire.run("Sphere()")
    request = wire.send("execute_python", code=f"open('{tmp_path}/out', 'w').close()")
    assert "Line 1 writes files" in asked(paraview)
    paraview.click(PANEL + "/Approve")
    assert wire.result(request)["ok"] and (tmp_path / "out").exists()


@pytest.mark.parametrize("button, is_kept", [("Decline", True), ("Approve", False)])
def test_hidden_effect_is_asked_about_as_it_comes(paraview, wire, mode, tmp_path, button, is_kept):
    (tmp_path / "data").touch()
    mode("ask before outside effects")
    request = wire.send("execute_python", code=f"import os\ngetattr(os, 'rem' + 'ove')('{tmp_path}/data')")
    assert f"about to delete {tmp_path}/data" in asked(paraview)
    paraview.use_pointer(f"{PANEL}/{button}")
    assert wire.result(request)["ok"] != is_kept and (tmp_path / "data").exists() == is_kept


@pytest.mark.parametrize("way", ["toolbar", "escape"])
def test_step_is_stopped_with_the_dock_closed(paraview, wire, way):
    paraview.ui("invoke", "ParaViewMCPDock", slot="hide")
    paraview.use_pointer("ParaViewMCPStop")  # It stops nothing, and gives the window the keys.
    until(lambda: not paraview.get(PANEL, "visible"))
    request = wire.send("execute_python", code=FOREVER)
    paraview.connect().wait_until_running()
    if way == "toolbar":
        paraview.use_pointer("ParaViewMCPStop")
    else:
        subprocess.run(["xdotool", "key", "Escape"], check=True)
    assert "Cancelled" in wire.result(request)["error"]
    paraview.menu("menuTools", "ParaView MCP Panel")


@pytest.mark.core
def test_stop_is_acknowledged_before_the_step_goes_on(paraview, wire):
    paraview.ui("record_painting", "ParaViewMCPButton")
    request = wire.send("execute_python", code=FOREVER)
    paraview.connect().wait_until_running()
    paraview.use_pointer("ParaViewMCPStop")
    wire.result(request)
    assert "MCP: stopping…" in paraview.get("ParaViewMCPButton", "paintedTexts")


def test_second_click_on_stop_leaves_the_server_listening(paraview, wire):
    request = wire.send("execute_python", code=FOREVER)
    until(lambda: paraview.get(PANEL + "/ParaViewMCPStopStep", "visible"))
    paraview.use_pointer(PANEL + "/ParaViewMCPStopStep")
    wire.result(request)
    until(lambda: not paraview.get(PANEL + "/ParaViewMCPStopStep", "visible"))
    paraview.use_pointer(PANEL + "/ParaViewMCPStopStep")
    assert wire.value("1") == "1"


def test_history_scrolls_while_a_step_runs(paraview, wire):
    for number in range(30):
        wire.run(f"{number}")
    request = wire.send("execute_python", code=FOREVER)
    until(lambda: len(paraview.rows()) == 31 and paraview.rows()[-1]["visible"])
    until(lambda: paraview.use_pointer(LIST, button=4) or not paraview.rows()[-1]["visible"])
    paraview.connect().call("cancel", entry_id=paraview.rows()[-1]["id"])
    assert not wire.result(request)["ok"]


@pytest.mark.core
def test_step_waits_for_typing_and_for_apply(paraview, wire):
    wire.run("s = Sphere(); Show(s)")
    field, other = "pqPropertiesPanel/Radius/QLineEdit", paraview.connect()
    until(lambda: paraview.ui("press", field, keys="Ctrl+A") or True)
    paraview.ui("type", field, text="1.2")
    request = wire.send("execute_python", code="s.Radius")
    until(lambda: "the analyst, who is" in other.call("status").get("waiting_for", ""))
    paraview.ui("type", field, text="5")
    paraview.ui("press", field, keys="Tab")
    until(lambda: "not yet applied" in other.call("status")["waiting_for"])
    paraview.click("pqPropertiesPanel/Accept")
    result = wire.result(request)
    assert result["value"] == "1.25" and "while the analyst was editing" in " ".join(result["notices"])


def test_step_waits_for_apply_only_so_long(paraview, wire):
    wire.run("s = Sphere(); Show(s)")
    field, other = "pqPropertiesPanel/Radius/QLineEdit", paraview.connect()
    until(lambda: paraview.ui("type", field, text="1") or True)
    request = wire.send("execute_python", code="1")
    until(lambda: "the analyst, who is" in other.call("status").get("waiting_for", ""))
    until(lambda: paraview.ui("press", field, keys="End") or other.call("status")["queued"] == 0, 60)
    assert "though they had not finished" in " ".join(wire.result(request)["notices"])
    paraview.ui("press", field, keys="Tab")
    paraview.click("pqPropertiesPanel/Accept")
