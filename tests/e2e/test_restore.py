"""Undo, branches, the analyst's work, variables, and the files that scenes read and steps write."""

import os

import pytest
from harness import PANEL, ParaView, image, until


def texts(result):
    return [change["text"] for change in result["changes"]]


def test_new_sources_come_first_among_the_changes(wire):
    assert texts(wire.run("w = Wavelet(); c = Contour(w, Isosurfaces=[100]); Show(w)"))[:3] == [
        "added Wavelet1",
        "added Contour1",
        "showed Wavelet1",
    ]


@pytest.mark.core
def test_changed_property_is_told_in_words_and_as_data(wire):
    wire.run("c = Contour(Wavelet(), Isosurfaces=[100])")
    [change] = wire.run("c.Isosurfaces = [150]")["changes"]
    assert change == {
        "kind": "changed",
        "subject": "Contour1",
        "property": "Isosurfaces",
        "old": 100,
        "new": 150,
        "text": "Contour1.Isosurfaces 100 → 150",
    }


def test_hiding_is_one_change(wire):
    wire.run("w = Wavelet(); Show(w)")
    assert texts(wire.run("Hide(w)")) == ["hid Wavelet1"]


def test_helpers_change_is_named_through_its_owner(wire):
    wire.run("c = Contour(Wavelet())")
    assert texts(wire.run("c.PointMergeMethod.Divisions = [9, 9, 9]"))[0].startswith(
        "Contour1.PointMergeMethod.Divisions"
    )


def test_color_map_tells_a_rescale_from_new_colors(wire):
    wire.run("w = Wavelet(); ColorBy(Show(w), ('POINTS', 'RTData')); lut = GetColorTransferFunction('RTData')")
    rescale = "lut.RescaleTransferFunction(0, 9); GetOpacityTransferFunction('RTData').RescaleTransferFunction(0, 9)"
    assert texts(wire.run(rescale)) == ["rescaled RTData color map [37.3531, 276.829] → [0, 9]"]
    assert "recolored RTData color map over [0, 9]" in texts(wire.run("lut.ApplyPreset('Jet', True)"))


def test_long_list_is_shown_from_where_it_differs(wire):
    wire.run("c = Contour(Wavelet(), Isosurfaces=list(range(9)))")
    assert texts(wire.run("c.Isosurfaces[8] = 20")) == ["Contour1.Isosurfaces […, 8] → […, 20]"]


def test_charts_change_names_its_series(wire):
    wire.run("d = Show(PlotOverLine(Wavelet()), CreateView('XYChartView'))")
    assert texts(wire.run("d.SeriesLineThickness = ['RTData', '5']")) == [
        "PlotOverLine1 display.SeriesLineThickness[RTData] 2 → 5"
    ]


def test_source_made_again_under_its_name_is_replaced(wire):
    wire.run("w = Wavelet(); c = Contour(w)")
    assert texts(wire.run("Delete(c); c = Contour(w, registrationName='Contour1')")) == ["replaced Contour1"]


def test_deleted_source_that_is_still_an_input_says_so(wire):
    wire.run("w = Wavelet(); c = Contour(w)")
    assert "removed Wavelet1, which is still in use as an input" in texts(wire.run("Delete(w)"))


@pytest.mark.core
def test_paraviews_panels_neither_edit_nor_pass_for_the_analyst(paraview, wire):
    colors = ["arc_length", "1", "0", "0", "RTData", "0", "0", "1"]
    steps = [
        "w = Wavelet(); chart = CreateView('XYChartView'); AssignViewToLayout(chart); d = Show(PlotOverLine(w), chart)",
        f"d.SeriesColor = {colors}",
        "sheet = CreateView('SpreadSheetView'); AssignViewToLayout(sheet, CreateLayout('Table')); Show(Cone(), sheet)",
    ]
    moves = [("undo", {})] * 3 + [("redo", {})] * 3
    for command, params in [("execute_python", {"code": code}) for code in steps] + moves:
        result = wire.call(command, **params)
        assert result["ok"] and result.get("exact", True)
        paraview.ui("grab", "", file=str(paraview.home.parent / "window.png"))  # The window gets its turn.
    assert {entry["client"] for entry in wire.history()} == {"tester"}
    display = "GetDisplayProperties(FindSource('PlotOverLine1'), FindView('LineChartView1'))"
    assert paraview.by_hand(f"list({display}.SeriesColor)") == colors


@pytest.mark.parametrize("kind", ["RenderView", "SpreadSheetView"])
def test_view_outlives_its_layout(paraview, wire, kind):
    def picture():
        return image(wire.call("capture_screenshot", view="Kept", width=300, height=300))

    wire.run(f"s = Sphere(); view = CreateView({kind!r}); RenameView('Kept', view); Show(s, view)")
    wire.run("layout = CreateLayout('Second'); AssignViewToLayout(view, layout)")
    for leave in ("RemoveLayout(GetLayoutByName('Second'))", "GetLayoutByName('Second').RemoveView(view)"):
        wire.run(leave + "; Render(view)")
        assert wire.call("undo")["exact"]
        assert len(set(picture().getdata())) > 50
    assert wire.call("undo")["exact"] and wire.call("redo")["exact"]
    assert len(set(picture().getdata())) > 50


