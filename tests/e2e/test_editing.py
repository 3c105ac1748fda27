"""Trials, and steps that are reverted or applied on their own."""

import pytest
from harness import WireError, image, until

SCENE = """w = Wavelet(); w.UpdatePipeline(); c = Contour(w, Isosurfaces=[150], ComputeScalars=1); d = Show(c)
ColorBy(d, ('POINTS', 'RTData')); lut = d.LookupTable; lut.RescaleTransferFunction(37, 277); ResetCamera()"""
VARIANTS = {"code": "c.Isosurfaces = [level]", "variable": "level", "values": [100, 200, 999]}


def merge(wire, command, step, **params):
    result = wire.call(command, entry_id=step["entry_id"], **params)
    assert result["ok"], result["error"]
    return result


@pytest.mark.core
def test_trial_leaves_scene_variables_files_line_and_redo(paraview, wire, tmp_path):
    wire.run(SCENE + "; x = 1")
    wire.run("d.Opacity = 0.5")
    wire.call("undo")
    before, line = paraview.by_hand("oracle.state()"), wire.history()
    trial = wire.run(f"x = 2; Show(Sphere(Radius=9)); open({str(tmp_path / 'a')!r}, 'w').close()", keep=False)
    assert trial["exact"] and trial["changes"] and image(trial["screenshot"]).size == (640, 400)
    assert wire.history() == line and paraview.by_hand("oracle.state()") == before and not (tmp_path / "a").exists()
    assert wire.call("redo")["ok"] and wire.value("x, d.Opacity") == "(1, 0.5)"


def test_trial_says_what_it_cannot_take_back(wire):
    trial = wire.run("import os; os.system('true')", keep=False)
    assert trial["exact"] is False and "ran true" in trial["not_restored"][0]


def test_adopted_trial_brings_its_scene_and_variables(wire):
    wire.run(SCENE)
    trial = wire.run("ball = Sphere(Radius=9); Show(ball)", keep=False)
    wire.run("d.Opacity = 0.5")
    merge(wire, "apply_step", trial)
    assert wire.value("ball.Radius, d.Opacity") == "(9.0, 0.5)"


@pytest.mark.core
def test_variants_give_one_sheet_and_their_own_findings(paraview, wire):
    wire.run(SCENE)
    paraview.by_hand("runs = oracle.count_runs(FindSource('Wavelet1'))")
    result = wire.call("try_variants", **VARIANTS)
    assert [len(variant["hints"]) for variant in result["variants"]] == [0, 0, 1] and result["exact"]
    assert image(result["screenshot"]).width > 400 and paraview.by_hand("runs") == []
    assert wire.value("list(c.Isosurfaces), 'level' in globals()") == "([150.0], False)"


def test_click_on_a_variant_adopts_it(paraview, wire):
    wire.run(SCENE)
    paraview.click_step(wire.call("try_variants", **VARIANTS)["variants"][0])
    paraview.menu("More", "Selected Step", "Show Variants…")
    paraview.click("@dialog/Variant1")
    until(lambda: paraview.by_hand("list(FindSource('Contour1').Isosurfaces)") == [200])


@pytest.mark.core
def test_revert_keeps_all_that_came_after_and_can_be_undone(wire):
    wire.run(SCENE)
    recolor = wire.run("old = list(lut.RGBPoints)[1:4]; lut.ApplyPreset('Jet', True)")
    wire.run("lut.RescaleTransferFunction(100, 200); d.Opacity = 0.5; Show(Sphere(Radius=12))")
    assert merge(wire, "revert_step", recolor)["exact"]
    look = "list(lut.RGBPoints)[1:4] == old, lut.RGBPoints[0], d.Opacity, len(GetSources())"
    assert wire.value(look) == "(True, 100.0, 0.5, 3)"
    wire.call("undo")
    assert wire.value(look) == "(False, 100.0, 0.5, 3)"


def test_revert_takes_out_a_source_from_among_later_ones(wire):
    wire.run(SCENE)
    added = wire.run("Show(Sphere(Radius=12)); ResetCamera()")
    wire.run("Show(Cone(Height=40)); GetActiveCamera().Azimuth(20)")
    merge(wire, "revert_step", added)
    assert wire.sources() == ["Wavelet1", "Contour1", "Cone1"] and wire.call("verify_snapshot")["ok"]


