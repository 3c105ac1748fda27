"""Running code: what it is given, what is captured, and the accidents that it survives."""

import pytest
from harness import WireError


@pytest.mark.core
def test_variables_last_across_connections(paraview, wire):
    wire.run("assert __name__ == '__main__' and paraview and simple.Sphere and servermanager and Wavelet\nkept = 41")
    assert paraview.connect().value("kept + 1") == "42"
    assert [entry["client"] for entry in wire.history()] == ["tester", "client"]


def test_reset_session_starts_a_new_line_and_namespace(wire):
    wire.run("kept = 41")
    wire.call("reset_session")
    assert wire.history() == []
    assert "NameError" in wire.attempt("kept")["error"]


@pytest.mark.core
def test_output_traceback_and_entry(wire):
    result = wire.attempt("import sys\nprint('out'); print('err', file=sys.stderr)\nSphere()\n1 / 0", title="Divide")
    assert (result["ok"], result["stdout"], result["stderr"]) == (False, "out\n", "err\n")
    assert "1 / 0" in result["traceback"] and "paraview_mcp_bridge" not in result["traceback"]
    assert [change["text"] for change in result["changes"]] == ["added Sphere1"]
    [entry] = wire.history()
    assert entry["id"] == result["entry_id"] and entry["has_snapshot"] and entry["duration_ms"] > 0
    assert (entry["command"], entry["status"], entry["title"]) == ("execute_python", "error", "Divide")
    assert entry["result"]["error"] == "ZeroDivisionError: division by zero"


def test_looking_is_logged_and_changes_nothing(paraview, wire):
    wire.run("Show(Sphere()); c = Clip()")
    before = paraview.by_hand("oracle.state()")
    for command, params in (
        ("inspect_pipeline", {}),
        ("inspect_pipeline", {"source": "Clip1"}),
        ("capture_screenshot", {}),
    ):
        wire.call(command, **params)
    assert paraview.by_hand("oracle.state()") == before
    assert [entry["has_snapshot"] for entry in wire.history()] == [True, False, False, False]


@pytest.mark.core
def test_python_shell_calls_the_same_commands(paraview, wire):
    step = paraview.by_hand("bridge.execute_python('Cone(); 7')")
    assert step["value"] == "7"
    assert paraview.by_hand("bridge.inspect_pipeline()['count'], bridge.capture_screenshot(64, 48)['format']") == [
        1,
        "png",
    ]
    assert paraview.by_hand("bridge.get_history()['history'][0]['client']") == "analyst"
    assert (
        paraview.by_hand(f"bridge.restore_snapshot({step['entry_id']})['ok'], bridge.undo()['ok'], bridge.redo()['ok']")
        == [True] * 3
    )
    assert len(paraview.by_hand("bridge.list_branches()['branches']")) == 1
    assert "CLIENT_BUSY" in wire.attempt("import paraview_mcp_bridge as b; b.undo()")["error"]


@pytest.mark.parametrize(
    "code, error",
    [
        ("import sys; sys.exit(3)", "SystemExit: 3"),
        ("exit()", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("input('?')", "cannot read input"),
        ("assert 1==2", "assert 1==2"),
        ("class E(Exception):\n def __str__(self): raise ValueError\nraise E()", "E: (its message cannot be printed)"),
        ("def f(): f()\nf()", "RecursionError"),
        ("Interact()", "never return"),
        ("import vtk; vtk.vtkRenderWindowInteractor().Start()", "never return"),
        ("Slice(Sphere()).SliceType.Origin = [0, 0, float('nan')]", "cannot be NaN"),
        ("raise ValueError('\\ud800\\0')", "ValueError"),
        ("import sys; sys.stdout.close(); sys.stderr = None; 1 / 0", "ZeroDivisionError"),
    ],
)
def test_accident_is_reported_with_its_output(wire, code, error):
    result = wire.attempt("print('so far')\n" + code)
    assert not result["ok"] and error in result["error"]
    assert result["stdout"].startswith("so far\n")
    assert wire.history()[-1]["status"] == "error"
    assert wire.run("print('next')")["stdout"] == "next\n"


def test_awkward_text(wire):
    assert (
        wire.run("import sys; sys.stdout.buffer.write(b'\\xff raw'); sys.stdout.close(); print('!')")["stdout"]
        == "\ufffd raw!\n"
    )
    assert wire.run("print('a\\0b', '\ud800')")["stdout"] == "a\0b \\ud800\n"
    assert "null bytes" in wire.attempt("x = 1\0")["error"]
    assert wire.history()[-1]["code"] == "x = 1\0"


def test_nan_and_infinity_in_properties(wire):
    wire.run("t = Threshold(Wavelet())")
    changes = wire.run("t.LowerThreshold = float('nan'); t.UpperThreshold = float('inf')")["changes"]
    assert [change["new"] for change in changes] == ["nan", "inf"]
    assert wire.call("inspect_pipeline")["sources"][1]["properties"]["LowerThreshold"] == "nan"


def test_flood_keeps_head_and_tail(wire):
    out = wire.run("print('A' + 'x' * 30_000_000 + 'Z')")["stdout"]
    assert out.startswith("Ax") and out.endswith("xZ\n") and len(out.encode()) <= 1 << 20
    assert int(out.split("[… ")[1].split()[0]) + out.count("x") + 3 == 30_000_003


@pytest.mark.parametrize("by", ["step", "menu"])
@pytest.mark.parametrize("action", ["reset", "disconnect", "load"])
@pytest.mark.core
def test_session_can_be_replaced(paraview, wire, tmp_path, action, by):
    state = str(tmp_path / "state.pvsm")
    made = wire.run(f"ball = Sphere(); Show(ball); held = [ball]; SaveState({state!r})")
    if by == "step":
        wire.run({"reset": "ResetSession()", "disconnect": "Disconnect()", "load": f"LoadState({state!r})"}[action])
    elif action == "load":
        paraview.by_hand(f"LoadState({state!r})")
    else:
        paraview.menu(*{"reset": ("menu_Edit", "Reset Session"), "disconnect": ("menu_File", "Disconnect")}[action])
        paraview.answer("Yes")
    if action != "load":
        assert "StaleProxyError" in wire.attempt("Show(held[0])")["error"]
    wire.run("Show(Cone()); Render()")
    assert wire.restore(made, "after")["exact"]
    assert wire.sources() == ["Sphere1"]


@pytest.mark.parametrize(
    "command, params, cause",
    [
        ("execute_python", {}, "'code' must be a string"),
        ("execute_python", {"code": "1", "timeout_s": "soon"}, "'timeout_s'"),
        ("execute_python", {"code": "1", "on_error": "retry"}, "keep, rollback"),
        ("execute_python", {"code": "#" * (5 << 20)}, "4 MiB"),
        ("restore_snapshot", {"entry_id": "1"}, "'entry_id'"),
        ("get_history", {"scope": 3}, "'scope'"),
        ("inspect_pipeline", {"source": "nothing"}, "no source 'nothing'"),
        *[("capture_screenshot", {"width": size}, "from 1 to 8192") for size in (0, -1, 20000, 1.5)],
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_parameters_are_named(wire, command, params, cause):
    with pytest.raises(WireError, match="INVALID_PARAMS") as error:
        wire.call(command, **params)
    assert cause in str(error.value)