@pytest.mark.core
def test_undone_steps_stay_as_a_branch_to_return_to(wire):
    steps = [wire.run(f"{kind}()") for kind in ("Sphere", "Cone", "Box")]
    wire.run("print('changes nothing')")
    assert texts(wire.call("undo", steps=2))[:2] == ["removed Cone1", "removed Box1"]
    assert texts(wire.call("redo")) == ["added Cone1"]
    wire.run("Cylinder()")
    assert wire.call("redo")["error"] == "there is nothing to redo"
    assert wire.sources() == ["Sphere1", "Cone1", "Cylinder1"]

    [branch] = wire.call("list_branches")["branches"]
    assert branch["forks_after"] == steps[1]["entry_id"]
    wire.restore(branch, "after")
    assert wire.sources() == ["Sphere1", "Cone1", "Box1"]
    wire.call("undo")
    assert wire.sources() == ["Sphere1", "Cone1", "Cylinder1"]

    wire.restore(steps[1])
    assert [entry["id"] for entry in wire.history()] == [steps[0]["entry_id"]]
    assert {step["entry_id"] for step in steps} < {entry["id"] for entry in wire.history(scope="all", limit=50)}


def test_restore_to_an_unknown_step_is_refused(wire):
    assert not wire.call("restore_snapshot", entry_id=10**9)["ok"]


def test_analysts_camera_moves_are_no_steps(paraview, wire):
    wire.run("Show(Sphere())")
    for _ in range(3):
        paraview.by_hand("GetActiveCamera().Azimuth(10); Render()")
        assert wire.run("pass")["notices"] == []
    assert "manual_edit" not in [entry["command"] for entry in wire.history()]


@pytest.mark.core
def test_analysts_edit_becomes_a_step_that_a_restore_keeps(paraview, wire):
    first = wire.run("Show(Sphere())")
    paraview.by_hand("FindSource('Sphere1').Radius = 2")
    assert "Sphere1.Radius 0.5 → 2" in wire.restore(first)["notices"][0]
    [manual] = wire.history(scope="all", client="analyst", query="Radius", limit=1)
    wire.restore({"entry_id": manual["id"]}, "after")
    assert wire.value("FindSource('Sphere1').Radius") == "2.0"


def test_paraviews_own_undo_cannot_split_a_step(paraview, wire):
    paraview.menu("menuSources", "Alphabetical", "Cone")
    until(lambda: paraview.ui("menu", "menu_Edit", items=["Undo"], dry=True))
    wire.run("Show(Sphere()); Box()")
    paraview.menu("menu_Edit", "Undo")
    assert until(lambda: len(sources := wire.sources()) < 3 and sources) == ["Cone1"]


@pytest.mark.core
def test_rollback_takes_back_scene_files_and_variables(wire, tmp_path):
    wire.run("ball = Sphere(); n = 1")
    result = wire.attempt(
        f"n = 2; ball.Radius = 9; Show(Cone()); open({str(tmp_path / 'x')!r}, 'w').close(); 1 / 0", on_error="rollback"
    )
    assert result["rolled_back"] and result["changes"] == [] and not (tmp_path / "x").exists()
    assert (wire.value("n, ball.Radius"), wire.sources()) == ("(1, 0.5)", ["Sphere1"])


@pytest.mark.core
def test_missing_file_is_refused_until_relocated(paraview, wire, tmp_path):
    old, new = tmp_path / "ball.vtp", tmp_path / "moved.vtp"
    wire.run(f"s = Sphere(); SaveData({str(old)!r}, s); Delete(s); r = OpenDataFile({str(old)!r}); Show(r)")
    deletion = wire.run("Delete(r); Cone()")
    old.rename(new)

    refusal = wire.call("restore_snapshot", entry_id=deletion["entry_id"])
    assert (refusal["ok"], refusal["missing_files"], wire.sources()) == (False, [str(old)], ["Cone1"])
    wire.restore(deletion, relocate={str(old): str(new)})
    assert wire.call("inspect_pipeline")["sources"][0]["outputs"][0]["points"] == 50
    wire.call("undo")

    paraview.click_step(deletion, restore=True)
    paraview.answer("Restore")
    until(lambda: paraview.get("@dialog/QLineEdit") == str(old))
    paraview.answer("OK", str(new))
    until(lambda: str(new) in paraview.by_hand("str([s.GetPropertyValue('FileName') for s in GetSources().values()])"))