@pytest.mark.parametrize(
    "first, later, subject, words",
    [
        ("d.Opacity = 0.5", "d.Opacity = 0.7", "Contour1 display", "Opacity has been set to 0.7"),
        ("s = Sphere()", "Shrink(s)", "Shrink1", "builds on Sphere1"),
        ("s = Sphere()", "s.Radius = 3", "Sphere1", "has been edited"),
    ],
)
def test_conflict_changes_nothing_and_names_the_later_step(wire, first, later, subject, words):
    wire.run(SCENE)
    step, culprit = wire.run(first), wire.run(later)
    result = wire.call("revert_step", entry_id=step["entry_id"])
    [conflict] = result["conflicts"]
    assert (result["ok"], conflict["subject"], conflict["entry_id"]) == (False, subject, culprit["entry_id"])
    assert words in conflict["text"] and wire.history()[-1]["id"] == culprit["entry_id"]


def test_dry_run_only_tells(wire):
    wire.run(SCENE)
    [change] = merge(wire, "revert_step", wire.run("d.Opacity = 0.5"), dry_run=True)["changes"]
    assert change["text"] == "Contour1 display.Opacity 0.5 → 1" and wire.value("d.Opacity") == "0.5"


def test_agents_steps_go_and_the_analysts_stay(paraview, wire):
    wire.run(SCENE)
    first = wire.run("d.Opacity = 0.5")
    paraview.by_hand("FindSource('Contour1').Isosurfaces = [120]")
    wire.run("d.Opacity = 0.7; Show(Cone(Height=40))")
    merge(wire, "revert_step", first, and_later=True)
    assert wire.value("d.Opacity, list(c.Isosurfaces), len(GetSources())") == "(1.0, [120.0], 2)"


def test_step_applies_to_namesakes_of_its_proxies(wire):
    empty = wire.run(SCENE)
    step = wire.run("d.Opacity = 0.5; Show(Clip(c))")
    wire.restore(empty)
    wire.call("reset_session")
    wire.run(SCENE)
    merge(wire, "apply_step", step)
    assert wire.value("d.Opacity, FindSource('Clip1').Input == c") == "(0.5, True)"


def test_step_off_the_line_cannot_be_reverted(wire):
    step = wire.run("Sphere()")
    wire.call("undo")
    with pytest.raises(WireError, match="not on the current line"):
        merge(wire, "revert_step", step)


def test_history_tells_which_step_set_a_property(wire):
    made, edit = wire.run(SCENE), wire.run("d.Opacity = 0.5")
    wire.run("d.Ambient = 0.1")
    setters = [wire.history(property=name)[0]["id"] for name in ("Contour1 display.Opacity", "Wavelet1.Maximum")]
    assert setters == [edit["entry_id"], made["entry_id"]]


@pytest.mark.core
def test_panel_shows_a_revert_before_it_acts(paraview, wire):
    wire.run(SCENE)
    paraview.click_step(wire.run("d.Opacity = 0.5"))
    paraview.menu("More", "Selected Step", "Revert This Step…")
    assert "0.5 → 1" in paraview.answer("Revert").replace("\xa0", " ")
    until(lambda: wire.value("d.Opacity") == "1.0")


@pytest.mark.core
def test_agent_tries_and_adopts_through_mcp(wire, mcp):
    wire.run(SCENE)
    result = mcp.call("try_variants", **VARIANTS)
    assert "The scene is as it was" in result["text"] and "Contour1 is empty" in result["text"]
    step = int(result["text"].split("Step ")[1].split(",")[0])
    assert "Isosurfaces 150 → 100" in mcp.text("restore", action="apply", step=step, dry_run=True)
    assert "(exact)" in mcp.text("restore", action="apply", step=step)


def test_reverting_a_reset_leaves_a_view_active(paraview, wire):
    wire.run("Show(Sphere())")
    reset = wire.run("ResetSession()")
    assert wire.call("revert_step", entry_id=reset["entry_id"])["ok"]
    assert wire.value("Show(Cone()); len(GetViews())") == "1"


@pytest.mark.core
def test_trial_applied_under_another_palette_takes_its_colors(paraview, wire):
    trial = wire.run("Show(Sphere())", keep=False)
    wire.run("LoadPalette('WhiteBackground')")
    assert wire.call("apply_step", entry_id=trial["entry_id"])["exact"]


LEGEND = """w = Wavelet(); s = Slice(w); d = Show(s); ColorBy(d, ('POINTS', 'RTData'))
d.SetScalarBarVisibility(GetActiveView(), True); GetActiveView().CameraPosition = [50, 10, 10]; ResetCamera()"""


