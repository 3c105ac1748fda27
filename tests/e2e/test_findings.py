"""What the agent is told about its picture."""

import json
import re
import time

import pytest
from harness import ParaView, pvserver
from scenes import BLOCK, GOOD, LEGEND, START, WRONG

HIDDEN = "Show(Sphere(Radius=3)); Show(Cone()); look(1, 1, 2)"
NEEDS_A_SECOND_MEND = {"added far away"}  # Both are tiny once both are in view.


def findings(wire):
    return wire.call("inspect_pipeline").get("findings", [])


def mend(wire, hints):
    wire.run("\n".join(re.findall("Mend: `(.*?)`", " ".join(hints))))


@pytest.mark.parametrize("name", WRONG)
@pytest.mark.core(
    "inside a sphere",
    "edge-on",
    "outliers",
    "opaque volume",
    "huge glyphs",
    "legend cut off",
    "titles on",
    "chart beside",
    "under the palette",
)
def test_wrong_scene_gets_a_finding_whose_code_mends_it(wire, name):
    code, rule, subject = WRONG[name]
    result = wire.run(START + code)
    [hint], [finding] = result["hints"], result["finding_details"]
    assert (finding["rule"], finding["subject"]) == (rule, subject)
    wire.run(finding["mend"])
    assert hint not in findings(wire) if name in NEEDS_A_SECOND_MEND else findings(wire) == []


@pytest.mark.parametrize("name", GOOD)
@pytest.mark.core("figure on white", "stream tubes", "colored by block")
def test_good_scene_gets_no_hint(wire, name):
    assert wire.run(START + GOOD[name])["hints"] == []


def test_camera_that_looks_along_its_view_up_is_blamed(wire):
    wire.run(START + "Show(Sphere()); look(0, 0, 1); Render()")
    [hint] = wire.run("v.CameraPosition = [0, 5, 0]")["hints"]
    mend(wire, [hint])
    assert "along its CameraViewUp" in hint and findings(wire) == []


def test_mend_for_a_legends_position_moves_it(wire):
    wire.run(START + LEGEND + "Render()")
    mend(wire, wire.run("bar.Position = [0.25, 0.5]")["hints"])
    assert wire.value("Render(); bar.GetRepresentationProxy().GetClientSideObject().GetPosition()") == "(0.25, 0.5)"


def test_picture_with_a_widget_is_judged_with_its_screenshot(wire):
    assert "one color" in wire.run(START + WRONG["saturated under a widget"][0], screenshot=True)["hints"][0]


@pytest.mark.core
def test_finding_is_told_once_and_stays_in_the_inspection(wire):
    [hint] = wire.run(START + HIDDEN)["hints"]
    assert wire.run("GetActiveCamera().Azimuth(10)")["hints"] == []
    assert wire.call("capture_screenshot", width=64, height=64)["hints"] == []
    assert [text[:40] for text in findings(wire)] == [hint[:40]]


def test_mistake_that_is_made_again_after_an_undo_is_told_again(wire):
    wire.run(START + BLOCK)
    first = wire.run("d.Opacity = 0")["hints"]
    wire.call("undo")
    assert wire.run("d.Opacity = 0")["hints"] == first != []


def test_blank_screenshot_always_has_its_reason(wire):
    told = wire.run(START + WRONG["no opacity"][0])["hints"]
    assert wire.call("capture_screenshot", width=64, height=64)["hints"] == told != []


def test_empty_view_is_a_finding_only_once_it_is_pictured(wire, tmp_path):
    assert wire.run("Sphere()")["hints"] == []
    assert "shows nothing" in wire.run(f"SaveScreenshot({str(tmp_path / 'a.png')!r})")["hints"][0]


def test_analysts_change_is_judged_at_the_next_screenshot(paraview, wire):
    wire.run(START + BLOCK)
    paraview.by_hand("GetColorTransferFunction('RTData').RescaleTransferFunction(0, 1)")
    assert "one color" in wire.call("capture_screenshot", width=64, height=64)["hints"][0]


def test_judging_leaves_no_trace_in_the_scene_or_on_screen(paraview, wire):
    wire.run(START + HIDDEN)
    judged = wire.call("capture_screenshot", width=200, height=200)["image_data"]
    assert wire.run("Render()")["changes"] == [] and wire.call("verify_snapshot")["differences"] == []
    assert wire.call("capture_screenshot", width=200, height=200)["image_data"] == judged