def test_failed_restore_leaves_the_pipeline_as_it_was(paraview, wire):
    wire.run("s = Sphere(); c = Cone()")
    step = wire.run("s.Radius = 2; Delete(c); Box()")
    before = paraview.by_hand("oracle.state()")
    paraview.by_hand(
        "p = FindSource('Sphere1').SMProxy.GetProperty('Radius'); "
        "tag = p.AddObserver('ModifiedEvent', lambda *_: p.SetElement(0, 2))"
    )
    result = wire.call("restore_snapshot", entry_id=step["entry_id"])
    assert not result["ok"] and "Sphere1.Radius is 2, not 0.5" in result["error"]
    assert paraview.by_hand("oracle.state()") == before
    paraview.click_step(step, restore=True)
    paraview.answer("Restore")
    assert "Sphere1.Radius" in paraview.answer("Restore Anyway")
    assert "not exactly" in paraview.answer("OK")


def test_files_are_put_back_when_asked(paraview, wire, tmp_path):
    note, mesh, shared = (tmp_path / name for name in ("note.txt", "mesh.vtm", "shared.txt"))
    note.write_text("old")
    step = wire.run(
        f"""import pathlib
pathlib.Path({str(note)!r}).write_text('new'); open({str(shared)!r}, 'w').close()
SaveData({str(mesh)!r}, GroupDatasets(Input=[Sphere()]))"""
    )
    actions = {os.path.relpath(file["path"], tmp_path): file["action"] for file in step["files"]}
    assert (actions["note.txt"], actions["mesh.vtm"]) == ("overwritten", "created") and any(
        name.startswith("mesh/") for name in actions
    )
    assert wire.history()[-1]["files"] == step["files"]
    shared.write_text("someone else's")

    [skipped] = wire.call("undo", files=True)["files_skipped"]
    assert (skipped["path"], shared.read_text(), note.read_text(), mesh.exists()) == (
        str(shared),
        "someone else's",
        "old",
        False,
    )
    wire.call("redo", files=True)
    assert (note.read_text(), mesh.exists()) == ("new", True)
    wire.call("undo")
    assert note.read_text() == "new"

    paraview.ui("set", PANEL + "/FileVersions", name="value", value=0)
    unkept = wire.run(f"open({str(note)!r}, 'w').close()")
    paraview.ui("set", PANEL + "/FileVersions", name="value", value=10)
    wire.restore(unkept, files=True)
    assert (unkept["effects"][0]["text"], note.read_text()) == (f"overwrote {note}", "")


def test_file_is_put_back_before_its_reader_needs_it(wire, tmp_path):
    file = str(tmp_path / "ball.vtp")
    wire.run(f"import os; s = Sphere(); SaveData({file!r}, s); Delete(s); r = OpenDataFile({file!r}); Show(r)")
    result = wire.restore(wire.run(f"Delete(r); os.remove({file!r})"), files=True)
    assert result["exact"] and result["notices"] == []
    assert wire.call("inspect_pipeline")["sources"][0]["outputs"][0]["points"] == 50


def test_smstate_restores_but_is_not_exact(home):
    with ParaView(home, PARAVIEW_MCP_SNAPSHOTS="smstate") as paraview:
        wire = paraview.connect()
        first = wire.run("s = Sphere(Radius=2); Show(s)")
        second = wire.run("Show(Cone())")
        assert not wire.restore(second)["exact"]
        assert (
            wire.value(
                "FindSource('Sphere1').Radius, len(GetSources()), len(GetViews()), len(GetLayouts()), 's' in dir()"
            )
            == "(2.0, 1, 1, 1, False)"
        )
        assert [entry["id"] for entry in wire.history()][:-1] == [first["entry_id"]]


def test_step_runs_when_smstate_fails(home):
    with ParaView(home, "--headless", PARAVIEW_MCP_SNAPSHOTS="smstate") as paraview:
        wire = paraview.connect()
        wire.run("Show(Sphere())")
        wire.run(
            "from paraview import smstate; sort = smstate.get_producers; "
            "smstate.__dict__['sorted'] = lambda *a, **k: 1 / 0"
        )
        broken = wire.run("del smstate.sorted; print(servermanager.vtkSMTrace.GetActiveTracer())")
        assert (
            not broken["has_snapshot"] and "ZeroDivisionError" in broken["notices"][0] and broken["stdout"] == "None\n"
        )
        assert "ZeroDivisionError" in wire.history()[-1]["no_snapshot"]
        assert wire.run("pass")["has_snapshot"]


def test_step_without_a_snapshot_cannot_be_restored(home):
    with ParaView(home, "--headless", PARAVIEW_MCP_SNAPSHOTS="off") as paraview:
        wire = paraview.connect()
        step = wire.run("Sphere()")
        assert "no snapshot" in wire.call("restore_snapshot", entry_id=step["entry_id"])["error"]