def test_legend_does_not_keep_edits_of_its_data_from_being_undone(wire):
    wire.run(LEGEND)
    wire.run("s.SliceType.Origin = [5, 0, 0]")
    assert wire.call("undo")["exact"] and wire.call("redo")["exact"]
    wire.run("s.SliceType.Normal = [1, 1, 0]")
    assert wire.call("undo")["exact"] and wire.call("undo")["exact"]


def test_legend_does_not_keep_edits_of_its_data_from_being_merged(wire):
    wire.run(LEGEND)
    moved = wire.run("s.SliceType.Origin = [5, 0, 0]")
    trial = wire.run("s.SliceOffsetValues = [3]", keep=False)
    wire.run("s.SliceType.Normal = [1, 1, 0]")
    assert trial["exact"] and merge(wire, "revert_step", moved)["exact"] and merge(wire, "apply_step", trial)["exact"]


def test_data_range_that_a_legend_prints_comes_back_or_is_named(wire):
    printed = "[bar.GetPropertyValue(name) for name in ('DataRangeMin', 'DataRangeMax')]"
    wire.run(LEGEND + "; bar = GetScalarBar(d.LookupTable); bar.DrawDataRange = 1; Render()")
    before = wire.value(printed)
    result = wire.restore(wire.run("s.SliceType.Origin = [5, 0, 0]"))
    assert wire.value(printed) == before if result["exact"] else "the data range" in result["not_restored"][0]


def test_conflict_about_the_time_names_the_step_that_set_it(wire):
    wire.run("Show(TimeSource()); scene = GetAnimationScene(); scene.UpdateAnimationUsingDataTimeSteps()")
    trial = wire.run("scene.AnimationTime = 0.5", keep=False)
    later = wire.run("scene.AnimationTime = 1")
    conflicts = wire.call("apply_step", entry_id=trial["entry_id"])["conflicts"]
    assert {conflict["entry_id"] for conflict in conflicts} == {later["entry_id"]}


def test_view_that_was_added_later_follows_a_reverted_time(wire):
    wire.run("t = TimeSource(); Show(t); scene = GetAnimationScene(); scene.UpdateAnimationUsingDataTimeSteps()")
    moved = wire.run("scene.AnimationTime = 1")
    wire.run("v = CreateView('RenderView'); AssignViewToLayout(v); Show(t, v)")
    assert merge(wire, "revert_step", moved)["exact"]
    assert wire.value("[view.ViewTime for view in GetViews()]") == "[0.0, 0.0]"


def test_undoing_an_adopted_trial_gives_the_variables_back(wire):
    wire.run("s = Sphere(); kept = 5; gone = 1")
    merge(wire, "apply_step", wire.run("s.Radius = 2; kept = 6; del gone", keep=False))
    assert wire.call("undo")["ok"] and wire.value("kept, gone") == "(5, 1)"
    assert wire.call("redo")["ok"] and wire.value("kept, 'gone' in dir()") == "(6, False)"


@pytest.mark.parametrize("reverted", [0, 1])
@pytest.mark.parametrize("order", [1, -1])
def test_log_scale_and_preset_are_reverted_each_on_its_own(wire, order, reverted):
    edits = ["lut.ApplyPreset('Jet', True)", "lut.MapControlPointsToLogSpace(); lut.UseLogScale = 1"][::order]
    points = "[round(number, 4) for number in lut.RGBPoints], lut.UseLogScale"
    wire.run(SCENE)
    alone = wire.run(f"{edits[1 - reverted]}; {points}", keep=False)["value"]
    merge(wire, "revert_step", [wire.run(edit) for edit in edits][reverted])
    assert wire.value(points) == alone


def test_adopted_filter_gets_a_free_name(wire):
    wire.run("w = Wavelet()")
    trial = wire.run("tried = Slice(w); Show(tried)", keep=False)
    wire.run("Show(Slice(w))")
    assert merge(wire, "apply_step", trial)["exact"] and wire.value("tried == FindSource('Slice2')") == "True"


def test_extraction_is_reverted_after_its_selection_has_gone(wire):
    wire.run("s = Sphere(); Show(s); QuerySelect(QueryString='id < 20', FieldType='CELL', Source=s)")
    extracted = wire.run("Show(ExtractSelection(Input=s))")
    wire.run("ClearSelection(s)")
    assert merge(wire, "revert_step", extracted)["exact"] and wire.sources() == ["Sphere1"]