@pytest.mark.parametrize("ending", ["", "; Render()"])
@pytest.mark.parametrize("edit", ["d.Ambient = 0.2", "d.Input.Maximum = 250"])
def test_step_and_its_screenshot_take_one_render(wire, edit, ending):
    wire.run(START + BLOCK + "Render()")  # The very first one draws twice.
    wire.run("draws = []; tag = v.GetRenderer().AddObserver('EndEvent', lambda *_: draws.append(1))")
    time.sleep(0.6)  # A new window's view is still being resized.
    wire.run("draws.clear(); " + edit + ending, screenshot=True)
    time.sleep(0.6)  # ParaView's timers, and ours, get their turn.
    assert wire.value("v.GetRenderer().RemoveObserver(tag); len(draws)") == "1"


def test_alike_findings_fold(wire):
    [hint] = wire.run("for i in range(4): Show(Sphere()).Opacity = 0")["hints"]
    assert "Likewise Sphere2, Sphere3, Sphere4" in hint


SAMPLE = ("inside a sphere", "outliers", "pale legend", "edge-on")


def assert_judges(wire):
    empty = wire.run("GetActiveViewOrCreate('RenderView')")
    for name in SAMPLE:
        code, rule, _ = WRONG[name]
        assert rule in [finding["rule"] for finding in wire.run(START + code)["finding_details"]], name
        wire.restore(empty, "after")
    assert wire.run(START + GOOD["translucent shell"])["hints"] == []


def test_pictures_are_judged_without_a_window(home):
    with ParaView(home, "--headless") as paraview:
        assert_judges(paraview.connect())


def test_pictures_are_judged_against_a_server(home):
    with pvserver(home) as (port, _), ParaView(home, arguments=[f"--url=cs://127.0.0.1:{port}"]) as paraview:
        wire = paraview.connect()
        assert_judges(wire)
        wire.run("GetActiveView().RemoteRenderThreshold = 0")
        assert "inside Sphere1" in wire.run("GetDisplayProperties(FindSource('Sphere1')).Opacity = 1")["hints"][0]


def test_setting_turns_findings_off(home):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"judge_pictures": False}))
    with ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        assert wire.run("Show(Sphere()).Opacity = 0")["hints"] == [] and findings(wire) == []


MISUSES = {
    "Show(Sphere()).SetRepresentationType('Wire')": ["no representation 'Wire'", "Wireframe"],
    "Show(Contour(PointDatatoCellData(Wavelet()), ContourBy=['CELLS', 'RTData'], Isosurfaces=[150])); ResetCamera()": [
        "needs point data",
        "ContourBy = [",
    ],
    "SaveState(folder + '/state.py')": ["XML, not Python", "smstate"],
    "k = Clip(Wavelet()); k.Value = 3": ["Clip1.Value has no effect", "ClipType = 'Scalar'"],
}


@pytest.mark.parametrize("code", MISUSES)
@pytest.mark.core
def test_call_without_the_effect_meant_is_named(wire, tmp_path, code):
    hints = " ".join(wire.run(code, arguments={"folder": str(tmp_path)})["hints"])
    assert all(part in hints for part in MISUSES[code]), hints


@pytest.mark.core
def test_defaults_come_from_the_data_of_an_input_that_had_not_run(wire):
    wire.run("line = PlotOverLine(Input=Wavelet()); seeds = StreamTracer(Wavelet()).SeedType; tube = Tube(Line())")
    assert wire.value("list(line.Point1), list(seeds.Point2), tube.Radius") == str(([-10.0] * 3, [10.0] * 3, 0.01))


def test_filter_with_sound_defaults_does_not_run_its_input(wire):
    wire.run("Slice(Wavelet())")
    assert wire.call("inspect_pipeline")["sources"][0]["outputs"] == [{"computed": False}]


def test_arrays_that_a_filter_does_not_use_get_no_hint(wire):
    code = "Show(Tube(Line(), Radius=0.02)); Show(Clip(Sphere(Radius=0.3))); ResetCamera()"
    assert wire.run(code)["hints"] == []
