"""The agent's text holds only news, and fits the client that reads it."""

import json

import pytest
from harness import SOURCE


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


def test_step_that_only_computes_is_not_told_of_an_empty_view(wire):
    step = wire.run(f"run = post.open('{SOURCE}/tests/fixtures/solver-files/uneven/run.pvd'); post.measure(run, 'T')")
    later = wire.run("cut = Slice(run); GetAnimationScene().GoToFirst()")
    assert not step.get("finding_details") and not later.get("finding_details")


@pytest.mark.core
def test_remarks_of_paraviews_own_widgets_are_no_output(wire):
    step = wire.run("ProgrammableFilter(Sphere()); import time; time.sleep(0.3)")
    assert not step["stdout"] and not step.get("messages")


def test_frames_are_listed_as_one_series(mcp, tmp_path):
    code = f"import numpy\nfor n in range(36): numpy.savetxt(f'{tmp_path}/frame_{{n}}.csv', [n])"
    mcp.text("execute_paraview_code", code=code)
    [line] = mcp.text("get_results").splitlines()
    assert "and 35 more" in line


def test_range_that_is_proposed_for_a_difference_has_zero_in_its_middle(wire):
    step = wire.run(
        "d = Show(Calculator(Plane(), ResultArrayName='dT', Function='coordsX + 0.2')); ColorBy(d, ('POINTS', 'dT'))\n"
        "d.LookupTable.RescaleTransferFunction(-100, 100); ResetCamera()"
    )
    assert step["finding_details"][0]["mend"].endswith("(-0.7, 0.7)")


def test_section_comes_in_its_order_along_the_curve(wire):
    wire.run("import numpy; cut = Slice(Sphere(ThetaResolution=40, PhiResolution=40)); points = post.points(cut)")
    assert float(wire.value("float(numpy.linalg.norm(numpy.diff(points, axis=0), axis=1).max())")) < 0.05
    assert wire.value("numpy.allclose(post.values(cut, 'Normals'), 2 * points, atol=0.01)") == "True"


@pytest.mark.core
def test_search_is_answered_while_a_step_runs(paraview, wire):
    request, other = wire.send("execute_python", code="import time; time.sleep(1000)"), paraview.connect()
    other.wait_until_running()
    assert "post.measure(" in other.call("search_docs", query="post.measure")["results"][0]["details"]
    assert other.call("cancel")["cancelled"] and wire.result(request)["status"] == "cancelled"


def test_opening_a_case_tells_only_what_is_of_use(mcp, tmp_path):
    text = mcp.text(
        "execute_paraview_code",
        code=f"""case = post.open('{SOURCE}/tests/fixtures/runs/nozzle', show=True); ColorBy(Show(case), ('CELLS', 'T'))
print(GetActiveCamera().GetDirectionOfProjection() == (0, 0, -1))
post.figure('{tmp_path}/a.png', GetActiveView(), width_mm=85)""",
    )
    assert "Output:\nTrue" in text and '"wallHeatFlux":"on walls' in text and "T color map" in text
    assert not any(noise in text for noise in ("animation.", "p color map", "the step's figure"))