def test_coloring_is_reverted_though_a_later_one_has_rescaled_the_map(wire):
    wire.run("w = Wavelet(); a = Show(Slice(w)); b = Show(Clip(w))")
    wire.run("a.ColorArrayName = b.ColorArrayName = ['POINTS', '']")
    wire.run("GetColorTransferFunction('RTData').RescaleTransferFunction(150, 160)")
    first = wire.run("ColorBy(a, ('POINTS', 'RTData'))")
    wire.run("ColorBy(b, ('POINTS', 'RTData')); b.RescaleTransferFunctionToDataRange(False, True)")
    merge(wire, "revert_step", first)
    assert wire.value("a.ColorArrayName[1], b.ColorArrayName[1]") == "('', 'RTData')"


SHARED_MAP = "v = GetActiveView(); w = Wavelet(); s = Slice(w); c = Clip(w); lut = GetColorTransferFunction('RTData')\n"
WITH_LEGEND = "d = Show({}); ColorBy(d, ('POINTS', 'RTData')); d.SetScalarBarVisibility(v, True)"
HAS_LEGEND = "any(shown.Visibility for shown in v.Representations if shown.GetXMLName().startswith('ScalarBar'))"


def test_legend_that_a_trial_no_longer_needed_stays_for_a_later_display(wire):
    wire.run(SHARED_MAP + WITH_LEGEND.format("s"))
    trial = wire.run("Hide(s); HideScalarBarIfNotNeeded(lut, v)", keep=False)
    wire.run(WITH_LEGEND.format("c"))
    assert "RTData legend" in words_of(merge(wire, "apply_step", trial)) and wire.value(HAS_LEGEND) == "True"


def test_legend_of_a_reverted_coloring_stays_for_a_later_one(wire):
    wire.run(SHARED_MAP)
    first = wire.run(WITH_LEGEND.format("s"))
    wire.run(WITH_LEGEND.format("c"))
    assert "RTData legend stays" in words_of(merge(wire, "revert_step", first)) and wire.value(HAS_LEGEND) == "True"


def test_legend_that_a_trial_hid_on_purpose_goes(wire):
    wire.run(SHARED_MAP + WITH_LEGEND.format("s"))
    trial = wire.run("d.SetScalarBarVisibility(v, False)", keep=False)
    wire.run(WITH_LEGEND.format("c"))
    assert merge(wire, "apply_step", trial)["exact"] and wire.value(HAS_LEGEND) == "False"


OTHER_MAP = "d.LookupTable = GetColorTransferFunction('Other')"


@pytest.mark.parametrize(
    "recoloring", ["ColorBy(d, ('POINTS', 'Normals'))", "ColorBy(d, ('POINTS', 'RTData'), separate=True)", OTHER_MAP]
)
def test_conflict_over_a_map_names_the_step_that_chose_it(wire, recoloring):
    wire.run("d = Show(Elevation(Contour(Wavelet(), Isosurfaces=[150]))); ColorBy(d, ('POINTS', 'RTData'))")
    trial = wire.run("ColorBy(d, ('POINTS', 'Elevation'))", keep=False)
    later = wire.run(recoloring)
    conflicts = wire.call("apply_step", entry_id=trial["entry_id"])["conflicts"]
    assert {conflict["entry_id"] for conflict in conflicts} == {later["entry_id"]}


def test_map_that_is_swapped_by_hand_is_listed_as_a_change(wire):
    wire.run(SHARED_MAP + WITH_LEGEND.format("s"))
    assert "LookupTable" in str(wire.run(OTHER_MAP)["changes"])


def words_of(result):
    return " ".join(result.get("not_restored", []) + result["hints"])


def test_parallel_projection_is_reverted_after_an_orbit(wire):
    wire.run(SCENE + "; v = GetActiveView()")
    step = wire.run("v.CameraParallelProjection = 1; d.Opacity = 0.5")
    wire.run("GetActiveCamera().Azimuth(30)")
    assert merge(wire, "revert_step", step)["exact"]
    assert wire.value("v.CameraParallelProjection, d.Opacity") == "(0, 1.0)"


def test_camera_that_has_moved_since_stays_and_is_named(wire):
    wire.run(SCENE)
    step = wire.run("GetActiveCamera().Elevation(30); d.Opacity = 0.5")
    wire.run("GetActiveCamera().Azimuth(30)")
    result = merge(wire, "revert_step", step)
    assert not result["exact"] and "the camera of RenderView1 stays" in words_of(result)


