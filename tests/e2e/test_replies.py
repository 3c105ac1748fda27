"""The agent's text holds only news, and fits the client that reads it."""

import json

import pytest


def test_changes_that_echo_the_code_are_left_out_of_the_text_alone(mcp, wire):
    text = mcp.text("execute_paraview_code", code="s = Sphere(Radius=2); d = Show(s); d.Opacity = 0.5; ResetCamera()")
    assert "added Sphere1" in text and not any(word in text for word in ("Radius", "Opacity", "showed"))
    assert "Sphere1.Radius = 2" in [change["text"] for change in wire.history()[-1]["changes"]]


def test_change_that_the_code_did_not_ask_for_is_told(mcp):
    mcp.text("execute_paraview_code", code="d = Show(Wavelet()); d.Representation = 'Surface'")
    assert "color map is" in mcp.text("execute_paraview_code", code="ColorBy(d, ('POINTS', 'RTData'))")
    assert "Changes" not in mcp.text(
        "execute_paraview_code", code="GetColorTransferFunction('RTData').ApplyPreset('Jet', True)"
    )


def test_failed_step_tells_all_that_it_left(mcp):
    assert "Sphere1.Radius = 2" in mcp.call("execute_paraview_code", code="Sphere(Radius=2); 1 / 0")["text"]


def test_result_is_told_once(mcp):
    assert mcp.text("execute_paraview_code", code="post.result('x', 2.5, 'm')").splitlines()[1:] == [
        "Results: x = 2.5 m"
    ]


def test_id_is_given_only_to_sources_of_one_name(mcp):
    mcp.text("execute_paraview_code", code="Sphere(); Cone(registrationName='A'); Box(registrationName='A')")
    sources = json.loads(mcp.text("get_pipeline_info"))["sources"]
    assert sorted((source["name"], "id" in source) for source in sources) == [
        ("A", True),
        ("A", True),
        ("Sphere1", False),
    ]


def test_failed_request_is_not_dumped(mcp, tmp_path):
    (tmp_path / "bad.vti").write_text("<VTKFile")
    text = mcp.call(
        "execute_paraview_code", code=f"XMLImageDataReader(FileName='{tmp_path}/bad.vti').UpdatePipeline()"
    )["text"]
    assert "VTK:" in text and "vtkInformation" not in text and "Reference Count" not in text


def test_failed_trial_has_no_picture(mcp):
    assert len(mcp.call("execute_paraview_code", code="Show(Sphere()); 1 / 0", keep=False)["content"]) == 1


@pytest.mark.parametrize("names", ["'abcde'", "[f'{a}{n}' for a in 'ab' for n in range(3)]"])
def test_loop_of_figures_gives_one_sheet(wire, tmp_path, names):
    code = f"Show(Sphere())\nfor name in {names}: SaveScreenshot(f'{tmp_path}/{{name}}.png', ImageResolution=[80, 60])"
    assert len(wire.run(code)["images"]) == 1