@pytest.mark.core
def test_axis_range_is_reverted_after_another_axis_has_changed(wire):
    wire.run("p = PlotOverLine(Wavelet()); v = CreateView('XYChartView'); AssignViewToLayout(v); Show(p, v); Render()")
    wire.run("v.LeftAxisUseCustomRange, v.LeftAxisRangeMinimum, v.LeftAxisRangeMaximum = 1, 0, 300")
    step = wire.run("v.LeftAxisRangeMaximum = 500")
    wire.run("v.BottomAxisUseCustomRange, v.BottomAxisRangeMinimum, v.BottomAxisRangeMaximum = 1, 2, 9")
    assert merge(wire, "revert_step", step)["exact"]
    assert wire.value("v.LeftAxisRangeMaximum, v.BottomAxisRangeMaximum") == "(300.0, 9.0)"


@pytest.mark.parametrize("later", [["d.Opacity = 0.7", "d.Opacity = 0.5"], ["d.Opacity = 0.5"]])
@pytest.mark.core
def test_later_step_that_set_the_same_value_is_a_conflict(wire, later):
    wire.run(SCENE)
    step, *others = map(wire.run, ["d.Opacity = 0.5", *later])
    [conflict] = wire.call("revert_step", entry_id=step["entry_id"])["conflicts"]
    assert (conflict["property"], conflict["entry_id"]) == ("Opacity", others[-1]["entry_id"])


def test_later_step_that_was_itself_reverted_is_no_conflict(wire):
    wire.run(SCENE)
    first, second = wire.run("d.Opacity = 0.5"), wire.run("d.Opacity = 0.7")
    merge(wire, "revert_step", second)
    assert merge(wire, "revert_step", first)["exact"] and wire.value("d.Opacity") == "1.0"


@pytest.mark.core
def test_legend_of_a_reverted_coloring_is_hidden_and_named(wire):
    wire.run("v = GetActiveView(); d = Show(Elevation(Clip(Wavelet()))); ColorBy(d, ('POINTS', 'RTData'))")
    step = wire.run("ColorBy(d, ('POINTS', 'Elevation'))")
    wire.run("d.SetScalarBarVisibility(v, True)")
    result = merge(wire, "revert_step", step)
    assert not result["exact"] and "Elevation legend" in words_of(result) and wire.value(HAS_LEGEND) == "False"


def test_revert_that_empties_a_later_filter_says_so(wire):
    wire.run("k = Calculator(Wavelet(), Function='RTData')")
    step = wire.run("k.ResultArrayName = 'T'")
    wire.run("Show(Contour(k, ContourBy=['POINTS', 'T'], Isosurfaces=[150])); ResetCamera()")
    result = merge(wire, "revert_step", step)
    assert not result["exact"] and "Contour1" in result["not_restored"][0] and "Contour1 is empty" in words_of(result)


def test_revert_that_would_put_a_log_scale_over_negative_values_conflicts(wire):
    wire.run(SCENE + "; lut.RescaleTransferFunction(-50, 300)")
    step = wire.run("lut.RescaleTransferFunction(1, 300)")
    later = wire.run("lut.MapControlPointsToLogSpace(); lut.UseLogScale = 1")
    [conflict] = wire.call("revert_step", entry_id=step["entry_id"])["conflicts"]
    assert "log scale over [-50, 300]" in conflict["text"] and conflict["entry_id"] == later["entry_id"]


def test_preset_that_stays_for_another_display_is_named(wire):
    wire.run("w = Wavelet()")
    step = wire.run("d = Show(Slice(w)); ColorBy(d, ('POINTS', 'RTData')); d.LookupTable.ApplyPreset('Jet', True)")
    wire.run("ColorBy(Show(Clip(w)), ('POINTS', 'RTData'))")
    result = merge(wire, "revert_step", step)
    assert not result["exact"] and "RTData color map stays" in words_of(result)


@pytest.mark.parametrize("name, value", [("ViewTime", 0.5), ("InteractionMode", "2D")])
@pytest.mark.core
def test_view_setting_that_paraview_also_sets_is_reverted(wire, name, value):
    before = wire.value(f"Show(TimeSource()); v = GetActiveView(); v.{name}")
    assert merge(wire, "revert_step", wire.run(f"v.{name} = {value!r}"))["exact"]
    assert wire.value(f"v.{name}") == before


@pytest.mark.core
def test_history_follows_a_property_through_a_rename(wire):
    wire.run(SCENE)
    edit = wire.run("d.Opacity = 0.5")
    wire.run("RenameSource('Skin', c)")
    assert wire.history(property="Skin display.Opacity")[0]["id"] == edit["entry_id"]
